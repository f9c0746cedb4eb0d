/* The check for rigid bodies: pawns in them, and them in solids. */
#include "shared/world/bodies.h"

#include "tools/geometry/groups.h"

/* Past this depth, a pawn must be out of a body within the time. */
#define DEEP 0.1
enum { LONGEST_LODGING_SECONDS = 2 };

typedef struct placed_body {
    const fh_body_form *form;
    fh_basis basis;
} placed_body;

static placed_body placed(const fh_body_form *form, const fh_body_pose *pose) {
    const int32_t *q = pose->rotation;
    return (placed_body){form, fh_basis_of(pose->position, q[0], q[1], q[2], q[3])};
}

static fh_dvec half_of(const fh_body_form *form) {
    return (fh_dvec){form->half_size.x, form->half_size.y, form->half_size.z};
}

/* ---- A pawn in a body ---- */

/* From a box at the origin; negative inside it. */
static double box_distance(fh_dvec half, fh_dvec point) {
    fh_dvec out = {fabs(point.x) - half.x, fabs(point.y) - half.y, fabs(point.z) - half.z};
    return fh_dlength((fh_dvec){fmax(out.x, 0), fmax(out.y, 0), fmax(out.z, 0)}) +
           fmin(fmax(out.x, fmax(out.y, out.z)), 0);
}

/* Negative if they are apart. Distance from a convex shape has one minimum along a line. */
static double depth_in(const placed_body *body, fh_tilted_capsule pawn) {
    const fh_dvec half = half_of(body->form);
    fh_dvec from = fh_dsub(fh_capsule_cap(pawn, 0), body->basis.origin);
    if (fh_dlength(from) > fh_dlength(half) + body->form->radius + pawn.height + DEEP) {
        return -DEEP;
    }
    fh_dvec span =
        fh_basis_into(&body->basis, fh_dsub(fh_capsule_cap(pawn, 1), fh_capsule_cap(pawn, 0)));
    from = fh_basis_into(&body->basis, from);
    double low = 0, high = 1;
    while (high - low > 1e-5) {
        double a = (2 * low + high) / 3, b = (low + 2 * high) / 3;
        if (box_distance(half, fh_dadd_scaled(from, span, a)) <
            box_distance(half, fh_dadd_scaled(from, span, b))) {
            high = b;
        } else {
            low = a;
        }
    }
    return pawn.radius + body->form->radius - box_distance(half, fh_dadd_scaled(from, span, low));
}

static fh_tilted_capsule capsule_of(const fh_core_state *pawn) {
    return (fh_tilted_capsule){
        fh_dvec_at(pawn->position), fh_metres(pawn->radius), fh_metres(pawn->height), {0, 1, 0}};
}

typedef struct pawn_among_bodies {
    fh_geometry *geometry;
    const fh_world *world;
    const fh_body_input *input;
    uint32_t layers;
} pawn_among_bodies;

static const fh_near_body *listed(const fh_body_input *input, fh_body_id body) {
    for (int i = 0; i < input->count && i < FH_MAX_NEAR_BODIES; i++) {
        if (input->near[i].body == body) {
            return &input->near[i];
        }
    }
    return NULL;
}

/* As the tick ends. Its form is NULL if it does not block the pawn. */
static placed_body body_at_end(const pawn_among_bodies *among, fh_body_id id, fh_dvec near) {
    const fh_body_form *form = fh_world_body_form(among->world, id);
    const fh_near_body *given = listed(among->input, id);
    const fh_shown_body *shown = fh_world_shown_body(among->world, id);
    const fh_body_pose *pose = given ? &given->poses[1] : &shown->state.pose;
    if (!form || !(form->layers & among->layers) || !(given || shown->is_known) ||
        fabs(fh_metres(pose->position.x) - near.x) > FH_MAX_BODY_METRES + FH_MAX_CAPSULE_RADIUS) {
        return (placed_body){NULL};
    }
    return placed(form, pose);
}

static bool is_blocked(const pawn_among_bodies *among, fh_body_id except, fh_tilted_capsule pawn) {
    const fh_moment end = {fh_world_tick(among->world), 1};
    for (int i = 0; i < among->geometry->groups.count; i++) {
        const fh_rigid_group *group = fh_group_at(among->geometry, i);
        fh_blockers blockers =
            fh_group_blockers(among->geometry, group, among->world, among->layers);
        if (fh_blockers_overlap(&blockers, fh_into_group(among->world, group, pawn, end)).solid) {
            return true;
        }
    }
    for (fh_body_id id = 1; id <= fh_world_body_slots(among->world); id++) {
        placed_body other = body_at_end(among, id, pawn.bottom);
        if (id != except && other.form && depth_in(&other, pawn) > 0) {
            return true;
        }
    }
    return false;
}

/* Whether the shortest way out of the body leads into something else. */
static bool is_pinned(const pawn_among_bodies *among, fh_body_id id, const placed_body *body,
                      fh_tilted_capsule pawn, double depth) {
    double slopes[3];
    for (int axis = 0; axis < 3; axis++) {
        fh_tilted_capsule moved = pawn;
        moved.bottom =
            fh_dadd_scaled(pawn.bottom, (fh_dvec){axis == 0, axis == 1, axis == 2}, 1e-3);
        slopes[axis] = depth - depth_in(body, moved);
    }
    pawn.bottom = fh_dadd_scaled(pawn.bottom, fh_dunit(fh_dvec_of(slopes)), depth);
    return is_blocked(among, id, pawn);
}

/* A fast body may go so far past a pawn at a wall that the shortest way out is behind it. */
static bool is_overrun(const pawn_among_bodies *among, fh_body_id id, const placed_body *start,
                       const placed_body *end, fh_tilted_capsule pawn) {
    fh_dvec way = fh_dsub(end->basis.origin, start->basis.origin);
    pawn.bottom = fh_dadd(pawn.bottom, fh_dscale(fh_dunit(way), 2 * FH_GEOMETRY_TOLERANCE));
    return fh_dlength(way) > pawn.radius && is_blocked(among, id, pawn);
}

static bool lodges_too_long(fh_geometry *geometry, const fh_world *world, fh_pawn_id pawn) {
    fh_lodging *lodging = &geometry->lodgings[pawn % FH_MAX_PAWNS];
    fh_tick tick = fh_world_tick(world);
    bool goes_on = lodging->pawn == pawn && lodging->last + 1 == tick;
    *lodging = (fh_lodging){pawn, goes_on ? lodging->first : tick, tick};
    return tick - lodging->first > (fh_tick)fh_world_tick_rate(world) * LONGEST_LODGING_SECONDS;
}

static bool has_excuse(const pawn_among_bodies *among, fh_body_id id, const placed_body *body,
                       const fh_core_state *before, const fh_core_state *after) {
    const fh_near_body *given = listed(among->input, id);
    if (before->warps != after->warps || before->age == FH_AGE_NEW) {
        return true;
    }
    if (!given) {
        return among->input->count == FH_MAX_NEAR_BODIES;
    }
    /* A live change of size plants an overlap too. */
    placed_body start = placed(body->form, &given->poses[0]);
    fh_tilted_capsule began = capsule_of(after);
    began.bottom = fh_dvec_at(before->position);
    if (depth_in(&start, began) > FH_GEOMETRY_TOLERANCE) {
        return true;
    }
    /* The body closes on the pawn first, and then the pawn moves. It may lack room at either end.
     */
    const fh_tilted_capsule ends[] = {began, capsule_of(after)};
    for (int i = 0; i < 2; i++) {
        double depth = depth_in(body, ends[i]);
        if (depth > 0 && (is_pinned(among, id, body, ends[i], depth) ||
                          is_overrun(among, id, &start, body, ends[i]))) {
            return true;
        }
    }
    return false;
}

fh_geometry_finding fh_geometry_check_among_bodies(fh_geometry *geometry, const fh_world *world,
                                                   fh_pawn_id pawn, const fh_state *before,
                                                   const fh_state *after,
                                                   const fh_body_input *input) {
    fh_geometry_finding worst = {0};
    if (fh_world_body_slots(world) == 0 || fh_is_past_checking(world, pawn, before, after) ||
        fh_state_is_seated(world, before) || fh_state_is_seated(world, after)) {
        return worst;
    }
    fh_find_groups(geometry, world);
    const pawn_among_bodies among = {geometry, world, input,
                                     (uint32_t)fh_world_settings(world, pawn)->layers};
    const fh_tilted_capsule capsule = capsule_of(&after->core);
    for (fh_body_id id = 1; id <= fh_world_body_slots(world) && !worst.violation; id++) {
        placed_body body = body_at_end(&among, id, capsule.bottom);
        double depth = body.form ? depth_in(&body, capsule) : 0;
        /* A pawn meets a curved body as triangles, which are coarser on a large one. */
        bool is_inside = body.form && depth > FH_GEOMETRY_TOLERANCE + 0.0012 * body.form->radius;
        bool is_excused = is_inside && has_excuse(&among, id, &body, &before->core, &after->core);
        if (depth > worst.depth || (is_inside && !is_excused)) {
            worst = (fh_geometry_finding){.depth = depth,
                                          .clearing = is_excused,
                                          .violation = is_inside && !is_excused,
                                          .solid = fh_solid_of_body(id)};
        }
    }
    if (worst.depth > DEEP && lodges_too_long(geometry, world, pawn)) {
        worst.violation = worst.imposed = true;
        worst.clearing = false;
    }
    return worst;
}

/* ---- A body in a solid ---- */

/* The radius of the largest ball that it holds. */
static double inner_radius(const fh_body_form *form) {
    fh_dvec half = half_of(form);
    return fmin(half.x, fmin(half.y, half.z)) + form->radius;
}

static placed_body in_group(const fh_world *world, const fh_rigid_group *group, placed_body body,
                            float share) {
    if (group->mover) {
        fh_basis frame = fh_group_basis(world, group, (fh_moment){fh_world_tick(world), share});
        body.basis.origin =
            fh_dadd(group->pivot, fh_basis_into(&frame, fh_dsub(body.basis.origin, frame.origin)));
        for (int i = 0; i < 3; i++) {
            body.basis.axes[i] = fh_basis_into(&frame, body.basis.axes[i]);
        }
    }
    return body;
}

/* About its centre, and along its own Y. */
static fh_tilted_capsule capsule_in(const placed_body *body, double radius, double half_length) {
    fh_dvec up = body->basis.axes[1];
    return (fh_tilted_capsule){fh_dadd_scaled(body->basis.origin, up, -radius - half_length),
                               radius, 2 * (radius + half_length), up};
}

static fh_solid_id cutting(const fh_blockers *blockers, const placed_body *box, double inset) {
    return fh_blockers_cutting(blockers, box->basis.origin, box->basis.axes,
                               fh_dadd_scaled(half_of(box->form), (fh_dvec){1, 1, 1}, -inset));
}

static fh_overlap overlap_of(const fh_blockers *blockers, const placed_body *body,
                             double tolerance) {
    const fh_body_form *form = body->form;
    if (form->radius > 0) {
        return fh_blockers_overlap(blockers, capsule_in(body, form->radius, form->half_size.y));
    }
    double low = tolerance, high = inner_radius(form);
    fh_overlap middle = fh_blockers_overlap(blockers, capsule_in(body, high, 0));
    fh_solid_id solid = cutting(blockers, body, low);
    if (!solid || middle.depth >= high) {
        return middle.depth > tolerance ? middle : (fh_overlap){0};
    }
    while (high - low > 1e-3) {
        double inset = (low + high) / 2;
        *(cutting(blockers, body, inset) ? &low : &high) = inset;
    }
    return (fh_overlap){high, solid};
}

static fh_geometry_finding check_in_group(fh_geometry *geometry, const fh_world *world,
                                          const fh_rigid_group *group, placed_body before,
                                          placed_body after) {
    const double inner = inner_radius(after.form);
    const double tolerance = fmin(FH_BODY_TOLERANCE, inner / 2);
    fh_blockers blockers = fh_group_blockers(geometry, group, world, after.form->layers);
    before = in_group(world, group, before, 0);
    after = in_group(world, group, after, 1);
    fh_overlap overlap = overlap_of(&blockers, &after, tolerance);
    fh_geometry_finding finding = {.depth = overlap.depth, .solid = overlap.solid};
    const double straight = fh_dvec_distance(before.basis.origin, after.basis.origin);
    const bool is_inside = overlap.depth > tolerance;
    if (!is_inside && straight < inner) {
        return finding;
    }
    /* One that is put in a solid gets out as it can. One that sank in was reported when it did. */
    finding.clearing = overlap_of(&blockers, &before, tolerance).depth > tolerance;
    if (!is_inside && !finding.clearing) {
        fh_tilted_capsule from = capsule_in(&before, inner, 0), to = from;
        to.bottom = fh_dadd_scaled(after.basis.origin, from.up, -inner);
        fh_solid_id obstacle =
            fh_passage_obstacle(geometry->passage, &blockers, from, to, 1.5 * straight);
        finding.passed_through = obstacle != 0;
        finding.solid = obstacle ? obstacle : finding.solid;
    }
    finding.imposed = is_inside && group->mover != 0;
    finding.violation = finding.passed_through || (is_inside && !finding.clearing);
    return finding;
}

fh_geometry_finding fh_geometry_check_body(fh_geometry *geometry, const fh_world *world,
                                           fh_body_id body, const fh_body_pose *before,
                                           const fh_body_pose *after) {
    const fh_body_form *form = fh_world_body_form(world, body);
    fh_geometry_finding worst = {0};
    fh_find_groups(geometry, world);
    for (int i = 0; form && i < geometry->groups.count && !worst.violation; i++) {
        fh_geometry_finding finding = check_in_group(geometry, world, fh_group_at(geometry, i),
                                                     placed(form, before), placed(form, after));
        worst = finding.violation || finding.depth > worst.depth ? finding : worst;
    }
    return worst;
}
