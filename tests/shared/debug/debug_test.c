#include "tests/support/course.h"
#include "tests/support/drawing.h"

static void run_watched(fh_course *course, fh_debugger *debugger, int ticks) {
    for (int i = 0; i < ticks; i++) {
        fh_course_run(course, 1);
        fh_debugger_watch(debugger, &course->pawn, (fh_tick_info){(fh_tick)course->ticks - 1});
    }
}

static fh_drawing after_jumping_at(double wall_height, double ceiling) {
    fh_course *course = fh_course_open();
    fh_course_floor(course);
    fh_course_box(course, XYZ(-2, 0, -3), XYZ(2, wall_height, -0.5));
    fh_course_box(course, XYZ(-2, ceiling, -3), XYZ(2, ceiling + 1, -0.5));
    fh_course_start(course, XYZ(0, 0, 0), 0);
    fh_debugger *debugger = fh_debugger_create(NULL);
    run_watched(course, debugger, 3);
    course->input.jump = true;
    run_watched(course, debugger, 10);
    fh_drawing drawing = {0};
    fh_debug_draw draw = fh_drawing_callbacks(&drawing);
    fh_debug_mantle(debugger, &draw);
    fh_debug_mantle(debugger, &(fh_debug_draw){0});
    cr_assert_eq(course->pawn.mode == &fh_mode_mantling, strstr(drawing.facts, "a ledge") != NULL,
                 "%s", drawing.facts);
    fh_debugger_destroy(debugger);
    fh_course_close(course);
    return drawing;
}

Test(debug, a_mantle_check_shows_its_sweeps_and_why_it_failed) {
    fh_drawing drawing = after_jumping_at(1.5, 9);
    fh_assert_fact(drawing, "last jump", "a ledge 1.50 m up");
    fh_assert_fact(drawing, "room", "clear");
    cr_assert_gt(drawing.lines, 100);

    drawing = after_jumping_at(1.5, 3);
    fh_assert_fact(drawing, "last jump", "there is no room on top");
    fh_assert_fact(drawing, "room", "blocked");
    cr_assert_str_eq(drawing.label, "there is no room on top");

    drawing = after_jumping_at(0.2, 9);
    fh_assert_fact(drawing, "last check", "no wall is within reach");
}

Test(debug, guides_show_the_input_before_and_after) {
    fh_course *course = fh_course_open();
    fh_course_floor(course);
    fh_course_guide(course, "lane", XYZ(0, 1, 0), XYZ(20, 2, 20), 20);
    fh_course_guide(course, "alley", XYZ(30, 1, 0), XYZ(2, 2, 2), 0)->enabled = false;
    fh_course_guide(course, "too far", XYZ(90, 1, 0), XYZ(2, 2, 2), 0);
    fh_course_start(course, XYZ(0, 0, 0), 0);
    fh_course_head(course, 0);
    fh_course_run(course, 3);
    fh_drawing drawing = {0};
    fh_debug_draw draw = fh_drawing_callbacks(&drawing);
    fh_debug_guides(&course->pawn, &course->input, &draw);
    fh_assert_fact(drawing, "guide", "lane");
    fh_assert_fact(drawing, "weight", "0.50");
    fh_assert_fact(drawing, "axis", "20.0°, snaps within 30°");
    fh_assert_fact(drawing, "raw input", "0.0°");
    fh_assert_fact(drawing, "snapped", "10.0°");
    cr_assert(drawing.triangles > 0 && drawing.lines >= 12);
    cr_assert_str_eq(drawing.label, "alley (off)");
    fh_debug_guides(&course->pawn, NULL, &(fh_debug_draw){0});
    fh_course_close(course);
}

static fh_drawing mover_of(const fh_debugger *debugger, const fh_pawn *pawn) {
    fh_drawing drawing = {0};
    fh_debug_draw draw = fh_drawing_callbacks(&drawing);
    fh_debug_mover(debugger, pawn, &draw);
    return drawing;
}

Test(debug, the_mover_lists_its_parts_and_a_rollback_shortens_the_trail) {
    fh_course *course = fh_course_open();
    fh_course_floor(course);
    fh_course_start(course, XYZ(0, 0, 0), 0);
    fh_debugger *debugger = fh_debugger_create(NULL);
    fh_course_head(course, 0);
    course->input.crouch = true;
    run_watched(course, debugger, 37);
    course->input.dash = true;
    run_watched(course, debugger, 3);
    fh_drawing drawing = mover_of(debugger, &course->pawn);
    fh_assert_fact(drawing, "mode", "walking");
    fh_assert_fact(drawing, "tags", "on_ground, crouching");
    fh_assert_fact(drawing, "moves", "dash, 0.05 of 0.20 s");
    fh_assert_fact(drawing, "modifiers", "stance");

    fh_debugger_watch(debugger, &course->pawn, (fh_tick_info){29, true, true});
    cr_assert_eq(mover_of(debugger, &course->pawn).lines, drawing.lines - 10);
    fh_debugger_destroy(debugger);
    fh_course_close(course);
}
