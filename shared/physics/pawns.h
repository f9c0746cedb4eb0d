/* Pawns within an island.
 *
 * A pawn is a capsule with its mass, which does not turn and has no friction. It starts each tick
 * where the pawn is, drives itself toward the velocity that the pawn wants with no more than its
 * strength, and is stopped by the level. So a pawn that leans on a crate from rest moves it, and a
 * body cannot get past one that has a wall behind it. The capsule is thrown away after the tick:
 * all that the pawn gets from it is the knock.
 *
 * A rider's weight is a second mass, on one upright contact with its base. As a plain force it
 * would fling a light seesaw down much faster than anything falls. */
#ifndef FH_PHYSICS_PAWNS_H
#define FH_PHYSICS_PAWNS_H

#include "shared/physics/island.h"

/* After the bodies. */
void fh_pawns_load(fh_body_island *island);
/* In each pass, after the solids have been met. */
void fh_pawns_meet_ground(fh_body_island *island);
void fh_pawns_meet_body(fh_body_island *island, fh_rigid *capsule, fh_rigid *body, fh_patch *patch);
/* Before each substep. */
void fh_pawns_steer(fh_body_island *island);
/* After each pass, for each manifold of a capsule or a weight. */
void fh_pawns_feel(fh_body_island *island, const fh_manifold *manifold);
/* Adds to their knocks. */
void fh_pawns_store(const fh_body_island *island);

#endif
