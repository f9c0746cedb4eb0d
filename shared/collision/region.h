/* Guides, water and tagged volumes are regions: they block nothing, and a pawn is in or out. */
#ifndef FH_COLLISION_REGION_H
#define FH_COLLISION_REGION_H

#include "shared/collision/tree.h"
#include "shared/math/round.h"

fh_box fh_region_bounds(const fh_region *region);
/* A capsule with no size is a point. */
bool fh_region_touches(const fh_region *region, fh_capsule capsule);

static inline fh_box fh_capsule_bounds(fh_capsule capsule) {
    const int32_t most = FH_MAX_COORDINATE / 4;
    int32_t radius = fh_nearest(capsule.radius * FH_GRID, most);
    int32_t height = fh_nearest(fh_max(capsule.height, 2 * capsule.radius) * FH_GRID, most);
    fh_point at = fh_point_shifted(capsule.position, fh_vec(0, 0, 0));
    return (fh_box){{at.x - radius, at.y, at.z - radius},
                    {at.x + radius, at.y + height, at.z + radius}};
}

#endif
