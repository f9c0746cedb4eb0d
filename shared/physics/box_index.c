#include "shared/physics/box_index.h"

#include <string.h>

enum {
    SQUARE_BITS = 15, /* four metres */
    SQUARE = 1 << SQUARE_BITS,
    BOXES_A_SQUARE = 4 /* that can be tested in the time that looking in a square takes */
};

static inline int bucket_of(const fh_box_index *index, int32_t x, int32_t z) {
    return (int)(((uint32_t)x * 0x9E3779B1U + (uint32_t)z * 0x85EBCA77U) >>
                 (32 - index->bucket_bits));
}

/* Without branches, since among close neighbours none could be predicted. */
static inline int touch(const fh_box *a, const fh_box *b) {
    return (a->low.x <= b->high.x) & (a->high.x >= b->low.x) & (a->low.y <= b->high.y) &
           (a->high.y >= b->low.y) & (a->low.z <= b->high.z) & (a->high.z >= b->low.z);
}

void fh_box_index_build(fh_box_index *index) {
    index->bucket_bits = 1;
    while (1 << index->bucket_bits < index->count) {
        index->bucket_bits++;
    }
    memset(index->firsts, 0xFF, sizeof *index->firsts << index->bucket_bits);
    index->first_wide = -1;
    fh_box all = fh_box_empty();
    for (int i = 0; i < index->count; i++) {
        const fh_box *box = &index->boxes[i];
        if (box->low.x > box->high.x) {
            continue;
        }
        bool is_wide = (int64_t)box->high.x - box->low.x > SQUARE ||
                       (int64_t)box->high.z - box->low.z > SQUARE;
        int16_t *first = is_wide ? &index->first_wide
                                 : &index->firsts[bucket_of(index, box->low.x >> SQUARE_BITS,
                                                            box->low.z >> SQUARE_BITS)];
        index->nexts[i] = *first;
        *first = (int16_t)i;
        all = fh_box_union(all, *box);
    }
    index->all = all;
}

int fh_box_index_find(const fh_box_index *index, fh_box box, uint16_t *found) {
    if (!fh_boxes_touch(index->all, box)) {
        return 0;
    }
    const int32_t west = (box.low.x >> SQUARE_BITS) - 1, east = box.high.x >> SQUARE_BITS;
    const int32_t north = (box.low.z >> SQUARE_BITS) - 1, south = box.high.z >> SQUARE_BITS;
    int count = 0;
    if ((int64_t)(east - west + 1) * (south - north + 1) * BOXES_A_SQUARE > index->count) {
        for (int i = 0; i < index->count; i++) {
            found[count] = (uint16_t)i;
            count += touch(&index->boxes[i], &box);
        }
        return count;
    }
    for (int i = index->first_wide; i >= 0; i = index->nexts[i]) {
        found[count] = (uint16_t)i;
        count += touch(&index->boxes[i], &box);
    }
    for (int32_t x = west; x <= east; x++) {
        for (int32_t z = north; z <= south; z++) {
            for (int i = index->firsts[bucket_of(index, x, z)]; i >= 0; i = index->nexts[i]) {
                const fh_box *other = &index->boxes[i];
                found[count] = (uint16_t)i;
                count += touch(other, &box) & (other->low.x >> SQUARE_BITS == x) &
                         (other->low.z >> SQUARE_BITS == z);
            }
        }
    }
    return count;
}
