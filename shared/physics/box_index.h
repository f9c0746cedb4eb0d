/* Finds the boxes that touch a box. It is built afresh in every tick, in time that is linear in the
 * number of boxes: each is hashed by the square of the ground that its lowest corner is in. */
#ifndef FH_PHYSICS_BOX_INDEX_H
#define FH_PHYSICS_BOX_INDEX_H

#include "shared/base/limits.h"
#include "shared/math/box.h"

enum { FH_INDEXED_BOXES = FH_MAX_PAWNS + 1 };
_Static_assert((int)FH_MAX_BODIES < (int)FH_INDEXED_BOXES, "an index has room for every body");

typedef struct fh_box_index {
    int count;
    fh_box boxes[FH_INDEXED_BOXES]; /* an empty one is never found */
    fh_box all;
    int bucket_bits;
    int16_t first_wide; /* of those that are wider than a square */
    int16_t firsts[FH_INDEXED_BOXES], nexts[FH_INDEXED_BOXES];
} fh_box_index;

/* Once `count` and `boxes` are set. */
void fh_box_index_build(fh_box_index *index);
/* Stores their indexes, in no particular order, and returns how many. `found` needs room for all.
 */
int fh_box_index_find(const fh_box_index *index, fh_box box, uint16_t *found);

#endif
