/* Collision scenes are each played three times: at the origin, 5 km away, and on a floor of two
 * triangles 2 km wide. All three must take the same path. */
#ifndef FH_TESTS_COLLISION_SCENE_H
#define FH_TESTS_COLLISION_SCENE_H

#include "tests/support/course.h"

typedef struct variant {
    float angle, speed, size;
    int kind;
} variant;

void play_everywhere(void (*scene)(fh_course *course, variant of), variant of);
void assert_same_path(const fh_course *a, const fh_course *b);
/* Runs, and fails on the first tick that leaves the ground. */
void run_grounded(fh_course *course, int ticks);
/* Runs, and fails on the first tick that moves the pawn at all. */
void run_still(fh_course *course, int ticks);
/* Jumps, and returns how high the feet got above where they were. */
float jump_height(fh_course *course);

static inline double tangent(double degrees) {
    return tan(degrees * M_PI / 180);
}

#endif
