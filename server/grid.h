/* Pawns by where they stand, so that finding a pawn's neighbours does not visit the rest. */
#ifndef FH_SERVER_GRID_H
#define FH_SERVER_GRID_H

#include <foothold/math.h>

typedef struct fh_grid_entry {
    fh_point position;
    int32_t column, row;
    int next; /* in its bucket, or -1 */
} fh_grid_entry;

typedef struct fh_pawn_grid {
    float reach;
    int bucket_count;
    int *buckets;
    fh_grid_entry *entries; /* by slot */
} fh_pawn_grid;

typedef struct fh_neighbour {
    int slot;
    float distance;
} fh_neighbour;

bool fh_pawn_grid_init(fh_pawn_grid *grid, int slots, float reach);
void fh_pawn_grid_free(fh_pawn_grid *grid);
void fh_pawn_grid_clear(fh_pawn_grid *grid);
void fh_pawn_grid_add(fh_pawn_grid *grid, int slot, fh_point position);
/* The others within reach of a slot that was added. `found` has room for every slot. */
int fh_pawn_grid_near(const fh_pawn_grid *grid, int slot, fh_neighbour *found);

#endif
