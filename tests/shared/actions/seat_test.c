#include "shared/mover/actions/seat.h"
#include "shared/world/bodies.h"
#include "tests/shared/actions/scene.h"

/* Its left side is 0.8 m from the pawn. */
static fh_course *open_garage(void) {
    fh_course *course = fh_course_open();
    fh_course_add_body(course, FH_SHAPE_BOX, XYZ(2, 0.8, 0), XYZ(1.8, 0.6, 4))->drive = "car";
    return course;
}

static fh_course *board(fh_course *course) {
    press_use(start_on_flat(course));
    fh_assert_mode(course, &fh_mode_seated);
    return course;
}

static fh_body_id driven(const fh_course *course) {
    return fh_state_driving(course->world, &course->state, &(fh_vehicle_controls){0});
}

static void assert_in_seat(const fh_course *course) {
    fh_assert_mode(course, &fh_mode_seated);
    cr_assert_lt(fh_length(fh_between(course->pawn.position, course->bodies[0].pose.position)),
                 0.01F, "at tick %d", course->ticks);
}

Test(seat, use_boards_a_vehicle_and_leaves_it_on_the_left) {
    fh_course *course = start_on_flat(open_garage());
    cr_assert_eq(fh_pawn_usable(&course->pawn), fh_solid_of_body(1));
    cr_assert_eq(driven(course), 0);
    press_use(course);
    assert_in_seat(course);
    cr_assert_eq(driven(course), 1);
    cr_assert_eq(course->state.core.collides, FH_COLLIDES_NOT);
    cr_assert_eq(fh_pawn_usable(&course->pawn), fh_solid_of_body(1));
    press_use(course);
    cr_assert_eq(driven(course), 0);
    fh_course_await(course, &fh_mode_walking, 60);
    assert_vec(course->at, 0.7, 0, 0, 0.01);
    cr_assert_eq(course->state.core.collides, FH_COLLIDES_SOFTLY);
    cr_assert_eq(fh_course_count(course, &fh_event_use), 2);
    fh_course_close(course);
}

Test(seat, a_plain_body_a_far_vehicle_and_one_behind_a_wall_are_not_boarded) {
    for (int which = 0; which < 3; which++) {
        fh_course *course = open_garage();
        course->body_defs[0].drive = which == 0 ? NULL : "car";
        course->body_defs[0].shape.position[0] = which == 1 ? 3.25 : 2;
        if (which == 2) {
            fh_course_box(course, XYZ(0.6, 0, -9), XYZ(0.7, 4, 9));
        }
        start_on_flat(course);
        cr_assert_eq(fh_pawn_usable(&course->pawn), 0, "case %d", which);
        press_use(course);
        fh_assert_mode(course, &fh_mode_walking);
        fh_course_close(course);
    }
}

Test(seat, one_with_a_driver_is_not_boarded_and_a_pawn_that_lost_the_race_gets_out) {
    fh_course *course = board(open_garage());
    course->bodies[0].driver = 1;
    fh_course_run(course, 5);
    assert_in_seat(course);
    course->bodies[0].driver = INT32_MAX;
    fh_course_await(course, &fh_mode_walking, 60);
    assert_vec(course->at, 0.7, 0, 0, 0.01);
    press_use(course);
    fh_assert_mode(course, &fh_mode_walking);
    fh_course_close(course);
}

Test(seat, the_controls_are_in_the_state_and_do_not_move_the_pawn) {
    fh_course *course = board(open_garage());
    course->input = (fh_input){.move = {0, 0, -1},
                               .view_yaw = 33,
                               .view_pitch = -20,
                               .jump = true,
                               .dash = true,
                               .crouch = true};
    fh_course_run(course, 1);
    fh_vehicle_controls controls;
    cr_assert_eq(fh_state_driving(course->world, &course->state, &controls), 1);
    assert_vec(controls.move, 0, 0, -1, 0);
    fh_assert_near(controls.view_yaw, 33, 0.01);
    fh_assert_near(controls.view_pitch, -20, 0.25);
    cr_assert(controls.jump && controls.dash && controls.crouch);
    fh_course_run(course, 30);
    cr_assert_eq(fh_state_driving(course->world, &course->state, &controls), 1);
    cr_assert(!controls.jump && !controls.dash && controls.crouch);
    assert_in_seat(course);
    cr_assert_eq(fh_course_count(course, &fh_event_jump) + fh_course_count(course, &fh_event_dash),
                 0);
    fh_course_close(course);
}

Test(seat, the_pawn_turns_with_a_vehicle_and_keeps_its_seat_in_one_that_tumbles) {
    fh_course *course = board(open_garage());
    course->bodies[0].velocity = fh_vec(3, 2, -20);
    course->bodies[0].spin = fh_vec(0, 45, 0);
    fh_course_run(course, 60);
    fh_assert_near(course->pawn.yaw, 45, 0.5);
    course->bodies[0].spin = fh_vec(300, 45, -200);
    for (int i = 0; i < 120; i++) {
        course->knock = fh_vec(5, 5, 5);
        fh_course_run(course, 1);
        assert_in_seat(course);
    }
    fh_course_close(course);
}

Test(seat, a_pawn_that_leaves_at_speed_keeps_it) {
    fh_course *course = board(open_garage());
    course->bodies[0].velocity = fh_vec(0, 0, -15);
    fh_course_run(course, 10);
    press_use(course);
    fh_assert_mode(course, &fh_mode_falling);
    assert_vec(course->pawn.velocity, 0, 0, -15, 0.05);
    fh_course_close(course);
}

Test(seat, it_is_left_by_a_side_that_is_open_and_never_through_a_wall) {
    for (int walls = 1; walls <= 4; walls++) {
        fh_course *course = open_garage();
        const fh_triple lows[] = {{0.9, 0, -23}, {3, 0, -23}, {0, 0, -17.9}, {0, 0, -22.2}};
        const fh_triple highs[] = {{1, 5, -17}, {3.1, 5, -17}, {4, 5, -17.8}, {4, 5, -22.1}};
        const fh_vec3 places[] = {{3.3F, 0, -20}, {2, 0, -17.6F}, {2, 0, -22.4F}, {2, 1.1F, -20}};
        for (int i = 0; i < walls; i++) {
            fh_solid_def *wall = fh_course_box(course, lows[i], highs[i]);
            wall->label.name = "wall";
            wall->enabled = false;
        }
        board(course)->bodies[0].velocity = fh_vec(0, 0, -20);
        fh_course_run(course, 60);
        course->bodies[0].velocity = fh_vec(0, 0, 0);
        cr_assert(fh_world_switch_solid(course->world, (fh_tick)course->ticks, "wall", true, NULL));
        fh_course_run(course, 1);
        press_use(course);
        fh_course_await(course, &fh_mode_walking, 60);
        assert_vec(course->at, places[walls - 1].x, places[walls - 1].y, places[walls - 1].z, 0.02);
        fh_course_close(course);
    }
}

Test(seat, a_beam_that_the_vehicle_passes_under_unseats_the_pawn) {
    fh_course *course = open_garage();
    fh_course_box(course, XYZ(-9, 1.3, -6), XYZ(9, 4, -5));
    board(course)->bodies[0].velocity = fh_vec(0, 0, -5);
    course->allow_lodging = true;
    run_for(course, 3);
    cr_assert_eq(driven(course), 0);
    cr_assert_gt(course->at.z, -5);
    fh_course_close(course);
}

Test(seat, a_teleport_a_deadly_volume_and_the_loss_of_the_vehicle_each_end_it) {
    for (int which = 0; which < 3; which++) {
        fh_course *course = open_garage();
        add_action(course, FH_ACTION_RESPAWN, XYZ(-9, 0, -9), XYZ(9, 3, -8));
        board(course);
        course->input.view_pitch = 30;
        fh_course_run(course, 1);
        if (which == 0) {
            fh_course_teleport(course, XYZ(20, 0, 0));
        } else if (which == 1) {
            course->bodies[0].velocity = fh_vec(0, 0, -20);
        } else {
            cr_assert(fh_world_remove_body(course->world, (fh_tick)course->ticks, 1, NULL));
            course->bodies[0].is_unlisted = true;
        }
        fh_course_await(course, &fh_mode_walking, 60);
        cr_assert_eq(driven(course), 0);
        fh_assert_near(course->at.x, ((const float[]){20, 0, 2})[which], 0.01);
        fh_course_run(course, 1);
        cr_assert_eq(course->state.core.collides, FH_COLLIDES_SOFTLY);
        fh_course_close(course);
    }
}

Test(seat, a_pad_leaves_a_driver_alone) {
    fh_course *course = open_garage();
    add_action(course, FH_ACTION_LAUNCH, XYZ(-9, 0, -9), XYZ(9, 3, -8))->action.velocity[1] = 9;
    board(course)->bodies[0].velocity = fh_vec(0, 0, -20);
    fh_course_run(course, 60);
    assert_in_seat(course);
    fh_course_close(course);
}
