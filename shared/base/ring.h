/* The last items of a sequence, by their index in it, in memory that grows on request. */
#ifndef FH_BASE_RING_H
#define FH_BASE_RING_H

#include <foothold/base.h>

/* Set `item_size`, and the rest to zero. Give `items` to free(). */
typedef struct fh_ring {
    size_t item_size;
    int capacity; /* a power of two, or 0 */
    char *items;
} fh_ring;

static inline void *fh_ring_at(const fh_ring *ring, uint64_t index) {
    return ring->items + (size_t)(index & (uint64_t)(ring->capacity - 1)) * ring->item_size;
}

static inline size_t fh_ring_bytes(const fh_ring *ring) {
    return (size_t)ring->capacity * ring->item_size;
}

/* Makes room for `count` items in all. Those that it holds are taken to be the last before `end`.
 * They may move, and the new ones are zero. False for want of memory, with nothing changed. */
bool fh_ring_reserve(fh_ring *ring, int count, uint64_t end);

#endif
