#include "tests/support/course.h"

/* A floor, and a block whose wall is at z = -1. */
static fh_course *before_ledge(double height) {
    fh_course *course = fh_course_open();
    fh_course_floor(course);
    fh_course_box(course, XYZ(-9, 0, -9), XYZ(9, height, -1));
    return course;
}

static fh_solid_def *ledge_of(fh_course *course) {
    return &course->solids[1];
}

static bool jump_mantles(fh_course *course, double z, float yaw) {
    fh_course_start(course, XYZ(0, 0, z), yaw);
    fh_course_run(course, 2);
    course->input.jump = true;
    fh_course_run(course, 1);
    cr_assert_eq(fh_course_count(course, &fh_event_jump) +
                     fh_course_count(course, &fh_event_mantle_start),
                 1);
    return course->pawn.mode == &fh_mode_mantling;
}

static void finish(fh_course *course) {
    fh_course_await(course, &fh_mode_walking, course->tick_rate + 2);
    cr_assert(fh_is_zero(course->pawn.velocity));
    cr_assert_eq(fh_course_count(course, &fh_event_mantle_start), 1);
    cr_assert_eq(fh_course_count(course, &fh_event_mantle_end), 1);
    cr_assert_eq(fh_course_last(course, &fh_event_mantle_end).value, 1);
    course->input = (fh_input){.jump = false};
    fh_course_run(course, 10);
    cr_assert_eq(fh_course_count(course, &fh_event_land), 0);
    fh_assert_mode(course, &fh_mode_walking);
}

static void assert_mantles(fh_course *course, double height) {
    cr_assert(jump_mantles(course, -0.5, 0), "no mantle onto %g m", height);
    finish(course);
    fh_assert_near(course->at.y, height, 0.02);
    fh_course_close(course);
}

static void assert_refused(fh_course *course) {
    cr_assert_not(jump_mantles(course, -0.5, 0));
    fh_course_close(course);
}

Test(mantle, takes_every_height_in_range_in_its_time) {
    const double heights[] = {0.5, 0.55, 1, 1.25, 1.3, 2, 2.45, 2.5};
    const int rates[] = {20, 60, 128};
    for (int i = 0; i < FH_COUNT(heights) * FH_COUNT(rates); i++) {
        double height = heights[i / FH_COUNT(rates)];
        fh_course *course = before_ledge(height);
        course->tick_rate = rates[i % FH_COUNT(rates)];
        cr_assert(jump_mantles(course, -0.6, 0), "no mantle onto %g m", height);
        finish(course);
        fh_event start = fh_course_last(course, &fh_event_mantle_start);
        fh_tick ticks = fh_course_last(course, &fh_event_mantle_end).tick - start.tick + 1;
        cr_assert_str_eq(start.detail, height > 1.25 ? "high" : "low");
        fh_assert_near(ticks, (0.4 + 0.3 * (height - 0.5)) * course->tick_rate, 1);
        fh_assert_near(course->at.y, height, 0.02);
        fh_assert_near(course->at.z, -1.15, 0.005);
        fh_course_close(course);
    }
}

Test(mantle, refuses_heights_out_of_range) {
    assert_refused(before_ledge(0.47));
    assert_refused(before_ledge(2.53));
    assert_refused(before_ledge(9));
}

Test(mantle, reaches_as_far_as_its_setting_from_the_axis) {
    const double distances[] = {0.302, 0.74, 0.76};
    for (int i = 0; i < FH_COUNT(distances); i++) {
        fh_course *course = before_ledge(1);
        cr_assert_eq(jump_mantles(course, distances[i] - 1, 0), distances[i] < 0.75);
        fh_course_close(course);
    }
}

Test(mantle, faces_into_a_wall_met_within_sixty_degrees) {
    const float yaws[] = {-55, 30, 59, 65, 180};
    for (int i = 0; i < FH_COUNT(yaws); i++) {
        fh_course *course = before_ledge(1);
        bool is_head_on = fabsf(yaws[i]) < 60;
        cr_assert_eq(jump_mantles(course, -0.55, yaws[i]), is_head_on, "at %g degrees", yaws[i]);
        if (is_head_on) {
            finish(course);
            fh_assert_near(course->pawn.yaw, 0, 0.01);
        }
        fh_course_close(course);
    }
}

Test(mantle, goes_up_before_forward_with_readable_progress) {
    fh_course *course = before_ledge(2);
    cr_assert(jump_mantles(course, -0.5, 0));
    fh_mantle last = {FH_MANTLE_NONE};
    for (fh_mantle now; course->pawn.mode == &fh_mode_mantling; last = now) {
        cr_assert(fh_pawn_read(&course->pawn, &fh_mantle_block, &now));
        cr_assert(now.kind == FH_MANTLE_HIGH && now.progress > last.progress);
        cr_assert(course->at.y > 1.6F || course->at.z > -0.52F);
        cr_assert_lt(fh_length(course->moved), 0.1F);
        fh_course_run(course, 1);
    }
    cr_assert_gt(last.progress, 0.95);
    fh_course_close(course);
}

Test(mantle, needs_room_on_the_way_and_on_top) {
    fh_course *slot = before_ledge(1.9);
    fh_course_box(slot, XYZ(-9, 2, -0.6), XYZ(9, 2.2, 9));
    assert_refused(slot);

    fh_course *low_ceiling = before_ledge(1);
    fh_course_box(low_ceiling, XYZ(-9, 2.7, -9), XYZ(9, 3, 9));
    assert_refused(low_ceiling);

    fh_course *narrow = before_ledge(1);
    fh_course_box(narrow, XYZ(-9, 1, -9), XYZ(9, 5, -1.3));
    assert_refused(narrow);
}

Test(mantle, works_indoors_and_beside_a_wall) {
    fh_course *indoors = before_ledge(1);
    fh_course_box(indoors, XYZ(-9, 3, -9), XYZ(9, 3.5, 9));
    assert_mantles(indoors, 1);
    const double sides[] = {0.3, 0.302, 0.35};
    for (int i = 0; i < FH_COUNT(sides); i++) {
        fh_course *beside = before_ledge(1);
        fh_course_box(beside, XYZ(sides[i], 0, -9), XYZ(2, 5, 9));
        assert_mantles(beside, 1);
    }
}

Test(mantle, never_starts_on_stairs) {
    const double rises[] = {0.2, 0.3, 0.35};
    for (int i = 0; i < FH_COUNT(rises) * 36; i++) {
        double height = 20 * rises[i / 36];
        fh_course *course = fh_course_open();
        fh_course_floor(course);
        fh_course_solid(course, FH_SHAPE_STAIRS, XYZ(0, height / 2, -4), XYZ(30, height, 6))
            ->shape.steps = 20;
        fh_course_box(course, XYZ(-15, 0, -20), XYZ(15, height, -7));
        fh_course_start(course, XYZ(0, 0, 0), 0);
        fh_course_head(course, (float)(i % 3 * 20));
        fh_course_run(course, 1 + i % 36 * 2);
        course->input.jump = true;
        fh_course_run(course, 50);
        cr_assert_eq(fh_course_count(course, &fh_event_mantle_start), 0, "rise %g, case %d",
                     rises[i / 36], i % 36);
        fh_course_close(course);
    }
}

Test(mantle, takes_a_top_that_rises_away_if_it_is_walkable) {
    const double slopes[] = {0.01, 15, 30, 44, 55};
    for (int i = 0; i < FH_COUNT(slopes); i++) {
        double rise = 3 * tan(slopes[i] * M_PI / 180);
        fh_course *course = before_ledge(1);
        fh_course_solid(course, FH_SHAPE_RAMP, XYZ(0, 1 + rise / 2, -2.5), XYZ(18, rise, 3));
        cr_assert_eq(jump_mantles(course, -0.5, 0), slopes[i] < 45, "%g degrees", slopes[i]);
        if (slopes[i] < 45) {
            finish(course);
            cr_assert_gt(course->at.y, 1);
        }
        fh_course_close(course);
    }
}

Test(mantle, volumes_are_not_walls) {
    fh_course *guided = before_ledge(1);
    fh_course_guide(guided, "around", XYZ(0, 1, -0.5), XYZ(1, 2, 0.8), 10);
    assert_mantles(guided, 1);
    fh_course *wading = before_ledge(1);
    fh_course_water(wading, XYZ(-5, 0, -0.9), XYZ(5, 0.6, 5));
    assert_mantles(wading, 1);
    fh_course *swimming = before_ledge(1.4);
    fh_course_water(swimming, XYZ(-5, 0, -1), XYZ(5, 1.2, 5));
    assert_mantles(swimming, 1.4);
}

Test(mantle, obeys_the_solid_and_the_setting) {
    fh_course *marked = before_ledge(1);
    ledge_of(marked)->mantle = false;
    assert_refused(marked);
    fh_course *off = before_ledge(1);
    fh_course_set(off, "mantle", "false");
    assert_refused(off);
}

Test(mantle, follows_a_slow_platform_and_refuses_a_fast_one) {
    fh_course *slow = before_ledge(2);
    fh_course_shuttle(ledge_of(slow), XYZ(5, 0, 0), 0.09);
    cr_assert(jump_mantles(slow, -0.5, 0));
    finish(slow);
    fh_assert_near(slow->at.x, 0.09 * (slow->ticks - 3) / 60, 0.002);
    fh_course_close(slow);
    fh_course *fast = before_ledge(2);
    fh_course_shuttle(ledge_of(fast), XYZ(5, 0, 0), 0.12);
    assert_refused(fast);
}

Test(mantle, catches_a_ledge_in_the_air_only_with_input) {
    for (int has_input = 0; has_input <= 1; has_input++) {
        fh_course *course = before_ledge(6);
        fh_course_start(course, XYZ(0, 5.4, -0.6), 0);
        course->input.move = fh_direction_vector(has_input);
        fh_course_await(course, has_input ? &fh_mode_mantling : &fh_mode_falling, 30);
        if (has_input) {
            cr_assert_str_eq(fh_course_last(course, &fh_event_mantle_start).detail,
                             "falling_catch");
            finish(course);
        }
        fh_course_run(course, 90);
        fh_assert_near(course->at.y, has_input ? 6 : 0, 0.02);
        fh_course_close(course);
    }
}

Test(mantle, ends_early_for_a_teleport_a_launch_or_a_blocked_way) {
    for (int cause = 0; cause < 3; cause++) {
        fh_course *course = before_ledge(2);
        fh_solid_def *lid = fh_course_box(course, XYZ(-9, 3, -9), XYZ(9, 4, 9));
        lid->label.name = "lid";
        lid->enabled = false;
        cr_assert(jump_mantles(course, -0.5, 0));
        fh_course_run(course, 5);
        if (cause == 0) {
            fh_course_teleport(course, XYZ(0, 0, 5));
        } else if (cause == 1) {
            fh_course_launch(course, fh_vec(0, 1, 3));
        } else {
            cr_assert(fh_world_switch_solid(course->world, 0, "lid", true, NULL));
        }
        fh_course_run(course, 90);
        cr_assert_eq(fh_course_count(course, &fh_event_mantle_end), 1);
        cr_assert_eq(fh_course_last(course, &fh_event_mantle_end).value, 0);
        fh_assert_near(course->at.y, 0, 0.02);
        fh_course_close(course);
    }
}

Test(mantle, follows_a_curve_of_the_game) {
    static const fh_vec3 samples[] = {{0, 0, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {1, 1, 0}};
    static const fh_curve hasty = {"hasty", samples, NULL, FH_COUNT(samples)};
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_curve(rules, &hasty, NULL));
    fh_course *course = before_ledge(2.5);
    course->rules = rules;
    fh_course_set(course, "mantle_high_curve", "hasty");
    cr_assert(jump_mantles(course, -0.5, 0));
    fh_course_run(course, 15);
    fh_assert_near(course->at.y, 2.5, 0.02);
    finish(course);
    fh_course_close(course);
    fh_rules_destroy(rules);
}

/* A deck with its top at height 0 and a crate on it, whose wall is at z = -1. The pawn rides. */
static fh_course *aboard(double height, fh_triple way, double speed, double spin) {
    fh_course *course = fh_course_open();
    fh_solid_def *ship[] = {fh_course_box(course, XYZ(-9, -1, -13), XYZ(9, 0, 5)),
                            fh_course_box(course, XYZ(-4, 0, -7), XYZ(4, height, -1))};
    for (int i = 0; i < FH_COUNT(ship); i++) {
        fh_course_shuttle(ship[i], way, speed);
        ship[i]->motion.spin = spin;
    }
    fh_course_start(course, XYZ(0, 0.002, -0.6), 0);
    fh_course_run(course, 30);
    return course;
}

Test(mantle, a_rider_climbs_and_catches_a_crate_on_its_own_deck) {
    const fh_triple ways[] = {{90, 0, 0}, {0, 0, 90}, {0, 0, -90}, {0, 90, 0}, {50, -20, 0}};
    for (int i = 0; i < 4 * FH_COUNT(ways); i++) {
        bool catches = i % 2;
        double height = catches ? 2.65 : 2;
        fh_course *course = aboard(height, ways[i / 4], i / 2 % 2 ? 3 : 0.2, i / 4 == 4 ? 10 : 0);
        course->input.jump = true;
        fh_course_run(course, 1);
        if (catches) {
            fh_course_run(course, 20);
            fh_course_head(course, course->pawn.yaw);
        }
        fh_course_await(course, &fh_mode_walking, 120);
        cr_assert_eq(fh_course_count(course, &fh_event_mantle_start), 1, "case %d", i);
        cr_assert_eq(fh_course_last(course, &fh_event_mantle_end).value, 1, "case %d", i);
        cr_assert(course->state.core.base == 2 && course->state.core.last_base == 0);
        fh_assert_near(fh_metres(course->state.core.anchor.y), height, 0.03);
        cr_assert_lt(fh_length(course->pawn.velocity), 0.01F);
        fh_course_close(course);
    }
}

Test(mantle, a_fixed_ledge_is_too_fast_for_a_rider_until_it_is_well_in_the_air) {
    fh_course *course = fh_course_open();
    fh_course_shuttle(fh_course_box(course, XYZ(-9, -1, -1), XYZ(9, 0, 5)), XYZ(90, 0, 0), 2);
    fh_course_box(course, XYZ(-9, 0, -9), XYZ(9, 2, -1.01));
    cr_assert_not(jump_mantles(course, -0.5, 0));
    fh_course_head(course, 0);
    fh_course_run(course, 14);
    fh_assert_mode(course, &fh_mode_falling);
    fh_course_await(course, &fh_mode_mantling, 5);
    fh_course_close(course);
}
