/* Cutting a world into tiles for Recast, as finely as its size allows. */
#include "nav/mesh/mesh.h"

#include "shared/base/report.h"
#include "shared/level/region.h"
#include "shared/math/round.h"
#include "shared/world/world.h"

#include <stdlib.h>

enum {
    LEAST_SIDE = 128, /* of a tile, in cells */
    MOST_SIDE = 1024,
    USUAL_TILES = 1024,
    MOST_TILES = 1 << 20,
    FINE_CELLS = 8000000, /* past this many, the cells grow */
    PLAIN_SIDE = 8,
    MOST_PLAIN_FACES = 16,
    MOST_LAYERS = 8000 /* of cells in a tile's height; Recast counts them in 13 bits */
};

/* Walkers cut corners a little. */
#define KEEP_OUT_MARGIN 0.2F

typedef struct tiler {
    const fh_world *world;
    const fh_settings *pawn;
    fh_point origin;
    fh_vec3 corner;
    float cell, width;
    int radius, side;
    int columns, rows;
    fh_list faces; /* of fh_face, around one tile */
    fh_list corners, is_ground, keep_outs;
    fh_error *error;
} tiler;

static int border_of(const tiler *t) {
    return t->radius + 3;
}

static fh_vec3 corner_of(const tiler *t, int x, int z) {
    return fh_add(t->corner, fh_vec((float)x * t->width, 0, (float)z * t->width));
}

static fh_box box_of(const tiler *t, int x, int z) {
    float margin = (float)border_of(t) * t->cell;
    fh_box box = {
        fh_point_offset(t->origin, fh_sub(corner_of(t, x, z), fh_vec(margin, 0, margin))),
        fh_point_offset(t->origin, fh_add(corner_of(t, x + 1, z + 1), fh_vec(margin, 0, margin)))};
    box.low.y = INT32_MIN + 1;
    box.high.y = INT32_MAX - 1;
    return box;
}

static bool gather(tiler *t, fh_box box, int most) {
    t->faces.count = 0;
    return fh_gather_ground(t->world, box, most, &t->faces, t->error);
}

static bool goes_on_past(const fh_list *faces, fh_point from, fh_point to) {
    const fh_face *all = faces->items;
    for (int i = 0; i < 3 * faces->count; i++) {
        const fh_point *p = all[i / 3].corners;
        if (fh_same_point(p[i % 3], to) && fh_same_point(p[(i + 1) % 3], from)) {
            return true;
        }
    }
    return false;
}

/* Level floors that neither end nor meet anything need no fine cells, so open ground is quick. */
static bool is_plain(const fh_list *faces, fh_box box) {
    const fh_face *all = faces->items;
    for (int i = 0; i < 3 * faces->count; i++) {
        fh_point from = all[i / 3].corners[i % 3];
        fh_point to = all[i / 3].corners[(i + 1) % 3];
        fh_box edge = fh_box_union((fh_box){from, from}, (fh_box){to, to});
        if (faces->count > MOST_PLAIN_FACES || from.y != to.y ||
            (fh_boxes_touch(edge, box) && !goes_on_past(faces, from, to))) {
            return false;
        }
    }
    return true;
}

/* Gives the number of cells to sample, or infinity if even the tiles are too many to count. */
static bool lay_out(tiler *t, float cell, double *cells) {
    fh_box bounds = fh_ground_bounds(t->world);
    fh_vec3 size = fh_between(bounds.low, bounds.high);
    t->corner = fh_flat(fh_between(t->origin, bounds.low));
    t->cell = cell;
    t->radius = (int)ceilf(t->pawn->radius / cell - 0.01F);
    double tiles = INFINITY;
    for (int side = LEAST_SIDE; side <= MOST_SIDE && tiles > USUAL_TILES; side *= 2) {
        t->side = side;
        t->width = (float)side * cell;
        t->columns = (int)(size.x / t->width) + 1;
        t->rows = (int)(size.z / t->width) + 1;
        tiles = (double)t->columns * t->rows;
    }
    *cells = tiles > MOST_TILES ? INFINITY : 0;
    for (int i = 0; *cells <= FH_MAX_NAV_CELLS && i < t->columns * t->rows; i++) {
        fh_box box = box_of(t, i % t->columns, i / t->columns);
        if (!gather(t, box, MOST_PLAIN_FACES + 1)) {
            return false;
        }
        *cells += is_plain(&t->faces, box) ? PLAIN_SIDE * PLAIN_SIDE : t->side * t->side;
    }
    return true;
}

/* A whole number of cells spans the radius, so that the mesh keeps no further from walls. */
static bool choose_cell(tiler *t, float wanted) {
    double cells = INFINITY;
    for (int in_radius = wanted > 0 ? 1 : 3; in_radius > 0 && cells > FINE_CELLS; in_radius--) {
        if (!lay_out(t, wanted > 0 ? wanted : t->pawn->radius / (float)in_radius, &cells)) {
            return false;
        }
    }
    return cells <= FH_MAX_NAV_CELLS ||
           fh_fail(t->error, FH_ERROR_LIMIT,
                   "the level is too large to navigate: past the limit of %d cells of %.2f m",
                   FH_MAX_NAV_CELLS, t->cell);
}

/* An open mesh may be wound either way. */
static bool is_ground(const tiler *t, const fh_face *face) {
    float up = t->world->scene.solids[face->solid].filled ? face->normal.y : fabsf(face->normal.y);
    return up >= fh_cos(t->pawn->max_slope) - 1e-4F &&
           (face->corners[0].y > t->world->cooked->kill_y ||
            face->corners[1].y > t->world->cooked->kill_y ||
            face->corners[2].y > t->world->cooked->kill_y);
}

static bool take_faces(tiler *t, fh_tile_def *def) {
    const fh_face *faces = t->faces.items;
    float low = INFINITY;
    float high = -INFINITY;
    t->corners.count = t->is_ground.count = 0;
    for (int i = 0; i < t->faces.count; i++) {
        uint8_t ground = is_ground(t, &faces[i]);
        fh_vec3 corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = fh_between(t->origin, faces[i].corners[k]);
            low = ground ? fh_min(low, corners[k].y) : low;
            high = ground ? fh_max(high, corners[k].y) : high;
        }
        if (!fh_list_add(&t->corners, corners, 3, sizeof *corners, t->error) ||
            !fh_list_push(&t->is_ground, &ground, t->error)) {
            return false;
        }
    }
    if (low <= high) {
        float height = high - low + 2 * t->pawn->height;
        def->cell_height = fh_max(fh_max(t->pawn->step_height / 16, 0.01F), height / MOST_LAYERS);
        def->low.y = low - def->cell_height * 1.01F;
        def->height = height;
        def->corners = t->corners.items;
        def->is_ground = t->is_ground.items;
        def->triangle_count = t->faces.count;
    }
    return true;
}

/* A walker enters a pad or a teleporter only by a link, and a deadly volume never. */
static bool take_keep_outs(tiler *t, fh_box box, fh_tile_def *def) {
    t->keep_outs.count = 0;
    for (int i = 0; i < t->world->cooked->volume_count; i++) {
        const fh_volume *volume = &t->world->cooked->volumes[i];
        fh_action_kind kind = volume->action.kind;
        if ((kind != FH_ACTION_LAUNCH && kind != FH_ACTION_TELEPORT && kind != FH_ACTION_RESPAWN) ||
            !fh_boxes_touch(t->world->volume_bounds[i], box)) {
            continue;
        }
        const fh_region *region = &volume->region;
        fh_vec3 centre = fh_between(t->origin, region->centre);
        fh_vec3 east = fh_is_zero(fh_flat(region->axes[0])) ? fh_vec(1, 0, 0)
                                                            : fh_unit(fh_flat(region->axes[0]));
        fh_vec3 south = fh_vec(-east.z, 0, east.x);
        float height = fh_region_reach_along(region, fh_vec(0, 1, 0));
        fh_keep_out prism = {.low = centre.y - height - t->pawn->height, .high = centre.y + height};
        east = fh_scale(east, fh_region_reach_along(region, east) + KEEP_OUT_MARGIN);
        south = fh_scale(south, fh_region_reach_along(region, south) + KEEP_OUT_MARGIN);
        for (int k = 0; k < 4; k++) {
            prism.corners[k] =
                fh_add_scaled(fh_add_scaled(centre, east, k < 2 ? 1 : -1), south, k % 3 ? -1 : 1);
        }
        if (!fh_list_push(&t->keep_outs, &prism, t->error)) {
            return false;
        }
    }
    def->keep_outs = t->keep_outs.items;
    def->keep_out_count = t->keep_outs.count;
    return true;
}

/* Whether a prism reaches the heights of the tile's ground, as one under the whole level does not.
 */
static bool is_kept_from(const fh_tile_def *def) {
    for (int i = 0; i < def->keep_out_count; i++) {
        if (def->keep_outs[i].high >= def->low.y) {
            return true;
        }
    }
    return false;
}

static bool add_tile(tiler *t, int x, int z, fh_list *tiles) {
    /* With less than this, the cells of a walkable slope would not join. */
    float slope_rise = t->cell * fh_min(fh_sin(t->pawn->max_slope) / fh_cos(t->pawn->max_slope), 2);
    fh_tile_def def = {x,
                       z,
                       corner_of(t, x, z),
                       .cell = t->cell,
                       .side = t->side,
                       .border = border_of(t),
                       .radius = t->radius,
                       .pawn_height = t->pawn->height,
                       .step_height = fh_max(t->pawn->step_height, slope_rise + 0.02F)};
    fh_box box = box_of(t, x, z);
    if (!gather(t, box, INT32_MAX) || !take_faces(t, &def) || !take_keep_outs(t, box, &def)) {
        return false;
    }
    if (def.triangle_count == 0) {
        return true;
    }
    if (is_plain(&t->faces, box) && !is_kept_from(&def)) {
        def.cell = t->width / PLAIN_SIDE;
        def.side = PLAIN_SIDE;
        def.border = 1;
        def.radius = 0;
    }
    fh_tile tile;
    bool ok = fh_tile_bake(&def, &tile) ||
              fh_fail(t->error, FH_ERROR_LIMIT,
                      "Recast could not bake the ground near [%.0f, %.0f]: too intricate",
                      fh_metres(box.low.x), fh_metres(box.low.z));
    ok = ok && (tile.polygon_count == 0 || fh_list_push(tiles, &tile, t->error));
    if (!ok || tile.polygon_count == 0) {
        fh_tile_free(&tile);
    }
    return ok;
}

bool fh_bake_tiles(const fh_world *world, fh_point origin, float cell_size, fh_list *tiles,
                   fh_graph_def *layout, fh_error *error) {
    tiler t = {world, fh_world_settings(world, 0), origin, .error = error};
    bool ok = choose_cell(&t, cell_size);
    for (int i = 0; ok && i < t.columns * t.rows; i++) {
        ok = add_tile(&t, i % t.columns, i / t.columns, tiles);
    }
    *layout = (fh_graph_def){tiles->items,
                             tiles->count,
                             t.corner,
                             t.width,
                             t.pawn->radius,
                             t.pawn->height,
                             fh_max(t.pawn->step_height, t.cell)};
    free(t.faces.items);
    free(t.corners.items);
    free(t.is_ground.items);
    free(t.keep_outs.items);
    return ok;
}
