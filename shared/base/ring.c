#include "shared/base/ring.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_CAPACITY = 8 };

bool fh_ring_reserve(fh_ring *ring, int count, uint64_t end) {
    if (count <= ring->capacity) {
        return true;
    }
    fh_ring grown = {ring->item_size, LEAST_CAPACITY};
    while (grown.capacity < count) {
        grown.capacity *= 2;
    }
    grown.items = calloc((size_t)grown.capacity, grown.item_size);
    if (!grown.items) {
        return false;
    }
    for (uint64_t index = end - (uint64_t)ring->capacity; index != end; index++) {
        memcpy(fh_ring_at(&grown, index), fh_ring_at(ring, index), ring->item_size);
    }
    free(ring->items);
    *ring = grown;
    return true;
}
