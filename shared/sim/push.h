/* Keeping pawns apart.
 *
 * Each two near pawns divide the room between them by an upright plane, which both work out alike
 * from the poses. If each stays on its side they cannot meet, whatever the other does. A pawn's
 * push is what must be added to its own move to keep it there, and a soft part that undoes overlap.
 *
 * Solid pawns keep their whole radii apart, so the soft part is only for those that were put inside
 * each other. stack.h is for those that are one above another.
 *
 * The pawn's own move is at first guessed from its velocity. A dash that starts, or a wall that
 * turns it aside, makes that wrong: then the push is revised and the step is run again. Only the
 * last push is its external input. Nothing here depends on another pawn's step, or on the order in
 * which the neighbours are found. */
#ifndef FH_SIM_PUSH_H
#define FH_SIM_PUSH_H

#include "shared/sim/crowd.h"

enum { FH_PUSH_LIMITS = 64 };

/* How far a pawn may move toward one neighbour, beyond where its base carries it. */
typedef struct fh_push_limit {
    fh_vec3 toward;
    float room;    /* negative if it must give way */
    float slack;   /* a step may overrun the room by this much, and stand */
    float reserve; /* more room, for a pawn that is squeezed */
    fh_pawn_id pawn;
    bool is_solid;
} fh_push_limit;

/* The search for one pawn's push in one tick. */
typedef struct fh_push {
    const fh_crowd *crowd;
    const fh_pawn_pose *pose;
    float margin;     /* within which the neighbours have been found */
    int32_t soft[2];  /* summed in integers, so that their order cannot matter */
    fh_vec3 aimed;    /* the move that the latest push was to give */
    bool is_held;     /* the first push took back some of the guessed move */
    bool is_squeezed; /* a neighbour is closer than moves alone can bring it */
    /* The least and the most that its steps have risen, once one has strayed from its stride. */
    bool has_strayed_in_height;
    float rises[2];
    int revisions;
    bool has_overflowed;
    int limit_count;
    fh_push_limit limits[FH_PUSH_LIMITS]; /* the tightest */
} fh_push;

/* Gives the first push, along X and Z. False if nothing can push this pawn. */
bool fh_push_begin(fh_push *push, const fh_crowd *crowd, int index, int32_t words[2]);
/* After a step that ended at `reached`, in which the pawn itself tried for `travel`. True if the
 * step must be run again, with the push that is now in `words`. That happens three times at most.
 */
bool fh_push_revise(fh_push *push, fh_point reached, fh_vec3 travel, int32_t words[2]);

#endif
