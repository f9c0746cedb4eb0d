#include "tools/geometry/passage.h"

#include "shared/base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NODES = 1 << 15, SLOTS = 2 * MAX_NODES };

typedef struct lattice_point {
    int32_t x, y, z;
} lattice_point;

typedef struct node {
    lattice_point at;
    double remaining;
} node;

typedef struct slot {
    lattice_point at;
    uint64_t search; /* the slot is in use if this is the present search's number */
} slot;

struct fh_passage {
    uint64_t search;
    int seen_count, open_count;
    slot seen[SLOTS];
    node open[MAX_NODES]; /* a heap, nearest to the goal first */
};

fh_passage *fh_passage_create(void) {
    return calloc(1, sizeof(fh_passage));
}

void fh_passage_destroy(fh_passage *passage) {
    free(passage);
}

static bool first_visit(fh_passage *passage, lattice_point at) {
    size_t index = (size_t)(fh_hash_bytes(FH_HASH_START, &at, sizeof at) % SLOTS);
    for (; passage->seen[index].search == passage->search; index = (index + 1) % SLOTS) {
        if (memcmp(&passage->seen[index].at, &at, sizeof at) == 0) {
            return false;
        }
    }
    passage->seen[index] = (slot){at, passage->search};
    passage->seen_count++;
    return true;
}

static void push(fh_passage *passage, node added) {
    int index = passage->open_count++;
    while (index > 0 && passage->open[(index - 1) / 2].remaining > added.remaining) {
        passage->open[index] = passage->open[(index - 1) / 2];
        index = (index - 1) / 2;
    }
    passage->open[index] = added;
}

static node pop(fh_passage *passage) {
    node *open = passage->open;
    node nearest = open[0];
    node last = open[--passage->open_count];
    int index = 0;
    for (int child = 1; child < passage->open_count; child = 2 * index + 1) {
        if (child + 1 < passage->open_count && open[child + 1].remaining < open[child].remaining) {
            child++;
        }
        if (open[child].remaining >= last.remaining) {
            break;
        }
        open[index] = open[child];
        index = child;
    }
    open[index] = last;
    return nearest;
}

static fh_dvec place_of(fh_tilted_capsule from, lattice_point at) {
    return fh_dadd_scaled(from.bottom, (fh_dvec){at.x, at.y, at.z}, from.radius / 2);
}

static void open_neighbours(fh_passage *passage, lattice_point at, fh_tilted_capsule from,
                            fh_dvec to, double length) {
    static const lattice_point strides[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                            {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    for (int i = 0; i < FH_COUNT(strides) && passage->seen_count < MAX_NODES; i++) {
        lattice_point next = {at.x + strides[i].x, at.y + strides[i].y, at.z + strides[i].z};
        fh_dvec place = place_of(from, next);
        double remaining = fh_dvec_distance(place, to);
        if (fh_dvec_distance(from.bottom, place) + remaining <= length + from.radius &&
            first_visit(passage, next)) {
            push(passage, (node){next, remaining});
        }
    }
}

fh_solid_id fh_passage_obstacle(fh_passage *passage, const fh_blockers *blockers,
                                fh_tilted_capsule from, fh_tilted_capsule end, double length) {
    const fh_dvec to = end.bottom;
    const double straight = fh_dvec_distance(from.bottom, to);
    passage->search++;
    passage->seen_count = passage->open_count = 0;
    push(passage, (node){{0, 0, 0}, straight});
    first_visit(passage, passage->open[0].at);

    fh_solid_id first_met = 0;
    while (passage->open_count > 0) {
        node nearest = pop(passage);
        fh_tilted_capsule slim = {place_of(from, nearest.at), from.radius / 2,
                                  from.height - from.radius};
        /* It tilts as it goes. */
        double share = nearest.remaining < straight ? 1 - nearest.remaining / straight : 0;
        slim.up = fh_dunit(fh_dadd_scaled(from.up, fh_dsub(end.up, from.up), share));
        slim.bottom = fh_along_capsule(slim, from.radius / 2);
        fh_solid_id met = fh_blockers_touching(blockers, slim).solid;
        if (met) {
            first_met = first_met ? first_met : met;
        } else if (nearest.remaining <= from.radius) {
            return 0;
        } else {
            open_neighbours(passage, nearest.at, from, to, length);
        }
    }
    return first_met;
}
