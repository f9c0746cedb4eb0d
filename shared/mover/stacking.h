/* What the built-in parts ask about the solid pawns above and below. */
#ifndef FH_MOVER_STACKING_H
#define FH_MOVER_STACKING_H

#include <foothold/mover.h>

/* Whether a head is within a step below. Only a slide can find it, and no ray or sweep. */
bool fh_is_near_head(const fh_step *step);
/* Makes a capsule taller by the pawns that ride this one, which need room too. False if a pawn
 * that is no rider is in the capsule's way. */
bool fh_add_load(const fh_step *step, fh_capsule *capsule);

#endif
