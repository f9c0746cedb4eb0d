/* Pawns that push bodies, are knocked by them, and ride them. */
#include "shared/world/bodies.h"
#include "tests/shared/physics/scene.h"
#include <foothold/parts.h>

static scene own;
static const fh_vec3 cube = {1, 1, 1}, ahead = {0, 0, -1};

static void tear_down(void) {
    scene_close(&own);
}

TestSuite(pawns, .fini = tear_down);

static void add_crate(fh_vec3 size, fh_vec3 at, float mass) {
    char keys[32];
    (void)snprintf(keys, sizeof keys, ",'mass':%g", mass);
    scene_box(&own, BODIES, size, at, keys);
}

static scene_pawn *walk_into_crate(float mass) {
    scene_floor(&own);
    add_crate(cube, fh_vec(0, 0.5F, -2), mass);
    scene_open(&own);
    scene_pawn *pawn = scene_spawn(&own, fh_vec(0, 0, 0));
    scene_run(&own, 1);
    pawn->input.move = ahead;
    return pawn;
}

Test(pawns, a_light_crate_is_pushed_at_a_steady_walk_at_every_rate) {
    static const int rates[] = {20, 30, 60, 128};
    for (int r = 0; r < FH_COUNT(rates); r++) {
        own.tick_rate = rates[r];
        const scene_pawn *pawn = walk_into_crate(20);
        scene_run(&own, 1.5);
        float slowest = 100, fastest = 0;
        for (int tick = 0; tick < 2 * own.tick_rate; tick++) {
            const float before = scene_pawn_position(&own, pawn).z;
            scene_tick(&own);
            const float speed = (before - scene_pawn_position(&own, pawn).z) * (float)own.tick_rate;
            slowest = fh_min(slowest, speed);
            fastest = fh_max(fastest, speed);
        }
        cr_expect(slowest > 5.5 && fastest < 6.01, "%f to %f m/s at %d Hz", slowest, fastest,
                  rates[r]);
        expect_near(scene_pawn_position(&own, pawn).z - scene_position(&own, 0).z, 0.8, 0.03);
        expect_near(scene_position(&own, 0).x, 0, 0.1);
        expect_near(scene_up(&own, 0).y, 1, 0.001);
        scene_close(&own);
    }
}

Test(pawns, a_pawn_that_runs_into_a_crate_shares_its_speed_wherever_in_a_tick_they_meet) {
    for (int i = 0; i < 25; i++) {
        scene_floor(&own);
        add_crate(cube, fh_vec(0, 0.5F, -3 - 0.004F * (float)i), 20);
        scene_open(&own);
        scene_pawn *pawn = scene_spawn(&own, fh_vec(0, 0, 0));
        pawn->input.move = ahead;
        scene_run(&own, 0.3);
        float slowest = 6;
        for (int tick = 0; tick < 30; tick++) {
            scene_tick(&own);
            slowest = fh_min(slowest, -scene_view(&own, pawn).velocity.z);
        }
        /* By momentum alone it would be 4.8. */
        expect_between(slowest, 4.3, 6);
        scene_close(&own);
    }
}

Test(pawns, a_heavy_crate_gathers_speed_as_the_force_of_the_push_says) {
    walk_into_crate(100);
    scene_run(&own, 1);
    const float before = scene_velocity(&own, 0).z;
    scene_run(&own, 1);
    /* The pawn takes the crate's mean speed over each tick, so a little of its force goes into
     * catching up. */
    expect_between((before - scene_velocity(&own, 0).z) / ((800 - 0.6 * 100 * 9.8) / (100 + 80)),
                   0.7, 1);
}

Test(pawns, a_crate_whose_friction_is_beyond_the_pawn_stays_and_stops_it) {
    const scene_pawn *pawn = walk_into_crate(400);
    scene_run(&own, 1.5);
    const float bumped = scene_position(&own, 0).z;
    scene_run(&own, 3);
    expect_near(bumped, -2, 0.2);
    expect_near(scene_position(&own, 0).z, bumped, 0.005);
    expect_near(scene_pawn_position(&own, pawn).z - bumped, 0.8, 0.02);
}

Test(pawns, a_ball_is_kicked_along_and_not_walked_over) {
    scene_floor(&own);
    scene_ball(&own, 0.15F, fh_vec(0, 0.15F, -2), ",'mass':0.5");
    scene_open(&own);
    scene_pawn *pawn = scene_spawn(&own, fh_vec(0, 0, 0));
    pawn->input.move = ahead;
    float highest = 0;
    for (int tick = 0; tick < 90; tick++) {
        scene_tick(&own);
        highest = fh_max(highest, scene_pawn_position(&own, pawn).y);
    }
    expect_near(highest, 0, 0.01);
    expect_between(scene_position(&own, 0).z, -12, -7);
}

Test(pawns, a_body_knocks_a_pawn_by_their_masses) {
    static const int masses[] = {2, 80, 2000};
    for (int i = 0; i < FH_COUNT(masses); i++) {
        char keys[64];
        (void)snprintf(keys, sizeof keys, ",'mass':%d,'velocity':[12,0,0]", masses[i]);
        scene_floor(&own);
        scene_ball(&own, 0.4F, fh_vec(-3, 1.2F, 0), keys);
        scene_open(&own);
        const scene_pawn *pawn = scene_spawn(&own, fh_vec(0, 0, 0));
        float fastest = 0;
        for (int tick = 0; tick < 30; tick++) {
            scene_tick(&own);
            fastest = fh_max(fastest, scene_view(&own, pawn).velocity.x);
        }
        /* It is already braking in the tick of the blow. */
        expect_between(fastest - 12.0 * masses[i] / (masses[i] + 80), -1.5, 0.1);
        cr_expect_lt(scene_position(&own, 0).x, scene_pawn_position(&own, pawn).x);
        scene_close(&own);
    }
}

static void add_thin_wall(float z) {
    scene_box(&own, SOLIDS, fh_vec(40, 9, 0.02F), fh_vec(0, 4.5F, z - 0.01F), "");
}

Test(pawns, a_pawn_pushes_nothing_into_a_wall) {
    static const float masses[] = {0.1F, 2, 20, 100};
    for (int i = 0; i < FH_COUNT(masses); i++) {
        scene_floor(&own);
        add_thin_wall(-4);
        add_crate(cube, fh_vec(0, 0.5F, -2), masses[i]);
        scene_open(&own);
        scene_pawn *pawn = scene_spawn(&own, fh_vec(0, 0, 0));
        pawn->input.move = ahead;
        float furthest = 0;
        for (int tick = 0; tick < 240; tick++) {
            pawn->input.dash = tick % 60 == 10;
            scene_tick(&own);
            furthest = fh_min(furthest, scene_position(&own, 0).z);
        }
        expect_near(furthest, -3.5, 0.05);
        expect_near(scene_position(&own, 0).z, -3.5, 0.01);
        expect_near(scene_pawn_position(&own, pawn).z, -2.7, 0.02);
        scene_close(&own);
    }
}

Test(pawns, a_body_pushes_no_pawn_through_a_wall) {
    for (int i = 0; i < 12; i++) {
        char keys[64];
        (void)snprintf(keys, sizeof keys, ",'mass':%d,'velocity':[0,0,%d]", i % 2 ? 20000 : 200,
                       -8 * (i + 1));
        scene_floor(&own);
        add_thin_wall(-1);
        scene_box(&own, BODIES, fh_vec(3, 2, 2), fh_vec(0, 1, 3), keys);
        scene_open(&own);
        const scene_pawn *pawn = scene_spawn(&own, fh_vec(0, 0, 0));
        float furthest = 0;
        for (int tick = 0; tick < 120; tick++) {
            scene_tick(&own);
            furthest = fh_min(furthest, scene_pawn_position(&own, pawn).z);
        }
        expect_near(furthest, -0.7, 0.01);
        cr_expect_gt(scene_position(&own, 0).z, 0.55, "shot %d leaves it no room: %f", i,
                     scene_position(&own, 0).z);
        scene_close(&own);
    }
}

Test(pawns, a_crate_sleeps_under_a_pawn_that_stands_still) {
    static const float masses[] = {0.5F, 20, 2000};
    for (int i = 0; i < FH_COUNT(masses); i++) {
        scene_floor(&own);
        add_crate(cube, fh_vec(0, 0.5F, 0), masses[i]);
        scene_open(&own);
        const scene_pawn *pawn = scene_spawn(&own, fh_vec(0.3F, 2, 0.2F));
        scene_run(&own, 0.5);
        cr_expect_leq(scene_settle(&own, 1), 1);
        cr_expect_eq(pawn->state.core.base, fh_solid_of_body(1));
        expect_near(scene_pawn_position(&own, pawn).y, 1, 0.01);
        expect_near(fh_length(fh_flat(scene_position(&own, 0))), 0, 0.01);
        scene_close(&own);
    }
}

Test(pawns, a_pawn_rides_a_crate_that_slides_and_turns) {
    scene_floor(&own);
    scene_box(&own, BODIES, fh_vec(3, 0.5F, 3), fh_vec(0, 0.25F, 0), ",'mass':200,'friction':0");
    scene_open(&own);
    const scene_pawn *pawn = scene_spawn(&own, fh_vec(1, 0.5F, 0));
    scene_run(&own, 1);
    own.bodies[0].impulse = fh_vec(600, 0, 0);
    own.bodies[0].angular_impulse = fh_vec(0, 300, 0);
    scene_run(&own, 2);
    const fh_vec3 seat =
        fh_add(scene_position(&own, 0), fh_rotate(scene_rotation(&own, 0), fh_vec(1, 0.25F, 0)));
    expect_near(scene_position(&own, 0).x, 6, 0.05);
    expect_near(fh_length(fh_sub(scene_pawn_position(&own, pawn), seat)), 0, 0.01);
}

Test(pawns, a_pawn_steps_onto_a_pallet_and_mantles_a_crate) {
    scene_floor(&own);
    add_crate(fh_vec(2, 0.2F, 6), fh_vec(0, 0.1F, -5), 40);
    add_crate(fh_vec(2, 1.5F, 6), fh_vec(9, 0.75F, -5), 1000);
    scene_add(&own, SETTINGS, "'mantle':true");
    scene_open(&own);
    scene_pawn *walker = scene_spawn(&own, fh_vec(0, 0, 0)),
               *climber = scene_spawn(&own, fh_vec(9, 0, -1.5F));
    walker->input.move = climber->input.move = fh_scale(ahead, 0.5F);
    scene_run(&own, 0.2);
    climber->input.jump = true;
    scene_run(&own, 1.4);
    cr_expect_eq(walker->state.core.base, fh_solid_of_body(1));
    cr_expect_eq(climber->state.core.base, fh_solid_of_body(2));
    expect_near(scene_position(&own, 0).z, -5, 0.02);
    expect_near(scene_position(&own, 1).z, -5, 0.05);
}

static void add_seesaw(float mass) {
    scene_floor(&own);
    scene_add(&own, BODIES,
              "{'name':'plank','shape':'box','size':[6,0.2,1.5],'position':[0,1,0],'mass':%g}",
              mass);
    scene_add(
        &own, JOINTS,
        "{'type':'hinge','body':'plank','position':[0,1,0],'axis':[0,0,1],'limits':[-15,15]}");
}

static float seesaw_degrees(void) {
    return fh_atan2(scene_up(&own, 0).x, scene_up(&own, 0).y);
}

Test(pawns, a_seesaw_follows_a_pawn_that_walks_along_it) {
    static const float masses[] = {5, 40, 400};
    for (int i = 0; i < FH_COUNT(masses); i++) {
        add_seesaw(masses[i]);
        scene_open(&own);
        scene_pawn *pawn = scene_spawn(&own, fh_vec(2, 1.11F, 0));
        scene_run(&own, 0.1);
        int airborne = 0;
        for (int tick = 0; tick < 480; tick++) {
            pawn->input.move.x = tick >= 120 && scene_pawn_position(&own, pawn).x > -2 ? -0.4F : 0;
            scene_tick(&own);
            airborne += pawn->state.core.base == 0;
            if (tick == 119) {
                expect_near(seesaw_degrees(), 15, 0.2);
            }
        }
        expect_near(seesaw_degrees(), -15, 0.2);
        cr_expect_eq(airborne, 0, "%d ticks with %g kg", airborne, masses[i]);
        cr_expect(fh_body_sleeps(&own.bodies[0].state));
        scene_close(&own);
    }
}

Test(pawns, a_seesaw_weighs_a_pawn_against_a_crate) {
    for (int mass = 60; mass <= 100; mass += 40) {
        add_seesaw(40);
        add_crate(fh_vec(0.5F, 0.5F, 0.5F), fh_vec(-2, 1.35F, 0), (float)mass);
        scene_open(&own);
        scene_spawn(&own, fh_vec(2, 1.11F, 0));
        scene_run(&own, 3);
        expect_near(seesaw_degrees(), mass < 80 ? 15 : -15, 0.3);
        scene_close(&own);
    }
}

Test(pawns, a_raft_sinks_by_the_weight_of_its_rider_and_tilts_toward_it) {
    scene_box(&own, WATER, fh_vec(60, 10, 60), fh_vec(0, -5, 0), "");
    add_crate(fh_vec(3, 0.4F, 3), fh_vec(0, 0.15F, 0), 450);
    scene_open(&own);
    scene_pawn *pawn = scene_spawn(&own, fh_vec(0, 0.4F, 0));
    scene_run(&own, 0.3);
    cr_expect_leq(scene_settle(&own, 5), 5);
    expect_near(scene_position(&own, 0).y, 0.2 - (450 + 80) / 9000.0, 0.003);
    pawn->input.move.x = 0.3F;
    scene_run(&own, 0.7);
    pawn->input.move.x = 0;
    cr_expect_leq(scene_settle(&own, 8), 8);
    cr_expect_eq(pawn->state.core.base, fh_solid_of_body(1));
    expect_between(scene_up(&own, 0).x, 0.01, 0.03);
}

Test(pawns, a_crate_that_falls_on_a_pawn_does_not_press_it_into_the_floor) {
    scene_floor(&own);
    add_crate(cube, fh_vec(0.1F, 6, 0), 300);
    scene_open(&own);
    const scene_pawn *pawn = scene_spawn(&own, fh_vec(0, 0, 0));
    float lowest = 0;
    for (int tick = 0; tick < 300; tick++) {
        scene_tick(&own);
        lowest = fh_min(lowest, scene_pawn_position(&own, pawn).y);
    }
    expect_near(lowest, 0, 0.001);
    expect_near(scene_position(&own, 0).y, 0.5, 0.01);
}

Test(pawns, pawns_that_wade_through_a_pile_put_nothing_out_of_it) {
    scene_pile(&own, 24, 5, "");
    scene_open(&own);
    scene_run(&own, 2);
    for (int i = 0; i < 3; i++) {
        scene_spawn(&own, fh_vec((float)i - 1, 3, 0))->input.move = ahead;
    }
    fh_random random = fh_random_from(1, 0);
    float fastest = 0;
    for (int tick = 0; tick < 600; tick++) {
        fh_input *input = &own.pawns[tick % 3].input;
        if (fh_random_below(&random, 10) == 0) {
            input->view_yaw = (float)fh_random_between(&random, -180, 180);
            input->jump = fh_random_below(&random, 4) == 0;
        }
        scene_tick(&own);
        for (int i = 0; i < own.count + own.pawn_count; i++) {
            const fh_vec3 at = i < own.count ? scene_position(&own, i)
                                             : scene_pawn_position(&own, &own.pawns[i - own.count]);
            if (at.y < (i < own.count ? 0.15 : 0) || fabsf(at.x) > 2.35 || fabsf(at.z) > 2.35) {
                cr_assert_fail("%d is at %f %f %f in tick %d", i, at.x, at.y, at.z, tick);
            }
            fastest = fh_max(fastest, i < own.count ? fh_length(scene_velocity(&own, i)) : 0);
        }
    }
    expect_between(fastest, 2, 12);
}

Test(pawns, a_pawn_is_told_only_of_the_bodies_that_it_could_meet) {
    scene_floor(&own);
    add_crate(cube, fh_vec(5, 0.5F, 0), 20);
    add_crate(cube, fh_vec(0.85F, 0.5F, 0), 20);
    scene_open(&own);
    const scene_pawn *pawn = scene_spawn(&own, fh_vec(0, 0, 0));
    cr_expect_leq(scene_settle(&own, 1), 1);
    cr_expect(pawn->external.bodies.count == 1 && pawn->external.bodies.near[0].body == 2);
}
