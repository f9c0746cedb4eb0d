#include "tests/shared/mover/flat.h"

/* A slab with its top at height 1, and the pawn on it 2 m east of its middle. */
static fh_course *open_ride(fh_triple way, double speed, double spin) {
    fh_course *course = fh_course_open();
    fh_course_set(course, "mantle", "false");
    fh_solid_def *slab = fh_course_box(course, XYZ(-3, 0.5, -3), XYZ(3, 1, 3));
    if (speed > 0) {
        fh_course_shuttle(slab, way, speed);
    }
    slab->motion.spin = spin;
    slab->label.name = "slab";
    fh_course_floor(course);
    return course;
}

static void board(fh_course *course) {
    fh_course_start(course, XYZ(2, 1.002, 0), 0);
    fh_course_run(course, 2);
    cr_assert_str_eq(fh_course_last(course, &fh_event_base).detail, "slab");
}

Test(platforms, a_rider_turns_with_its_platform_and_never_creeps) {
    fh_course *course = open_ride(XYZ(0, 0, 0), 0, 90);
    board(course);
    fh_course_run(course, 20);
    fh_vec3 from = course->at;
    float yaw = course->pawn.yaw;
    fh_course_run(course, 60);
    assert_vec(course->at, from.z, from.y, -from.x, 0.001);
    fh_assert_near(course->pawn.yaw, yaw + 90, 0.01);
    fh_course_run(course, 180 + 240 * 4);
    assert_vec(course->at, from.x, from.y, from.z, 0.0002);
    fh_assert_near(course->pawn.yaw, yaw, 0.01);
    fh_course_close(course);
}

Test(platforms, a_jump_keeps_the_platforms_velocity) {
    const fh_triple ways[] = {{40, 0, 0}, {0, 40, 0}, {-20, 10, 20}};
    for (int i = 0; i < FH_COUNT(ways); i++) {
        fh_course *course = open_ride(ways[i], 3, 0);
        board(course);
        fh_course_run(course, 20);
        fh_point anchor = course->state.core.anchor;
        fh_vec3 carried = fh_scale(course->moved, 60);
        course->input.jump = true;
        fh_course_run(course, 1);
        assert_vec(course->pawn.velocity, carried.x, carried.y + 5 - 9.8 / 60, carried.z, 0.01);
        fh_course_await(course, &fh_mode_walking, 70);
        cr_assert_lt(fh_length(fh_between(anchor, course->state.core.anchor)), 0.06);
        fh_course_run(course, 2);
        cr_assert(fh_is_zero(course->pawn.velocity));
        fh_course_close(course);
    }
}

Test(platforms, a_rider_is_swept_against_the_rest_of_the_world) {
    fh_course *course = open_ride(XYZ(40, 0, 0), 3, 0);
    fh_course_box(course, XYZ(5, 1.1, -9), XYZ(5.01, 4, 9));
    board(course);
    fh_course_run(course, 100);
    fh_assert_near(course->at.x, 4.698, 0.002);
    fh_course_close(course);
}

Test(platforms, input_may_count_from_the_platform) {
    fh_course *course = open_ride(XYZ(0, 0, 0), 0, 60);
    board(course);
    fh_course_run(course, 57);
    course->input = (fh_input){.move = {0, 0, -1}, .move_on_platform = true};
    fh_course_run(course, 1);
    fh_assert_near(fh_yaw_of(fh_course_intent(course)), 60, 0.02);
    fh_course_close(course);
}

Test(platforms, a_platform_that_is_switched_off_drops_its_rider) {
    fh_course *course = open_ride(XYZ(0, 9, 0), 1, 0);
    board(course);
    cr_assert(fh_world_switch_solid(course->world, 30, "slab", false, NULL));
    fh_course_run(course, 100);
    fh_assert_near(course->at.y, 0, 0.01);
    cr_assert_eq(course->state.core.base, 0);
    fh_course_close(course);
}

Test(platforms, a_moving_wall_pushes_a_pawn_but_never_through_a_fixed_one) {
    const double speeds[] = {1, 8, 30};
    for (int i = 0; i < FH_COUNT(speeds); i++) {
        fh_course *course = fh_course_open();
        fh_course_shuttle(fh_course_box(course, XYZ(-3, 0, -1), XYZ(-1, 3, 1)), XYZ(4, 0, 0),
                          speeds[i]);
        fh_course_quad(course, XYZ(3, 0, -9), XYZ(3, 9, -9), XYZ(3, 9, 9), XYZ(3, 0, 9));
        start_on_flat(course);
        fh_course_run(course, (int)(150 / speeds[i]));
        fh_assert_near(course->at.x, 0.302 - 1 + speeds[i] * course->ticks / 60, 0.003);
        fh_course_run(course, (int)(150 / speeds[i]));
        cr_assert_lt(course->at.x, 2.7);
        fh_course_close(course);
    }
}
