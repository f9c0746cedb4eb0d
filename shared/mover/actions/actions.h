/* What a level does to a pawn with no code from the game: volumes with an action, ladders, doors
 * and vehicles. All of it is judged once a tick, after the pawn has moved. */
#ifndef FH_ACTIONS_ACTIONS_H
#define FH_ACTIONS_ACTIONS_H

#include <foothold/mover.h>

extern const fh_adjuster fh_adjuster_actions;

#endif
