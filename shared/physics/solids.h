/* Bodies against the level and its moving solids. */
#ifndef FH_PHYSICS_SOLIDS_H
#define FH_PHYSICS_SOLIDS_H

#include "shared/physics/island.h"

/* Adds the manifolds of one body or capsule with the solids within `bounds`. */
void fh_meet_solids(fh_body_island *island, fh_rigid *rigid, const fh_box *bounds);
/* As a pass ends. Contacts are springs, and can be overpowered or missed, but this cannot: it cuts
 * short any move that would take the body's centre through a surface that stands still. */
void fh_keep_out_of_solids(const fh_body_island *island, fh_rigid *rigid);

#endif
