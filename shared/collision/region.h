/* Guides, water and tagged volumes are regions: they block nothing, and a pawn is in or out. */
#ifndef FH_COLLISION_REGION_H
#define FH_COLLISION_REGION_H

#include "shared/collision/tree.h"

fh_box fh_region_bounds(const fh_region *region);
fh_box fh_capsule_bounds(fh_capsule capsule);
/* A capsule with no size is a point. */
bool fh_region_touches(const fh_region *region, fh_capsule capsule);

#endif
