#include "tools/level/explore/goals.h"

#include "shared/base/arena.h"

#include <stdlib.h>

/* From the capsule's surface. */
#define REACH 0.5F
/* A marker may be this far into a surface. */
#define SLACK 0.15F

/* Every point entity of a .map is a marker, with its class as a tag. */
static bool is_scenery(const fh_label *label) {
    static const char *const classes[] = {
        "light",       "ambient_",  "misc_",        "trigger_",          "target_",
        "path_corner", "info_null", "info_notnull", "info_intermission", "air_bubbles"};
    for (int i = 0; i < label->tag_count; i++) {
        for (int k = 0; k < FH_COUNT(classes); k++) {
            size_t length = strlen(classes[k]);
            const char *tag = label->tags[i];
            if (strncmp(tag, classes[k], length) == 0 &&
                (classes[k][length - 1] == '_' || tag[length] == '_' || !tag[length])) {
                return true;
            }
        }
    }
    return fh_label_has_tag(label, "scenery");
}

static int compare_goals(const void *first, const void *second) {
    const fh_marker_goal *a = first, *b = second;
    return a->position.x != b->position.x ? (a->position.x > b->position.x ? 1 : -1)
                                          : a->marker - b->marker;
}

bool fh_goals_init(fh_marker_goals *goals, const fh_level *level, fh_error *error) {
    const fh_cooked *cooked = fh_level_cooked(level);
    *goals = (fh_marker_goals){
        fh_allocate(((size_t)cooked->marker_count + 1) * sizeof *goals->items, error)};
    if (!goals->items) {
        return false;
    }
    for (int i = 0; i < cooked->marker_count; i++) {
        if (!is_scenery(&cooked->markers[i].label)) {
            goals->items[goals->count++] = (fh_marker_goal){i, cooked->markers[i].position};
        }
    }
    qsort(goals->items, (size_t)goals->count, sizeof *goals->items, compare_goals);
    return true;
}

static bool touches(const fh_runner *runner, fh_point marker) {
    const fh_core_state *core = &runner->state.core;
    float radius = (float)fh_metres(core->radius), height = (float)fh_metres(core->height);
    fh_vec3 from_feet = fh_between(core->position, marker);
    fh_vec3 on_axis = fh_vec(0, fh_clamp(from_feet.y, radius, height - radius), 0);
    fh_vec3 way = fh_sub(from_feet, on_axis);
    float distance = fh_length(way);
    return distance <= radius + REACH &&
           (distance <= radius + SLACK ||
            !fh_world_ray(runner->world, fh_point_offset(core->position, on_axis),
                          fh_limit(way, distance - SLACK), (uint32_t)runner->settings->layers,
                          NULL));
}

void fh_goals_touch(fh_marker_goals *goals, const fh_runner *runner, int node) {
    const int64_t x = runner->state.core.position.x;
    const int64_t reach = runner->state.core.radius + (int64_t)(REACH * FH_GRID);
    int low = 0;
    for (int high = goals->count; low < high;) {
        int middle = low + (high - low) / 2;
        if (goals->items[middle].position.x < x - reach) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (int i = low; i < goals->count && goals->items[i].position.x <= x + reach; i++) {
        fh_marker_goal *goal = &goals->items[i];
        if (!goal->is_reached && touches(runner, goal->position)) {
            goal->is_reached = true;
            goal->reached_from = node;
            goals->reached++;
        }
    }
}
