/* Pawns by where they stand, so that finding a pawn's neighbours does not visit the rest. */
#ifndef FH_REPLICATION_GRID_H
#define FH_REPLICATION_GRID_H

#include "shared/base/arena.h"

#include <foothold/math.h>

typedef struct fh_grid_entry {
    fh_point position;
    int slot;
} fh_grid_entry;

/* A square of cells, each as wide as the reach, that repeats over the whole world. */
typedef struct fh_pawn_grid {
    float reach;
    int side; /* a power of two */
    fh_grid_entry *added, *sorted;
    int *starts; /* of each cell's entries in `sorted`, and one more */
} fh_pawn_grid;

typedef struct fh_neighbour {
    int slot;
    float distance;
} fh_neighbour;

bool fh_pawn_grid_init(fh_pawn_grid *grid, fh_arena *arena, int slots, float reach);
/* Fill in `added` first. */
void fh_pawn_grid_sort(fh_pawn_grid *grid, int count);
/* Those within reach of a point. `found` has room for every slot. */
int fh_pawn_grid_near(const fh_pawn_grid *grid, fh_point centre, fh_neighbour *found);

#endif
