/* Floating. A body is cut into cells, and each is lifted by the weight of the water that it
 * displaces, so a raft rights itself and tilts under a load. */
#ifndef FH_PHYSICS_WATER_H
#define FH_PHYSICS_WATER_H

#include "shared/physics/solve/rigid.h"

#include <foothold/world.h>

/* Adds to the pull of each substep a lift that holds for `seconds`. Returns the drag, as the share
 * of its speed that the body loses in a second. */
float fh_float_in_water(const fh_world *world, fh_rigid *rigid, float gravity, float seconds,
                        float substep_seconds);

#endif
