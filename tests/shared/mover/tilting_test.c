/* Solids that follow paths, and turn about any line. */
#include "tests/shared/mover/flat.h"

/* A slab with its top at height 3, which turns about Z. */
static fh_solid_def *add_slab(fh_course *course) {
    fh_course_set(course, "mantle", "false");
    fh_solid_def *slab = fh_course_box(course, XYZ(-3, 2.5, -3), XYZ(3, 3, 3));
    slab->label.name = "slab";
    slab->motion.axis[2] = 1;
    fh_course_floor(course);
    return slab;
}

static fh_solid_info solid_of(const fh_course *course, fh_solid_id solid) {
    fh_solid_info info;
    cr_assert(fh_world_solid(course->world, solid, &info));
    return info;
}

static fh_vec3 place_of(const fh_course *course, fh_solid_id solid) {
    return fh_between(fh_course_point(course, XYZ(0, 0, 0)), solid_of(course, solid).position);
}

Test(tilting, a_rider_stays_upright_on_a_swing_and_never_creeps) {
    fh_course *course = fh_course_open();
    fh_motion_def *motion = &add_slab(course)->motion;
    *motion = (fh_motion_def){
        .has_pivot = true, .pivot = {0, 7, 0}, .axis = {1, 0, 2}, .swing = 25, .period = 2};
    fh_course_start(course, XYZ(1, 3.002, 0), 30);
    fh_course_run(course, 120);
    const fh_vec3 from = course->at;
    const fh_point anchor = course->state.core.anchor;
    fh_course_run(course, 30);
    cr_assert_gt(fh_length(fh_sub(course->at, from)), 1.5);
    fh_course_run(course, 90 + 120 * 8);
    assert_vec(course->at, from.x, from.y, from.z, 0.0002);
    cr_assert(fh_same_point(course->state.core.anchor, anchor));
    cr_assert(course->pawn.pitch == 0 && course->pawn.roll == 0);
    fh_assert_near(course->pawn.yaw, 30, 0.01);
    cr_assert_eq(fh_course_count(course, &fh_event_base), 1);
    fh_course_close(course);
}

Test(tilting, a_rider_takes_the_yaw_of_a_tilted_spin) {
    fh_course *course = fh_course_open();
    add_slab(course)->motion = (fh_motion_def){.spin = 45, .axis = {0, 10, 1}};
    fh_course_start(course, XYZ(2, 3.002, 0), 0);
    fh_course_run(course, 1);
    const float yaw = course->pawn.yaw;
    fh_course_run(course, 120);
    fh_assert_near(course->pawn.yaw, yaw + 90 * 10 / sqrt(101), 0.4);
    fh_assert_near(solid_of(course, 1).yaw, 90.5, 0.5);
    fh_assert_mode(course, &fh_mode_walking);
    fh_course_close(course);
}

Test(tilting, a_rider_slides_off_past_the_slope_limit) {
    fh_course *course = fh_course_open();
    add_slab(course)->motion.spin = 10;
    fh_course_start(course, XYZ(0, 3.002, 0), 0);
    fh_course_run(course, 6 * 44);
    fh_assert_mode(course, &fh_mode_walking);
    fh_course_await(course, &fh_mode_falling, 6 * 2);
    fh_course_await(course, &fh_mode_walking, 180);
    cr_assert(course->state.core.base == 0 && course->at.x < -2 && course->at.y < 0.01);
    fh_course_close(course);
}

Test(tilting, a_jump_keeps_the_velocity_of_the_place_that_it_leaves) {
    fh_course *course = fh_course_open();
    add_slab(course)->motion =
        (fh_motion_def){.spin = 20, .has_pivot = true, .pivot = {-8, 3, 0}, .axis = {0, 0, 1}};
    fh_course_start(course, XYZ(0, 3.002, 0), 0);
    fh_course_run(course, 30);
    const fh_vec3 carried = fh_scale(course->moved, 60);
    cr_assert_gt(carried.y, 2.5);
    course->input.jump = true;
    fh_course_run(course, 1);
    assert_vec(course->pawn.velocity, carried.x, carried.y + 5 - 9.8 / 60, 0, 0.1);
    fh_course_close(course);
}

Test(tilting, a_thin_pendulum_strikes_a_pawn_at_any_speed) {
    const double periods[] = {4, 1, 0.25};
    for (int i = 0; i < FH_COUNT(periods); i++) {
        fh_course *course = fh_course_open();
        fh_course_box(course, XYZ(-0.01, 0.1, -4), XYZ(0.01, 12, 4))->motion =
            (fh_motion_def){.has_pivot = true,
                            .pivot = {0, 12, 0},
                            .axis = {0, 0, 1},
                            .swing = 20,
                            .period = periods[i]};
        fh_course_floor(course);
        fh_course_start(course, XYZ(1, 0.002, 0), 0);
        fh_course_run(course, (int)(15 * periods[i]) + 1);
        cr_assert_gt(course->at.x, 3.9, "%.2f with a period of %.2f", course->at.x, periods[i]);
        cr_assert_eq(course->state.core.warps, 0);
        fh_course_close(course);
    }
}

Test(tilting, a_platform_follows_its_path_round_or_back_with_its_rider) {
    static const double path[] = {4, 2.75, 0, 4, 5.75, 0};
    const fh_vec3 stops[2][5] = {{{4, 0, 0}, {4, 3, 0}, {4, 3, 0}, {4, 0, 0}, {0, 0, 0}},
                                 {{4, 0, 0}, {4, 0, 0}, {4, 3, 0}, {2, 1.5F, 0}, {0, 0, 0}}};
    const int ticks[2][5] = {{120, 210, 270, 360, 480}, {120, 180, 300, 405, 540}};
    for (int loop = 0; loop < 2; loop++) {
        fh_course *course = fh_course_open();
        add_slab(course)->motion =
            (fh_motion_def){.speed = 2, .pause = 1, .path = path, .path_count = 2, .loop = loop};
        fh_course_start(course, XYZ(0, 3.002, 0), 0);
        /* It boards a slab that is already moving, and so slips a little. */
        fh_course_run(course, 20);
        const float slip = course->at.x - place_of(course, 1).x;
        for (int i = 0; i < 5; i++) {
            fh_course_run(course, ticks[loop][i] - course->ticks);
            fh_vec3 stop = stops[loop][i];
            assert_vec(place_of(course, 1), stop.x, stop.y + 2.75, 0, 0.001);
            assert_vec(course->at, stop.x + slip, stop.y + 3.002, 0, 0.001);
        }
        fh_course_close(course);
    }
}

Test(tilting, a_solid_that_is_moved_again_goes_on_from_its_tilt) {
    fh_course *course = fh_course_open();
    add_slab(course);
    fh_course_start(course, XYZ(1, 3.002, 0), 0);
    const fh_motion_def tip = {.spin = 30, .axis = {0, 0, 1}}, turn = {.spin = 90};
    /* The later one is announced first, and so is made again from the new place. */
    cr_assert(fh_world_move_solid(course->world, 70, "slab", &turn, NULL));
    cr_assert(fh_world_move_solid(course->world, 10, "slab", &tip, NULL));
    fh_course_run(course, 130);
    fh_solid_info slab = solid_of(course, 1);
    assert_vec(fh_rotate(slab.rotation, fh_vec(1, 0, 0)), 0, 0.5, -sqrt(0.75), 1e-4);
    fh_point corner = fh_solid_corner(&slab, fh_point_offset(slab.origin, fh_vec(2, 0, 0)));
    assert_vec(fh_between(slab.position, corner), 0, 1, -sqrt(3), 1e-3);
    fh_hit hit;
    cr_assert(
        fh_world_ray(course->world, fh_point_at(1.5, 9, 0), fh_vec(0, -9, 0), FH_ALL_LAYERS, &hit));
    assert_vec(hit.normal, 0, sqrt(0.75), 0.5, 1e-4);
    fh_assert_near(fh_metres(hit.point.y), 2.75 + 0.25 / sqrt(0.75), 1e-3);
    cr_assert_eq(course->state.core.base, 1);
    fh_assert_near(course->pawn.yaw, 90, 0.2);
    fh_course_close(course);
}

Test(tilting, an_added_solid_swings_about_its_pivot) {
    fh_course *course = start_on_flat(fh_course_open());
    fh_solid_def bob = fh_solid_defaults(FH_SHAPE_BOX);
    bob.label.name = "bob";
    bob.shape = (fh_shape_def){.position = {9, 2, 0}, .size = {1, 1, 1}};
    bob.motion = (fh_motion_def){
        .has_pivot = true, .pivot = {9, 6, 0}, .axis = {0, 0, 1}, .swing = 90, .period = 4};
    cr_assert_eq(fh_world_add_solid(course->world, 10, &bob, NULL), 2);
    fh_course_run(course, 69);
    assert_vec(place_of(course, 2), 13, 6, 0, 0.001);
    fh_course_run(course, 120);
    assert_vec(place_of(course, 2), 5, 6, 0, 0.001);
    fh_course_close(course);
}
