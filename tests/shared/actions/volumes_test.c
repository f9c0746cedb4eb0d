#include "tests/shared/actions/scene.h"

#include <string.h>

enum { NORTH = 0, SOUTH = 180 };

static const fh_place_def markers[] = {{{"exit"}, {40, 0, 0}, 90}, {{"back"}, {0, 0, -3}, 0}};

static fh_course *open_marked(void) {
    fh_course *course = fh_course_open();
    course->def.markers = markers;
    course->def.marker_count = FH_COUNT(markers);
    return course;
}

/* It lies across the way north, from z = -2 to z = -4. */
static fh_action_def *add_ahead(fh_course *course, fh_action_kind kind, double height) {
    return &add_action(course, kind, XYZ(-1, 0, -4), XYZ(1, height, -2))->action;
}

static fh_course *open_pad(double x, double y, double z) {
    fh_course *course = fh_course_open();
    memcpy(add_ahead(course, FH_ACTION_LAUNCH, 0.4)->velocity, (double[]){x, y, z},
           3 * sizeof(double));
    return course;
}

static fh_course *open_teleporter(void) {
    fh_course *course = open_marked();
    add_ahead(course, FH_ACTION_TELEPORT, 2)->target = "exit";
    return course;
}

static void walk_in(fh_course *course) {
    fh_course_head(course, NORTH);
    await_event(course, &fh_event_action, 2 * course->tick_rate);
    stop(course);
}

static float peak_since(const fh_course *course, int tick) {
    float peak = 0;
    for (; tick <= course->ticks; tick++) {
        peak = fh_max(peak, fh_course_past(course, tick).y);
    }
    return peak;
}

/* ---- Pads ---- */

Test(pad, it_sets_the_velocity_once_and_gives_the_same_arc_at_any_tick_rate) {
    const int rates[] = {20, 60, 128};
    for (int i = 0; i < FH_COUNT(rates); i++) {
        fh_course *course = open_pad(4, 10, 0);
        course->tick_rate = rates[i];
        walk_in(start_on_flat(course));
        fh_assert_mode(course, &fh_mode_falling);
        assert_vec(course->pawn.velocity, 4, 10, 0, 0.001);
        fh_course_await(course, &fh_mode_walking, 3 * rates[i]);
        fh_assert_near(peak_since(course, 0), 100 / (2 * 9.8), 0.01);
        fh_assert_near(course->at.x, 4 * 20 / 9.8, 0.1);
        cr_assert_eq(fh_course_count(course, &fh_event_launch), 1);
        fh_course_close(course);
    }
}

Test(pad, it_fires_again_each_time_the_pawn_falls_back_in) {
    fh_course *course = open_pad(0, 4.9, 0);
    walk_in(start_on_flat(course));
    run_for(course, 2.5);
    cr_assert_eq(fh_course_count(course, &fh_event_launch), 3);
    cr_assert_eq(fh_course_count(course, &fh_event_land), 0);
    fh_course_close(course);
}

Test(pad, a_pawn_that_never_leaves_it_is_thrown_once) {
    fh_course *course = open_pad(0, 2, 0);
    course->volumes[0].shape.size[1] = 3;
    walk_in(start_on_flat(course));
    run_for(course, 2);
    cr_assert_eq(fh_course_count(course, &fh_event_launch), 1);
    fh_course_head(course, SOUTH);
    run_for(course, 0.5);
    walk_in(course);
    cr_assert_eq(fh_course_count(course, &fh_event_launch), 2);
    fh_course_close(course);
}

Test(pad, a_pawn_that_spawns_on_it_is_thrown) {
    fh_course *course = open_pad(0, 8, 0);
    fh_course_floor(course);
    fh_course_start(course, XYZ(0, 0.002, -3), 0);
    fh_course_run(course, 1);
    assert_vec(course->pawn.velocity, 0, 8, 0, 0.001);
    fh_course_close(course);
}

Test(pad, it_ends_a_dash) {
    fh_course *course = start_on_flat(open_pad(3, 8, 0));
    course->input.dash = true;
    walk_in(course);
    fh_course_run(course, 20);
    cr_assert_eq(fh_course_count(course, &fh_event_dash), 1);
    assert_vec(course->pawn.velocity, 3, 8 - 9.8 / 3, 0, 0.01);
    fh_course_close(course);
}

/* ---- Teleporters ---- */

Test(teleporter, it_leaves_the_pawn_at_rest_on_its_marker_and_facing_that_way) {
    fh_course *course = open_teleporter();
    walk_in(start_on_flat(course));
    cr_assert_eq(course->state.core.warps, 1);
    cr_assert_eq(fh_course_last(course, &fh_event_teleport).value, 1);
    fh_course_run(course, 30);
    assert_vec(course->at, 40, 0, 0, 0.01);
    fh_assert_near(course->pawn.yaw, 90, 0.01);
    fh_course_close(course);
}

Test(teleporter, no_speed_skips_a_thin_one) {
    fh_course *course = open_marked();
    course->tick_rate = 20;
    add_action(course, FH_ACTION_TELEPORT, XYZ(-1, 0, -7.01), XYZ(1, 3, -7))->action.target =
        "exit";
    start_on_flat(course);
    fh_course_launch(course, fh_vec(0, 2, -100));
    fh_course_run(course, 2);
    assert_vec(course->at, 40, 0, 0, 0.01);
    fh_course_close(course);
}

Test(teleporter, a_marker_in_a_crate_leads_to_room_beside_it) {
    fh_course *course = open_teleporter();
    fh_course_box(course, XYZ(39.5, 0, -0.5), XYZ(40.5, 3, 0.5));
    walk_in(start_on_flat(course));
    const float off = fh_length(fh_sub(course->at, fh_vec(40, 0, 0)));
    cr_assert(off > 0.79F && off <= 2, "%.3f m off", off);
    fh_course_close(course);
}

Test(teleporter, a_marker_in_a_body_leads_to_room_beside_it) {
    fh_course *course = open_teleporter();
    fh_course_add_body(course, FH_SHAPE_BOX, XYZ(40, 0.5, 0), XYZ(1, 1, 1));
    walk_in(start_on_flat(course));
    const float off = fh_length(fh_sub(course->at, fh_vec(40, 0, 0)));
    cr_assert(off > 0.79F && off <= 2, "%.3f m off", off);
    fh_course_close(course);
}

Test(teleporter, one_with_no_room_at_its_marker_fails_once_and_the_pawn_walks_on) {
    fh_course *course = open_teleporter();
    fh_course_box(course, XYZ(30, -9, -10), XYZ(50, 9, 10));
    fh_course_head(start_on_flat(course), NORTH);
    run_for(course, 1.5);
    cr_assert_eq(fh_course_count(course, &fh_event_teleport), 1);
    cr_assert_eq(fh_course_last(course, &fh_event_teleport).value, 0);
    assert_vec(course->at, 0, 0, -8.6, 0.1);
    fh_course_close(course);
}

Test(teleporter, two_that_lead_into_each_other_wait_for_the_pawn_to_step_out) {
    fh_course *course = open_teleporter();
    add_action(course, FH_ACTION_TELEPORT, XYZ(39, 0, -1), XYZ(41, 2, 1))->action.target = "back";
    walk_in(start_on_flat(course));
    run_for(course, 1);
    assert_vec(course->at, 40, 0, 0, 0.01);
    fh_course_head(course, SOUTH);
    run_for(course, 0.5);
    walk_in(course);
    run_for(course, 1);
    assert_vec(course->at, 0, 0, -3, 0.01);
    cr_assert_eq(fh_course_count(course, &fh_event_teleport), 2);
    fh_course_close(course);
}

Test(teleporter, a_pad_at_its_marker_throws_the_pawn_that_arrives) {
    fh_course *course = open_teleporter();
    add_action(course, FH_ACTION_LAUNCH, XYZ(39, 0, -1), XYZ(41, 1, 1))->action.velocity[1] = 7;
    walk_in(start_on_flat(course));
    assert_vec(course->at, 40, 0, 0, 0.01);
    assert_vec(course->pawn.velocity, 0, 7, 0, 0.001);
    fh_course_close(course);
}

Test(teleporter, a_game_that_teleports_a_pawn_past_a_volume_does_not_set_it_off) {
    fh_course *course = start_on_flat(open_teleporter());
    fh_course_teleport(course, XYZ(0, 0, -9));
    fh_course_run(course, 2);
    assert_vec(course->at, 0, 0, -9, 0.01);
    cr_assert_eq(fh_course_count(course, &fh_event_action), 0);
    fh_course_close(course);
}

/* ---- Checkpoints and deadly volumes ---- */

static void add_deadly_beyond(fh_course *course) {
    add_action(course, FH_ACTION_RESPAWN, XYZ(-5, 0, -12), XYZ(5, 0.1, -10));
}

static void walk_to_death(fh_course *course) {
    fh_course_head(course, NORTH);
    await_event(course, &fh_event_respawn, 300);
    stop(course);
    fh_course_run(course, 5);
}

Test(deadly, with_no_checkpoint_it_leads_to_a_spawn) {
    fh_course *course = fh_course_open();
    add_deadly_beyond(course);
    walk_to_death(start_on_flat(course));
    assert_vec(course->at, 0, 0, 0, 0.01);
    cr_assert_eq(fh_course_last(course, &fh_event_action).value, 0);
    fh_course_close(course);
}

Test(checkpoint, the_last_one_entered_counts_and_outlasts_each_respawn) {
    fh_course *course = fh_course_open();
    add_action(course, FH_ACTION_CHECKPOINT, XYZ(-1, 0, -7), XYZ(1, 3, -6));
    add_ahead(course, FH_ACTION_CHECKPOINT, 3);
    add_deadly_beyond(course);
    start_on_flat(course);
    for (int i = 0; i < 2; i++) {
        walk_to_death(course);
        assert_vec(course->at, 0, 0, -6.5, 0.01);
    }
    fh_course_close(course);
}

Test(checkpoint, it_catches_a_fall_out_of_the_level_at_its_marker) {
    fh_course *course = open_marked();
    course->def.kill_y = -3;
    add_ahead(course, FH_ACTION_CHECKPOINT, 3)->target = "exit";
    fh_course_box(course, XYZ(-5, -1, -6), XYZ(45, 0, 5));
    fh_course_start(course, XYZ(0, 0.002, 0), 0);
    walk_to_death(course);
    assert_vec(course->at, 40, 0, 0, 0.01);
    fh_assert_near(course->pawn.yaw, 90, 0.01);
    cr_assert_eq(fh_course_count(course, &fh_event_respawn), 1);
    fh_course_close(course);
}

Test(checkpoint, one_with_no_room_leads_to_a_spawn) {
    fh_course *course = open_marked();
    add_ahead(course, FH_ACTION_CHECKPOINT, 3)->target = "exit";
    fh_course_box(course, XYZ(30, -9, -10), XYZ(50, 9, 10));
    add_deadly_beyond(course);
    walk_to_death(start_on_flat(course));
    assert_vec(course->at, 0, 0, 0, 0.01);
    fh_course_close(course);
}

Test(checkpoint, one_beyond_a_deadly_volume_is_not_reached_in_the_same_tick) {
    fh_course *course = fh_course_open();
    course->tick_rate = 20;
    add_action(course, FH_ACTION_CHECKPOINT, XYZ(-1, 0, -4), XYZ(1, 3, -3.5));
    add_action(course, FH_ACTION_RESPAWN, XYZ(-1, 0, -2), XYZ(1, 3, -1.5));
    start_on_flat(course);
    fh_course_launch(course, fh_vec(0, 2, -100));
    fh_course_run(course, 1);
    cr_assert_eq(fh_course_count(course, &fh_event_respawn), 1);
    cr_assert_eq(fh_course_count(course, &fh_event_action), 1);
    assert_vec(course->at, 0, 0, 0, 0.01);
    fh_course_close(course);
}

Test(deadly, a_spawn_inside_one_does_not_respawn_for_ever) {
    fh_course *course = fh_course_open();
    add_action(course, FH_ACTION_RESPAWN, XYZ(-1, 0, -1), XYZ(1, 1, 1));
    fh_course_run(start_on_flat(course), 5);
    const int respawns = fh_course_count(course, &fh_event_respawn);
    fh_course_run(course, 60);
    cr_assert_eq(fh_course_count(course, &fh_event_respawn), respawns);
    fh_course_close(course);
}
