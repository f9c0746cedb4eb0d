/* A rigid body as a tick keeps it: its state, what is asked of it, and what came of its step. */
#ifndef FH_PHYSICS_BODY_H
#define FH_PHYSICS_BODY_H

#include "shared/level/cooked.h"
#include "shared/math/box.h"

#include <foothold/world.h>

typedef struct fh_physics_body {
    fh_body_id id;
    fh_body_state state;

    /* From the game and from objects. The step clears them. An impulse wakes the body too. */
    fh_vec3 impulse, angular_impulse;
    bool wakes;

    /* What the step leaves. */
    fh_body_pose previous;
    fh_body_id island; /* the lowest id in its island; 0 if it slept through the step */
    fh_pawn_id pawn;   /* the lowest of those that had any influence on that island, or 0 */
    bool has_many_pawns;
    fh_pawn_id driver;
    const char *fault; /* or NULL; the state is valid either way */
} fh_physics_body;

/* A point at which a body was pressed against something, for an overlay. */
typedef struct fh_body_contact {
    fh_point point;
    fh_vec3 normal; /* toward `body` */
    float force;    /* newtons */
    fh_body_id body;
} fh_body_contact;

/* Holds the body, and touches the bounds of whatever rests on it. */
fh_box fh_body_bounds(const fh_body_form *form, fh_body_pose pose);
/* How far a capsule is from the body, or more than `limit` if it is further than that. */
float fh_body_gap(const fh_body_form *form, fh_body_pose pose, fh_capsule capsule, float limit);
/* No point of its surface moves faster than this. */
float fh_body_top_speed(const fh_body_form *form, const fh_body_state *state);

#endif
