/* A short way to the faces in a pawn-sized box, in place of a search from the tree's root.
 *
 * Seen from above, the level is cut into square columns. Each lists every face that a box can touch
 * if its low corner is in that column, so one list answers a search. A list holds coarse boxes of a
 * byte a side, which are tested sixteen at a time. It is in the order of fh_tree_collect, so the
 * two give the very same answer, and the tree gives it wherever there is no list. */
#ifndef FH_COLLISION_COLUMNS_H
#define FH_COLLISION_COLUMNS_H

#include "shared/base/prefetch.h"
#include "shared/collision/tree.h"

enum {
    FH_WIDEST_COLUMN_SEARCH = 7 * FH_GRID / 4, /* along X and Z */
    FH_MOST_COLUMN_FACES = 512,
    FH_COLUMN_LANES = 16,
    FH_FETCHED_BLOCKS = 2
};

typedef int8_t fh_column_lanes __attribute__((vector_size(FH_COLUMN_LANES), aligned(4)));

/* An unused lane has a box that nothing touches. */
typedef struct fh_column_block {
    fh_column_lanes low[3], high[3];
    int32_t faces[FH_COLUMN_LANES];
} fh_column_block;

typedef struct fh_column {
    int32_t bottom, top; /* of its faces */
    int32_t first_block;
    int16_t face_count; /* over FH_MOST_COLUMN_FACES if it has no list */
    int16_t y_shift;    /* from the grid to a coarse box's steps */
} fh_column;

typedef struct fh_columns {
    int32_t x, z; /* of the first one's low corner */
    int width, depth;
    int shift;      /* from the grid to columns */
    int flat_shift; /* and to a coarse box's steps along X and Z */
    fh_column_block *blocks;
    fh_column *all;
} fh_columns;

/* They take at most about as much memory as the tree does, and are freed with it. */
bool fh_tree_add_columns(fh_tree *tree, fh_error *error);
/* The faces whose boxes touch `box`, or -1 if only the tree can tell. */
int fh_columns_collect(const fh_tree *tree, const fh_box *box,
                       const fh_face *faces[FH_MOST_COLUMN_FACES]);

/* The one that holds a place, or NULL. */
static inline const fh_column *fh_column_at(const fh_columns *columns, int64_t x, int64_t z) {
    const uint64_t across = (uint64_t)(x - columns->x) >> columns->shift;
    const uint64_t along = (uint64_t)(z - columns->z) >> columns->shift;
    return across < (uint64_t)columns->width && along < (uint64_t)columns->depth
               ? &columns->all[along * (uint64_t)columns->width + across]
               : NULL;
}

/* The column that a pawn at a place is likely to search, or NULL. */
static inline const fh_column *fh_column_around(const fh_tree *tree, fh_point at) {
    const int64_t reach = FH_GRID / 3;
    return tree->columns ? fh_column_at(tree->columns, at.x - reach, at.z - reach) : NULL;
}

/* Asks for the start of its list. */
static inline void fh_column_fetch(const fh_tree *tree, const fh_column *column) {
    if (column) {
        const char *list = (const char *)&tree->columns->blocks[column->first_block];
#pragma GCC unroll 6
        for (int i = 0; i < FH_FETCHED_BLOCKS * (int)sizeof(fh_column_block); i += FH_CACHE_LINE) {
            fh_prefetch_line(list + i);
        }
    }
}

/* A coordinate as a coarse box holds it. This keeps their order, and never gives the least or the
 * greatest byte. */
static inline int8_t fh_column_step(int64_t offset, int shift) {
    int64_t step = offset >> shift;
    step = step < 0 ? 0 : step;
    return (int8_t)((step > 253 ? 253 : step) - 127);
}

#endif
