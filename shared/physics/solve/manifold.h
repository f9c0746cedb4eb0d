/* Two things that touch, or may within a pass. */
#ifndef FH_PHYSICS_SOLVE_MANIFOLD_H
#define FH_PHYSICS_SOLVE_MANIFOLD_H

#include "shared/physics/solve/rigid.h"

typedef struct fh_manifold {
    fh_lanes points[FH_PATCH_POINTS]; /* on `a`, from its centre, with the gap last; or zero */
    fh_lanes seeds;                   /* the impulse that each starts a pass with */
    fh_lanes normal;                  /* toward `a` */
    fh_lanes offset;                  /* from the centre of `a` to that of `b` */
    fh_rigid *a, *b;                  /* only `b` can be a solid */
    int count;
    fh_solid_id solid;       /* which `b` is, or is a part of */
    float inverse_masses[2]; /* as this contact feels them */
    int next_support;        /* see weights.c */

    /* What came of the pass. */
    float impulse;
    float impact_speed; /* 0 unless they struck each other */
} fh_manifold;

/* Of a finished patch on `a`. */
static inline void fh_manifold_init(fh_manifold *manifold, fh_rigid *a, fh_rigid *b,
                                    const fh_patch *patch) {
    *manifold = (fh_manifold){.normal = fh_lanes_of(patch->normal),
                              .offset = fh_lanes_of(fh_rigid_offset(a, b)),
                              .a = a,
                              .b = b,
                              .count = patch->count,
                              .solid = b->solid,
                              .inverse_masses = {a->inverse_mass, b->inverse_mass}};
    for (int i = 0; i < patch->count; i++) {
        const fh_touch *point = &patch->points[i];
        manifold->points[i] = (fh_lanes){point->at.x, point->at.y, point->at.z, point->gap};
    }
}

/* Gives each manifold its seeds, and each rigid their effect as `carried`. The rigids are those
 * that move, and `keys` is scratch with a place for each. */
void fh_seed_weights(fh_rigid *rigids, int rigid_count, fh_manifold *manifolds, int count,
                     uint64_t *keys);

#endif
