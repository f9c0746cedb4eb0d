/* A level typed in a test, with a standalone back end and a mesh. */
#ifndef FH_TESTS_NAV_YARD_H
#define FH_TESTS_NAV_YARD_H

#include "tests/support/scratch.h"
#include "tests/support/trip.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>

typedef struct fh_yard {
    fh_solo *solo;
    fh_world *world;
    fh_nav *nav;
} fh_yard;

/* Level text is written with single quotes. */
#define FLOOR "{'shape':'box','size':[24,1,24],'position':[0,-0.5,0]},"
#define AT(x, y, z) fh_point_at(x, y, z)

/* `solids` are the items of that list; `more` is any further keys of the level. */
fh_solo *fh_yard_solo(const char *solids, const char *more);
fh_yard fh_yard_open(const char *solids, const char *more);
void fh_yard_close(fh_yard *yard);

fh_trip fh_yard_trip(fh_yard *yard, fh_point from, fh_nav_goal goal);
/* The same, and it must end on the goal. */
fh_trip fh_yard_arrive(fh_yard *yard, fh_point from, fh_nav_goal goal);

#endif
