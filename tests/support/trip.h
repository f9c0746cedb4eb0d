/* One walker's trip under the standalone back end, measured. Tests and benchmarks share it. */
#ifndef FH_TESTS_TRIP_H
#define FH_TESTS_TRIP_H

#include <foothold/nav.h>
#include <foothold/solo.h>

typedef struct fh_trip {
    fh_nav_status status; /* still FH_NAV_WALKING if the time ran out */
    fh_point end;
    double seconds;
    double length; /* seen from above */
    int turns;     /* changes of the input's direction by over a degree */
    int mantles, respawns;
    bool kept_to_keys; /* every input was one of the eight directions */
} fh_trip;

/* The pawn is made for the trip, and removed after it. */
fh_trip fh_take_trip(fh_solo *solo, fh_nav *nav, fh_point from, fh_nav_goal goal,
                     double most_seconds);
/* Steers every walker and runs one tick. `pawns` are filled in as it leaves them. */
void fh_tick_walkers(fh_solo *solo, fh_nav *nav, const fh_pawn_id *ids, fh_pawn *pawns, int count);

#endif
