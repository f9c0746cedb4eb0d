/* Ladders. A climbing pawn faces its ladder, so its yaw is all the state that climbing needs.
 *
 * A ladder is a volume, and faces along its thinner level side. Whatever stands behind it is its
 * wall. One with no wall is climbed from either side. */
#ifndef FH_ACTIONS_LADDER_H
#define FH_ACTIONS_LADDER_H

#include <foothold/mover.h>

/* Starts climbing if the pawn is moving toward a ladder, or has just walked off its top. */
void fh_take_ladder(fh_step *step);

#endif
