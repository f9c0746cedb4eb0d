/* What is left of a move or a velocity once it may not run into the present contacts. */
#ifndef FH_COLLISION_CLIP_H
#define FH_COLLISION_CLIP_H

#include "shared/collision/nearby.h"

/* The nearest vector that is allowed. */
fh_vec3 fh_clip_free(const fh_nearby *nearby, fh_vec3 v);
/* Likewise, but never rising faster than `v` does. */
fh_vec3 fh_clip_falling(const fh_nearby *nearby, fh_vec3 v);
/* Horizontal. */
fh_vec3 fh_clip_flat(const fh_nearby *nearby, fh_vec3 v);
/* If any contact faces upward: horizontal, with every contact as an upright wall. */
fh_vec3 fh_clip_uphill(const fh_nearby *nearby, fh_vec3 v);
/* Contacts whose normal's Y is at least `walkable` lift it and leave its horizontal part whole. All
 * others are upright walls. */
fh_vec3 fh_clip_walking(const fh_nearby *nearby, fh_vec3 v, float walkable);
/* Whether a vector is allowed, give or take rounding. */
bool fh_clip_allows(const fh_nearby *nearby, fh_vec3 v);

#endif
