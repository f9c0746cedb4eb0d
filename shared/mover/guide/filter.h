/* Guide snapping: a filter on input, ahead of the mover, which knows nothing of it. */
#ifndef FH_GUIDE_FILTER_H
#define FH_GUIDE_FILTER_H

#include "shared/level/cooked.h"
#include "shared/schema/state.h"

#include <foothold/mover.h>

/* Brings `state` up to where the pawn is now, and returns `move` as the guides steer it. */
fh_vec3 fh_guide_filter(fh_step *step, fh_guide_state *state, fh_vec3 move);
/* Horizontal and of unit length, or zero if the guide has no direction there. */
fh_vec3 fh_guide_axis(const fh_guide *guide, fh_point at);

#endif
