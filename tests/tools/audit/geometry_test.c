/* What the audit reports of the geometry check's findings about bodies. */
#include "tests/support/course.h"
#include "tests/support/scratch.h"
#include "tools/audit/audit.h"

static const char *message_of(const fh_audit *audit, int index) {
    const cJSON *failure =
        cJSON_GetArrayItem(cJSON_GetObjectItem(audit->report, "failures"), index);
    cr_assert_not_null(failure);
    return cJSON_GetStringValue(cJSON_GetObjectItem(failure, "message"));
}

Test(audit, names_a_body_that_is_in_a_wall_and_one_that_a_pawn_is_in) {
    fh_course *course = fh_course_open();
    fh_course_box(course, XYZ(-9, 0, -6), XYZ(9, 9, -5))->label.name = "wall";
    fh_course_add_body(course, FH_SHAPE_SPHERE, XYZ(0, 1, -4), XYZ(1, 1, 1))->label.name = "ball";
    fh_course_start(course, XYZ(0, 0, -3), 0);
    fh_audit audit = {.report = fh_report_create()};
    cr_assert(fh_audit_check_geometry(&audit, course->level, NULL));

    const fh_body_pose pose = course->bodies[0].pose;
    fh_physics_body ball = {1, {pose}, .previous = pose, .island = 1};
    const fh_body_set set = {.bodies = {&ball, 1}};
    fh_audit_bodies(&audit, course->world, &set);
    cr_assert_eq(audit.violations, 0);
    ball.state.pose.position = fh_point_at(0, 1, -4.7);
    fh_audit_bodies(&audit, course->world, &set);
    fh_assert_contains(message_of(&audit, 0),
                       "body 1 \"ball\", tick 1: ended 20.0 cm inside solids[0] \"wall\"");

    fh_state before = course->state;
    before.core.age = FH_AGE_STEPPED;
    fh_state after = before;
    after.core.position = fh_point_at(0, 0, -3.3);
    fh_external_input external = {0};
    fh_body_input_add(&external.bodies, &(fh_physics_body){1, {pose}, .previous = pose});
    const fh_pawn_step step = {
        .pawn = 1, .before = &before, .after = &after, .external = &external};
    cr_assert(fh_audit_step_geometry(&audit, course->world, 0, &step));
    fh_assert_contains(message_of(&audit, 1), "pawn 0, tick 1: ended 10.0 cm inside body 1");
    cJSON_Delete(audit.report);
    fh_audit_free(&audit);
    fh_course_close(course);
}
