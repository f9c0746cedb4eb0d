#include "proto/link/transit.h"

#include "shared/base/assert.h"
#include "shared/base/limits.h"

#include <stdlib.h>
#include <string.h>

static bool is_before(const fh_transit_datagram *a, const fh_transit_datagram *b) {
    return a->arrival < b->arrival || (a->arrival == b->arrival && a->number < b->number);
}

void fh_transit_add(fh_transit *transit, double arrival, uint64_t label, const void *bytes,
                    size_t size) {
    if (transit->held_bytes + size > FH_MAX_TRANSIT_BYTES) {
        return;
    }
    fh_transit_datagram added = {arrival, label, malloc(size + 1), size, transit->added++};
    if (!added.bytes || !fh_list_push(&transit->heap, &added, NULL)) {
        free(added.bytes);
        return;
    }
    memcpy(added.bytes, bytes, size);
    transit->held_bytes += size + sizeof added;
    fh_transit_datagram *heap = transit->heap.items;
    int at = transit->heap.count - 1;
    for (; at > 0 && is_before(&added, &heap[(at - 1) / 2]); at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = added;
}

const fh_transit_datagram *fh_transit_next(const fh_transit *transit) {
    return transit->heap.count > 0 ? transit->heap.items : NULL;
}

void fh_transit_remove_next(fh_transit *transit) {
    FH_ASSERT(transit->heap.count > 0);
    fh_transit_datagram *heap = transit->heap.items;
    transit->held_bytes -= heap->size + sizeof *heap;
    free(heap->bytes);
    fh_transit_datagram last = heap[--transit->heap.count];
    int at = 0;
    for (int child = 1; child < transit->heap.count; at = child, child = 2 * child + 1) {
        child += child + 1 < transit->heap.count && is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &last)) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
}

void fh_transit_clear(fh_transit *transit) {
    for (int i = 0; i < transit->heap.count; i++) {
        free(((fh_transit_datagram *)transit->heap.items)[i].bytes);
    }
    free(transit->heap.items);
    *transit = (fh_transit){0};
}
