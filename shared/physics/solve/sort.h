/* Sorting inside a step, where qsort may not be called: it can allocate. */
#ifndef FH_PHYSICS_SOLVE_SORT_H
#define FH_PHYSICS_SOLVE_SORT_H

#include <foothold/base.h>

/* Orders by `rank`, and then by `index`. */
static inline uint64_t fh_sort_key(int64_t rank, int index) {
    return (uint64_t)(rank + (INT64_C(1) << 40)) << 16 | (uint16_t)index;
}

static inline int fh_sorted_index(uint64_t key) {
    return (uint16_t)key;
}

/* Shell's sort. */
static inline void fh_sort_keys(uint64_t *keys, int count) {
    static const int gaps[] = {701, 301, 132, 57, 23, 10, 4, 1};
    for (int round = 0; round < FH_COUNT(gaps); round++) {
        const int gap = gaps[round];
        for (int i = gap; i < count; i++) {
            const uint64_t key = keys[i];
            int place = i;
            for (; place >= gap && keys[place - gap] > key; place -= gap) {
                keys[place] = keys[place - gap];
            }
            keys[place] = key;
        }
    }
}

#endif
