/* The finished level, and making one from definitions. */
#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/level/draft.h"
#include "shared/math/box.h"

#include <stdatomic.h>
#include <stdlib.h>

#define KILL_DEPTH 20

struct fh_level {
    fh_cooked cooked;
    fh_draft memory;
    atomic_int references;
};

static void find_bounds(fh_cooked *cooked) {
    fh_box bounds = cooked->triangle_count > 0 ? fh_box_empty() : (fh_box){0};
    for (int i = 0; i < 3 * cooked->triangle_count; i++) {
        fh_point corner = cooked->triangles[i / 3].corners[i % 3];
        bounds = fh_box_union(bounds, (fh_box){corner, corner});
    }
    cooked->low = bounds.low;
    cooked->high = bounds.high;
}

static int32_t lowest_stop(const fh_solid *solid) {
    int32_t lowest = solid->door ? solid->door->to.y : solid->motion.to.y;
    for (int i = 0; i < solid->motion.path_count; i++) {
        int32_t y = solid->motion.path[i].position.y;
        lowest = y < lowest ? y : lowest;
    }
    return lowest;
}

/* A lift that goes down counts where it stops. */
static int32_t usual_kill_y(const fh_cooked *cooked) {
    double lowest = fh_metres(cooked->low.y);
    for (int i = 0; i < cooked->solid_count; i++) {
        const fh_solid *solid = &cooked->solids[i];
        double descent = fh_metres(solid->position.y) - fh_metres(lowest_stop(solid));
        for (int k = 0; descent > 0 && k < 3 * solid->triangle_count; k++) {
            fh_point corner = cooked->triangles[solid->first_triangle + k / 3].corners[k % 3];
            lowest = fmin(lowest, fh_metres(corner.y) - descent);
        }
    }
    return fh_point_at(0, lowest - KILL_DEPTH, 0).y;
}

static bool placed(bool ok, const char *list, int index, fh_error *error) {
    if (!ok) {
        fh_error_prefix(error, "%s[%d]", list, index);
    }
    return ok;
}

fh_level *fh_draft_finish(fh_draft *draft, fh_error *error) {
    fh_draft_item faulty;
    bool is_linked = fh_draft_link(draft, &faulty, error);
    fh_level *level = placed(is_linked, faulty.list, faulty.index, error)
                          ? fh_allocate(sizeof *level, error)
                          : NULL;
    if (!level) {
        fh_draft_discard(draft);
        return NULL;
    }
    level->cooked = (fh_cooked){
        .name = draft->name ? draft->name : "",
        .settings = draft->settings.items,
        .setting_count = draft->settings.count,
        .triangles = draft->triangles.items,
        .triangle_count = draft->triangles.count,
        .solids = draft->solids.items,
        .solid_count = draft->solids.count,
        .guides = draft->guides.items,
        .guide_count = draft->guides.count,
        .water = draft->water.items,
        .water_count = draft->water.count,
        .volumes = draft->volumes.items,
        .volume_count = draft->volumes.count,
        .spawns = draft->spawns.items,
        .spawn_count = draft->spawns.count,
        .markers = draft->markers.items,
        .marker_count = draft->markers.count,
        .bodies = draft->bodies.items,
        .body_count = draft->bodies.count,
        .joints = draft->joints.items,
        .joint_count = draft->joints.count,
        .action_volumes = draft->action_volumes.items,
        .action_count = draft->action_volumes.count,
    };
    find_bounds(&level->cooked);
    level->cooked.kill_y = draft->has_kill_y ? draft->kill_y : usual_kill_y(&level->cooked);
    level->memory = *draft;
    *draft = (fh_draft){0};
    atomic_init(&level->references, 1);
    return level;
}

fh_shape_def fh_shape_defaults(fh_shape_kind kind) {
    return (fh_shape_def){.kind = kind, .size = {1, 1, 1}, .radius = 0.5, .height = 2};
}

fh_solid_def fh_solid_defaults(fh_shape_kind kind) {
    return (fh_solid_def){.shape = fh_shape_defaults(kind),
                          .layers = FH_ALL_LAYERS,
                          .color = 0xA8ADB5,
                          .enabled = true,
                          .mantle = true,
                          .visible = true};
}

fh_guide_def fh_guide_defaults(void) {
    return (fh_guide_def){.snap_angle = 30, .enabled = true, .arrow = {0, 0, -1}};
}

fh_level_def fh_level_defaults(void) {
    return (fh_level_def){.kill_y = NAN};
}

static bool check_counts(const fh_level_def *def, fh_error *error) {
    return fh_check_count("settings", def->settings, def->setting_count, FH_MAX_SETTINGS, error) &&
           fh_check_count("solids", def->solids, def->solid_count, FH_MAX_SOLIDS, error) &&
           fh_check_count("guides", def->guides, def->guide_count, FH_MAX_GUIDES, error) &&
           fh_check_count("bodies of water", def->water, def->water_count, FH_MAX_WATER, error) &&
           fh_check_count("volumes", def->volumes, def->volume_count, FH_MAX_VOLUMES, error) &&
           fh_check_count("spawns", def->spawns, def->spawn_count, FH_MAX_SPAWNS, error) &&
           fh_check_count("markers", def->markers, def->marker_count, FH_MAX_MARKERS, error) &&
           fh_check_count("bodies", def->bodies, def->body_count, FH_MAX_BODIES, error) &&
           fh_check_count("joints", def->joints, def->joint_count, FH_MAX_JOINTS, error);
}

static bool add_lists(fh_draft *draft, const fh_level_def *def, fh_error *error) {
    bool ok = true;
    for (int i = 0; ok && i < def->setting_count; i++) {
        ok = placed(fh_draft_setting(draft, def->settings[i], error), "settings", i, error);
    }
    for (int i = 0; ok && i < def->solid_count; i++) {
        ok = placed(fh_draft_solid(draft, &def->solids[i], error), "solids", i, error);
    }
    for (int i = 0; ok && i < def->guide_count; i++) {
        ok = placed(fh_draft_guide(draft, &def->guides[i], error), "guides", i, error);
    }
    for (int i = 0; ok && i < def->water_count; i++) {
        ok = placed(fh_draft_water(draft, &def->water[i], error), "water", i, error);
    }
    for (int i = 0; ok && i < def->volume_count; i++) {
        ok = placed(fh_draft_volume(draft, &def->volumes[i], error), "volumes", i, error);
    }
    for (int i = 0; ok && i < def->spawn_count; i++) {
        ok = placed(fh_draft_spawn(draft, &def->spawns[i], error), "spawns", i, error);
    }
    for (int i = 0; ok && i < def->marker_count; i++) {
        ok = placed(fh_draft_marker(draft, &def->markers[i], error), "markers", i, error);
    }
    for (int i = 0; ok && i < def->body_count; i++) {
        ok = placed(fh_draft_body(draft, &def->bodies[i], error), "bodies", i, error);
    }
    for (int i = 0; ok && i < def->joint_count; i++) {
        ok = placed(fh_draft_joint(draft, &def->joints[i], error), "joints", i, error);
    }
    return ok;
}

fh_level *fh_level_create(const fh_level_def *def, fh_error *error) {
    fh_draft draft = {0};
    if (check_counts(def, error) && fh_draft_name(&draft, def->name, error) &&
        (isnan(def->kill_y) || fh_draft_kill_y(&draft, def->kill_y, error)) &&
        add_lists(&draft, def, error)) {
        return fh_draft_finish(&draft, error);
    }
    fh_draft_discard(&draft);
    return NULL;
}

fh_level *fh_level_retain(const fh_level *level) {
    fh_level *counted = (fh_level *)level;
    atomic_fetch_add(&counted->references, 1);
    return counted;
}

void fh_level_destroy(fh_level *level) {
    if (level && atomic_fetch_sub(&level->references, 1) == 1) {
        fh_draft_discard(&level->memory);
        free(level);
    }
}

const fh_cooked *fh_level_cooked(const fh_level *level) {
    return &level->cooked;
}

const char *fh_level_name(const fh_level *level) {
    return level->cooked.name;
}
