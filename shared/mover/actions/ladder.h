/* Ladders. A climbing pawn faces its ladder, so its yaw is all the state that climbing needs.
 *
 * A ladder is a volume, and faces along its thinner level side. Whatever stands behind it is its
 * wall. One with no wall is climbed from either side. */
#ifndef FH_ACTIONS_LADDER_H
#define FH_ACTIONS_LADDER_H

#include <foothold/mover.h>

/* How far below its feet a pawn still reaches a ladder, which lets one end level with its floor. */
#define FH_LADDER_REACH 0.6F

static inline fh_capsule fh_ladder_reach(fh_capsule pawn) {
    return (fh_capsule){fh_point_offset(pawn.position, fh_vec(0, -FH_LADDER_REACH, 0)), pawn.radius,
                        pawn.height + FH_LADDER_REACH};
}

/* Starts climbing if the pawn is moving toward a ladder, or has just walked off its top. */
void fh_take_ladder(fh_step *step);

#endif
