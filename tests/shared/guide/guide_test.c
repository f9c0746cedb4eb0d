#include "shared/world/timeline.h"
#include "tests/support/course.h"

#include <stdio.h>

/* The pawn cannot move by itself, so that a test decides where it is. */
static fh_course *open_still(void) {
    fh_course *course = fh_course_open();
    fh_course_set(course, "max_speed", "0");
    fh_course_floor(course);
    return course;
}

static fh_guide_def *add_guide(fh_course *course, const char *name, double x, double yaw) {
    return fh_course_guide(course, name, XYZ(x, 1, 0), XYZ(4, 2, 4), yaw);
}

static float steered(fh_course *course, int ticks) {
    fh_course_run(course, ticks);
    fh_assert_near(fh_length(fh_course_intent(course)), fh_length(course->input.move), 3e-4);
    return fh_yaw_of(fh_course_intent(course));
}

/* Guides see the pawn where it began the tick. */
static void move_to(fh_course *course, double x) {
    fh_course_teleport(course, XYZ(x, 0.002, 0));
    fh_course_run(course, 1);
}

static float blend(float from, float to, float share) {
    fh_vec3 north = {0, 0, -1};
    return fh_yaw_of(fh_lerp(fh_turn(north, from), fh_turn(north, to), share));
}

#define assert_steered(course, ticks, yaw)                                                         \
    do {                                                                                           \
        float off = fh_wrap_degrees(steered(course, ticks) - (yaw));                               \
        fh_assert_near(off, 0, 0.01);                                                              \
    } while (0)

Test(guide, snaps_both_ways_up_to_its_angle) {
    const float angles[] = {0, 10, 22.5F, 30, 89};
    for (int i = 0; i < FH_COUNT(angles); i++) {
        fh_course *course = open_still();
        add_guide(course, "a", 0, 22.5)->snap_angle = angles[i];
        fh_course_start(course, XYZ(0, 0, 0), 0);
        fh_course_run(course, 6);
        for (int way = 0; way < 4; way++) {
            float axis = way < 2 ? 22.5F : -157.5F;
            float side = way % 2 ? 1.0F : -1.0F;
            fh_course_head(course, axis + side * angles[i]);
            assert_steered(course, 1, axis);
            course->input.view_yaw += side * 0.03F;
            assert_steered(course, 1, course->input.view_yaw);
        }
        fh_course_close(course);
    }
}

Test(guide, keeps_the_length_and_leaves_a_gamepad_alone) {
    fh_course *course = open_still();
    add_guide(course, "a", 0, 20);
    fh_course_start(course, XYZ(0, 0, 0), 0);
    course->input.move = fh_vec(0, 0, -0.5F);
    assert_steered(course, 6, 20);
    course->input.gamepad = true;
    assert_steered(course, 1, 0);
    course->input = (fh_input){.gamepad = false};
    fh_course_run(course, 1);
    cr_assert(fh_is_zero(fh_course_intent(course)));
    fh_course_close(course);
}

Test(guide, its_weight_turns_round_from_where_it_stands) {
    fh_course *course = open_still();
    add_guide(course, "a", 0, 25);
    fh_course_start(course, XYZ(0, 0, 0), 0);
    fh_course_head(course, 0);
    for (int tick = 1; tick <= 3; tick++) {
        assert_steered(course, 1, blend(0, 25, (float)tick / 6));
    }
    move_to(course, 9);
    assert_steered(course, 1, blend(0, 25, 3.0F / 6));
    move_to(course, 0);
    assert_steered(course, 1, blend(0, 25, 3.0F / 6));
    assert_steered(course, 3, 25);
    move_to(course, 9);
    assert_steered(course, 5, blend(0, 25, 1.0F / 6));
    assert_steered(course, 1, 0);
    cr_assert_arr_eq(&course->state.core.guide, &(fh_guide_state){.span = 0},
                     sizeof(fh_guide_state));
    fh_course_close(course);
}

Test(guide, a_blend_time_of_zero_is_instant) {
    fh_course *course = open_still();
    fh_course_set(course, "guide_blend_time", "0");
    add_guide(course, "a", 0, 25);
    add_guide(course, "b", 4, -10);
    fh_course_start(course, XYZ(0, 0, 0), 0);
    fh_course_head(course, 0);
    assert_steered(course, 1, 25);
    move_to(course, 2);
    assert_steered(course, 1, -10);
    move_to(course, 9);
    assert_steered(course, 1, 0);
    fh_course_close(course);
}

Test(guide, the_newest_rules_and_file_order_breaks_ties) {
    fh_course *course = open_still();
    add_guide(course, "a", 0, 20);
    add_guide(course, "b", 3, 170);
    fh_course_start(course, XYZ(1.5, 0, 0), 0);
    fh_course_head(course, 0);
    assert_steered(course, 6, -10);
    move_to(course, 4);
    assert_steered(course, 6, -10);
    move_to(course, 1.5);
    assert_steered(course, 3, blend(-10, 20, 0.5F));
    assert_steered(course, 3, 20);
    move_to(course, 4);
    assert_steered(course, 6, -10);
    cr_assert_eq(fh_course_count(course, &fh_event_guide_enter), 3);
    cr_assert_str_eq(fh_course_last(course, &fh_event_guide_exit).detail, "a");
    fh_course_close(course);
}

Test(guide, stepping_into_a_neighbour_never_jerks) {
    const float yaws[] = {10, 29, 44};
    for (int i = 0; i < FH_COUNT(yaws); i++) {
        fh_course *course = open_still();
        add_guide(course, "a", 0, yaws[i])->snap_angle = 45;
        add_guide(course, "b", 9, -yaws[i])->snap_angle = yaws[i] + 1;
        fh_course_start(course, XYZ(0, 0, 0), 0);
        fh_course_head(course, 0);
        float last = steered(course, 6);
        move_to(course, 9);
        for (int tick = 0; tick < 6; tick++) {
            float now = steered(course, 1);
            cr_assert(now < last && last - now < yaws[i] / 2.3F, "from %g to %g", last, now);
            last = now;
        }
        fh_assert_near(last, -yaws[i], 0.01);
        fh_course_close(course);
    }
}

Test(guide, its_shapes_make_one_volume_that_the_capsule_touches) {
    const fh_shape_def shapes[] = {{FH_SHAPE_SPHERE, {0, 0, -2}, .radius = 1},
                                   {FH_SHAPE_BOX, {0, 0, -4}, {0, 45, 0}, .size = {2, 2, 2}},
                                   {FH_SHAPE_CAPSULE, {0, 0, -7}, {90, 0, 0}, .radius = 1, 4}};
    fh_course *course = fh_course_open();
    fh_course_floor(course);
    fh_guide_def *guide = add_guide(course, "a", 0, 0);
    guide->shapes = shapes;
    guide->shape_count = FH_COUNT(shapes);
    fh_course_start(course, XYZ(0, 0, 0), 0);
    fh_course_head(course, 0);
    fh_course_run(course, 120);
    cr_assert_eq(fh_course_count(course, &fh_event_guide_enter), 1);
    int entered = (int)fh_course_last(course, &fh_event_guide_enter).tick;
    int left = (int)fh_course_last(course, &fh_event_guide_exit).tick;
    fh_assert_near(fh_course_past(course, entered).z, -0.75, 0.051);
    fh_assert_near(fh_course_past(course, left).z, -9.35, 0.051);
    fh_course_close(course);
}

Test(guide, a_spline_gives_its_tangent_or_falls_back_to_the_arrow) {
    double arc[9][3];
    for (int i = 0; i < 9; i++) {
        arc[i][0] = 10 * cos(i * M_PI / 16) - 10;
        arc[i][1] = 0.3 * i;
        arc[i][2] = -10 * sin(i * M_PI / 16);
    }
    const double upright[] = {0, 0, 0, 0, 3, 0};
    const double *splines[] = {arc[0], arc[0], upright};
    const int counts[] = {9, 1, 2};
    for (int i = 0; i < 3; i++) {
        fh_course *course = open_still();
        fh_guide_def *guide = fh_course_guide(course, "a", XYZ(0, 0, 0), XYZ(40, 9, 40), 15);
        guide->spline = splines[i];
        guide->spline_count = counts[i];
        fh_course_start(course, XYZ(10 * cos(M_PI / 6) - 10, 0, -5), 0);
        fh_course_head(course, 20);
        float yaw = steered(course, 6);
        fh_assert_near(yaw, i == 0 ? 30 : 15, i == 0 ? 1 : 0.01);
        fh_course_close(course);
    }
}

Test(guide, changes_take_effect_at_their_tick) {
    fh_course *course = open_still();
    fh_guide_def guide = *add_guide(course, "a", 0, 20);
    course->def.guide_count = 0;
    fh_course_start(course, XYZ(0, 0, 0), 0);
    fh_world *world = course->world;
    cr_assert(fh_world_put_guide(world, 10, &guide, NULL));
    cr_assert(fh_world_switch_guide(world, 20, "a", false, NULL));
    cr_assert(fh_world_switch_guide(world, 30, "a", true, NULL));
    guide.rotation[1] = -30;
    cr_assert(fh_world_put_guide(world, 40, &guide, NULL));
    cr_assert(fh_world_remove_guide(world, 50, "a", NULL));
    fh_course_head(course, 0);
    const float yaws[] = {0, 20, 0, 20, -10, 0};
    for (int i = 0; i < FH_COUNT(yaws); i++) {
        assert_steered(course, 10, yaws[i]);
    }
    cr_assert_eq(fh_course_count(course, &fh_event_guide_enter), 3);
    cr_assert_eq(fh_course_count(course, &fh_event_guide_exit), 3);
    cr_assert_eq(fh_course_last(course, &fh_event_guide_exit).tick, 50);
    fh_course_close(course);
}

/* The pawn meets only the last. Some of the rest share its strips, and one shares its bit. */
Test(guide, is_found_among_many_and_where_it_has_been_moved_to) {
    fh_course *course = open_still();
    fh_course_start(course, XYZ(0, 0, 0), 0);
    const fh_shape_def box = {FH_SHAPE_BOX, .size = {4, 2, 4}};
    char name[24];
    fh_guide_def guide = fh_guide_defaults();
    guide.name = name;
    guide.shapes = &box;
    guide.shape_count = 1;
    for (int i = 1; i <= 70; i++) {
        (void)snprintf(name, sizeof name, "guide_%d", i);
        guide.position[0] = -8.0 * i;
        cr_assert(fh_world_put_guide(course->world, 1, &guide, NULL));
    }
    fh_course_head(course, 0);
    assert_steered(course, 10, 0);
    guide.position[0] = 0;
    guide.rotation[1] = 20;
    cr_assert(fh_world_put_guide(course->world, 12, &guide, NULL));
    assert_steered(course, 10, 20);
    cr_assert_eq(fh_course_count(course, &fh_event_guide_enter), 1);
    cr_assert_eq(fh_course_last(course, &fh_event_guide_enter).value, 70);
    fh_course_close(course);
}
