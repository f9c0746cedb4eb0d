/* Bodies that fall, come to rest and sleep. */
#include "shared/world/bodies.h"
#include "tests/shared/physics/scene.h"

static scene own;
static const int rates[] = {20, 30, 50, 60, 128};
static const fh_vec3 cube = {1, 1, 1};

static void tear_down(void) {
    scene_close(&own);
}

TestSuite(resting, .fini = tear_down);

Test(resting, every_shape_falls_by_gravity_and_sleeps_on_the_floor_at_every_rate) {
    for (int r = 0; r < FH_COUNT(rates); r++) {
        own.tick_rate = rates[r];
        scene_floor(&own);
        scene_add(&own, SETTINGS, "'gravity':6");
        scene_box(&own, BODIES, cube, fh_vec(0, 5, 0), "");
        scene_ball(&own, 0.5F, fh_vec(5, 5, 0), "");
        scene_capsule(&own, 0.5F, 3, fh_vec(10, 5, 0), ",'rotation':[0,0,80]");
        scene_open(&own);
        scene_run(&own, 1);
        cr_expect_float_eq(scene_position(&own, 0).y, 2, 0.015, "at %d Hz", rates[r]);
        cr_expect_leq(scene_settle(&own, 4), 4, "at %d Hz", rates[r]);
        for (int i = 0; i < own.count; i++) {
            cr_expect_float_eq(scene_position(&own, i).y, 0.5, 0.002, "%d at %d Hz: %f", i,
                               rates[r], scene_position(&own, i).y);
        }
        cr_expect_lt(fh_length(fh_flat(scene_position(&own, 0))), 0.005, "%f m at %d Hz",
                     fh_length(fh_flat(scene_position(&own, 0))), rates[r]);
        cr_expect_eq(own.bodies[0].state.impacts, 1);
        cr_expect_eq(own.bodies[0].state.impact_solid, 1);
        cr_expect_float_eq(own.bodies[0].state.impact_speed / 4.0, sqrt(2 * 6 * 4.5), 0.3);
        scene_close(&own);
    }
}

static void stack_ten(int rate, uint64_t seed) {
    own.tick_rate = rate;
    scene_floor(&own);
    fh_random random = fh_random_from(seed, 0);
    for (int i = 0; i < 10; i++) {
        float x = (float)fh_random_between(&random, -0.03, 0.03);
        float z = (float)fh_random_between(&random, -0.03, 0.03);
        char keys[64];
        (void)snprintf(keys, sizeof keys, ",'mass':20,'rotation':[0,%g,0]",
                       seed ? fh_random_between(&random, -10, 10) : 0);
        scene_box(&own, BODIES, cube, fh_vec(seed ? x : 0, 0.5F + (float)i, seed ? z : 0), keys);
    }
    scene_open(&own);
}

Test(resting, a_stack_of_ten_sleeps_within_a_second) {
    for (int i = 0; i < scene_seeds(4 * FH_COUNT(rates)); i++) {
        stack_ten(rates[i % FH_COUNT(rates)], (uint64_t)i / FH_COUNT(rates));
        const double seconds = scene_settle(&own, 5);
        cr_expect_leq(seconds, 1, "%.2f s at %d Hz with seed %d", seconds, own.tick_rate,
                      i / FH_COUNT(rates));
        scene_close(&own);
    }
}

Test(resting, a_stack_of_ten_that_is_kept_awake_drifts_under_a_centimetre) {
    for (int i = 0; i < scene_seeds(1); i++) {
        stack_ten(rates[(i + 3) % FH_COUNT(rates)], (uint64_t)i + 1);
        const fh_vec3 start = scene_position(&own, 9);
        float worst = 0;
        for (int tick = 0; tick < 30 * own.tick_rate; tick++) {
            own.bodies[0].wakes = true;
            scene_tick(&own);
            worst = fh_max(worst, fh_length(fh_sub(scene_position(&own, 9), start)));
        }
        cr_expect_eq(own.bodies[9].island, 1);
        cr_expect_lt(worst, 0.01, "%.1f mm at %d Hz with seed %d", worst * 1000, own.tick_rate,
                     i + 1);
        scene_close(&own);
    }
}

Test(resting, a_pile_of_64_sleeps_within_twenty_seconds) {
    for (uint64_t seed = 1; seed <= (uint64_t)scene_seeds(1); seed++) {
        scene_pile(&own, 64, seed, "");
        scene_open(&own);
        cr_expect_leq(scene_settle(&own, 20), 20, "with seed %d", (int)seed);
        for (int i = 0; i < own.count; i++) {
            const fh_vec3 at = scene_position(&own, i);
            cr_assert(at.y > 0.19 && fabsf(at.x) < 2.31 && fabsf(at.z) < 2.31, "%d has left", i);
        }
        scene_close(&own);
    }
}

Test(resting, a_light_crate_bears_one_that_is_fifty_times_as_heavy) {
    scene_floor(&own);
    scene_box(&own, BODIES, cube, fh_vec(0, 0.5F, 0), ",'mass':10");
    scene_box(&own, BODIES, cube, fh_vec(0.1F, 1.6F, 0), ",'mass':500");
    scene_open(&own);
    cr_expect_leq(scene_settle(&own, 3), 3);
    cr_expect_float_eq(scene_position(&own, 1).y, 1.5, 0.02, "%f", scene_position(&own, 1).y);
}

Test(resting, a_plank_that_spins_on_a_point_comes_to_rest) {
    scene_add(&own, SOLIDS,
              "{'shape':'mesh','vertices':[0,0,0, 1,-2,0, -1,-2,1, -1,-2,-1],'triangles':[0,2,1, "
              "0,3,2, 0,1,3]}");
    scene_box(&own, BODIES, fh_vec(2, 0.1F, 2), fh_vec(0, 0.05F, 0), "");
    scene_open(&own);
    own.bodies[0].state.angular_velocity[1] = FH_BODY_SPEED_UNITS / 4;
    cr_expect_leq(scene_settle(&own, 8), 8);
    expect_near(scene_position(&own, 0).y, 0.05, 0.002);
}

Test(resting, a_sleeper_keeps_its_bits_until_its_pile_is_touched) {
    scene_floor(&own);
    scene_box(&own, BODIES, cube, fh_vec(0, 0.5F, 0), "");
    scene_box(&own, BODIES, cube, fh_vec(0, 1.5F, 0), "");
    scene_ball(&own, 0.3F, fh_vec(3, 0.3F, 0), "");
    scene_open(&own);
    cr_assert_leq(scene_settle(&own, 1), 1);
    const fh_body_state top = own.bodies[1].state;
    own.bodies[2].impulse = fh_vec(-6 * fh_world_body_form(own.world, 3)->mass, 0, 0);
    scene_run(&own, 0.2);
    cr_expect_arr_eq(&own.bodies[1].state, &top, sizeof top);
    cr_expect(own.bodies[1].island == 0 && own.bodies[2].island == 3);
    for (int tick = 0; tick < 30 && own.bodies[0].state.impacts == 0; tick++) {
        scene_tick(&own);
    }
    cr_expect(!fh_body_sleeps(&own.bodies[1].state) && own.bodies[1].island == 1);
    cr_expect_eq(own.bodies[0].state.impact_solid, fh_solid_of_body(3), "%d",
                 own.bodies[0].state.impact_solid);
}

Test(resting, a_sleeper_falls_when_its_shelf_is_switched_off) {
    scene_floor(&own);
    scene_box(&own, SOLIDS, cube, fh_vec(0, 2, 0), ",'name':'shelf'");
    scene_box(&own, BODIES, cube, fh_vec(0, 3, 0), "");
    scene_open(&own);
    cr_assert_leq(scene_settle(&own, 1), 1);
    cr_assert(fh_world_switch_solid(own.world, fh_world_tick(own.world) + 5, "shelf", false, NULL));
    scene_run(&own, 2);
    cr_expect_float_eq(scene_position(&own, 0).y, 0.5, 0.002);
}

Test(resting, bodies_that_start_inside_each_other_or_the_floor_part_gently) {
    scene_floor(&own);
    for (int i = 0; i < 2; i++) {
        const float x = 0.3F * (float)i;
        scene_box(&own, BODIES, cube, fh_vec(x, 0.5F, 0), "");
        scene_box(&own, BODIES, cube, fh_vec(0, 0.5F, 10), "");
        scene_ball(&own, 0.5F, fh_vec(0, 0.5F, 20), "");
        scene_capsule(&own, 0.4F, 2, fh_vec(0, 0.4F, 30), ",'rotation':[90,0,0]");
        scene_box(&own, BODIES, cube, fh_vec(20 * (float)i, -0.2F * (float)i, 40), "");
        scene_ball(&own, 0.5F, fh_vec(20 * (float)i, -0.2F * (float)i, 50), "");
    }
    scene_box(&own, BODIES, cube, fh_vec(0, 0.5F, 60), "");
    scene_ball(&own, 0.3F, fh_vec(0.1F, 0.5F, 60), "");
    scene_open(&own);
    for (int tick = 0; tick < 180; tick++) {
        scene_tick(&own);
        for (int i = 0; i < own.count; i++) {
            const fh_vec3 velocity = scene_velocity(&own, i);
            cr_assert(velocity.y < 1 && fh_length(fh_flat(velocity)) < 2, "%d is flung", i);
        }
    }
    for (int i = 0; i < 6; i++) {
        const float apart = fh_length(fh_sub(scene_position(&own, i), scene_position(&own, i + 6)));
        cr_expect_gt(apart, i == 3 ? 0.79 : 0.99, "pair %d is %f apart", i, apart);
        cr_expect_gt(scene_position(&own, i).y, 0.39, "%d", i);
        cr_expect_gt(scene_position(&own, i + 6).y, 0.39, "%d", i + 6);
    }
    cr_expect_gt(fh_length(fh_sub(scene_position(&own, 12), scene_position(&own, 13))), 0.79);
}

Test(resting, bodies_meet_only_what_shares_a_layer) {
    scene_floor(&own);
    scene_box(&own, SOLIDS, fh_vec(9, 1, 9), fh_vec(0, 2.5F, 0), ",'layers':1");
    scene_box(&own, BODIES, cube, fh_vec(0, 3.5F, 0), ",'layers':1");
    scene_box(&own, BODIES, cube, fh_vec(0, 5, 0), ",'layers':2");
    scene_open(&own);
    scene_run(&own, 2);
    cr_expect_float_eq(scene_position(&own, 0).y, 3.5, 0.002);
    cr_expect_float_eq(scene_position(&own, 1).y, 0.5, 0.002);
}

Test(resting, the_overlay_is_shown_the_forces_that_hold_a_crate_up) {
    scene_floor(&own);
    scene_box(&own, BODIES, cube, fh_vec(0, 0.5F, 0), ",'mass':20");
    scene_open(&own);
    const fh_body_contact *contacts = NULL;
    scene_run(&own, 0.1);
    cr_expect_eq(fh_body_stepper_contacts(own.stepper, &contacts), 0);
    fh_body_stepper_watch(own.stepper, true);
    scene_tick(&own);
    cr_assert_eq(fh_body_stepper_contacts(own.stepper, &contacts), 4);
    for (int i = 0; i < 4; i++) {
        cr_expect(contacts[i].body == 1 && contacts[i].normal.y > 0.99 &&
                  abs(contacts[i].point.y) < 8);
        cr_expect_float_eq(contacts[i].force, 20 * 9.8 / 4, 1);
    }
}

Test(resting, the_smallest_and_the_largest_bodies_rest_on_each_other) {
    scene_floor(&own);
    scene_box(&own, BODIES, fh_vec(32, 32, 32), fh_vec(0, 17, 0),
              ",'mass':100000,'rotation':[0,20,1]");
    for (int i = 0; i < 3; i++) {
        scene_box(&own, BODIES, fh_vec(0.05F, 0.05F, 0.05F),
                  fh_vec(40, 0.03F + 0.06F * (float)i, 0), ",'mass':0.1");
    }
    scene_box(&own, BODIES, fh_vec(0.05F, 0.05F, 0.05F), fh_vec(3, 33.5F, 2), ",'mass':0.1");
    scene_box(&own, BODIES, fh_vec(32, 0.05F, 0.05F), fh_vec(0, 1, 40),
              ",'mass':0.1,'rotation':[10,0,2]");
    scene_open(&own);
    cr_expect_leq(scene_settle(&own, 10), 10);
    expect_near(scene_position(&own, 0).y, 16, 0.002);
    expect_near(scene_position(&own, 3).y, 0.125, 0.002);
    expect_near(scene_position(&own, 4).y, 32.025, 0.002);
    expect_near(scene_position(&own, 5).y, 0.025, 0.002);
}

Test(resting, a_heap_of_bodies_that_start_in_one_place_spreads_gently) {
    scene_floor(&own);
    for (int i = 0; i < 12; i++) {
        scene_box(&own, BODIES, cube, fh_vec(0, 0.5F, 0), "");
    }
    scene_open(&own);
    float fastest = 0, nearest = 1;
    for (int tick = 0; tick < 600 && !fh_body_sleeps(&own.bodies[0].state); tick++) {
        scene_tick(&own);
        for (int i = 0; i < own.count; i++) {
            fastest = fh_max(fastest, fh_length(scene_velocity(&own, i)));
        }
    }
    for (int i = 0; i < own.count; i++) {
        for (int j = 0; j < i; j++) {
            nearest = fh_min(nearest,
                             fh_length(fh_sub(scene_position(&own, i), scene_position(&own, j))));
        }
    }
    expect_between(fastest, 0, 3);
    expect_near(nearest, 1, 0.01);
    cr_expect(fh_body_sleeps(&own.bodies[0].state));
}

Test(resting, thin_plates_that_are_thrown_onto_ridges_come_to_rest_on_top) {
    for (int i = -10; i < 10; i++) {
        scene_add(
            &own, SOLIDS,
            "{'shape':'mesh','position':[%d,0,0],'vertices':[-1,-0.1,-30, -1,-0.1,30, 0,0,-30, "
            "0,0,30, 1,-0.1,-30, 1,-0.1,30],'triangles':[0,1,2, 1,3,2, 2,3,4, 3,5,4]}",
            2 * i);
    }
    scene_box(&own, BODIES, fh_vec(1.6F, 0.06F, 1.1F), fh_vec(0, 0, 0), "");
    scene_open(&own);
    fh_random random = fh_random_from(1, 0);
    for (int i = 0; i < 40; i++) {
        fh_body_state *state = &own.bodies[0].state;
        *state = (fh_body_state){{fh_point_at(0, 1.5, 0)}};
        fh_pack_rotation(fh_quat_about(fh_unit(scene_random_vec(&random, 1)), (float)i * 37),
                         state->pose.rotation);
        fh_pack_vec(scene_random_vec(&random, 5), FH_BODY_SPEED_UNITS, INT32_MAX, state->velocity);
        cr_expect_leq(scene_settle(&own, 8), 8, "throw %d", i);
        const fh_vec3 at = scene_position(&own, 0);
        const float ground = -0.1F * fabsf(at.x - 2 * roundf(at.x / 2));
        cr_expect_gt(at.y - ground, 0.025, "throw %d ends %f over the ground", i, at.y - ground);
    }
}
