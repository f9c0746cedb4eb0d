#include "server/replication/grid.h"

#include <string.h>

bool fh_pawn_grid_init(fh_pawn_grid *grid, fh_arena *arena, int slots, float reach) {
    *grid = (fh_pawn_grid){.reach = reach, .side = 4};
    while (grid->side * grid->side < slots) {
        grid->side *= 2;
    }
    grid->added = fh_arena_take(arena, (size_t)slots, sizeof *grid->added);
    grid->sorted = fh_arena_take(arena, (size_t)slots, sizeof *grid->sorted);
    grid->starts =
        fh_arena_take(arena, (size_t)grid->side * (size_t)grid->side + 1, sizeof *grid->starts);
    return grid->added && grid->sorted && grid->starts;
}

static int line_of(const fh_pawn_grid *grid, int32_t coordinate) {
    return (int)((fh_metres(coordinate) + 4.0 * FH_WORLD_EXTENT) / grid->reach);
}

static int cell_at(const fh_pawn_grid *grid, int column, int row) {
    return (row & (grid->side - 1)) * grid->side + (column & (grid->side - 1));
}

static int cell_of(const fh_pawn_grid *grid, fh_point position) {
    return cell_at(grid, line_of(grid, position.x), line_of(grid, position.z));
}

void fh_pawn_grid_sort(fh_pawn_grid *grid, int count) {
    int cells = grid->side * grid->side;
    memset(grid->starts, 0, ((size_t)cells + 1) * sizeof *grid->starts);
    for (int i = 0; i < count; i++) {
        grid->starts[cell_of(grid, grid->added[i].position)]++;
    }
    for (int cell = 1; cell <= cells; cell++) {
        grid->starts[cell] += grid->starts[cell - 1];
    }
    for (int i = count - 1; i >= 0; i--) {
        grid->sorted[--grid->starts[cell_of(grid, grid->added[i].position)]] = grid->added[i];
    }
}

/* All who are in the nine cells around a point, with the square of the distance. */
static int gather(const fh_pawn_grid *grid, fh_point centre, fh_neighbour *found) {
    int column = line_of(grid, centre.x), row = line_of(grid, centre.z);
    int count = 0;
    for (int i = 0; i < 9; i++) {
        int cell = cell_at(grid, column + i % 3 - 1, row + i / 3 - 1);
        for (int at = grid->starts[cell], end = grid->starts[cell + 1]; at < end; at++) {
            fh_vec3 offset = fh_between(centre, grid->sorted[at].position);
            found[count++] = (fh_neighbour){grid->sorted[at].slot, fh_dot(offset, offset)};
        }
    }
    return count;
}

/* They are sifted through a mask, since a branch would be guessed wrong every third time. */
int fh_pawn_grid_near(const fh_pawn_grid *grid, fh_point centre, fh_neighbour *found) {
    enum { MASK_BITS = 64 };
    float limit = grid->reach * grid->reach;
    int count = 0;
    for (int first = 0, all = gather(grid, centre, found); first < all; first += MASK_BITS) {
        uint64_t near = 0;
        for (int i = 0; i < MASK_BITS && first + i < all; i++) {
            near |= (uint64_t)(found[first + i].distance <= limit) << i;
        }
        for (; near; near &= near - 1) {
            fh_neighbour next = found[first + __builtin_ctzll(near)];
            found[count++] = (fh_neighbour){next.slot, sqrtf(next.distance)};
        }
    }
    return count;
}
