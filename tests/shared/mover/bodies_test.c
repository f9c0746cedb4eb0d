/* A pawn among rigid bodies that move as they are told. */
#include "shared/world/bodies.h"
#include "tests/shared/mover/flat.h"

static const fh_shape_kind kinds[] = {FH_SHAPE_BOX, FH_SHAPE_SPHERE, FH_SHAPE_CAPSULE};

static fh_course *on_flat_with(fh_shape_kind kind, fh_triple centre, fh_triple size) {
    fh_course *course = fh_course_open();
    fh_course_add_body(course, kind, centre, size)->label.name = "thing";
    return start_on_flat(course);
}

static const fh_step_result *last_result(const fh_course *course) {
    return &((const fh_course_tick *)course->history.items)[course->ticks - 1].result;
}

Test(bodies, each_shape_stops_a_pawn_at_its_surface) {
    for (int i = 0; i < FH_COUNT(kinds); i++) {
        fh_course *course = on_flat_with(kinds[i], XYZ(0, 1, -3), XYZ(2, 2.5, 2));
        fh_course_head(course, 0);
        float nearest = 9;
        for (int tick = 0; tick < 40; tick++) {
            fh_course_run(course, 1);
            float off = i == 0 ? course->at.z + 3 : hypotf(course->at.x, course->at.z + 3);
            nearest = fh_min(nearest, off);
        }
        fh_assert_near(nearest, 1.302, 0.003);
        fh_course_close(course);
    }
}

Test(bodies, a_pawn_keeps_pace_with_one_that_it_follows) {
    fh_course *course = on_flat_with(FH_SHAPE_BOX, XYZ(0, 0.5, -1), XYZ(1, 1, 1));
    course->bodies[0].velocity = fh_vec(0, 0, -2);
    fh_course_head(course, 0);
    fh_course_run(course, 30);
    for (int tick = 0; tick < 30; tick++) {
        fh_course_run(course, 1);
        fh_assert_near(course->pawn.velocity.z, -2, 0.01);
        fh_assert_near(course->moved.z * 60, -2, 0.04);
    }
    fh_course_close(course);
}

Test(bodies, a_rider_goes_with_one_that_tilts_and_turns_and_is_drawn_on_it) {
    fh_course *course = fh_course_open();
    fh_course_add_body(course, FH_SHAPE_BOX, XYZ(0, 3, 0), XYZ(6, 0.2, 6))->label.name = "raft";
    fh_course_start(course, XYZ(2, 3.102, 0), 0);
    fh_course_run(course, 2);
    cr_assert_str_eq(fh_course_last(course, &fh_event_base).detail, "raft");
    const fh_point anchor = course->state.core.anchor;
    course->bodies[0].spin = fh_vec(0, 0, 30);
    fh_course_run(course, 60);
    assert_vec(course->at, 2 * sqrt(0.75) - 0.201, 3 + 1 + 0.402 * sqrt(0.75) - 0.3, 0, 0.002);
    course->bodies[0] = (fh_course_body){course->bodies[0].pose, {1, 0, 0}, {0, 45, 0}};
    fh_course_run(course, 120);
    cr_assert(fh_same_point(course->state.core.anchor, anchor));
    fh_assert_near(course->pawn.yaw, 90, 0.4);

    fh_shown_body shown = *fh_world_shown_body(course->world, 1);
    shown.drawn.position.x += FH_GRID;
    fh_world_show_body(course->world, 1, &shown);
    fh_state drawn;
    fh_state_blend(course->world, &course->state, &course->state, 0, 0, 0, &drawn);
    assert_vec(fh_between(course->pawn.position, drawn.core.position), 1, 0, 0, 0.0002);

    course->bodies[0].spin = fh_vec(30, 0, 0);
    fh_course_await(course, &fh_mode_falling, 40);
    fh_course_close(course);
}

Test(bodies, one_that_is_put_elsewhere_leaves_its_rider_behind) {
    fh_course *course = fh_course_open();
    fh_course_add_body(course, FH_SHAPE_BOX, XYZ(0, 0.5, 0), XYZ(1, 1, 1));
    fh_course_floor(course);
    fh_course_start(course, XYZ(0, 1.002, 0), 0);
    fh_course_run(course, 5);
    course->bodies[0].pose.position = fh_point_at(8, 0.5, 0);
    fh_course_run(course, 60);
    assert_vec(course->at, 0, 0.002, 0, 0.001);
    fh_course_close(course);
}

Test(bodies, one_shoves_a_pawn_to_a_wall_and_there_gives_way) {
    const float speeds[] = {1, 7, 8, 100};
    for (int i = 0; i < 3 * FH_COUNT(speeds); i++) {
        fh_course *course = fh_course_open();
        fh_course_quad(course, XYZ(3, 0, -9), XYZ(3, 9, -9), XYZ(3, 9, 9), XYZ(3, 0, 9));
        fh_course_add_body(course, kinds[i % 3], XYZ(-2, 0.9, 0), XYZ(2, 3, 2));
        start_on_flat(course);
        course->bodies[0].velocity = fh_vec(speeds[i / 3], 0, 0);
        while (course->bodies[0].pose.position.x < 2.5 * FH_GRID) {
            fh_course_run(course, 1);
        }
        cr_assert(course->at.x < 2.7 && course->state.core.warps == 0);
        cr_assert(i % 3 || course->at.x > 2.69, "a box left it at %.3f", course->at.x);
        fh_course_close(course);
    }
}

Test(bodies, a_pawn_that_starts_inside_one_is_eased_out) {
    fh_course *course = on_flat_with(FH_SHAPE_BOX, XYZ(-0.2, 1, 0), XYZ(2, 2, 2));
    fh_course_run(course, 60);
    assert_vec(course->at, 1.102, 0.002, 0, 0.002);
    cr_assert_eq(course->state.core.warps, 0);
    fh_course_close(course);
}

Test(bodies, a_crouched_pawn_stays_under_a_low_one) {
    fh_course *course = on_flat_with(FH_SHAPE_BOX, XYZ(0, 1.75, -3), XYZ(4, 1, 4));
    course->input.crouch = true;
    fh_course_head(course, 0);
    fh_course_run(course, 40);
    course->input = (fh_input){0};
    fh_course_run(course, 10);
    const fh_vec3 at = course->at;
    fh_course_run(course, 60);
    assert_vec(course->at, 0, 0.002, at.z, 0.001);
    fh_assert_near(course->pawn.height, 1.2, 0.001);
    fh_course_close(course);
}

Test(bodies, a_pawn_mantles_one_at_rest_and_not_one_that_moves) {
    for (int moves = 0; moves < 2; moves++) {
        fh_course *course = fh_course_open();
        /* On its side, as a crate may come to rest. */
        fh_course_add_body(course, FH_SHAPE_BOX, XYZ(0, 0.75, -1.4), XYZ(1.5, 4, 2))
            ->shape.rotation[2] = 90;
        start_on_flat(course);
        course->bodies[0].velocity = fh_vec((float)moves / 2, 0, 0);
        course->input.jump = true;
        fh_course_run(course, 90);
        cr_assert_eq(fh_course_count(course, &fh_event_mantle_start), !moves);
        cr_assert_eq(course->state.core.base, moves ? 0 : fh_solid_of_body(1));
        fh_assert_near(course->at.y, moves ? 0 : 1.5, 0.01);
        fh_assert_near(course->pawn.yaw, 0, 0.1);
        fh_course_close(course);
    }
}

Test(bodies, a_knock_is_added_to_the_velocity) {
    fh_course *course = on_flat_with(FH_SHAPE_BOX, XYZ(5, 0.5, 0), XYZ(1, 1, 1));
    course->knock = fh_vec(-3, 4, 0);
    fh_course_run(course, 1);
    fh_assert_mode(course, &fh_mode_falling);
    assert_vec(course->pawn.velocity, -3, 4 - 9.8 / 60, 0, 0.7);
    fh_course_close(course);
}

static fh_solid_id seen;

static void look_ahead(fh_step *step) {
    fh_hit hit = {0};
    fh_step_ray(step, fh_point_offset(fh_step_position(step), fh_vec(0, 1, 0)), fh_vec(0, 0, -30),
                FH_ALL_LAYERS, &hit);
    seen = hit.solid;
}

Test(bodies, a_query_meets_only_those_listed_and_names_one_that_it_missed) {
    static const fh_adjuster looker = {"looker", .after = look_ahead};
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_adjuster(rules, &looker, NULL));
    fh_course *course = fh_course_open();
    course->rules = rules;
    fh_course_box(course, XYZ(-1, 0, -21), XYZ(1, 3, -20));
    fh_course_add_body(course, FH_SHAPE_BOX, XYZ(0, 1, -25), XYZ(1, 1, 1));
    fh_course_add_body(course, FH_SHAPE_SPHERE, XYZ(0, 1, -10), XYZ(1, 1, 1));
    course->bodies[0].is_unlisted = course->bodies[1].is_unlisted = true;
    start_on_flat(course);
    cr_assert(seen == 1 && last_result(course)->wanted_body == 2);
    course->bodies[1].is_unlisted = false;
    fh_course_run(course, 1);
    cr_assert(seen == fh_solid_of_body(2) && last_result(course)->wanted_body == 0);
    cr_assert_eq(fh_world_bodies_met(course->world), 0);
    fh_course_close(course);
    fh_rules_destroy(rules);
}
