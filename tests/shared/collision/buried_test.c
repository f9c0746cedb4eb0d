/* A solid that appears around a pawn. */
#include "tests/support/course.h"

static void bury(double thickness, double offset) {
    fh_course *course = fh_course_open();
    fh_course_floor(course);
    fh_solid_def *door =
        fh_course_box(course, XYZ(-3, -1, -thickness / 2), XYZ(3, 4, thickness / 2));
    door->label.name = "door";
    door->enabled = false;
    fh_course_start(course, XYZ(0, 0, offset), 0);
    fh_course_run(course, 5);
    cr_assert(fh_world_switch_solid(course->world, 0, "door", true, NULL));
    fh_course_run(course, 1);
    cr_assert_geq(fabsf(course->at.z), thickness / 2 + 0.299, "at %.3f in a door of %g, from %g",
                  course->at.z, thickness, offset);
    fh_course_await(course, &fh_mode_walking, 60);
    fh_course_close(course);
}

Test(buried, a_door_that_closes_on_a_pawn_lets_it_out_at_once) {
    const double thicknesses[] = {0.05, 0.3, 0.6, 2};
    for (int i = 0; i < FH_COUNT(thicknesses); i++) {
        for (int place = -4; place <= 4; place++) {
            bury(thicknesses[i], thicknesses[i] * place / 8);
        }
    }
}
