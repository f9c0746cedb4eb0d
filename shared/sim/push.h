/* Pawns push each other apart. Each push is summed in integers from the states that the last tick
 * left, so the order of the pawns never matters. */
#ifndef FH_SIM_PUSH_H
#define FH_SIM_PUSH_H

#include "shared/schema/state.h"

/* What the others can feel of a pawn, as the last tick left it. */
typedef struct fh_pawn_pose {
    fh_pawn_id pawn;
    fh_point position;
    fh_vec3 velocity;
    float radius, height; /* a radius of 0 neither pushes nor is pushed */
    /* Scratch. */
    int32_t next, first;
    fh_vec3 stride;
    float reach;
} fh_pawn_pose;

fh_pawn_pose fh_pawn_pose_of(fh_pawn_id pawn, const fh_state *state);

/* The poses of one tick, indexed by place. */
typedef struct fh_crowd {
    const fh_pawn_pose *poses;
    int count, shift;
    float seconds;
} fh_crowd;

/* In time linear in their number. */
fh_crowd fh_crowd_of(fh_pawn_pose *poses, int count, int tick_rate);
/* It only reads, so threads can share it out. */
void fh_crowd_push(const fh_crowd *crowd, int index, int32_t push[2]);

#endif
