/* Telling a ledge from a sliver: trim that is too shallow to stand on, and so part of its wall. */
#ifndef FH_COLLISION_SLIVER_H
#define FH_COLLISION_SLIVER_H

#include "shared/collision/slide.h"

/* Gathers what fh_is_sliver looks at for any edge, unless it has what this one needs. If it does,
 * it makes the contacts anew, and returns true. */
bool fh_sliver_prepare(const fh_probe *probe, const fh_vec3 *edge);
/* Whether a wall stands within `min_tread` of the point where the probe touches the edge of a
 * walkable face. It looks all round, since a ray could run along the sliver from its end, and as
 * high as the probe's top, since one could pass under the next of a stack of boards. */
bool fh_is_sliver(const fh_probe *probe, fh_vec3 edge, fh_vec3 face_normal);

#endif
