/* The shape of a rigid body: every point within `radius` of a box. A ray, or a query from outside
 * a step, meets the shape itself. A pawn meets triangles, which facets.c makes as it needs them. */
#ifndef FH_COLLISION_PRIMITIVE_H
#define FH_COLLISION_PRIMITIVE_H

#include "shared/collision/pose.h"

#include <foothold/world.h>

/* A box has no radius, a sphere no `half_size`, and a capsule only `half_size.y`. */
typedef struct fh_primitive {
    fh_vec3 half_size;
    float radius;
} fh_primitive;

/* The corners of its triangles lie within this of its box. */
static inline float fh_primitive_outer_radius(const fh_primitive *shape) {
    return shape->radius * 1.02F;
}

/* Poses are tilted ones. A capsule with no radius and no height is a point. */

/* How far apart they are. In an overlap it is negative, down to the sum of their radii. */
float fh_primitive_gap(const fh_primitive *shape, const fh_pose *pose, fh_capsule capsule);
/* Stops `skin` short of it, and ignores it if it starts inside. Fills all of the hit but its solid,
 * if it is nearer than the fraction that the hit has. */
bool fh_primitive_cast(const fh_primitive *shape, const fh_pose *pose, fh_capsule capsule,
                       fh_vec3 travel, float skin, fh_hit *hit);

#endif
