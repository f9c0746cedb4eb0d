/* The inside of <foothold/physics.h>. */
#ifndef FH_PHYSICS_VEHICLES_VEHICLE_H
#define FH_PHYSICS_VEHICLES_VEHICLE_H

#include "shared/physics/solve/rigid.h"

#include <foothold/physics.h>

struct fh_vehicle_step {
    const fh_world *world;
    fh_rigid *rigid;
    fh_rigid *bodies; /* of its island; NULL if it is only being drawn */
    int body_count;
    float share; /* of the tick */
    float substep_seconds;
    const char *fault;
};

/* How far around it a vehicle's rays meet other bodies, which must therefore be in its island. */
static inline float fh_vehicle_reach(const fh_collider *shape) {
    return (fh_max(shape->half.x, fh_max(shape->half.y, shape->half.z)) + shape->radius) / 4;
}

/* With no driver. */
fh_chassis fh_chassis_of(const fh_vehicle_step *step, float gravity, float seconds);

#endif
