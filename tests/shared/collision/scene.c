#include "tests/shared/collision/scene.h"

void assert_same_path(const fh_course *a, const fh_course *b) {
    cr_assert_eq(a->ticks, b->ticks);
    for (int tick = 0; tick <= a->ticks; tick++) {
        float apart = fh_length(fh_sub(fh_course_past(a, tick), fh_course_past(b, tick)));
        if (apart > 0.001F) {
            cr_assert_fail("the paths are %.4f m apart at tick %d", apart, tick);
        }
    }
}

void play_everywhere(void (*scene)(fh_course *course, variant of), variant of) {
    fh_course *courses[] = {fh_course_open(), fh_course_open(), fh_course_open()};
    courses[1]->origin[0] = 5000;
    courses[1]->origin[1] = 300;
    courses[1]->origin[2] = -5000;
    courses[2]->wide_floor = true;
    for (int i = 0; i < FH_COUNT(courses); i++) {
        fh_course_set(courses[i], "mantle", "false");
        scene(courses[i], of);
        assert_same_path(courses[0], courses[i]);
    }
    for (int i = 0; i < FH_COUNT(courses); i++) {
        fh_course_close(courses[i]);
    }
}

void run_grounded(fh_course *course, int ticks) {
    int changes = fh_course_count(course, &fh_event_mode);
    for (int i = 0; i < ticks && course->pawn.mode == &fh_mode_walking; i++) {
        fh_course_run(course, 1);
    }
    fh_assert_mode(course, &fh_mode_walking);
    cr_assert_eq(fh_course_count(course, &fh_event_mode), changes, "it was airborne within a tick");
}

void run_still(fh_course *course, int ticks) {
    course->moved = fh_vec(0, 0, 0);
    for (int i = 0; i < ticks && fh_is_zero(course->moved); i++) {
        fh_course_run(course, 1);
    }
    cr_assert(fh_is_zero(course->moved), "it moved (%.5f, %.5f, %.5f) at tick %d", course->moved.x,
              course->moved.y, course->moved.z, course->ticks);
}

float jump_height(fh_course *course) {
    float from = course->at.y;
    float highest = from;
    course->input.jump = true;
    for (int i = 0; i < 45; i++) {
        fh_course_run(course, 1);
        highest = fh_max(highest, course->at.y);
    }
    return highest - from;
}
