#include "server/grid.h"

#include "proto/codec/stream.h"

#include <stdlib.h>
#include <string.h>

bool fh_pawn_grid_init(fh_pawn_grid *grid, int slots, float reach) {
    grid->reach = reach;
    grid->bucket_count = 1 << fh_bits_for((uint64_t)slots);
    grid->buckets = calloc((size_t)grid->bucket_count, sizeof *grid->buckets);
    grid->entries = calloc((size_t)slots, sizeof *grid->entries);
    return grid->buckets && grid->entries;
}

void fh_pawn_grid_free(fh_pawn_grid *grid) {
    free(grid->buckets);
    free(grid->entries);
}

void fh_pawn_grid_clear(fh_pawn_grid *grid) {
    memset(grid->buckets, -1, (size_t)grid->bucket_count * sizeof *grid->buckets);
}

static int *bucket_of(const fh_pawn_grid *grid, int32_t column, int32_t row) {
    uint32_t hash = (uint32_t)column * 0x9E3779B1U + (uint32_t)row * 0x85EBCA77U;
    return &grid->buckets[hash >> 16 & (uint32_t)(grid->bucket_count - 1)];
}

void fh_pawn_grid_add(fh_pawn_grid *grid, int slot, fh_point position) {
    int32_t column = (int32_t)floor(fh_metres(position.x) / grid->reach);
    int32_t row = (int32_t)floor(fh_metres(position.z) / grid->reach);
    int *bucket = bucket_of(grid, column, row);
    grid->entries[slot] = (fh_grid_entry){position, column, row, *bucket};
    *bucket = slot;
}

int fh_pawn_grid_near(const fh_pawn_grid *grid, int slot, fh_neighbour *found) {
    const fh_grid_entry *centre = &grid->entries[slot];
    int count = 0;
    for (int cell = 0; cell < 9; cell++) {
        int32_t column = centre->column + cell % 3 - 1;
        int32_t row = centre->row + cell / 3 - 1;
        for (int at = *bucket_of(grid, column, row); at >= 0; at = grid->entries[at].next) {
            const fh_grid_entry *entry = &grid->entries[at];
            if (at == slot || entry->column != column || entry->row != row) {
                continue;
            }
            float distance = fh_length(fh_between(centre->position, entry->position));
            if (distance <= grid->reach) {
                found[count++] = (fh_neighbour){at, distance};
            }
        }
    }
    return count;
}
