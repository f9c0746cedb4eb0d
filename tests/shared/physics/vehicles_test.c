/* The built-in car and drone, and what a game's own vehicle may and may not do. */
#include "shared/world/bodies.h"
#include "tests/shared/physics/scene.h"

#include <foothold/physics.h>

static scene own;
static fh_rules *rules;
static const int rates[] = {20, 60, 128};

static void tear_down(void) {
    scene_close(&own);
    fh_rules_destroy(rules);
}

TestSuite(vehicles, .fini = tear_down);

static void add_car(fh_vec3 at, const char *more) {
    char keys[96];
    (void)snprintf(keys, sizeof keys, ",'mass':1000,'drive':'car'%s", more);
    scene_box(&own, BODIES, fh_vec(1.8F, 0.6F, 4), at, keys);
}

/* Opens the scene, and boards its first body from the west. Returns the driver's input. */
static fh_input *board(fh_vec3 from) {
    scene_open(&own);
    scene_pawn *pawn = scene_spawn(&own, from);
    scene_run(&own, 1);
    pawn->input.use = true;
    scene_run(&own, 0.2);
    cr_assert_eq(own.bodies[0].driver, 1);
    return &pawn->input;
}

static fh_input *board_car(void) {
    scene_floor(&own);
    add_car(fh_vec(0, 0.6F, 0), "");
    return board(fh_vec(-1.5F, 0, 0));
}

static float speed(void) {
    return fh_length(scene_velocity(&own, 0));
}

Test(vehicles, a_parked_car_sleeps_on_its_springs_and_holds_on_a_slope) {
    for (int r = 0; r < FH_COUNT(rates); r++) {
        own.tick_rate = rates[r];
        scene_floor(&own);
        scene_box(&own, SOLIDS, fh_vec(20, 1, 20), fh_vec(30, 9.5F, 0), ",'rotation':[15,0,10]");
        add_car(fh_vec(0, 1.5F, 0), "");
        add_car(fh_vec(30, 10.8F, 0), ",'rotation':[15,0,10]");
        scene_open(&own);
        cr_expect_leq(scene_settle(&own, 3), 3, "at %d Hz", rates[r]);
        expect_near(scene_position(&own, 0).y, 0.6, 0.01);
        expect_near(fh_length(fh_flat(fh_sub(scene_position(&own, 1), fh_vec(30, 0, 0)))), 0, 0.2);
        scene_close(&own);
    }
}

Test(vehicles, a_car_speeds_up_brakes_and_reverses_alike_at_every_rate) {
    for (int r = 0; r < FH_COUNT(rates); r++) {
        own.tick_rate = rates[r];
        fh_input *input = board_car();
        input->move.z = -1;
        scene_run(&own, 1);
        expect_near(speed(), 7, 0.4);
        scene_run(&own, 5);
        expect_near(speed(), 19.8, 0.3);
        expect_near(scene_position(&own, 0).x, 0, 0.05);
        input->move.z = 1;
        scene_run(&own, 1.5);
        expect_near(speed(), 2.5, 1);
        scene_run(&own, 3);
        expect_near(scene_velocity(&own, 0).z, 7.9, 0.3);
        *input = (fh_input){.crouch = true};
        scene_run(&own, 2);
        expect_near(speed(), 0, 0.005);
        cr_expect(!fh_body_sleeps(&own.bodies[0].state));
        scene_close(&own);
    }
}

Test(vehicles, a_car_turns_to_the_right_and_neither_rolls_nor_spins_in_a_slalom) {
    for (int r = 0; r < FH_COUNT(rates); r++) {
        own.tick_rate = rates[r];
        fh_input *input = board_car();
        input->move = fh_direction_vector(2);
        scene_run(&own, 1.5);
        expect_between(scene_position(&own, 0).x, 2, 8);
        float lean = 0, skid = 0;
        for (int tick = 0; tick < 8 * own.tick_rate; tick++) {
            input->move = fh_direction_vector(tick / own.tick_rate % 2 ? 2 : 8);
            scene_tick(&own);
            const fh_vec3 right = fh_rotate(scene_rotation(&own, 0), fh_vec(1, 0, 0));
            lean = fh_max(lean, fabsf(right.y));
            skid = fh_max(skid, fabsf(fh_dot(right, fh_unit(scene_velocity(&own, 0)))));
        }
        expect_between(lean, 0.01, 0.15);
        expect_between(skid, 0, 0.3);
        expect_between(speed(), 15, 20);
        scene_close(&own);
    }
}

Test(vehicles, a_car_takes_a_kerb_and_a_jump_and_lands_on_its_wheels) {
    scene_box(&own, SOLIDS, fh_vec(9, 0.15F, 3), fh_vec(0, 0.075F, -12), "");
    scene_add(&own, SOLIDS, "{'shape':'ramp','size':[9,2,8],'position':[0,1,-44]}");
    board_car()->move.z = -1;
    float highest = 0;
    for (int tick = 0; tick < 8 * 60; tick++) {
        scene_tick(&own);
        highest = fh_max(highest, scene_position(&own, 0).y);
    }
    expect_between(highest, 3, 4.5);
    expect_between(scene_position(&own, 0).z, -140, -110);
    expect_near(scene_up(&own, 0).y, 1, 0.001);
    cr_expect_eq(own.bodies[0].driver, 1);
}

Test(vehicles, a_car_scatters_crates_and_stops_at_a_thin_wall) {
    scene_floor(&own);
    add_car(fh_vec(0, 0.6F, 0), "");
    for (int i = 0; i < 3; i++) {
        scene_box(&own, BODIES, fh_vec(1, 1, 1), fh_vec(0.3F, 0.5F + (float)i, -20), ",'mass':20");
    }
    scene_box(&own, SOLIDS, fh_vec(400, 40, 0.02F), fh_vec(0, 20, -60), "");
    board(fh_vec(-1.5F, 0, 0))->move.z = -1;
    scene_run(&own, 7);
    expect_between(scene_position(&own, 0).z, -58.01, -55.9);
    for (int i = 1; i < own.count; i++) {
        expect_between(scene_position(&own, i).z, -59.51, 0);
    }
    cr_expect_lt(scene_position(&own, 1).z, -25);
    cr_expect_eq(own.bodies[0].driver, 1);
}

Test(vehicles, a_driver_rolls_a_car_off_its_roof) {
    scene_floor(&own);
    add_car(fh_vec(0, 0.3F, 0), ",'rotation':[0,0,180]");
    board(fh_vec(-1.5F, 0, 0))->move.z = -0.2F;
    scene_run(&own, 4);
    expect_near(scene_up(&own, 0).y, 1, 0.01);
}

Test(vehicles, a_parked_car_rides_a_platform_and_weighs_on_a_raft) {
    scene_box(&own, SOLIDS, fh_vec(9, 1, 9), fh_vec(0, -0.5F, 0),
              ",'motion':{'to':[40,-0.5,0],'speed':2}");
    scene_box(&own, WATER, fh_vec(30, 9, 30), fh_vec(0, -4.5F, 40), "");
    add_car(fh_vec(0, 0.6F, 0), "");
    add_car(fh_vec(0, 1.1F, 40), "");
    scene_box(&own, BODIES, fh_vec(5, 0.6F, 8), fh_vec(0, 0.2F, 40), ",'mass':4000");
    scene_open(&own);
    scene_run(&own, 5);
    expect_near(scene_position(&own, 0).x, 10, 0.25);
    expect_near(scene_position(&own, 2).y, 0.3 - 5000 / 40000.0, 0.005);
    cr_expect(fh_body_sleeps(&own.bodies[1].state));
}

Test(vehicles, a_drone_flies_where_its_driver_looks_and_hovers_and_lands_when_it_is_left) {
    for (int r = 0; r < FH_COUNT(rates); r++) {
        own.tick_rate = rates[r];
        scene_floor(&own);
        scene_box(&own, BODIES, fh_vec(1, 0.3F, 1), fh_vec(0, 0.15F, 0), ",'drive':'drone'");
        fh_input *input = board(fh_vec(-1, 0, 0));
        input->jump = true;
        scene_run(&own, 3);
        expect_near(scene_position(&own, 0).y, 2.15, 0.1);
        *input = (fh_input){.move = {0, 0, -1}, .view_yaw = -90, .view_pitch = 30};
        scene_run(&own, 2);
        expect_near(scene_velocity(&own, 0).x, 8.66, 0.15);
        expect_near(scene_velocity(&own, 0).y, 5, 0.15);
        input->move.z = 0;
        scene_run(&own, 4);
        expect_near(speed(), 0, 0.01);
        expect_near(fh_rotate(scene_rotation(&own, 0), fh_vec(0, 0, -1)).x, 1, 0.001);
        input->use = true;
        scene_run(&own, 2);
        expect_near(scene_velocity(&own, 0).y, -1.5, 0.05);
        cr_expect_leq(scene_settle(&own, 10), 10);
        scene_close(&own);
    }
}

Test(vehicles, a_car_shows_four_wheels_on_the_ground_and_a_crate_none) {
    scene_floor(&own);
    add_car(fh_vec(0, 0.6F, 0), ",'velocity':[0,0,-9]");
    scene_box(&own, BODIES, fh_vec(1, 1, 1), fh_vec(9, 0.5F, 0), "");
    scene_open(&own);
    for (int i = 0; i < own.count; i++) {
        const fh_body_state state = own.bodies[i].state;
        fh_world_show_body(own.world, own.bodies[i].id,
                           &(fh_shown_body){true, .state = state, state.pose});
    }
    fh_wheel wheels[FH_MAX_WHEELS];
    cr_assert_eq(fh_world_wheels(own.world, 1, wheels), 4);
    for (int i = 0; i < 4; i++) {
        expect_near(wheels[i].centre.y - wheels[i].radius, -0.6, 0.001);
        expect_near(wheels[i].spin * wheels[i].radius, -9, 0.01);
    }
    cr_expect_eq(fh_world_wheels(own.world, 2, wheels), 0);
    cr_expect_eq(fh_world_wheels(own.world, 3, wheels), 0);
}

static void open_with(const fh_vehicle *vehicle) {
    fh_error error;
    own.rules = rules = fh_rules_create(&error);
    cr_assert(rules && fh_rules_add_vehicle(rules, vehicle, &error), "%s", error.message);
    scene_add(&own, BODIES, "{'shape':'sphere','radius':1,'mass':10,'drive':'%s'}", vehicle->name);
    scene_open(&own);
}

static void lift(fh_vehicle_step *step, const fh_chassis *chassis) {
    fh_vehicle_force(step, fh_vec(0, chassis->mass * (chassis->gravity + 3), 0), fh_vec(0, 0, 0),
                     0);
    fh_vehicle_torque(step, fh_vehicle_torque_for(step, fh_vec(0, 2, 0)));
}

Test(vehicles, a_games_own_car_replaces_the_built_in_one) {
    static const fh_vehicle rocket = {"car", lift};
    own.tick_rate = 20;
    open_with(&rocket);
    scene_run(&own, 1);
    expect_near(scene_velocity(&own, 0).y, 3, 0.005);
    expect_near(own.bodies[0].state.angular_velocity[1] / (double)FH_BODY_SPEED_UNITS, 2, 0.005);
}

static void misbehave(fh_vehicle_step *step, const fh_chassis *chassis) {
    (void)chassis;
    fh_vehicle_force(step, fh_vec(NAN, 0, 0), fh_vec(0, 0, 0), 0);
    fh_vehicle_force(step, fh_vec(1, 0, 0), fh_vec(0, 1e30F, 0), 0);
    fh_vehicle_torque(step, fh_vec(0, INFINITY, 0));
    (void)fh_vehicle_ray(step, fh_vec(0, 0, 0), fh_vec(0, NAN, 0), NULL);
}

Test(vehicles, a_force_that_is_not_finite_is_refused_with_a_fault) {
    static const fh_vehicle broken = {"broken", misbehave};
    open_with(&broken);
    fh_step_bodies(own.stepper, own.world, own.bodies, 1, NULL, 0, NULL);
    cr_expect_not_null(own.bodies[0].fault);
    expect_near(fh_length(fh_sub(scene_velocity(&own, 0), fh_vec(0, -9.8F / 60, 0))), 0, 0.001);
    cr_expect_eq(own.bodies[0].state.angular_velocity[1], 0);
}
