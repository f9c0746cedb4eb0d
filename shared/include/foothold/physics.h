/* Vehicles: rigid bodies that a player drives.
 *
 * A vehicle is a function from the controls to force and torque. A body whose `drive` names it is
 * then predicted, rolled back and checked like any other. The built-in car and drone use nothing
 * but this interface.
 *
 * The function runs inside the step: many times for one tick, and on any thread. It must depend
 * only on what it is given, and use only the maths that math.h allows. It has no state of its own;
 * keep fuel or a gear in a state block of the driver. A force that is not finite is refused, leaves
 * the body valid, and is reported to the back end's logger.
 *
 * Vectors are along the world's axes, and an `arm` leads from the body's centre. A vehicle's front
 * is its own -Z. Angular velocities are in radians a second. */
#ifndef FOOTHOLD_PHYSICS_H
#define FOOTHOLD_PHYSICS_H

#include <foothold/mover.h>

FH_BEGIN_C

/* One vehicle in the middle of one tick. It lasts only for the call. */
typedef struct fh_vehicle_step fh_vehicle_step;

typedef struct fh_chassis {
    const fh_world *world;
    fh_body_id body;
    fh_vec3 size; /* along its own axes */
    float mass;
    fh_point position;
    fh_quat rotation;
    fh_vec3 velocity, angular_velocity;
    float gravity; /* which acts on it already */
    /* For which the forces will hold: a tick, or at under 60 Hz a part of one. */
    float seconds;
    const fh_pawn *driver; /* or NULL */
    /* Zero with no driver. A press is in only one call, so to give an impulse, divide it by
     * `seconds`. */
    fh_vehicle_controls controls;
} fh_chassis;

typedef struct fh_vehicle_hit {
    float fraction; /* of the way travelled */
    fh_vec3 normal;
    fh_vec3 velocity; /* of the surface there */
    fh_solid_id solid;
} fh_vehicle_hit;

/* A disc to draw, in the body's own frame. */
typedef struct fh_wheel {
    fh_vec3 centre;
    fh_vec3 axle; /* of unit length */
    float radius, width;
    float spin; /* about the axle, in radians a second */
} fh_wheel;

#define FH_MAX_WHEELS 16

typedef struct fh_vehicle {
    const char *name;
    /* Called while the body is awake, which it is for as long as it has a driver. */
    void (*drive)(fh_vehicle_step *step, const fh_chassis *chassis);
    /* May be NULL. Called outside the step, for the body as it is drawn, and with no driver. Stores
     * up to FH_MAX_WHEELS, and returns how many. It may cast rays. */
    int (*wheels)(fh_vehicle_step *step, const fh_chassis *chassis, fh_wheel *wheels);
} fh_vehicle;

/* A vehicle of your own may call their functions, as for a car that needs fuel. */
FH_API const fh_vehicle fh_vehicle_car, fh_vehicle_drone;

/* A game's own "car" or "drone" takes the place of the built-in one. */
FH_API bool fh_rules_add_vehicle(fh_rules *rules, const fh_vehicle *vehicle, fh_error *error);

/* In newtons. If `against` is a body that a ray has met, that body gets the opposite force. */
FH_API void fh_vehicle_force(fh_vehicle_step *step, fh_vec3 force, fh_vec3 arm,
                             fh_solid_id against);
/* In newton metres. */
FH_API void fh_vehicle_torque(fh_vehicle_step *step, fh_vec3 torque);
/* The torque that would give the body an angular acceleration. */
FH_API fh_vec3 fh_vehicle_torque_for(const fh_vehicle_step *step, fh_vec3 angular_acceleration);
/* Meets solids on the body's layers. It meets another body too, if that has at least a quarter of
 * this one's mass, and is within an eighth of this one's longest side of it. */
FH_API bool fh_vehicle_ray(fh_vehicle_step *step, fh_vec3 arm, fh_vec3 travel, fh_vehicle_hit *hit);

/* The wheels or rotors of a body as it is drawn. `wheels` needs room for FH_MAX_WHEELS. Returns how
 * many were stored, which is 0 for a body that is no vehicle. */
FH_API int fh_world_wheels(const fh_world *world, fh_body_id body, fh_wheel *wheels);

FH_END_C
#endif
