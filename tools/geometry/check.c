#include "tools/geometry/check.h"

#include "shared/base/arena.h"
#include "shared/base/report.h"
#include "shared/mover/step.h"
#include "shared/world/timeline.h"
#include "tools/geometry/passage.h"

#include <stdlib.h>

#define RADIANS_PER_DEGREE 0.017453292519943295
/* A path that slides round a corner is longer than the straight line, but not by more than this. */
#define LONGEST_DETOUR 1.5

/* Solids that keep their places among themselves, and are judged in their own frame. */
typedef struct rigid_group {
    fh_solid_id mover; /* 0 for all that stay put */
    fh_dvec pivot;
    fh_grid grid;
} rigid_group;

struct fh_geometry {
    fh_passage *passage;
    fh_list groups; /* the fixed one first */
    bool has_own_group[FH_MAX_SOLIDS + 1];
    bool has_looked;
    uint64_t stamp; /* of the world when it last looked for solids that move */
};

typedef struct pawn_step {
    const fh_world *world;
    const fh_core_state *before, *after;
    const fh_settings *settings;
} pawn_step;

static rigid_group *group_at(const fh_geometry *geometry, int index) {
    return (rigid_group *)geometry->groups.items + index;
}

/* Takes over the group's grid. */
static bool add_group(fh_geometry *geometry, rigid_group *group, bool is_built) {
    if (!is_built || !fh_list_push(&geometry->groups, group, NULL)) {
        fh_grid_free(&group->grid);
        return false;
    }
    return true;
}

fh_geometry *fh_geometry_create(const fh_level *level, fh_error *error) {
    fh_geometry *geometry = calloc(1, sizeof *geometry);
    rigid_group fixed = {0};
    if (geometry) {
        geometry->passage = fh_passage_create();
    }
    if (!geometry || !geometry->passage ||
        !add_group(geometry, &fixed, fh_grid_build_fixed(&fixed.grid, fh_level_cooked(level)))) {
        fh_geometry_destroy(geometry);
        fh_error_set(error, FH_ERROR_MEMORY, "out of memory for the geometry check");
        return NULL;
    }
    return geometry;
}

void fh_geometry_destroy(fh_geometry *geometry) {
    if (!geometry) {
        return;
    }
    for (int i = 0; i < geometry->groups.count; i++) {
        fh_grid_free(&group_at(geometry, i)->grid);
    }
    free(geometry->groups.items);
    fh_passage_destroy(geometry->passage);
    free(geometry);
}

/* A solid may be added, or given a motion, at any tick. If memory runs out, it is tried again. */
static void find_movers(fh_geometry *geometry, const fh_world *world) {
    uint64_t stamp = fh_world_stamp(world, fh_world_tick(world));
    if (geometry->has_looked && stamp == geometry->stamp) {
        return;
    }
    geometry->has_looked = true;
    geometry->stamp = stamp;
    fh_solid_info info;
    for (fh_solid_id id = 1; id <= FH_MAX_SOLIDS && fh_world_solid(world, id, &info); id++) {
        if (info.moves && !geometry->has_own_group[id]) {
            rigid_group group = {id, fh_dvec_at(fh_world_form(world, id, NULL)->position)};
            geometry->has_own_group[id] =
                add_group(geometry, &group, fh_grid_build_one(&group.grid, world, id));
            geometry->has_looked &= geometry->has_own_group[id];
        }
    }
}

/* A capsule, moved as the group would have to be to put it back where it started. */
static fh_upright into_frame(const fh_world *world, const rigid_group *group, fh_upright capsule,
                             fh_moment moment) {
    if (group->mover) {
        fh_pose pose = fh_world_pose(world, group->mover, moment.tick, moment.fraction);
        fh_dvec offset = fh_dsub(capsule.bottom, fh_dvec_at(pose.position));
        double sine = pose.yaw == 0 ? 0 : sin(pose.yaw * RADIANS_PER_DEGREE);
        double cosine = pose.yaw == 0 ? 1 : cos(pose.yaw * RADIANS_PER_DEGREE);
        fh_dvec turned = {offset.x * cosine - offset.z * sine, offset.y,
                          offset.x * sine + offset.z * cosine};
        capsule.bottom = fh_dadd_scaled(group->pivot, turned, 1);
    }
    return capsule;
}

static fh_upright capsule_in_frame(const fh_world *world, const rigid_group *group,
                                   const fh_core_state *pawn, float share_of_tick) {
    fh_upright capsule = {fh_dvec_at(pawn->position), fh_metres(pawn->radius),
                          fh_metres(pawn->height)};
    return into_frame(world, group, capsule, (fh_moment){fh_world_tick(world), share_of_tick});
}

static double longest_path(const pawn_step *step, double straight) {
    const int32_t *units = step->before->velocity;
    double speed = fh_dvec_distance((fh_dvec){units[0], units[1], units[2]}, (fh_dvec){0, 0, 0});
    double coasting = speed / FH_SPEED_UNITS / fh_world_tick_rate(step->world);
    return fmax(LONGEST_DETOUR * straight, coasting) + 2.0 * step->settings->step_height;
}

static fh_geometry_finding check_group(fh_geometry *geometry, const rigid_group *group,
                                       const pawn_step *step) {
    fh_blockers blockers = {&group->grid, group->mover ? NULL : geometry->has_own_group,
                            step->world, (uint32_t)step->settings->layers};
    fh_upright from = capsule_in_frame(step->world, group, step->before, 0);
    fh_upright to = capsule_in_frame(step->world, group, step->after, 1);
    fh_overlap overlap = fh_blockers_overlap(&blockers, to);
    fh_geometry_finding finding = {.depth = overlap.depth, .solid = overlap.solid};

    /* To cross a surface and be clear of it at both ends takes about two radii. */
    double straight = fh_dvec_distance(from.bottom, to.bottom);
    bool warped = step->before->warps != step->after->warps;
    bool inside = overlap.depth > FH_GEOMETRY_TOLERANCE;
    if (!inside && (warped || straight < 1.5 * fmin(from.radius, to.radius))) {
        return finding;
    }

    /* A live change of radius plants an overlap too. */
    from.radius = to.radius;
    from.height = fmin(from.height, to.height);
    double began = warped ? 0 : fh_blockers_overlap(&blockers, from).depth;
    bool axis_in_surface = overlap.depth == to.radius; /* where depth no longer shows progress */
    finding.clearing =
        began > FH_GEOMETRY_TOLERANCE &&
        (overlap.depth < began || (axis_in_surface && began == to.radius && straight > 0));
    if (!inside && !finding.clearing) {
        fh_solid_id obstacle = fh_passage_obstacle(geometry->passage, &blockers, from, to.bottom,
                                                   longest_path(step, straight));
        finding.passed_through = obstacle != 0;
        finding.solid = obstacle ? obstacle : finding.solid;
    }
    finding.imposed = inside && (began > FH_GEOMETRY_TOLERANCE || group->mover != 0);
    finding.violation = finding.passed_through || (inside && !finding.clearing);
    return finding;
}

static bool nav_walks(const fh_world *world, fh_pawn_id pawn, const fh_state *state) {
    fh_pawn view = fh_state_view(world, pawn, state);
    return view.mode == &fh_mode_nav_walking || fh_pawn_has_tag(&view, &fh_tag_nav_walking);
}

fh_geometry_finding fh_geometry_check(fh_geometry *geometry, const fh_world *world, fh_pawn_id pawn,
                                      const fh_state *before, const fh_state *after) {
    if (after->core.watching) {
        return (fh_geometry_finding){0};
    }
    pawn_step step = {world, &before->core, &after->core, fh_world_settings(world, pawn)};
    find_movers(geometry, world);
    fh_geometry_finding worst = {0};
    for (int i = 0; i < geometry->groups.count && !worst.violation; i++) {
        fh_geometry_finding finding = check_group(geometry, group_at(geometry, i), &step);
        if (finding.violation || finding.depth > worst.depth) {
            worst = finding;
        }
    }
    if (worst.solid && (nav_walks(world, pawn, before) || nav_walks(world, pawn, after))) {
        return (fh_geometry_finding){0};
    }
    return worst;
}

double fh_geometry_depth(fh_geometry *geometry, const fh_pawn *pawn, fh_moment moment) {
    find_movers(geometry, pawn->world);
    fh_upright capsule = {fh_dvec_at(pawn->position), pawn->radius, pawn->height};
    double depth = 0;
    for (int i = 0; i < geometry->groups.count; i++) {
        const rigid_group *group = group_at(geometry, i);
        fh_blockers blockers = {&group->grid, group->mover ? NULL : geometry->has_own_group,
                                pawn->world,
                                (uint32_t)fh_world_settings(pawn->world, pawn->id)->layers};
        fh_upright in_frame = into_frame(pawn->world, group, capsule, moment);
        depth = fmax(depth, fh_blockers_overlap(&blockers, in_frame).depth);
    }
    return depth;
}
