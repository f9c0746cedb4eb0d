/* Mixed bodies, loose in the air over some floor of a level, with a pen to keep them in a pile. */
#ifndef FH_BENCH_PILE_H
#define FH_BENCH_PILE_H

#include <foothold/world.h>

FH_BEGIN_C

enum { PILE_BODIES = 64, PILE_WALLS = 4, PILE_RATE = 60 };

typedef struct pile {
    const fh_level *level;
    fh_world *world; /* in which the walls and the bodies have been added */
    fh_point floor;  /* in the middle of the pen */
    fh_shape_def walls[PILE_WALLS];
} pile;

pile pile_create(const fh_level *level, uint64_t seed);
/* Whether a body that is there is still in the pen and above its floor. */
bool pile_holds(const pile *own, fh_point position);

FH_END_C
#endif
