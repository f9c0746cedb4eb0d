/* Bodies that a moving solid crushes against another. Neither solid gives way, so no contact can
 * keep the body out of both. Like a pawn, it is let out at the nearest free place. */
#ifndef FH_PHYSICS_CRUSH_H
#define FH_PHYSICS_CRUSH_H

#include "shared/physics/island.h"

/* Once a pass has found its contacts: marks the bodies that lie between two such solids, or
 * between one and a joint that holds them to the world. The joint is then left to stretch. */
void fh_note_squeezed(fh_body_island *island);
/* After the last pass: moves those of them that have sunk too far. */
void fh_let_out_crushed(fh_body_island *island);

#endif
