#include "tools/geometry/check.h"

#include "shared/mover/step.h"
#include "shared/schema/registry.h"
#include "tools/geometry/groups.h"

/* A path that slides round a corner is longer than the straight line, but not by more than this. */
#define LONGEST_DETOUR 1.5
/* A crushed pawn is let out this far away at most, from wherever it has been shoved to. */
#define LONGEST_ESCAPE 4.0
/* Poses are rounded to the grid, so a surface that only slides may seem to come this much nearer.
 */
#define LEAST_ADVANCE (2.0 / FH_GRID)

enum { MOMENTS = 8 };

typedef struct pawn_step {
    const fh_world *world;
    const fh_core_state *before, *after;
    const fh_settings *settings;
    bool is_escape; /* its warp is that of a crushed pawn */
} pawn_step;

static fh_tilted_capsule capsule_in_frame(const fh_world *world, const fh_rigid_group *group,
                                          const fh_core_state *pawn, float share_of_tick) {
    fh_tilted_capsule capsule = {
        fh_dvec_at(pawn->position), fh_metres(pawn->radius), fh_metres(pawn->height), {0, 1, 0}};
    return fh_into_group(world, group, capsule, (fh_moment){fh_world_tick(world), share_of_tick});
}

static fh_blockers blockers_of(const fh_geometry *geometry, const fh_rigid_group *group,
                               const pawn_step *step) {
    return fh_group_blockers(geometry, group, step->world, (uint32_t)step->settings->layers);
}

/* ---- Warps ---- */

/* Whether the group comes nearer during the tick to a pawn that stays where it is. */
static bool advances_on(const fh_geometry *geometry, const fh_rigid_group *group,
                        const pawn_step *step, double margin) {
    fh_blockers blockers = blockers_of(geometry, group, step);
    double least = INFINITY;
    for (int i = 0; group->mover && i <= MOMENTS; i++) {
        fh_tilted_capsule around =
            capsule_in_frame(step->world, group, step->before, (float)i / MOMENTS);
        around.bottom = fh_along_capsule(around, -margin);
        around.radius += margin;
        around.height += 2 * margin;
        double depth = fh_blockers_overlap(&blockers, around).depth;
        if (depth > least + LEAST_ADVANCE) {
            return true;
        }
        least = fmin(least, depth);
    }
    return false;
}

/* The pawn as it would end the tick if it went along with a solid that moves. */
static fh_core_state taken_along(const pawn_step *step, const fh_rigid_group *group) {
    fh_tick tick = fh_world_tick(step->world);
    fh_basis from = fh_group_basis(step->world, group, (fh_moment){tick, 0});
    fh_basis to = fh_group_basis(step->world, group, (fh_moment){tick, 1});
    fh_core_state pawn = *step->before;
    /* A solid that tilts may press on any part of it, so it goes as far as the furthest would. */
    fh_dvec bottom = fh_dvec_at(pawn.position), way = {0, 0, 0};
    for (int end = 0; end < 2; end++) {
        fh_dvec at = {bottom.x, bottom.y + fh_metres(end * pawn.height), bottom.z};
        fh_dvec own = fh_basis_into(&from, fh_dsub(at, from.origin));
        fh_dvec moved = fh_dsub(fh_dadd(to.origin, fh_basis_out_of(&to, own)), at);
        way = fh_dlength(moved) > fh_dlength(way) ? moved : way;
    }
    pawn.position = fh_point_offset(pawn.position, fh_dvec_narrow(way));
    return pawn;
}

static bool is_pressed_into_another(const fh_geometry *geometry, const fh_rigid_group *presser,
                                    const pawn_step *step) {
    fh_core_state pawn = taken_along(step, presser);
    for (int i = 0; i < geometry->groups.count; i++) {
        const fh_rigid_group *group = fh_group_at(geometry, i);
        fh_blockers blockers = blockers_of(geometry, group, step);
        if (group != presser &&
            fh_blockers_overlap(&blockers, capsule_in_frame(step->world, group, &pawn, 1)).depth >
                0) {
            return true;
        }
    }
    return false;
}

static bool has_happened(const fh_world *world, const fh_event_type *type, const fh_state *before,
                         const fh_state *after) {
    int word = fh_part_of(fh_world_rules(world), type)->first;
    return before->words[word] != after->words[word];
}

/* A teleport, a respawn or a game's own warp may go anywhere. So a warp is taken for an escape only
 * if it is short, and a solid was pressing the pawn into another. */
static bool is_escape(const fh_geometry *geometry, const pawn_step *step, const fh_state *before,
                      const fh_state *after) {
    if (before->core.warps == after->core.warps ||
        has_happened(step->world, &fh_event_teleport, before, after) ||
        has_happened(step->world, &fh_event_respawn, before, after) ||
        fh_length(fh_between(before->core.position, after->core.position)) > 2 * LONGEST_ESCAPE) {
        return false;
    }
    for (int i = 0; i < geometry->groups.count; i++) {
        const fh_rigid_group *group = fh_group_at(geometry, i);
        if (advances_on(geometry, group, step, 0) &&
            is_pressed_into_another(geometry, group, step)) {
            return true;
        }
    }
    return false;
}

/* An escape goes straight, and may pass closer to things than a pawn can. */
static bool is_line_clear(const fh_blockers *blockers, fh_tilted_capsule from, fh_dvec to) {
    fh_tilted_capsule ball = {.radius = from.radius / 4, .height = from.radius / 2, .up = from.up};
    int strides = 1 + (int)(fh_dvec_distance(from.bottom, to) / ball.radius);
    for (int i = 0; i <= strides; i++) {
        ball.bottom = fh_dadd_scaled(from.bottom, fh_dsub(to, from.bottom), (double)i / strides);
        ball.bottom = fh_along_capsule(ball, from.height / 2 - ball.radius);
        if (fh_blockers_touching(blockers, ball).solid) {
            return false;
        }
    }
    return true;
}

/* Whether the pawn fits at that offset from where it ended, and only `crusher` is in between. */
static bool is_way_out(const fh_geometry *geometry, const fh_rigid_group *crusher,
                       const pawn_step *step, fh_vec3 offset) {
    fh_core_state freed = *step->after;
    freed.position = fh_point_offset(freed.position, offset);
    for (int i = 0; i < geometry->groups.count; i++) {
        const fh_rigid_group *group = fh_group_at(geometry, i);
        const fh_blockers blockers = blockers_of(geometry, group, step);
        const fh_tilted_capsule to = capsule_in_frame(step->world, group, &freed, 1);
        if (fh_blockers_overlap(&blockers, to).depth > 0 ||
            (group != crusher &&
             !is_line_clear(&blockers, capsule_in_frame(step->world, group, step->after, 1),
                            to.bottom))) {
            return false;
        }
    }
    return true;
}

/* A crushed pawn may cross nothing but its crusher, so in a shut cupboard it has to stay. */
static bool has_way_out(const fh_geometry *geometry, const fh_rigid_group *crusher,
                        const pawn_step *step) {
    enum { RINGS = 16, DIRECTIONS = 8, HEIGHTS = 3 };
    for (int ring = 0; ring < RINGS; ring++) {
        const float distance = (float)(LONGEST_ESCAPE * ring / RINGS);
        for (int i = 0; i < DIRECTIONS * HEIGHTS; i++) {
            const int height = i / DIRECTIONS; /* in strides, for ground that rises */
            fh_vec3 offset = fh_scale(fh_direction_vector(1 + i % DIRECTIONS), distance);
            offset.y = (float)(LONGEST_ESCAPE * height / RINGS);
            if (is_way_out(geometry, crusher, step, offset)) {
                return true;
            }
        }
        if (is_way_out(geometry, crusher, step, fh_vec(0, distance, 0))) {
            return true;
        }
    }
    return false;
}

/* ---- A step ---- */

static double longest_path(const pawn_step *step, double straight) {
    const int32_t *units = step->before->velocity;
    double speed = fh_dvec_distance((fh_dvec){units[0], units[1], units[2]}, (fh_dvec){0, 0, 0});
    double coasting = speed / FH_SPEED_UNITS / fh_world_tick_rate(step->world);
    return fmax(LONGEST_DETOUR * straight, coasting) + 2.0 * step->settings->step_height;
}

/* A solid that is sent somewhere at once has gone by the start of the tick, and takes its rider. */
static bool has_ridden_along(fh_geometry *geometry, const fh_rigid_group *group,
                             const pawn_step *step, fh_tilted_capsule to) {
    if (!group->mover || group->mover != step->before->base) {
        return false;
    }
    const fh_blockers blockers = blockers_of(geometry, group, step);
    const fh_tilted_capsule stood = {fh_dvec_at(step->before->position),
                                     to.radius,
                                     fmin(fh_metres(step->before->height), to.height),
                                     {0, 1, 0}};
    const fh_tilted_capsule from =
        fh_into_group(step->world, group, stood, (fh_moment){fh_world_tick(step->world) - 1, 1});
    return !fh_passage_obstacle(geometry->passage, &blockers, from, to,
                                longest_path(step, fh_capsule_travel(from, to)));
}

static fh_geometry_finding check_group(fh_geometry *geometry, const fh_rigid_group *group,
                                       const pawn_step *step) {
    fh_blockers blockers = blockers_of(geometry, group, step);
    fh_tilted_capsule from = capsule_in_frame(step->world, group, step->before, 0);
    fh_tilted_capsule to = capsule_in_frame(step->world, group, step->after, 1);
    fh_overlap overlap = fh_blockers_overlap(&blockers, to);
    fh_geometry_finding finding = {.depth = overlap.depth, .solid = overlap.solid};

    /* To cross a surface and be clear of it at both ends takes about two radii. */
    double straight = fh_capsule_travel(from, to);
    bool warped = step->before->warps != step->after->warps;
    bool inside = overlap.depth > FH_GEOMETRY_TOLERANCE;
    if (!inside &&
        ((warped && !step->is_escape) || straight < 1.5 * fmin(from.radius, to.radius))) {
        return finding;
    }
    /* A crushed pawn leaves only through a solid that closes on it, or that it is deep in. */
    if (!inside && warped &&
        (advances_on(geometry, group, step, straight) ||
         fh_blockers_overlap(&blockers, from).depth > from.radius / 2 ||
         is_line_clear(&blockers, from, to.bottom))) {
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
        fh_solid_id obstacle = fh_passage_obstacle(geometry->passage, &blockers, from, to,
                                                   longest_path(step, straight));
        obstacle = obstacle && has_ridden_along(geometry, group, step, to) ? 0 : obstacle;
        finding.passed_through = obstacle != 0;
        finding.solid = obstacle ? obstacle : finding.solid;
    }
    finding.imposed = inside && (began > FH_GEOMETRY_TOLERANCE || group->mover != 0);
    finding.violation =
        finding.passed_through ||
        (inside && !finding.clearing && (!group->mover || has_way_out(geometry, group, step)));
    return finding;
}

static bool nav_walks(const fh_world *world, fh_pawn_id pawn, const fh_state *state) {
    fh_pawn view = fh_state_view(world, pawn, state);
    return view.mode == &fh_mode_nav_walking || fh_pawn_has_tag(&view, &fh_tag_nav_walking);
}

bool fh_is_past_checking(const fh_world *world, fh_pawn_id pawn, const fh_state *before,
                         const fh_state *after) {
    return after->core.watching || nav_walks(world, pawn, before) || nav_walks(world, pawn, after);
}

fh_geometry_finding fh_geometry_check(fh_geometry *geometry, const fh_world *world, fh_pawn_id pawn,
                                      const fh_state *before, const fh_state *after) {
    if (after->core.watching) {
        return (fh_geometry_finding){0};
    }
    pawn_step step = {world, &before->core, &after->core, fh_world_settings(world, pawn)};
    fh_find_groups(geometry, world);
    step.is_escape = is_escape(geometry, &step, before, after);
    fh_geometry_finding worst = {0};
    for (int i = 0; i < geometry->groups.count && !worst.violation; i++) {
        fh_geometry_finding finding = check_group(geometry, fh_group_at(geometry, i), &step);
        if (finding.violation || finding.depth > worst.depth) {
            worst = finding;
        }
    }
    if (worst.solid && fh_is_past_checking(world, pawn, before, after)) {
        return (fh_geometry_finding){0};
    }
    return worst;
}

double fh_geometry_depth(fh_geometry *geometry, const fh_pawn *pawn, fh_moment moment) {
    fh_find_groups(geometry, pawn->world);
    fh_tilted_capsule capsule = {fh_dvec_at(pawn->position), pawn->radius, pawn->height, {0, 1, 0}};
    double depth = 0;
    for (int i = 0; i < geometry->groups.count; i++) {
        const fh_rigid_group *group = fh_group_at(geometry, i);
        fh_blockers blockers =
            fh_group_blockers(geometry, group, pawn->world,
                              (uint32_t)fh_world_settings(pawn->world, pawn->id)->layers);
        fh_tilted_capsule in_frame = fh_into_group(pawn->world, group, capsule, moment);
        depth = fmax(depth, fh_blockers_overlap(&blockers, in_frame).depth);
    }
    return depth;
}
