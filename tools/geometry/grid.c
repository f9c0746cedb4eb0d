#include "tools/geometry/grid.h"

#include "shared/world/timeline.h"

#include <stdlib.h>

enum { CELLS_PER_FACET = 16, SPARE_CELLS = 1024 };

typedef struct cell_range {
    int first_column, last_column, first_row, last_row;
} cell_range;

static int cell_along(double offset, double cell_size, int count) {
    double cell = offset / cell_size;
    return cell < 0 ? 0 : cell >= count ? count - 1 : (int)cell;
}

static cell_range cells_under(const fh_grid *grid, fh_dvec low, fh_dvec high) {
    return (cell_range){cell_along(low.x - grid->low.x, grid->cell_size, grid->columns),
                        cell_along(high.x - grid->low.x, grid->cell_size, grid->columns),
                        cell_along(low.z - grid->low.z, grid->cell_size, grid->rows),
                        cell_along(high.z - grid->low.z, grid->cell_size, grid->rows)};
}

static void enclose(fh_dvec *low, fh_dvec *high, fh_dvec point) {
    *low = (fh_dvec){fmin(low->x, point.x), fmin(low->y, point.y), fmin(low->z, point.z)};
    *high = (fh_dvec){fmax(high->x, point.x), fmax(high->y, point.y), fmax(high->z, point.z)};
}

static void add_facet(fh_grid *grid, const fh_triangle *triangle, fh_solid_id solid, bool filled) {
    fh_facet *facet = &grid->facets[grid->facet_count++];
    facet->solid = solid;
    facet->filled = filled;
    facet->low = facet->high = fh_dvec_at(triangle->corners[0]);
    if (grid->facet_count == 1) {
        grid->low = grid->high = facet->low;
    }
    for (int i = 0; i < 3; i++) {
        facet->corners[i] = fh_dvec_at(triangle->corners[i]);
        enclose(&facet->low, &facet->high, facet->corners[i]);
        enclose(&grid->low, &grid->high, facet->corners[i]);
    }
}

/* Cells grow from a metre until the grid takes memory in proportion to its triangles. Returns the
 * number of entries. */
static size_t choose_cells(fh_grid *grid) {
    int64_t budget = (int64_t)grid->facet_count * CELLS_PER_FACET + SPARE_CELLS;
    for (int size = 1;; size *= 2) {
        grid->cell_size = size;
        grid->columns = (int)((grid->high.x - grid->low.x) / size) + 1;
        grid->rows = (int)((grid->high.z - grid->low.z) / size) + 1;
        int64_t entries = 0;
        for (int i = 0; i < grid->facet_count; i++) {
            cell_range range = cells_under(grid, grid->facets[i].low, grid->facets[i].high);
            entries += (int64_t)(range.last_column - range.first_column + 1) *
                       (range.last_row - range.first_row + 1);
        }
        if (entries <= budget && (int64_t)grid->columns * grid->rows <= budget) {
            return (size_t)entries;
        }
    }
}

/* The first pass counts each cell's facets. The second fills each cell from its end. */
static void bin_facets(fh_grid *grid, bool filling) {
    for (int i = grid->facet_count - 1; i >= 0; i--) {
        cell_range range = cells_under(grid, grid->facets[i].low, grid->facets[i].high);
        for (int row = range.first_row; row <= range.last_row; row++) {
            for (int column = range.first_column; column <= range.last_column; column++) {
                int *start = &grid->cell_starts[row * grid->columns + column];
                *start += filling ? -1 : 1;
                if (filling) {
                    grid->entries[*start] = i;
                }
            }
        }
    }
}

static bool index_facets(fh_grid *grid) {
    grid->entries = calloc(choose_cells(grid) + 1, sizeof(int));
    int cells = grid->columns * grid->rows;
    grid->cell_starts = calloc((size_t)cells + 1, sizeof(int));
    if (!grid->entries || !grid->cell_starts) {
        return false;
    }
    bin_facets(grid, false);
    for (int cell = 1; cell <= cells; cell++) {
        grid->cell_starts[cell] += grid->cell_starts[cell - 1];
    }
    bin_facets(grid, true);
    return true;
}

bool fh_grid_build_fixed(fh_grid *grid, const fh_cooked *cooked) {
    *grid = (fh_grid){calloc((size_t)cooked->triangle_count + 1, sizeof(fh_facet))};
    for (fh_solid_id id = 1; grid->facets && id <= cooked->solid_count; id++) {
        const fh_solid *solid = &cooked->solids[id - 1];
        for (int i = 0; i < solid->triangle_count && !fh_solid_moves(solid); i++) {
            add_facet(grid, &cooked->triangles[solid->first_triangle + i], id, solid->filled);
        }
    }
    return grid->facets && index_facets(grid);
}

bool fh_grid_build_one(fh_grid *grid, const fh_world *world, fh_solid_id solid) {
    const fh_triangle *triangles = NULL;
    const fh_solid *form = fh_world_form(world, solid, &triangles);
    *grid = (fh_grid){calloc((size_t)form->triangle_count + 1, sizeof(fh_facet))};
    for (int i = 0; grid->facets && i < form->triangle_count; i++) {
        add_facet(grid, &triangles[i], solid, form->filled);
    }
    return grid->facets && index_facets(grid);
}

void fh_grid_free(fh_grid *grid) {
    free(grid->facets);
    free(grid->cell_starts);
    free(grid->entries);
    *grid = (fh_grid){0};
}

static bool blocks(const fh_blockers *blockers, fh_solid_id solid) {
    fh_solid_info info;
    return !(blockers->left_out && blockers->left_out[solid]) &&
           fh_world_solid(blockers->world, solid, &info) && info.enabled &&
           (fh_world_form(blockers->world, solid, NULL)->layers & blockers->layers) != 0;
}

static double distance_to_axis(const fh_facet *facet, fh_tilted_capsule capsule) {
    return fh_segment_triangle_distance(fh_capsule_cap(capsule, 0), fh_capsule_cap(capsule, 1),
                                        facet->corners);
}

static bool boxes_meet(const fh_facet *facet, fh_dvec low, fh_dvec high) {
    return facet->low.y < high.y && facet->high.y > low.y && facet->low.x < high.x &&
           facet->high.x > low.x && facet->low.z < high.z && facet->high.z > low.z;
}

fh_overlap fh_blockers_touching(const fh_blockers *blockers, fh_tilted_capsule capsule) {
    const fh_grid *grid = blockers->grid;
    fh_dvec low = fh_capsule_cap(capsule, 0), high = low;
    enclose(&low, &high, fh_capsule_cap(capsule, 1));
    low = fh_dadd_scaled(low, (fh_dvec){1, 1, 1}, -capsule.radius);
    high = fh_dadd_scaled(high, (fh_dvec){1, 1, 1}, capsule.radius);
    cell_range range = cells_under(grid, low, high);
    fh_overlap deepest = {0};
    for (int row = range.first_row; row <= range.last_row; row++) {
        int end = grid->cell_starts[row * grid->columns + range.last_column + 1];
        for (int i = grid->cell_starts[row * grid->columns + range.first_column]; i < end; i++) {
            const fh_facet *facet = &grid->facets[grid->entries[i]];
            if (!boxes_meet(facet, low, high)) {
                continue;
            }
            double depth = capsule.radius - distance_to_axis(facet, capsule);
            if (depth > deepest.depth && blocks(blockers, facet->solid)) {
                deepest = (fh_overlap){depth, facet->solid};
            }
        }
    }
    return deepest;
}

fh_solid_id fh_blockers_cutting(const fh_blockers *blockers, fh_dvec centre, const fh_dvec axes[3],
                                fh_dvec half) {
    const fh_grid *grid = blockers->grid;
    fh_dvec low = fh_dadd_scaled(centre, (fh_dvec){1, 1, 1}, -fh_dlength(half));
    fh_dvec high = fh_dadd_scaled(centre, (fh_dvec){1, 1, 1}, fh_dlength(half));
    cell_range range = cells_under(grid, low, high);
    for (int row = range.first_row; row <= range.last_row; row++) {
        int end = grid->cell_starts[row * grid->columns + range.last_column + 1];
        for (int i = grid->cell_starts[row * grid->columns + range.first_column]; i < end; i++) {
            const fh_facet *facet = &grid->facets[grid->entries[i]];
            if (boxes_meet(facet, low, high) &&
                fh_triangle_cuts_box(facet->corners, centre, axes, half) &&
                blocks(blockers, facet->solid)) {
                return facet->solid;
            }
        }
    }
    return 0;
}

/* A filled solid that a ray straight up leaves more often than it enters, or 0. */
static fh_solid_id solid_around(const fh_blockers *blockers, fh_dvec point) {
    const fh_grid *grid = blockers->grid;
    cell_range range = cells_under(grid, point, point);
    int cell = range.first_row * grid->columns + range.first_column;
    int end = grid->cell_starts[cell + 1];
    int winding = 0;
    for (int i = grid->cell_starts[cell]; i < end; i++) {
        const fh_facet *facet = &grid->facets[grid->entries[i]];
        if (facet->high.y > point.y && facet->filled) {
            winding += fh_upward_crossing(point, facet->corners);
        }
        if (i + 1 == end || grid->facets[grid->entries[i + 1]].solid != facet->solid) {
            if (winding > 0 && blocks(blockers, facet->solid)) {
                return facet->solid;
            }
            winding = 0;
        }
    }
    return 0;
}

fh_overlap fh_blockers_overlap(const fh_blockers *blockers, fh_tilted_capsule capsule) {
    /* Two rays must agree, each off the grid of the corners, so that neither an edge nor a crack
     * that rounding left between two faces can mislead. */
    fh_dvec centre = fh_along_capsule(capsule, capsule.height / 2);
    fh_solid_id around = solid_around(blockers, fh_dsub(centre, (fh_dvec){3.1e-6, 0, 1.7e-6}));
    if (!around || !solid_around(blockers, fh_dsub(centre, (fh_dvec){2.3e-3, 0, 3.7e-3}))) {
        return fh_blockers_touching(blockers, capsule);
    }
    double nearest = INFINITY;
    for (int i = 0; i < blockers->grid->facet_count; i++) {
        if (blockers->grid->facets[i].solid == around) {
            nearest = fmin(nearest, distance_to_axis(&blockers->grid->facets[i], capsule));
        }
    }
    return (fh_overlap){capsule.radius + nearest, around};
}
