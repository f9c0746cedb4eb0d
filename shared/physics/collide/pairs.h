/* The three kinds of pair behind fh_collide. Each is given an empty patch. */
#ifndef FH_PHYSICS_COLLIDE_PAIRS_H
#define FH_PHYSICS_COLLIDE_PAIRS_H

#include "shared/physics/collide/patch.h"

void fh_collide_boxes(const fh_collider *a, const fh_collider *b, fh_vec3 offset, float margin,
                      fh_patch *patch);
void fh_collide_box_with_round(const fh_collider *box, const fh_collider *round, fh_vec3 offset,
                               float margin, fh_patch *patch);
void fh_collide_rounds(const fh_collider *a, const fh_collider *b, fh_vec3 offset, float margin,
                       fh_patch *patch);

#endif
