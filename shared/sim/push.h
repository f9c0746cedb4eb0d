/* Pawns push each other apart. Each push is summed in integers from the states that the last tick
 * left, so the order of the pawns never matters. */
#ifndef FH_SIM_PUSH_H
#define FH_SIM_PUSH_H

#include "shared/schema/state.h"

typedef struct fh_body {
    fh_pawn_id pawn;
    fh_point position;
    fh_vec3 velocity;
    float radius, height; /* a radius of 0 neither pushes nor is pushed */
    int32_t push[2];      /* the result, for fh_external_input */
    /* Scratch. */
    int32_t next, first;
    fh_vec3 stride;
    float reach;
} fh_body;

fh_body fh_body_of(fh_pawn_id pawn, const fh_state *state);
/* Sets every body's `push`, in time linear in their number when they are spread out. */
void fh_bodies_push(fh_body *bodies, int count, int tick_rate);

/* The same in two halves, of which the second only reads, so that threads can share it out. */
typedef struct fh_crowd {
    const fh_body *bodies;
    int count, shift;
    float seconds;
} fh_crowd;

fh_crowd fh_crowd_of(fh_body *bodies, int count, int tick_rate);
void fh_crowd_push(const fh_crowd *crowd, int index, int32_t push[2]);

#endif
