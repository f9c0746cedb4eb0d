/* The grid that tells places apart. Cells are about as wide as the pawn near walls, edges and
 * whatever acts or moves, and double in width with their distance from those. */
#ifndef FH_EXPLORE_CELLS_H
#define FH_EXPLORE_CELLS_H

#include "shared/base/arena.h"
#include "shared/math/box.h"
#include "tools/level/explore/runner.h"

/* All the space that a moving solid passes through. */
typedef struct fh_solid_range {
    fh_solid_id solid;
    fh_box box;
} fh_solid_range;

enum { FH_REMEMBERED_SQUARES = 1 << 16 };

/* Start from zero, and give `ranges.items` to free(). */
typedef struct fh_cell_grid {
    float width;    /* of the usual cell */
    fh_list ranges; /* of fh_solid_range */
    /* The hashes of squares that were looked at, with whether each is open as the lowest bit. */
    uint64_t squares[FH_REMEMBERED_SQUARES];
} fh_cell_grid;

/* A square of the map, at every height. */
typedef struct fh_cell {
    uint64_t key;
    float width;
    float rise; /* places in it that differ in height by more than this are not the same */
} fh_cell;

/* How far ahead the motion of solids is looked at. */
enum { FH_MOTION_SECONDS = 60 };

/* The runner must be new, and is to be spawned afterwards. */
bool fh_cell_grid_init(fh_cell_grid *grid, fh_runner *runner, fh_error *error);
/* The one that the runner is in. With `is_fine`, the usual cell is split in four. */
fh_cell fh_cell_of(fh_cell_grid *grid, const fh_runner *runner, bool is_fine);
/* Whether a place in that cell is as good as the runner's own: no wall parts them. */
bool fh_cell_joins(const fh_cell_grid *grid, fh_cell cell, const fh_runner *runner, fh_point place);

#endif
