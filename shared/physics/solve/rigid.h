/* Something that the solver moves, as floats, for the length of one tick: a body, a pawn's
 * proxy, or a solid, which no impulse affects.
 *
 * A tick is one or more passes. A pass finds the contacts once, and then runs substeps, in which
 * the pose stays as it was and `moved` and `turned` say how far the thing has got from it. */
#ifndef FH_PHYSICS_SOLVE_RIGID_H
#define FH_PHYSICS_SOLVE_RIGID_H

#include "shared/level/cooked.h"
#include "shared/math/quat.h"
#include "shared/math/round.h"
#include "shared/physics/collide/collider.h"
#include "shared/physics/solve/lanes.h"

/* Velocities, or a change in them. The angular one is in radians a second. */
typedef struct fh_twist {
    fh_lanes linear, angular;
} fh_twist;

static inline fh_twist fh_twist_of(const fh_body_state *state) {
    return (fh_twist){fh_lanes_of(fh_unpack_vec(state->velocity, FH_BODY_SPEED_UNITS)),
                      fh_lanes_of(fh_unpack_vec(state->angular_velocity, FH_BODY_SPEED_UNITS))};
}

static inline void fh_twist_limit(fh_twist *twist) {
    const float speed = fh_lanes_square(twist->linear), spin = fh_lanes_square(twist->angular);
    if (speed > FH_MAX_BODY_SPEED * FH_MAX_BODY_SPEED) {
        twist->linear *= FH_MAX_BODY_SPEED / sqrtf(speed);
    }
    if (spin > FH_MAX_BODY_SPIN * FH_MAX_BODY_SPIN) {
        twist->angular *= FH_MAX_BODY_SPIN / sqrtf(spin);
    }
}

typedef enum fh_rigid_kind {
    FH_RIGID_SOLID,
    FH_RIGID_BODY,
    FH_RIGID_CAPSULE, /* a pawn's proxy, which pushes */
    FH_RIGID_WEIGHT   /* a rider's, which presses on its base */
} fh_rigid_kind;

typedef struct fh_rigid {
    fh_twist velocity;
    fh_lanes moved, turned;

    fh_twist pull;     /* what forces add to the velocity in each substep */
    fh_twist carried;  /* what contacts added in the last, and so are expected to in the next */
    fh_twist unaided;  /* the velocity in this one, but for contacts */
    fh_twist previous; /* the velocity as this one began */
    fh_lanes inverse_inertia[3]; /* along the world's axes */
    float inverse_mass;
    float kept; /* the share of its velocity that drag leaves after a substep */

    float reach;                   /* how far its surface is expected to go in this pass */
    float most_moved, most_turned; /* what its contacts allow for, of its surface and in radians */
    float top_speed, top_spin;     /* that the next pass must allow for, beyond what it has */
    float solid_gap;               /* the least to any solid, as the pass began */

    fh_rigid_kind kind;
    fh_solid_id solid;
    uint32_t layers;
    bool is_jointed;
    bool is_hung;     /* joined to the world, directly or through others */
    bool is_squeezed; /* see crush.h */
    float mass, friction, rolling_friction, restitution;
    fh_vec3 inertia;  /* about its own axes; zero if it does not turn */
    float core_reach; /* how far turning by a radian can move its surface */

    fh_point origin; /* where it was as the tick began */
    fh_vec3 shift;   /* from there */
    fh_quat rotation;
    fh_collider shape;

    float impact_speed; /* the hardest in this tick, or 0 */
    fh_solid_id impact_solid;

    /* See weights.c. */
    float load;
    fh_vec3 load_moment;
    int first_support;
} fh_rigid;

static inline fh_vec3 fh_rigid_offset(const fh_rigid *from, const fh_rigid *to) {
    return fh_add(fh_between(from->origin, to->origin), fh_sub(to->shift, from->shift));
}

static inline fh_point fh_rigid_position(const fh_rigid *rigid) {
    return fh_point_shifted(rigid->origin, rigid->shift);
}

static inline fh_vec3 fh_rigid_velocity_at(const fh_rigid *rigid, fh_vec3 arm) {
    return fh_add(fh_vec_of(rigid->velocity.linear),
                  fh_cross(fh_vec_of(rigid->velocity.angular), arm));
}

/* The spin that an angular impulse gives it. */
static inline fh_lanes fh_rigid_spin_from(const fh_rigid *rigid, fh_vec3 impulse) {
    return rigid->inverse_inertia[0] * impulse.x + rigid->inverse_inertia[1] * impulse.y +
           rigid->inverse_inertia[2] * impulse.z;
}

/* Adds to `change` what an impulse at `arm` from its centre does to it. */
static inline void fh_rigid_respond(const fh_rigid *rigid, fh_vec3 impulse, fh_vec3 arm,
                                    fh_twist *change) {
    change->linear += fh_lanes_of(impulse) * rigid->inverse_mass;
    change->angular += fh_rigid_spin_from(rigid, fh_cross(arm, impulse));
}

/* A body at rest at a pose. */
void fh_rigid_init(fh_rigid *rigid, const fh_body_form *form, fh_point position, fh_quat rotation);
/* Its rotation with `turned` added. */
fh_quat fh_rigid_rotation_now(const fh_rigid *rigid);
/* Ends a pass: `moved` and `turned` become part of the pose. */
void fh_rigid_advance(fh_rigid *rigid);

#endif
