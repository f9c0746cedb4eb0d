/* Bodies against the level and its moving solids. */
#ifndef FH_PHYSICS_SOLIDS_H
#define FH_PHYSICS_SOLIDS_H

#include "shared/physics/island.h"

/* Adds the manifolds of one body or capsule with the solids within `bounds`. */
void fh_meet_solids(fh_body_island *island, fh_rigid *rigid, const fh_box *bounds);
/* How deep it is in the solid that it overlaps most, or 0. `out` is the normal of its deepest
 * contact, or zero. One that is buried is as deep as any body can be. */
float fh_depth_in_solids(fh_body_island *island, const fh_rigid *rigid, fh_vec3 *out);
/* As a pass ends. Contacts are springs, and can be overpowered or missed, but this cannot: it cuts
 * short any move that would take the body's centre through a surface that stands still. */
void fh_keep_out_of_solids(const fh_body_island *island, fh_rigid *rigid);

#endif
