#include "proto/link/transit.h"

#include "shared/base/assert.h"
#include "shared/base/limits.h"

#include <stdlib.h>
#include <string.h>

static bool is_before(const fh_transit_datagram *a, const fh_transit_datagram *b) {
    return a->arrival < b->arrival || (a->arrival == b->arrival && a->number < b->number);
}

static bool make_room(fh_transit *transit) {
    if (transit->count < transit->capacity) {
        return true;
    }
    size_t capacity = transit->capacity ? 2 * transit->capacity : 16;
    fh_transit_datagram *heap = realloc(transit->heap, capacity * sizeof *heap);
    if (!heap) {
        return false;
    }
    transit->heap = heap;
    transit->capacity = capacity;
    return true;
}

void fh_transit_add(fh_transit *transit, double arrival, uint64_t label, const void *bytes,
                    size_t size) {
    if (transit->held_bytes + size > FH_MAX_TRANSIT_BYTES || !make_room(transit)) {
        return;
    }
    fh_transit_datagram datagram = {arrival, label, malloc(size + 1), size, transit->added++};
    if (!datagram.bytes) {
        return;
    }
    memcpy(datagram.bytes, bytes, size);
    transit->held_bytes += size + sizeof datagram;
    size_t at = transit->count++;
    for (; at > 0 && is_before(&datagram, &transit->heap[(at - 1) / 2]); at = (at - 1) / 2) {
        transit->heap[at] = transit->heap[(at - 1) / 2];
    }
    transit->heap[at] = datagram;
}

const fh_transit_datagram *fh_transit_next(const fh_transit *transit) {
    return transit->count > 0 ? transit->heap : NULL;
}

void fh_transit_remove_next(fh_transit *transit) {
    FH_ASSERT(transit->count > 0);
    fh_transit_datagram *heap = transit->heap;
    transit->held_bytes -= heap->size + sizeof *heap;
    free(heap->bytes);
    fh_transit_datagram last = heap[--transit->count];
    size_t at = 0;
    for (size_t child = 1; child < transit->count; at = child, child = 2 * child + 1) {
        child += child + 1 < transit->count && is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &last)) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
}

void fh_transit_clear(fh_transit *transit) {
    for (size_t i = 0; i < transit->count; i++) {
        free(transit->heap[i].bytes);
    }
    free(transit->heap);
    *transit = (fh_transit){0};
}
