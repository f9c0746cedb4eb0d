/* Short ways for the commonest moves: through open air, and over open ground.
 *
 * Both are decided from the triangles' planes alone, which costs a fraction of measuring the
 * triangles. A plane proves less than a measurement, so they often decline a move that is free, and
 * leave it to fh_probe_slide. They need the way to be covered already. */
#ifndef FH_COLLISION_OPEN_H
#define FH_COLLISION_OPEN_H

#include "shared/collision/slide.h"

/* Moves the probe if it touches nothing anywhere on the way. */
FH_HOT bool fh_probe_fly(fh_probe *probe, fh_vec3 travel) {
    if (fh_dot(travel, travel) > FH_LONGEST_STRETCH * FH_LONGEST_STRETCH ||
        !fh_nearby_is_far_from(probe->nearby, probe->extent, probe->at, travel)) {
        return false;
    }
    probe->at = fh_add(probe->at, travel);
    return true;
}

/* Moves the probe by a horizontal stride if it rests on the inside of a walkable face before and
 * after, in one plane, and touches nothing above that plane. Then it also fills `floor`. */
bool fh_probe_glide(fh_probe *probe, float x, float z, fh_hit *floor);

#endif
