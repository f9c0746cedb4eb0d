/* Friction, rebounds, seams, speed, and solids that move. */
#include "shared/physics/collide/patch.h"
#include "shared/world/bodies.h"
#include "tests/shared/physics/scene.h"
#include "tools/geometry/check.h"

static scene own;
static const fh_vec3 cube = {1, 1, 1};

static void tear_down(void) {
    scene_close(&own);
}

TestSuite(moving, .fini = tear_down);

Test(moving, a_plank_slides_straight_and_as_far_as_its_friction_says) {
    scene_floor(&own);
    scene_box(&own, BODIES, fh_vec(3, 0.2F, 0.5F), fh_vec(0, 0.1F, 0),
              ",'friction':0.4,'velocity':[3,0,4]");
    scene_open(&own);
    cr_assert_leq(scene_settle(&own, 3), 3);
    const fh_vec3 at = scene_position(&own, 0);
    cr_expect_float_eq(fh_length(fh_flat(at)), 25 / (2 * 0.4 * 9.8), 0.03, "%f",
                       fh_length(fh_flat(at)));
    cr_expect_float_eq(at.x / at.z, 0.75, 0.01, "%f", at.x / at.z);
}

Test(moving, a_crate_holds_on_a_slope_only_up_to_the_angle_of_its_friction) {
    for (int degrees = 28; degrees <= 34; degrees += 6) {
        char keys[64];
        (void)snprintf(keys, sizeof keys, ",'rotation':[0,0,%d]", degrees);
        const fh_vec3 up = {-fh_sin((float)degrees), fh_cos((float)degrees), 0};
        scene_box(&own, SOLIDS, fh_vec(60, 1, 9), fh_scale(up, -0.5F), keys);
        scene_box(&own, BODIES, fh_vec(1, 0.5F, 1), fh_scale(up, 0.25F), keys);
        scene_open(&own);
        for (int tick = 0; tick < 180; tick++) {
            own.bodies[0].wakes = true;
            scene_tick(&own);
        }
        const float slid = fh_length(fh_sub(scene_position(&own, 0), fh_scale(up, 0.25F)));
        const float expected = 4.5F * 9.8F * fh_max(-up.x - 0.6F * up.y, 0);
        cr_expect_float_eq(slid, expected, 0.005 + expected / 20, "%f m at %d degrees", slid,
                           degrees);
        scene_close(&own);
    }
}

Test(moving, a_thrown_ball_takes_up_rolling_and_its_rolling_friction_stops_it) {
    scene_floor(&own);
    scene_ball(&own, 0.5F, fh_vec(0, 0.5F, 0), ",'velocity':[7,0,0],'rolling_friction':0");
    scene_ball(&own, 0.5F, fh_vec(0, 0.5F, 9), ",'velocity':[7,0,0],'rolling_friction':0.1");
    scene_open(&own);
    scene_run(&own, 2);
    const float speed = scene_velocity(&own, 1).x;
    scene_run(&own, 1);
    cr_expect_float_eq(scene_velocity(&own, 0).x, 5, 0.02, "%f", scene_velocity(&own, 0).x);
    cr_expect_float_eq(speed - scene_velocity(&own, 1).x, 0.1 * 9.8 / 1.4, 0.02);
    scene_run(&own, 6);
    cr_expect(fh_body_sleeps(&own.bodies[1].state));
}

Test(moving, a_ball_and_a_crate_rebound_by_their_restitution) {
    scene_floor(&own);
    scene_ball(&own, 0.5F, fh_vec(0, 4.5F, 0), ",'restitution':0.8");
    scene_box(&own, BODIES, cube, fh_vec(9, 4.5F, 0), ",'restitution':0.8");
    scene_open(&own);
    scene_run(&own, 1);
    float highest[2] = {0, 0};
    for (int tick = 0; tick < 2 * 80; tick++) {
        highest[tick % 2] = fh_max(highest[tick % 2], scene_position(&own, tick % 2).y - 0.5F);
        if (tick % 2) {
            scene_tick(&own);
        }
    }
    cr_expect_float_eq(highest[0], 4 * 0.64, 0.12, "%f", highest[0]);
    cr_expect_float_eq(highest[1], 4 * 0.64, 0.12, "%f", highest[1]);
}

Test(moving, a_collision_keeps_momentum) {
    scene_add(&own, SETTINGS, "'gravity':0");
    scene_ball(&own, 0.5F, fh_vec(0, 0, 0), ",'mass':10,'velocity':[8,0,0],'restitution':1");
    scene_box(&own, BODIES, cube, fh_vec(3, 0, 0), ",'mass':30");
    scene_open(&own);
    scene_run(&own, 1);
    cr_expect_float_eq(scene_velocity(&own, 0).x, -4, 0.01);
    cr_expect_float_eq(scene_velocity(&own, 1).x, 4, 0.01);
}

Test(moving, nothing_catches_on_a_floor_of_separate_tiles) {
    static const int speeds[] = {1, 7, 30};
    for (int s = 0; s < FH_COUNT(speeds); s++) {
        for (int i = 0; i < 200; i++) {
            const int row = i / 4, column = i % 4;
            scene_box(&own, SOLIDS, fh_vec(0.75F, 1, 2),
                      fh_vec(0.75F * (float)(row - 2) + 0.25F * (float)column, -0.5F,
                             2 * (float)column - 1),
                      "");
        }
        char keys[3][96];
        static const char *const turns[] = {"0,0,0", "0,30,0", "0,0,90"};
        for (int i = 0; i < 3; i++) {
            (void)snprintf(keys[i], sizeof keys[i],
                           ",'friction':0,'velocity':[%d,0,0],'rotation':[%s]", speeds[s],
                           turns[i]);
        }
        scene_box(&own, BODIES, fh_vec(0.8F, 0.5F, 0.8F), fh_vec(0, 0.25F, 0), keys[0]);
        scene_box(&own, BODIES, fh_vec(0.8F, 0.5F, 0.8F), fh_vec(0, 0.25F, 2), keys[1]);
        scene_capsule(&own, 0.25F, 1.5F, fh_vec(0, 0.25F, 4), keys[2]);
        scene_ball(&own, 0.25F, fh_vec(0, 0.25F, 5), keys[0]);
        scene_open(&own);
        for (int tick = 0; tick < (speeds[s] > 7 ? 60 : 240); tick++) {
            scene_tick(&own);
            for (int i = 0; i < own.count; i++) {
                const fh_vec3 v = scene_velocity(&own, i);
                cr_assert_lt(fh_length(fh_sub(v, fh_vec((float)speeds[s], 0, 0))), 0.02,
                             "%d at %d m/s, tick %d: %f %f %f", i, speeds[s], tick, v.x, v.y, v.z);
            }
        }
        scene_close(&own);
    }
}

Test(moving, a_crate_and_a_ball_run_up_a_ramp_from_its_foot) {
    scene_floor(&own);
    scene_add(&own, SOLIDS, "{'shape':'ramp','size':[9,4,20],'position':[0,2,-12]}");
    scene_box(&own, BODIES, fh_vec(1, 0.5F, 1), fh_vec(-2, 0.25F, 0),
              ",'friction':0,'velocity':[0,0,-7]");
    scene_ball(&own, 0.25F, fh_vec(2, 0.25F, 0), ",'friction':0,'velocity':[0,0,-7]");
    scene_open(&own);
    scene_run(&own, 3.7);
    for (int i = 0; i < 2; i++) {
        /* Meeting the slope takes the part of the velocity that is into it, which is 4% of the
         * energy. */
        cr_expect_float_eq(scene_position(&own, i).y - 0.25, 0.96 * 49 / 19.6, 0.1, "%d: %f", i,
                           scene_position(&own, i).y);
    }
}

/* A room whose walls are a centimetre thick, or a mesh with no thickness at all. */
static void thin_room(bool is_mesh) {
    if (is_mesh) {
        scene_add(&own, SOLIDS,
                  "{'shape':'mesh','vertices':[-3,-3,-3, 3,-3,-3, -3,3,-3, 3,3,-3,"
                  "-3,-3,3, 3,-3,3, -3,3,3, 3,3,3],"
                  "'triangles':[0,1,2, 1,3,2, 4,6,5, 5,6,7, 0,4,1, 1,4,5,"
                  "2,3,6, 3,7,6, 0,2,4, 2,6,4, 1,5,3, 3,5,7]}");
        return;
    }
    for (int side = -1; side <= 1; side += 2) {
        const float at = 3.005F * (float)side;
        scene_box(&own, SOLIDS, fh_vec(0.01F, 6.02F, 6.02F), fh_vec(at, 0, 0), "");
        scene_box(&own, SOLIDS, fh_vec(6.02F, 0.01F, 6.02F), fh_vec(0, at, 0), "");
        scene_box(&own, SOLIDS, fh_vec(6.02F, 6.02F, 0.01F), fh_vec(0, 0, at), "");
    }
}

static bool is_in_room(int index) {
    const fh_vec3 at = scene_position(&own, index);
    return fabsf(at.x) < 3 && fabsf(at.y) < 3 && fabsf(at.z) < 3;
}

Test(moving, none_of_a_thousand_shots_passes_a_thin_wall) {
    static const int rates[] = {60, 20, 128};
    fh_random random = fh_random_from(1, 0);
    for (int room = 0; room < scene_seeds(4); room++) {
        own.tick_rate = rates[room % FH_COUNT(rates)];
        thin_room(room % 2);
        scene_ball(&own, 0.025F, fh_vec(0, 0, 0), ",'restitution':0.9");
        scene_box(&own, BODIES, fh_vec(0.05F, 0.05F, 0.05F), fh_vec(0, 0, 0), "");
        scene_box(&own, BODIES, fh_vec(1.5F, 0.05F, 0.4F), fh_vec(0, 0, 0), ",'restitution':0.5");
        scene_capsule(&own, 0.025F, 1, fh_vec(0, 0, 0), "");
        scene_box(&own, BODIES, cube, fh_vec(0, 0, 0), "");
        scene_open(&own);
        own.count = 1;
        for (int shot = 0; shot < 250; shot++) {
            own.bodies[0] = (fh_physics_body){1 + shot % 5};
            fh_body_state *state = &own.bodies[0].state;
            state->pose.position = fh_point_offset((fh_point){0}, scene_random_vec(&random, 2));
            fh_vec3 axis = fh_unit(scene_random_vec(&random, 1));
            fh_pack_rotation(fh_quat_about(axis, (float)shot * 37), state->pose.rotation);
            fh_pack_vec(fh_scale(fh_unit(scene_random_vec(&random, 1)), shot % 3 ? 100 : 40),
                        FH_BODY_SPEED_UNITS, INT32_MAX, state->velocity);
            fh_pack_vec(scene_random_vec(&random, 20), FH_BODY_SPEED_UNITS, INT32_MAX,
                        state->angular_velocity);
            scene_run(&own, 0.25);
            if (!is_in_room(0) || state->impacts == 0) {
                cr_assert_fail("shot %d in room %d, after %d impacts", shot, room, state->impacts);
            }
        }
        scene_close(&own);
    }
}

Test(moving, a_heavy_shot_drives_no_light_body_through_a_wall) {
    for (int i = 0; i < 24; i++) {
        thin_room(i % 2);
        scene_add(&own, SETTINGS, "'gravity':0");
        char keys[64];
        (void)snprintf(keys, sizeof keys, ",'mass':5000,'velocity':[%d,0,0]", 4 * i + 4);
        scene_box(&own, BODIES, cube, fh_vec(0, 0, 0), keys);
        scene_ball(&own, 0.05F, fh_vec(2.94F - 0.1F * (float)(i % 5), 0.2F, 0), ",'mass':0.1");
        scene_box(&own, BODIES, fh_vec(0.2F, 0.2F, 0.2F),
                  fh_vec(2.89F - 0.2F * (float)(i % 3), -0.2F, 0), ",'mass':1");
        scene_open(&own);
        scene_run(&own, 1);
        cr_assert(is_in_room(0) && is_in_room(1) && is_in_room(2), "shot %d", i);
        scene_close(&own);
    }
}

Test(moving, a_shot_hits_a_thin_body) {
    scene_add(&own, SETTINGS, "'gravity':0");
    scene_ball(&own, 0.025F, fh_vec(0, 0, 0), ",'mass':1,'velocity':[100,0,0]");
    scene_box(&own, BODIES, fh_vec(0.05F, 2, 2), fh_vec(60.7F, 0, 0), ",'mass':9");
    scene_open(&own);
    scene_run(&own, 1);
    cr_expect_float_eq(scene_velocity(&own, 1).x, 10, 0.2, "%f", scene_velocity(&own, 1).x);
    cr_expect_lt(scene_position(&own, 0).x, scene_position(&own, 1).x);
}

Test(moving, solids_that_move_carry_lift_turn_and_shove) {
    const fh_vec3 deck = {6, 1, 6};
    scene_floor(&own);
    scene_box(&own, SOLIDS, deck, fh_vec(0, 1, 0), ",'motion':{'to':[40,1,0],'speed':1}");
    scene_box(&own, SOLIDS, deck, fh_vec(0, 1, 10), ",'motion':{'to':[0,40,10],'speed':2}");
    scene_box(&own, SOLIDS, deck, fh_vec(0, 1, 20), ",'motion':{'spin':30}");
    scene_box(&own, SOLIDS, fh_vec(0.05F, 3, 3), fh_vec(-8, 1.5F, 30),
              ",'motion':{'to':[90,1.5,30],'speed':8}");
    for (int i = 0; i < 4; i++) {
        scene_box(&own, BODIES, cube, fh_vec(i == 2 ? 2 : 0, i == 3 ? 0.5F : 2, 10 * (float)i), "");
    }
    scene_open(&own);
    scene_run(&own, 3);
    static const fh_vec3 expected[] = {
        {2.915F, 2, 0}, {0, 8, 10}, {0.1F, 2, 18}, {16.525F, 0.5F, 30}};
    for (int i = 0; i < 4; i++) {
        const fh_vec3 at = scene_position(&own, i);
        cr_expect_lt(fh_length(fh_sub(at, expected[i])), 0.03, "%d is at %f %f %f", i, at.x, at.y,
                     at.z);
    }
}

static void add_victim(int kind, fh_vec3 at) {
    if (kind == 0) {
        scene_box(&own, BODIES, cube, at, "");
    } else if (kind == 1) {
        scene_ball(&own, 0.5F, at, "");
    } else {
        scene_capsule(&own, 0.5F, 2, at, ",'rotation':[90,0,0]");
    }
}

Test(moving, a_solid_that_crushes_a_body_drives_it_through_neither_floor_nor_wall) {
    for (int i = 0; i < 12; i++) {
        const int speed = i / 3 % 2 ? 12 : 2;
        char keys[96];
        thin_room(i / 6);
        (void)snprintf(keys, sizeof keys, ",'motion':{'to':[0,-2.5,0],'speed':%d,'pause':0.2}",
                       speed);
        scene_box(&own, SOLIDS, fh_vec(2, 1, 3), fh_vec(0, -1, 0), keys);
        add_victim(i % 3, fh_vec(0, -2.5F, 0));
        (void)snprintf(keys, sizeof keys, ",'motion':{'to':[2.8,-2,0],'speed':%d,'pause':0.2}",
                       speed);
        scene_box(&own, SOLIDS, fh_vec(0.4F, 2, 3), fh_vec(1.4F, -2, 0), keys);
        add_victim(i % 3, fh_vec(2.4F, -2.5F, 0));
        scene_open(&own);
        float fastest = 0;
        for (int tick = 0; tick < 120; tick++) {
            scene_tick(&own);
            fastest = fh_max(fastest, fh_max(fh_length(scene_velocity(&own, 0)),
                                             fh_length(scene_velocity(&own, 1))));
            if (!is_in_room(0) || !is_in_room(1)) {
                cr_assert_fail("case %d, tick %d: %d %d", i, tick, is_in_room(0), is_in_room(1));
            }
        }
        cr_expect_lt(fastest, 3 * (float)speed, "case %d: %f m/s", i, fastest);
        scene_close(&own);
    }
}

/* By the soak's own check. Returns how far the first body has gone. */
static float run_opened_clear_of_solids(int ticks, int trial) {
    fh_geometry *geometry = fh_geometry_create(fh_world_level(own.world), NULL);
    const fh_vec3 start = scene_position(&own, 0);
    for (int tick = 0; tick < ticks; tick++) {
        scene_tick(&own);
        fh_world_seek(own.world, fh_world_tick(own.world) - 1);
        fh_geometry_finding found = fh_geometry_check_body(
            geometry, own.world, 1, &own.bodies[0].previous, &own.bodies[0].state.pose);
        fh_world_seek(own.world, fh_world_tick(own.world) + 1);
        if (found.violation) {
            cr_expect_fail("trial %d, tick %d: %.3f m in solid %d, through it: %d", trial, tick,
                           found.depth, found.solid, found.passed_through);
            break;
        }
    }
    const float gone = fh_length(fh_sub(scene_position(&own, 0), start));
    fh_geometry_destroy(geometry);
    scene_close(&own);
    return gone;
}

static float run_clear_of_solids(int ticks, int trial) {
    scene_open(&own);
    return run_opened_clear_of_solids(ticks, trial);
}

static void add_crushed(int shape, fh_vec3 at, fh_random *random) {
    char keys[48];
    (void)snprintf(keys, sizeof keys, ",'rotation':[0,%d,0]",
                   (int)(90 * scene_random_vec(random, 1).x));
    if (shape == 0) {
        scene_ball(&own, 0.4F, at, "");
    } else if (shape == 1) {
        scene_capsule(&own, 0.25F, 0.8F, at, "");
    } else {
        scene_box(&own, BODIES, fh_vec(0.8F, shape == 2 ? 0.8F : 0.3F, 0.8F), at, keys);
    }
}

Test(moving, a_body_that_a_lift_or_a_door_crushes_is_let_out_beside_it) {
    fh_random random = fh_random_from(2, 0);
    for (int i = 0; i < 24 * scene_seeds(1); i++) {
        const bool is_lift = i / 4 % 2;
        const int speed = (const int[]){1, 3, 8}[i / 8 % 3];
        char keys[96];
        own.tick_rate = i % 5 ? 60 : 20;
        scene_floor(&own);
        scene_box(&own, SOLIDS, fh_vec(0.1F, 9, 40), fh_vec(is_lift ? 1.6F : 0.8F, 4.5F, 0), "");
        (void)snprintf(keys, sizeof keys, ",'motion':{'to':[%s],'speed':%d,'pause':9}",
                       is_lift ? "0,0.1,0" : "0.65,1.5,0", speed);
        scene_box(&own, SOLIDS, is_lift ? fh_vec(3, 0.2F, 3) : fh_vec(0.2F, 3, 2),
                  is_lift ? fh_vec(0, 1.2F, 0) : fh_vec(-1, 1.5F, 0), keys);
        add_crushed(i % 4, fh_add(fh_vec(0, 0.4F, 0), fh_flat(scene_random_vec(&random, 0.15F))),
                    &random);
        cr_expect_gt(run_clear_of_solids(2 * own.tick_rate / speed + 10, i), 1, "trial %d", i);
    }
}

Test(moving, a_turning_solid_that_is_put_on_a_crate_does_not_press_it_into_the_floor) {
    fh_random random = fh_random_from(3, 0);
    for (int i = 0; i < 8 * scene_seeds(1); i++) {
        scene_floor(&own);
        scene_box(&own, SOLIDS, fh_vec(3, 0.1F, 3), fh_vec(0, 0.802F, 0), ",'motion':{'spin':80}");
        add_crushed(2, fh_add(fh_vec(0, 0.4F, 0), fh_flat(scene_random_vec(&random, 1.4F))),
                    &random);
        run_clear_of_solids(120, i);
    }
}

Test(moving, a_solid_that_drives_a_hinged_plank_from_its_place_does_not_sink_into_it) {
    for (int i = 0; i < 8; i++) {
        const bool is_lift = i % 2;
        const double height = i / 2 % 2 ? 0.4 : 3;
        scene_floor(&own);
        scene_add(&own, SOLIDS,
                  "{'shape':'box','size':[3,0.5,3],'position':[0,%f,%d],"
                  "'motion':{'to':[0,%f,%d],'speed':%d,'pause':9}}",
                  height + is_lift, is_lift ? 0 : -3, is_lift ? 0.25 : height, is_lift ? 0 : 3,
                  i < 4 ? 2 : 6);
        scene_box(&own, BODIES, fh_vec(7, 0.2F, 1.6F), fh_vec(0, (float)height, 0),
                  ",'name':'plank','mass':40");
        scene_add(&own, JOINTS,
                  "{'type':'hinge','body':'plank','position':[0,%f,0],'axis':[0,0,1]}", height);
        run_clear_of_solids(150, i);
    }
}

/* Only its joint holds it against the solid, since it touches nothing else. */
static void press_hung_plank(int i) {
    fh_random random = fh_random_from(4, (uint64_t)i);
    const fh_vec3 off = scene_random_vec(&random, 2.5F);
    own.tick_rate = i % 2 ? 20 : 60;
    scene_add(&own, SOLIDS,
              "{'shape':'box','size':[3,0.3,3],'position':[%f,%f,%f],"
              "'motion':{'to':[0,3,0],'speed':%d,'spin':%d}}",
              off.x, 3 + off.y / 2, off.z + 6, 1 + i % 7, i % 3 * 60);
    scene_box(&own, BODIES, fh_vec(7, 0.2F, 1.6F), fh_vec(0, 3, 0), ",'name':'plank','mass':40");
    scene_add(&own, JOINTS, "{'type':'hinge','body':'plank','position':[0,3,0],'axis':[0,0,1]}");
    run_clear_of_solids(4 * own.tick_rate, i);
}

Test(moving, a_solid_that_presses_a_hung_plank_against_its_joint_does_not_sink_into_it) {
    static const int wedged[] = {251, 286, 297}; /* in these, the plank has to be let out */
    for (int i = 0; i < FH_COUNT(wedged); i++) {
        press_hung_plank(wedged[i]);
    }
    for (int i = 0; i < 12 * scene_seeds(1); i++) {
        press_hung_plank(i);
    }
}

/* The blow both shifts and turns it, so a corner that was too far for a contact reaches the wall.
 */
static void ram_crate_by_wall(int i) {
    fh_random random = fh_random_from(5, (uint64_t)i);
    const fh_vec3 off = scene_random_vec(&random, 1);
    char keys[64];
    (void)snprintf(keys, sizeof keys, ",'mass':20,'rotation':[0,%f,0]", 6 * off.y);
    own.tick_rate = i % 4 ? 60 : 30;
    scene_floor(&own);
    scene_box(&own, SOLIDS, fh_vec(20, 4, 1), fh_vec(0, 2, -0.5F), "");
    const float reach = 0.4F * (fh_cos(6 * off.y) + fabsf(fh_sin(6 * off.y)));
    scene_box(&own, BODIES, fh_vec(0.8F, 0.8F, 0.8F), fh_vec(0, 0.4F, reach + (i % 3 ? 0 : 0.03F)),
              keys);
    scene_open(&own);
    scene_pawn *pawn = scene_spawn(&own, fh_vec(0.4F * off.x, 0.002F, 2.5F + off.z / 4));
    pawn->input.move = fh_vec(0, 0, -1);
    pawn->input.dash = i % 5 == 0;
    run_opened_clear_of_solids(own.tick_rate, i);
}

Test(moving, a_pawn_that_rams_a_crate_by_a_wall_does_not_drive_it_in) {
    for (int i = 0; i < 40 * scene_seeds(1); i++) {
        ram_crate_by_wall(i);
    }
}

Test(moving, a_solid_that_presses_a_pawn_through_a_crate_does_not_press_it_into_the_floor) {
    for (int i = 0; i < 6; i++) {
        scene_floor(&own);
        scene_box(&own, SOLIDS, fh_vec(3, 2, 3), fh_vec(0, 2.55F + 0.04F * (float)i, 0),
                  ",'layers':[1],'motion':{'spin':10}");
        scene_box(&own, BODIES, fh_vec(0.8F, 0.8F, 0.8F), fh_vec(0, 0.4F, 0), "");
        scene_open(&own);
        /* It stands in the solid, until that begins to block it. */
        cr_assert(fh_world_set(own.world, 0, 1, (fh_setting){"layers", "1"}, NULL));
        cr_assert(fh_world_set(own.world, 10, 1, (fh_setting){"layers", "3"}, NULL));
        const scene_pawn *pawn = scene_spawn(&own, fh_vec(0, 0.802F, 0));
        for (int tick = 0; tick < 20; tick++) {
            scene_tick(&own);
            cr_assert_gt(scene_pawn_position(&own, pawn).y, -0.01, "case %d, tick %d", i, tick);
        }
        cr_assert_gt(fh_length(fh_flat(scene_pawn_position(&own, pawn))), 1.5);
        scene_close(&own);
    }
}

Test(moving, the_deepest_point_under_a_wide_body_is_kept) {
    fh_patch patch = {{0, -1, 0},
                      5,
                      {{{1.5F, 0.2F, -0.5F}, 0},
                       {{-1.2F, 0.2F, -1.5F}, 0},
                       {{1.5F, 0.2F, -1.5F}, 0},
                       {{-1.2F, 0.2F, -0.4F}, 0},
                       {{-1.15F, 0.2F, -0.45F}, -0.04F}}};
    fh_patch_reduce(&patch, 0.1F);
    expect_near(fh_patch_gap(&patch), -0.04, 1e-6);
}

Test(moving, a_solid_that_appears_around_a_pawn_does_not_put_it_into_a_crate) {
    for (int i = 0; i < 12; i++) {
        scene_floor(&own);
        scene_box(&own, SOLIDS, fh_vec(3, 0.1F, 3), fh_vec(0, 1.5F + 0.1F * (float)i, 0),
                  ",'name':'lid','enabled':false,'motion':{'spin':40}");
        scene_box(&own, BODIES, fh_vec(0.8F, 0.8F, 0.8F), fh_vec(0, 0.4F, 0), "");
        scene_open(&own);
        const scene_pawn *pawn = scene_spawn(&own, fh_vec(0.2F, 1.07F, 0.2F));
        cr_assert(fh_world_switch_solid(own.world, 2, "lid", true, NULL));
        scene_run(&own, 3.0 / 60);
        const float gap = fh_body_gap(fh_world_body_form(own.world, 1), own.bodies[0].state.pose,
                                      (fh_capsule){pawn->state.core.position, 0.3F, 1.8F}, 1);
        cr_expect_gt(gap, -FH_GEOMETRY_TOLERANCE, "%d: %f", i, gap);
        scene_close(&own);
    }
}

Test(moving, a_pawn_in_a_pit_leaves_through_a_solid_that_appears_around_it) {
    for (int i = 0; i < 6; i++) {
        const float height = 1.05F + 0.15F * (float)i;
        scene_floor(&own);
        for (int side = -1; side <= 1; side += 2) {
            scene_box(&own, SOLIDS, fh_vec(1, 9, 3), fh_vec((float)side, 4.5F, 0), "");
            scene_box(&own, SOLIDS, fh_vec(3, 9, 1), fh_vec(0, 4.5F, (float)side), "");
        }
        scene_box(&own, SOLIDS, fh_vec(3, 0.1F, 3), fh_vec(0, height, 0),
                  ",'name':'lid','enabled':false,'motion':{'spin':40}");
        scene_open(&own);
        const scene_pawn *pawn = scene_spawn(&own, fh_vec(0, 0, 0));
        cr_assert(fh_world_switch_solid(own.world, 2, "lid", true, NULL));
        scene_run(&own, 0.5);
        expect_near(scene_pawn_position(&own, pawn).y, height + 0.05F, 0.01);
        scene_close(&own);
    }
}

Test(moving, nothing_catches_on_a_wall_or_a_slope_of_separate_pieces) {
    const fh_quat slope = fh_quat_about(fh_vec(0, 0, 1), -20);
    for (int i = 0; i < 60; i++) {
        const float x = 0.5F * (float)i;
        scene_box(&own, SOLIDS, fh_vec(0.5F, 1, 30), fh_rotate(slope, fh_vec(x, -0.5F, 10)),
                  ",'rotation':[0,0,-20]");
        for (int lane = 0; lane < 3; lane++) {
            scene_box(&own, SOLIDS, fh_vec(0.5F, 2, 1),
                      fh_rotate(slope, fh_vec(x, 1, 5 * (float)lane - 1)), ",'rotation':[0,0,-20]");
        }
    }
    static const char *const keys = ",'friction':0,'rotation':[0,0,-20]";
    scene_box(&own, BODIES, cube, fh_rotate(slope, fh_vec(1, 0.5F, 0)), keys);
    scene_ball(&own, 0.5F, fh_rotate(slope, fh_vec(1, 0.5F, 5)), keys);
    scene_capsule(&own, 0.5F, 2, fh_rotate(slope, fh_vec(1, 0.5F, 10)),
                  ",'friction':0,'rotation':[0,0,70]");
    scene_open(&own);
    for (int tick = 0; tick < 180; tick++) {
        for (int i = 0; i < own.count; i++) {
            own.bodies[i].impulse.z = -0.1F * fh_world_body_form(own.world, i + 1)->mass;
        }
        scene_tick(&own);
    }
    for (int i = 0; i < own.count; i++) {
        expect_near(fh_length(scene_velocity(&own, i)), 3 * 9.8 * fh_sin(20), 0.05);
    }
}

/* Of a box, by how much it is beyond a plane through the origin. */
static float depth_past(int index, fh_vec3 inward) {
    const fh_vec3 half = fh_world_body_form(own.world, index + 1)->half_size;
    const fh_vec3 seen = fh_rotate(fh_quat_inverse(scene_rotation(&own, index)), inward);
    return fh_dot(scene_position(&own, index), inward) + fabsf(seen.x) * half.x +
           fabsf(seen.y) * half.y + fabsf(seen.z) * half.z;
}

Test(moving, a_box_that_lands_on_the_seam_of_a_floor_does_not_sink_in) {
    fh_random random = fh_random_from(1, 0);
    scene_floor(&own);
    scene_box(&own, BODIES, fh_vec(1.4F, 0.3F, 1.4F), fh_vec(0, 0, 0), "");
    scene_open(&own);
    float deepest = 0;
    for (int drop = 0; drop < 50 * scene_seeds(4); drop++) {
        fh_body_state *state = &own.bodies[0].state;
        *state = (fh_body_state){
            {fh_point_offset(fh_point_at(0, 1.2, 0), scene_random_vec(&random, 0.6F))},
            {0, -(3 + drop % 8) * FH_BODY_SPEED_UNITS, 0}};
        const fh_vec3 axis = fh_unit(fh_add(fh_vec(0, 1, 0), scene_random_vec(&random, 0.05F)));
        fh_pack_rotation(fh_quat_about(axis, (float)drop * 37), state->pose.rotation);
        for (int tick = 0; tick < 25; tick++) {
            scene_tick(&own);
            deepest = fh_max(deepest, depth_past(0, fh_vec(0, -1, 0)));
        }
    }
    expect_near(deepest, 0, 0.015);
}

Test(moving, a_heavy_body_does_not_press_a_crate_into_a_wall) {
    float deepest = 0;
    for (int i = 0; i < 5 * scene_seeds(4); i++) {
        char keys[64];
        scene_floor(&own);
        scene_box(&own, SOLIDS, fh_vec(1, 9, 40), fh_vec(0.5F, 4.5F, 0), "");
        (void)snprintf(keys, sizeof keys, ",'mass':20,'rotation':[0,%d,0]", 17 * i);
        scene_box(&own, BODIES, fh_vec(0.8F, 0.8F, 0.8F),
                  fh_vec(-0.6F - 0.3F * (float)(i % 4), 0.4F, 0), keys);
        (void)snprintf(keys, sizeof keys, ",'mass':1000,'velocity':[%d,0,%d]", 10 + i % 11, i % 3);
        scene_box(&own, BODIES, fh_vec(4, 0.6F, 1.8F), fh_vec(-5, 0.6F, 0), keys);
        scene_open(&own);
        for (int tick = 0; tick < 45; tick++) {
            scene_tick(&own);
            deepest = fh_max(deepest, depth_past(0, fh_vec(1, 0, 0)));
        }
        scene_close(&own);
    }
    expect_near(deepest, 0, FH_BODY_TOLERANCE);
}
