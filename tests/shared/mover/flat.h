#ifndef FH_TESTS_MOVER_FLAT_H
#define FH_TESTS_MOVER_FLAT_H

#include "tests/support/course.h"

/* Adds a floor, and settles the pawn on it at the origin. */
static inline fh_course *start_on_flat(fh_course *course) {
    fh_course_floor(course);
    fh_course_start(course, XYZ(0, 0.002, 0), 0);
    fh_course_run(course, 1);
    return course;
}

static inline fh_course *flat_with(const fh_rules *rules) {
    fh_course *course = fh_course_open();
    course->rules = rules;
    return start_on_flat(course);
}

#define assert_vec(v, east, up, south, within)                                                     \
    do {                                                                                           \
        fh_assert_near((v).x, east, within);                                                       \
        fh_assert_near((v).y, up, within);                                                         \
        fh_assert_near((v).z, south, within);                                                      \
    } while (0)

#endif
