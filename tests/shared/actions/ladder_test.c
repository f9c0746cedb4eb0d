#include "shared/base/hash.h"
#include "tests/shared/actions/scene.h"

enum { NORTH = 0, WEST = 90, SOUTH = 180, EAST = -90 };

/* A tower 6 m high whose wall is at z = -2, with a ladder on it that ends at `top`. */
static fh_course *open_tower(double top) {
    fh_course *course = fh_course_open();
    fh_course_box(course, XYZ(-4, 0, -30), XYZ(4, 6, -2));
    add_action(course, FH_ACTION_LADDER, XYZ(-0.5, 0, -2), XYZ(0.5, top, -1.4));
    return course;
}

static fh_course *climb_a_second(fh_course *course) {
    start_on_flat(course);
    fh_course_head(course, NORTH);
    fh_course_await(course, &fh_mode_climbing, 60);
    fh_course_run(course, 60);
    return course;
}

Test(ladder, moving_toward_it_climbs_at_climb_speed_and_no_input_holds_on) {
    fh_course *course = climb_a_second(open_tower(6));
    fh_assert_near(course->at.y, 3, 0.06);
    const fh_vec3 held = course->at;
    stop(course);
    fh_course_run(course, 60);
    fh_assert_mode(course, &fh_mode_climbing);
    assert_vec(course->at, held.x, held.y, held.z, 0);
    fh_course_close(course);
}

Test(ladder, the_top_is_stepped_onto_wherever_the_volume_ends) {
    const double tops[] = {5.8, 6, 6.4, 7.5};
    for (int i = 0; i < FH_COUNT(tops); i++) {
        fh_course *course = climb_a_second(open_tower(tops[i]));
        fh_course_await(course, &fh_mode_walking, 90);
        fh_course_run(course, 30);
        fh_assert_near(course->at.y, 6, 0.01);
        cr_assert_lt(course->at.z, -3);
        cr_assert_eq(fh_course_count(course, &fh_event_land), 0, "a top at %g", tops[i]);
        fh_course_close(course);
    }
}

Test(ladder, moving_away_climbs_down_and_walks_off_the_bottom) {
    fh_course *course = climb_a_second(open_tower(6));
    fh_course_head(course, SOUTH);
    fh_course_run(course, 30);
    fh_assert_mode(course, &fh_mode_climbing);
    assert_vec(course->at, 0, 1.5, -1.7, 0.07);
    fh_course_await(course, &fh_mode_walking, 35);
    fh_course_run(course, 30);
    fh_assert_near(course->at.y, 0, 0.01);
    cr_assert_gt(course->at.z, 0);
    fh_course_close(course);
}

Test(ladder, walking_off_the_top_takes_hold_and_the_same_key_leads_down) {
    const double tops[] = {6, 6.4, 7.5};
    for (int i = 0; i < FH_COUNT(tops); i++) {
        fh_course *course = open_tower(tops[i]);
        fh_course_floor(course);
        fh_course_start(course, XYZ(0, 6.002, -5), SOUTH);
        fh_course_head(course, SOUTH);
        fh_course_await(course, &fh_mode_climbing, 60);
        fh_assert_near(course->pawn.yaw, NORTH, 0.01);
        fh_course_run(course, 60);
        fh_assert_mode(course, &fh_mode_climbing);
        fh_course_await(course, &fh_mode_walking, 75);
        fh_assert_near(course->at.y, 0, 0.01);
        cr_assert_eq(fh_course_count(course, &fh_event_land), 0, "a top at %g", tops[i]);
        fh_course_close(course);
    }
}

Test(ladder, a_fast_pawn_does_not_walk_right_past_the_top_of_a_thin_one) {
    for (int i = 0; i < 6; i++) {
        fh_course *course = fh_course_open();
        course->tick_rate = 20;
        fh_course_set(course, "max_speed", "12");
        fh_course_box(course, XYZ(-4, 0, -30), XYZ(4, 6, -2));
        add_action(course, FH_ACTION_LADDER, XYZ(-0.5, 0, -2), XYZ(0.5, 6, -1.95));
        fh_course_floor(course);
        fh_course_start(course, XYZ(0, 6.002, -6 - 0.1 * i), SOUTH);
        fh_course_head(course, SOUTH);
        fh_course_await(course, &fh_mode_climbing, 20);
        fh_course_await(course, &fh_mode_walking, 50);
        fh_assert_near(course->at.y, 0, 0.01);
        cr_assert_eq(fh_course_count(course, &fh_event_land), 0);
        fh_course_close(course);
    }
}

Test(ladder, a_jump_from_the_top_passes_over_it) {
    fh_course *course = open_tower(6.4);
    fh_course_floor(course);
    fh_course_start(course, XYZ(0, 6.002, -5), SOUTH);
    fh_course_head(course, SOUTH);
    fh_course_run(course, 30);
    course->input.jump = true;
    await_event(course, &fh_event_land, 150);
    fh_assert_near(course->at.y, 0, 0.01);
    cr_assert_gt(course->at.z, 5);
    fh_course_close(course);
}

Test(ladder, a_jump_throws_the_pawn_clear_of_it) {
    fh_course *course = climb_a_second(open_tower(6));
    stop(course);
    course->input.jump = true;
    fh_course_run(course, 1);
    fh_assert_mode(course, &fh_mode_falling);
    cr_assert(course->pawn.velocity.y > 3 && course->pawn.velocity.z > 3);
    fh_course_await(course, &fh_mode_walking, 120);
    cr_assert_gt(course->at.z, 2);
    cr_assert_eq(fh_course_count(course, &fh_event_jump), 1);
    fh_course_close(course);
}

Test(ladder, a_jump_with_the_key_still_held_leaves_it_and_gains_no_height) {
    fh_course *course = climb_a_second(open_tower(6));
    const float from = course->at.y;
    const int jumped = course->ticks;
    course->input.jump = true;
    fh_course_run(course, 15);
    fh_assert_mode(course, &fh_mode_falling);
    fh_course_await(course, &fh_mode_climbing, 120);
    cr_assert_lt(course->at.y - from, 3.0F * (float)(course->ticks - jumped) / 60);
    fh_course_close(course);
}

Test(ladder, a_falling_pawn_catches_it) {
    fh_course *course = open_tower(6);
    fh_course_floor(course);
    fh_course_start(course, XYZ(0, 4, 0), NORTH);
    fh_course_head(course, NORTH);
    fh_course_await(course, &fh_mode_climbing, 45);
    cr_assert_gt(course->at.y, 1);
    fh_course_run(course, 1);
    fh_assert_near(course->moved.y, 0.05, 0.001);
    fh_course_close(course);
}

Test(ladder, moving_sideways_leads_off_its_side) {
    fh_course *course = climb_a_second(open_tower(6));
    const float height = course->at.y;
    fh_course_head(course, EAST);
    fh_course_await(course, &fh_mode_falling, 30);
    fh_assert_near(course->at.x, 0.82, 0.1);
    fh_assert_near(course->at.y, height, 0.01);
    fh_course_close(course);
}

Test(ladder, a_diagonal_key_climbs_straight) {
    fh_course *course = climb_a_second(open_tower(6));
    fh_course_head(course, 45);
    fh_course_run(course, 30);
    assert_vec(course->at, 0, 4.5, -1.7, 0.07);
    fh_course_close(course);
}

Test(ladder, walking_along_the_wall_passes_it) {
    fh_course *course = open_tower(6);
    fh_course_floor(course);
    fh_course_start(course, XYZ(3, 0.002, -1.69), WEST);
    fh_course_head(course, WEST - 20);
    fh_course_run(course, 60);
    cr_assert_lt(course->at.x, -2);
    cr_assert_eq(fh_course_count(course, &fh_event_mode), 0);
    fh_course_close(course);
}

static void assert_is_not_climbed(fh_course *course) {
    fh_course_head(start_on_flat(course), NORTH);
    fh_course_run(course, 60);
    assert_vec(course->at, 0, 0, -1.7, 0.01);
    fh_course_close(course);
}

Test(ladder, a_tag_alone_or_no_climb_speed_climbs_nothing) {
    fh_course *course = open_tower(6);
    course->volumes[0].action.kind = FH_ACTION_NONE;
    course->volumes[0].label = (fh_label){"", (const char *const[]){"ladder"}, 1};
    assert_is_not_climbed(course);
    course = open_tower(6);
    fh_course_set(course, "climb_speed", "0");
    assert_is_not_climbed(course);
}

Test(ladder, it_is_left_to_a_game_that_has_a_climbing_mode_of_its_own) {
    static const fh_mode own = {.name = "climbing"};
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(rules && fh_rules_add_mode(rules, &own, NULL));
    fh_course *course = open_tower(6);
    course->rules = rules;
    assert_is_not_climbed(course);
    fh_rules_destroy(rules);
}

Test(ladder, one_that_leads_nowhere_holds_the_pawn_at_its_end) {
    fh_course *course = climb_a_second(open_tower(3.5));
    fh_course_run(course, 60);
    fh_assert_mode(course, &fh_mode_climbing);
    fh_assert_near(course->at.y, 3.5, 0.01);
    fh_course_close(course);
}

Test(ladder, a_ceiling_stops_the_climb) {
    fh_course *course = open_tower(6);
    fh_course_box(course, XYZ(-4, 4, -2), XYZ(4, 4.2, 2));
    climb_a_second(course);
    fh_assert_mode(course, &fh_mode_climbing);
    fh_assert_near(course->at.y, 2.2, 0.01);
    fh_course_close(course);
}

Test(ladder, stacked_volumes_are_one_climb) {
    fh_course *course = open_tower(2);
    add_action(course, FH_ACTION_LADDER, XYZ(-0.5, 2, -2), XYZ(0.5, 4, -1.4));
    add_action(course, FH_ACTION_LADDER, XYZ(-0.5, 4, -2), XYZ(0.5, 6, -1.4));
    climb_a_second(course);
    fh_assert_near(course->at.y, 3, 0.06);
    fh_course_await(course, &fh_mode_walking, 75);
    cr_assert_eq(fh_course_count(course, &fh_event_mode), 2);
    fh_course_close(course);
}

Test(ladder, one_with_no_wall_leads_to_a_deck) {
    fh_course *course = fh_course_open();
    fh_course_box(course, XYZ(-4, 5.8, -30), XYZ(4, 6, -2));
    add_action(course, FH_ACTION_LADDER, XYZ(-0.5, 0, -2), XYZ(0.5, 6, -1.8));
    climb_a_second(course);
    fh_course_await(course, &fh_mode_walking, 90);
    fh_course_run(course, 20);
    fh_assert_near(course->at.y, 6, 0.01);
    fh_course_close(course);
}

Test(ladder, it_leads_out_of_water) {
    fh_course *course = open_tower(6);
    fh_course_water(course, XYZ(-9, 0, -2), XYZ(9, 3, 9));
    start_on_flat(course);
    fh_assert_mode(course, &fh_mode_swimming);
    fh_course_head(course, NORTH);
    fh_course_await(course, &fh_mode_climbing, 60);
    fh_course_await(course, &fh_mode_walking, 150);
    cr_assert_gt(course->at.y, 5.7);
    fh_course_close(course);
}

Test(ladder, a_launch_or_a_teleport_ends_the_climb_and_a_dash_does_nothing) {
    for (int is_launch = 0; is_launch < 2; is_launch++) {
        fh_course *course = climb_a_second(open_tower(6));
        stop(course);
        course->input.dash = true;
        fh_course_run(course, 5);
        fh_assert_mode(course, &fh_mode_climbing);
        cr_assert_eq(fh_course_count(course, &fh_event_dash), 0);
        if (is_launch) {
            fh_course_launch(course, fh_vec(0, 2, 5));
        } else {
            fh_course_teleport(course, XYZ(9, 3, 9));
        }
        fh_course_run(course, 1);
        fh_assert_mode(course, &fh_mode_falling);
        fh_course_close(course);
    }
}

/* The wall's face is 2 m from the origin along `yaw`. Returns the tower's height. */
static double build_random_tower(fh_course *course, fh_random *chance, double yaw) {
    const double height = fh_random_between(chance, 3, 7);
    const double depth = fh_random_between(chance, 0.1, 0.9);
    const double top = height + fh_random_between(chance, 0, 1.2);
    const double x = -sin(yaw * M_PI / 180), z = -cos(yaw * M_PI / 180);
    fh_course_solid(course, FH_SHAPE_BOX, XYZ(8 * x, height / 2, 8 * z), XYZ(12, height, 12))
        ->shape.rotation[1] = yaw;
    const double away = 2 - depth / 2;
    add_action(course, FH_ACTION_LADDER, XYZ(away * x - 0.6, 0, away * z - depth / 2),
               XYZ(away * x + 0.6, top, away * z + depth / 2))
        ->shape.rotation[1] = yaw;
    return height;
}

Test(ladder, any_ladder_is_climbed_up_and_down_at_any_tick_rate) {
    static const char *const radii[] = {"0.2", "0.3", "0.5"};
    for (int seed = 1; seed <= fh_test_seeds(12); seed++) {
        fh_random chance = fh_random_from((uint64_t)seed, 0);
        fh_course *course = fh_course_open();
        course->seed = seed;
        course->tick_rate = 20 + fh_random_below(&chance, 109);
        course->origin[0] = seed % 3 ? 0 : 30000.3;
        fh_course_set(course, "radius", radii[fh_random_below(&chance, FH_COUNT(radii))]);
        const float yaw = (float)fh_random_between(&chance, -180, 180);
        const double height = build_random_tower(course, &chance, yaw);
        start_on_flat(course);
        fh_course_head(course, yaw + (float)fh_random_between(&chance, -12, 12));
        fh_course_await(course, &fh_mode_climbing, course->tick_rate);
        fh_course_await(course, &fh_mode_walking, 3 * course->tick_rate);
        fh_course_head(course, yaw);
        run_for(course, 0.4);
        cr_assert_float_eq(course->at.y, height, 0.01, "seed %d is at %.3f", seed, course->at.y);
        cr_assert_eq(fh_course_count(course, &fh_event_mode), 2, "seed %d lost hold", seed);
        fh_course_head(course, yaw + 180);
        fh_course_await(course, &fh_mode_climbing, course->tick_rate);
        fh_course_await(course, &fh_mode_walking, 3 * course->tick_rate);
        cr_assert_float_eq(course->at.y, 0, 0.01, "seed %d is at %.3f", seed, course->at.y);
        cr_assert_eq(fh_course_count(course, &fh_event_land), 0, "seed %d fell", seed);
        fh_course_close(course);
    }
}
