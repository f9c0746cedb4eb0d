/* Several pawns on a course. Every step is repeated from its external input alone, and has its
 * geometry checked. */
#ifndef FH_TESTS_SCRUM_H
#define FH_TESTS_SCRUM_H

#include "shared/sim/sim.h"
#include "tests/support/course.h"

enum { FH_SCRUM_PAWNS = 100 };

/* The course gives the world and the geometry check. Its own pawn takes no part. */
typedef struct fh_scrum {
    fh_course *course;
    fh_sim sim;
    fh_local_pawn pawns[FH_SCRUM_PAWNS];
    fh_input inputs[FH_SCRUM_PAWNS];
    int count;
    float closest; /* that any two centres have come, also within a tick */
} fh_scrum;

fh_course *fh_scrum_floor(int tick_rate);
/* Along Z, and too narrow to pass in. */
fh_course *fh_scrum_corridor(int tick_rate);

/* It starts the course, and closes it. */
fh_scrum *fh_scrum_open(fh_course *course);
void fh_scrum_close(fh_scrum *all);
void fh_scrum_add(fh_scrum *all, fh_triple at, float yaw);
fh_vec3 fh_scrum_place(const fh_scrum *all, int index);
/* The inputs are held, but their presses are cleared after each tick. */
void fh_scrum_run(fh_scrum *all, int ticks);

#endif
