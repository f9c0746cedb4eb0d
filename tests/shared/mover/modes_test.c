#include "tests/shared/mover/flat.h"

static fh_course *flat_set(const char *name, const char *value) {
    fh_course *course = fh_course_open();
    fh_course_set(course, name, value);
    return start_on_flat(course);
}

static void choose_mode(fh_course *course, const fh_effect *effect, const fh_mode *mode) {
    fh_course_order(course, (fh_order){.effect = effect, .data = &(fh_mode_choice){mode}});
}

Test(modes, walking_accelerates_straight_and_turns_toward_its_input) {
    fh_course *course = flat_with(NULL);
    course->input.move = fh_direction_vector(3);
    fh_course_run(course, 3);
    assert_vec(course->pawn.velocity, 2, 0, 0, 0.001);
    fh_assert_near(course->pawn.yaw, -25, 0.02);
    fh_course_run(course, 20);
    assert_vec(course->pawn.velocity, 6, 0, 0, 0.001);
    fh_assert_near(course->pawn.yaw, -90, 0.01);
    course->input = (fh_input){.face = true, .face_yaw = -80};
    fh_course_run(course, 9);
    cr_assert(fh_is_zero(course->pawn.velocity));
    fh_assert_near(course->pawn.yaw, -80, 0.01);
    course->input = (fh_input){.move = {2.5F, 0, 0}, .move_is_velocity = true, .view_yaw = 90};
    fh_course_run(course, 9);
    assert_vec(course->pawn.velocity, 0, 0, -2.5, 0.001);
    fh_course_close(course);
}

Test(modes, smoothed_and_sprung_walking_arrive_without_overshoot) {
    const char *const styles[] = {"spring", "smoothed"};
    float after_one_tick[2];
    for (int i = 0; i < 2; i++) {
        fh_course *course = flat_set("walk_style", styles[i]);
        fh_course_head(course, -90);
        fh_course_run(course, 1);
        after_one_tick[i] = course->pawn.velocity.x;
        for (int tick = 0; tick < 60; tick++) {
            float before = course->pawn.velocity.x;
            fh_course_run(course, 1);
            cr_assert(course->pawn.velocity.x >= before && course->pawn.velocity.x <= 6);
        }
        cr_assert_eq(course->pawn.velocity.x, 6);
        fh_course_close(course);
    }
    fh_assert_near(after_one_tick[1], 6 * (1 - exp(-1.0 / 6)), 0.005);
    fh_assert_near(after_one_tick[0], 6 * (1 - exp(-1.0 / 3) * (1 + 1.0 / 3)), 0.005);
}

Test(modes, a_jump_has_one_arc_at_any_tick_rate_and_lands_in_mid_tick) {
    const int rates[] = {20, 60, 128};
    for (int i = 0; i < FH_COUNT(rates); i++) {
        fh_course *course = fh_course_open();
        course->tick_rate = rates[i];
        start_on_flat(course);
        fh_course_head(course, 0);
        fh_course_run(course, rates[i]);
        course->input.jump = true;
        fh_course_run(course, rates[i] / 2);
        fh_assert_near(course->at.y, 0.002 + 2.5 - 4.9 / 4, 0.005);
        fh_course_await(course, &fh_mode_walking, rates[i]);
        fh_assert_near(course->moved.z, -6.0 / rates[i], 0.0003);
        cr_assert_eq(fh_course_count(course, &fh_event_land), 1);
        fh_course_close(course);
    }
}

Test(modes, air_control_is_a_share_of_acceleration) {
    fh_course *course = flat_with(NULL);
    course->input = (fh_input){.move = {1, 0, 0}, .jump = true};
    fh_course_run(course, 6);
    fh_assert_near(course->pawn.velocity.x, 1.6, 0.002);
    cr_assert_eq(course->state.core.unsupported_ticks, 6);
    fh_course_close(course);
}

Test(modes, flying_follows_the_pitch_and_planar_ignores_it) {
    const char *const modes[] = {"flying", "planar"};
    for (int i = 0; i < 2; i++) {
        fh_course *course = fh_course_open();
        fh_course_set(course, "starting_mode", modes[i]);
        fh_course_floor(course);
        fh_course_start(course, XYZ(0, 3, 0), 0);
        fh_course_run(course, 10);
        cr_assert_eq(course->at.y, 3);
        course->input = (fh_input){.move = {0, 0, -1}, .view_pitch = 30, .jump = true};
        fh_course_run(course, 20);
        assert_vec(course->pawn.velocity, 0, i ? 0 : 3, i ? -6 : -5.196, 0.002);
        fh_course_close(course);
    }
}

Test(modes, a_swimmer_floats_stops_at_the_surface_and_can_jump_out) {
    fh_course *course = fh_course_open();
    fh_course_water(course, XYZ(-20, 0, -20), XYZ(20, 5, 20));
    fh_course_floor(course);
    fh_course_start(course, XYZ(0, 5, 0), 0);
    fh_course_await(course, &fh_mode_swimming, 60);
    fh_assert_near(course->at.y, 4.05, 0.1);
    fh_course_run(course, 30);
    cr_assert(fh_is_zero(course->moved));
    course->input = (fh_input){.move = {0, 0, -1}, .view_pitch = 60};
    fh_course_run(course, 90);
    fh_assert_near(course->at.y, 4.08, 0.03);
    cr_assert_eq(fh_course_count(course, &fh_event_mode), 2);
    course->input.jump = true;
    fh_course_await(course, &fh_mode_falling, 5);
    fh_course_close(course);
}

Test(modes, nav_walking_follows_the_floor_and_hands_back_gently) {
    fh_course *course = fh_course_open();
    fh_course_set(course, "starting_mode", "nav_walking");
    fh_course_solid(course, FH_SHAPE_RAMP, XYZ(0, 2, -5), XYZ(4, 4, 8));
    start_on_flat(course);
    fh_course_head(course, 0);
    fh_course_run(course, 50);
    cr_assert(fh_pawn_has_tag(&course->pawn, &fh_tag_nav_walking));
    choose_mode(course, &fh_effect_queue_mode, &fh_mode_walking);
    fh_course_run(course, 1);
    fh_assert_mode(course, &fh_mode_nav_walking);
    fh_course_run(course, 1);
    fh_assert_mode(course, &fh_mode_walking);
    assert_vec(course->moved, 0, 0.05, -0.1, 0.002);
    fh_course_close(course);
}

Test(modes, a_disabled_mode_is_not_entered_and_input_cannot_ask_for_a_closed_one) {
    fh_course *course = flat_with(NULL);
    course->input.mode = &fh_mode_flying;
    choose_mode(course, &fh_effect_disable_mode, &fh_mode_flying);
    choose_mode(course, &fh_effect_queue_mode, &fh_mode_flying);
    fh_course_run(course, 3);
    choose_mode(course, &fh_effect_enable_mode, &fh_mode_flying);
    fh_course_run(course, 3);
    fh_assert_mode(course, &fh_mode_walking);
    choose_mode(course, &fh_effect_queue_mode, &fh_mode_flying);
    fh_course_await(course, &fh_mode_flying, 2);
    fh_course_order(course, (fh_order){.effect = &fh_effect_queue_mode,
                                       .data = &(fh_mode_choice){&fh_mode_flying, true}});
    fh_course_run(course, 2);
    cr_assert_eq(fh_course_count(course, &fh_event_mode), 2);
    fh_course_close(course);
}

Test(modes, a_pawn_below_kill_y_respawns) {
    fh_course *course = flat_with(NULL);
    fh_course_teleport(course, XYZ(200, 0, 0));
    fh_course_run(course, 150);
    cr_assert_eq(fh_course_count(course, &fh_event_respawn), 1);
    assert_vec(course->at, 0, 0, 0, 0.01);
    fh_course_close(course);
}

Test(modes, a_sphere_passes_where_a_capsule_cannot) {
    fh_course *course = fh_course_open();
    fh_course_set(course, "height", "0.6");
    fh_course_box(course, XYZ(-5, 0.65, -3), XYZ(5, 3, -1));
    start_on_flat(course);
    fh_course_head(course, 0);
    fh_course_run(course, 60);
    cr_assert_lt(course->at.z, -5);
    fh_course_close(course);
}

Test(modes, a_pawn_that_starts_inside_a_solid_finds_room) {
    const double heights[] = {-0.5, -0.95};
    for (int i = 0; i < FH_COUNT(heights); i++) {
        fh_course *course = fh_course_open();
        fh_course_box(course, XYZ(-9, -5, -9), XYZ(9, 0, 9));
        fh_course_start(course, XYZ(0, heights[i], 0), 0);
        fh_course_run(course, 30);
        assert_vec(course->at, 0, 0, 0, 0.01);
        fh_course_close(course);
    }
}
