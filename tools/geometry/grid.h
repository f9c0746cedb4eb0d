/* The triangles of some solids, binned into upright columns. */
#ifndef FH_GEOMETRY_GRID_H
#define FH_GEOMETRY_GRID_H

#include "shared/level/cooked.h"
#include "tools/geometry/distance.h"

#include <foothold/world.h>

typedef struct fh_facet {
    fh_dvec corners[3];
    fh_dvec low, high;
    fh_solid_id solid;
    bool filled;
} fh_facet;

typedef struct fh_grid {
    fh_facet *facets; /* in order of solid */
    int facet_count;
    fh_dvec low, high;
    double cell_size;
    int columns, rows;
    int *cell_starts; /* into `entries`, with one more at the end */
    int *entries;
} fh_grid;

/* The solids that block one pawn at one tick. */
typedef struct fh_blockers {
    const fh_grid *grid;
    const bool *left_out; /* by id, or NULL */
    const fh_world *world;
    uint32_t layers;
} fh_blockers;

/* A pawn is upright, but not in the frame of a solid that tilts. */
typedef struct fh_tilted_capsule {
    fh_dvec bottom;
    double radius, height;
    fh_dvec up;
} fh_tilted_capsule;

static inline fh_dvec fh_along_capsule(fh_tilted_capsule capsule, double height) {
    return fh_dadd_scaled(capsule.bottom, capsule.up, height);
}

/* The centre of its lower cap, 0, or of its upper, 1. */
static inline fh_dvec fh_capsule_cap(fh_tilted_capsule capsule, int end) {
    return fh_along_capsule(capsule, fmax(end * (capsule.height - capsule.radius), capsule.radius));
}

/* Of the end that goes further, whatever becomes of its size. */
static inline double fh_capsule_travel(fh_tilted_capsule from, fh_tilted_capsule to) {
    return fmax(
        fh_dvec_distance(from.bottom, to.bottom),
        fh_dvec_distance(fh_along_capsule(from, to.height), fh_along_capsule(to, to.height)));
}

typedef struct fh_overlap {
    double depth; /* 0 if there is none */
    fh_solid_id solid;
} fh_overlap;

/* Of all the solids that stay put, and of one solid. Free it even if these fail. */
bool fh_grid_build_fixed(fh_grid *grid, const fh_cooked *cooked);
bool fh_grid_build_one(fh_grid *grid, const fh_world *world, fh_solid_id solid);
void fh_grid_free(fh_grid *grid);

/* How far the deepest surface reaches into a capsule: its radius at most. */
fh_overlap fh_blockers_touching(const fh_blockers *blockers, fh_tilted_capsule capsule);
/* A solid with a surface that cuts a box, or 0. `axes` are of unit length. */
fh_solid_id fh_blockers_cutting(const fh_blockers *blockers, fh_dvec centre, const fh_dvec axes[3],
                                fh_dvec half);
/* As fh_blockers_touching, but deeper still for a capsule whose centre is within a filled solid. */
fh_overlap fh_blockers_overlap(const fh_blockers *blockers, fh_tilted_capsule capsule);

#endif
