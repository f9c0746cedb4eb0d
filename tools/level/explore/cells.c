#include "tools/level/explore/cells.h"

#include "shared/base/hash.h"
#include "shared/world/world.h"

enum { MOST_DOUBLINGS = 7, RANGE_SAMPLES_A_SECOND = 4 };

bool fh_cell_grid_init(fh_cell_grid *grid, fh_runner *runner, fh_error *error) {
    const fh_scene *scene = &runner->world->scene;
    grid->width = fh_max(2.5F * runner->settings->radius, 0.5F);
    for (int i = 0; i < scene->platform_count; i++) {
        fh_solid_range range = {scene->platforms[i]->solid, fh_box_empty()};
        if (!fh_list_push(&grid->ranges, &range, error)) {
            return false;
        }
    }
    fh_solid_range *ranges = grid->ranges.items;
    for (int i = 0; i < runner->doors.count; i++) {
        fh_doors_ask(&runner->doors, runner->world, runner->doors.items[i].solid);
    }
    for (int sample = 0; sample < FH_MOTION_SECONDS * RANGE_SAMPLES_A_SECOND; sample++) {
        fh_world_seek(runner->world,
                      (fh_tick)sample * FH_DEFAULT_TICK_RATE / RANGE_SAMPLES_A_SECOND);
        for (int i = 0; i < grid->ranges.count; i++) {
            ranges[i].box = fh_box_union(ranges[i].box, scene->platforms[i]->bounds[FH_TICK_START]);
        }
    }
    return true;
}

static double index_of(int32_t coordinate, float width) {
    return floor(fh_metres(coordinate) / width);
}

static bool has_steep_face(const fh_runner *runner, fh_box box) {
    const float walkable = fh_cos(runner->settings->max_slope);
    fh_tree_search search;
    fh_tree_search_begin(&search, &runner->world->scene.fixed, box);
    for (const fh_face *face; (face = fh_tree_search_next(&search));) {
        if (fabsf(face->normal.y) < walkable) {
            return true;
        }
    }
    return false;
}

static bool has_feature(const fh_cell_grid *grid, const fh_world *world, fh_box box) {
    const fh_solid_range *ranges = grid->ranges.items;
    for (int i = 0; i < grid->ranges.count; i++) {
        if (fh_boxes_touch(ranges[i].box, box)) {
            return true;
        }
    }
    for (int i = 0; i < world->cooked->volume_count; i++) {
        if (fh_boxes_touch(world->volume_bounds[i], box)) {
            return true;
        }
    }
    return false;
}

/* The cell of that width, and the eight around it, hold nothing but ground to walk on. */
static bool looks_open(const fh_cell_grid *grid, const fh_runner *runner, fh_point centre,
                       float width) {
    float reach = 1.5F * width, height = width / 2 + 2 * runner->settings->height;
    fh_box box = fh_box_around(centre, fh_vec(reach, height, reach));
    if (has_steep_face(runner, box) || has_feature(grid, runner->world, box)) {
        return false;
    }
    /* The rim of a mesh has no steep face. */
    for (int corner = 0; corner < 4 && fh_runner_has_tag(runner, &fh_tag_on_ground); corner++) {
        fh_vec3 above = fh_vec(corner & 1 ? reach : -reach, width, corner & 2 ? reach : -reach);
        if (!fh_world_ray(runner->world, fh_point_offset(centre, above), fh_vec(0, -2 * width, 0),
                          (uint32_t)runner->settings->layers, NULL)) {
            return false;
        }
    }
    return true;
}

static uint64_t hash_of(const double *parts, int count) {
    uint64_t hash = FH_HASH_START;
    for (int i = 0; i < count; i++) {
        hash = fh_hash_add(hash, (uint64_t)(int64_t)parts[i]);
    }
    return fh_scramble(hash);
}

static bool is_open(fh_cell_grid *grid, const fh_runner *runner, float width) {
    const fh_core_state *core = &runner->state.core;
    const double parts[] = {index_of(core->position.x, width),
                            index_of(core->position.y, grid->width),
                            index_of(core->position.z, width), width * FH_GRID, core->mode};
    uint64_t hash = hash_of(parts, FH_COUNT(parts));
    uint64_t *square = &grid->squares[(hash >> 1) % FH_REMEMBERED_SQUARES];
    if (*square >> 1 != hash >> 1) {
        fh_point centre = fh_point_at((parts[0] + 0.5) * width, (parts[1] + 0.5) * grid->width,
                                      (parts[2] + 0.5) * width);
        *square = hash >> 1 << 1 | looks_open(grid, runner, centre, width);
    }
    return *square & 1;
}

fh_cell fh_cell_of(fh_cell_grid *grid, const fh_runner *runner, bool is_fine) {
    const fh_core_state *core = &runner->state.core;
    /* There are many more places to float in than to stand on, and less to tell them apart. */
    bool floats =
        fh_runner_has_tag(runner, &fh_tag_swimming) || fh_runner_has_tag(runner, &fh_tag_flying);
    float width = floats ? 2 * grid->width : grid->width;
    int doublings = 0;
    for (; doublings < MOST_DOUBLINGS && is_open(grid, runner, 2 * width); doublings++) {
        width *= 2;
    }
    width = is_fine && doublings == 0 ? width / 2 : width;
    const double parts[] = {index_of(core->position.x, width),

                            index_of(core->position.z, width), width * FH_GRID, core->mode,
                            fh_moving_platform(runner->world, core->base) ? core->base : 0};
    float rise = floats ? 0.75F * width : fh_max(runner->settings->step_height, width / 2);
    return (fh_cell){hash_of(parts, FH_COUNT(parts)), width,
                     doublings > 0 && !floats ? width : rise};
}

bool fh_cell_joins(const fh_cell_grid *grid, fh_cell cell, const fh_runner *runner,
                   fh_point place) {
    const fh_settings *settings = runner->settings;
    fh_vec3 way = fh_between(runner->state.core.position, place);
    float step = fh_max(settings->step_height, 0.1F);
    /* A ball at the knees: a ray would pass between bars. */
    float lift = fh_min(step, settings->crouch_height / 3);
    fh_capsule ball = {fh_point_offset(runner->state.core.position, fh_vec(0, lift, 0)),
                       0.6F * settings->radius};
    return cell.width > 2 * grid->width ||
           !fh_world_sweep(runner->world, ball, way, (uint32_t)settings->layers, NULL);
}
