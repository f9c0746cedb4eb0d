/* Volumes that act on a pawn as it enters.
 *
 * Nothing remembers which volumes a pawn is in. It has entered one if it was outside as the tick
 * began, and touches it anywhere on the way to where it is now, so that no speed can skip one. */
#ifndef FH_ACTIONS_VOLUMES_H
#define FH_ACTIONS_VOLUMES_H

#include <foothold/mover.h>

extern const fh_block fh_checkpoint_block;

/* Returns whether a ladder may be within reach. */
bool fh_enter_volumes(fh_step *step);

#endif
