/* What is left of a move or a velocity once it may not run into the present contacts. */
#ifndef FH_COLLISION_CLIP_H
#define FH_COLLISION_CLIP_H

#include "shared/collision/nearby.h"

/* Vectors go in and out by pointer here, since gcc passes them by value slowly. */

/* The nearest vector that is allowed. */
void fh_clip_free(const fh_nearby *nearby, fh_vec3 *v);
/* Likewise, but never rising faster than `v` does. */
void fh_clip_falling(const fh_nearby *nearby, fh_vec3 *v);
/* Horizontal. */
void fh_clip_flat(const fh_nearby *nearby, fh_vec3 *v);
/* If any contact faces upward: horizontal, with every contact as an upright wall. */
void fh_clip_uphill(const fh_nearby *nearby, fh_vec3 *v);
/* Contacts whose normal's Y is at least `walkable` lift it and leave its horizontal part whole. All
 * others are upright walls. */
void fh_clip_walking(const fh_nearby *nearby, fh_vec3 *v, float walkable);
/* Whether a vector is allowed, give or take rounding. */
bool fh_clip_allows(const fh_nearby *nearby, const fh_vec3 *v);

#endif
