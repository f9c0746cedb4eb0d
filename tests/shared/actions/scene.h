/* What the tests of actions add to a course. */
#ifndef FH_TESTS_ACTIONS_SCENE_H
#define FH_TESTS_ACTIONS_SCENE_H

#include "tests/shared/mover/flat.h"

static inline fh_volume_def *add_action(fh_course *course, fh_action_kind kind, fh_triple low,
                                        fh_triple high) {
    fh_volume_def *volume = fh_course_volume(course, low, high);
    volume->action.kind = kind;
    return volume;
}

static inline void stop(fh_course *course) {
    course->input.move = fh_vec(0, 0, 0);
}

static inline void press_use(fh_course *course) {
    course->input.use = true;
    fh_course_run(course, 1);
}

static inline void run_for(fh_course *course, double seconds) {
    fh_course_run(course, (int)(seconds * course->tick_rate));
}

/* Runs until there has been one more such event. */
static inline void await_event(fh_course *course, const fh_event_type *type, int most_ticks) {
    const int before = fh_course_count(course, type);
    for (int i = 0; i < most_ticks && fh_course_count(course, type) == before; i++) {
        fh_course_run(course, 1);
    }
    cr_assert_gt(fh_course_count(course, type), before, "seed %d: no %s by (%.2f, %.2f, %.2f)",
                 course->seed, type->name, course->at.x, course->at.y, course->at.z);
}

#endif
