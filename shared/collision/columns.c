/* Searching the columns. */
#include "shared/collision/columns.h"

#include <string.h>

#if defined(__SSE2__) && !defined(FH_SCALAR)
#include <emmintrin.h>

static inline uint64_t bits_of(fh_column_lanes chosen) {
    return (unsigned)_mm_movemask_epi8((__m128i)chosen);
}
#else
/* The product adds up eight bytes in its top one, whichever order they are stored in. */
static inline uint64_t bits_of(fh_column_lanes chosen) {
    chosen &= (fh_column_lanes){1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128};
    uint64_t halves[2];
    memcpy(halves, &chosen, sizeof halves);
    const uint64_t ones = 0x0101010101010101;
    return (halves[0] * ones >> 56) | (halves[1] * ones >> 56) << 8;
}
#endif

enum { BLOCKS_A_WORD = 64 / FH_COLUMN_LANES };

typedef struct coarse_box {
    fh_column_lanes low[3], high[3];
} coarse_box;

static inline fh_column_lanes spread(int64_t offset, int shift) {
    return (fh_column_lanes){0} + fh_column_step(offset, shift);
}

static inline uint64_t coarse_hits(const fh_column_block *block, const coarse_box *box) {
    return 0xFFFF ^
           bits_of(
               (fh_column_lanes)((block->low[0] > box->high[0]) | (box->low[0] > block->high[0]) |
                                 (block->low[1] > box->high[1]) | (box->low[1] > block->high[1]) |
                                 (block->low[2] > box->high[2]) | (box->low[2] > block->high[2])));
}

/* The fourth lane of each corner is whatever follows it, and that of the box is endless. */
static inline bool touches(const fh_face *face, fh_tree_lanes low, fh_tree_lanes high) {
    fh_tree_lanes a, b, c;
    const char *corners = (const char *)face;
    memcpy(&a, corners, sizeof a);
    memcpy(&b, corners + sizeof(fh_point), sizeof b);
    memcpy(&c, corners + 2 * sizeof(fh_point), sizeof c);
    return !bits_of((fh_column_lanes)(((a < low) & (b < low) & (c < low)) |
                                      ((a > high) & (b > high) & (c > high))));
}

int fh_columns_collect(const fh_tree *tree, const fh_box *box,
                       const fh_face *faces[FH_MOST_COLUMN_FACES]) {
    const fh_columns *columns = tree->columns;
    const int64_t width = (int64_t)box->high.x - box->low.x;
    const int64_t depth = (int64_t)box->high.z - box->low.z;
    if (!columns || width > FH_WIDEST_COLUMN_SEARCH || depth > FH_WIDEST_COLUMN_SEARCH) {
        return -1;
    }
    const fh_column *column = fh_column_at(columns, box->low.x, box->low.z);
    if (!column || box->high.y < column->bottom || box->low.y > column->top) {
        return 0;
    }
    if (column->face_count > FH_MOST_COLUMN_FACES) {
        return -1;
    }
    const int64_t within = (INT64_C(1) << columns->shift) - 1;
    const int64_t x = ((int64_t)box->low.x - columns->x) & within;
    const int64_t z = ((int64_t)box->low.z - columns->z) & within;
    const int flat = columns->flat_shift;
    const coarse_box coarse = {
        {spread(x, flat), spread((int64_t)box->low.y - column->bottom, column->y_shift),
         spread(z, flat)},
        {spread(x + width, flat), spread((int64_t)box->high.y - column->bottom, column->y_shift),
         spread(z + depth, flat)}};
    const fh_tree_lanes low = {box->low.x, box->low.y, box->low.z, INT32_MIN};
    const fh_tree_lanes high = {box->high.x, box->high.y, box->high.z, INT32_MAX};
    const fh_face *all = tree->faces;
    const fh_column_block *blocks = &columns->blocks[column->first_block];
    int count = 0;
    /* Several blocks share a word of hits, since each loop over one ends in a wrong guess. */
    for (int left = column->face_count; left > 0; left -= 64, blocks += BLOCKS_A_WORD) {
        uint64_t hits = 0;
        const fh_column_block *block = blocks;
        for (int first = 0, end = left < 64 ? left : 64; first < end; first += FH_COLUMN_LANES) {
            hits |= coarse_hits(block++, &coarse) << first;
        }
        for (; hits; hits &= hits - 1) {
            unsigned hit = (unsigned)__builtin_ctzll(hits);
            const fh_face *face = &all[blocks[hit / FH_COLUMN_LANES].faces[hit % FH_COLUMN_LANES]];
            faces[count] = face;
            count += touches(face, low, high);
        }
    }
    return count;
}
