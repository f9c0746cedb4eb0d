#include "shared/mover/placement.h"

#include "shared/collision/slide.h"
#include "shared/world/change.h"

/* This much overlap is left alone, since other players' positions arrive rounded. */
static const float allowance = 0.01F;
/* How far to look for room, in turn, for a pawn that the solids as drawn have closed on. */
static const float room_reaches[] = {1, 4, 16};

/* ---- The solids at a moment ---- */

enum { MOST_PLATFORMS = 128 };

typedef enum solid_set { ALL_SOLIDS, RESTING_SOLIDS, FIXED_SOLIDS } solid_set;

/* The world has its platforms where they are at its own tick, so those nearby are copied. */
typedef struct posed_scene {
    fh_scene scene;
    fh_platform *list[MOST_PLATFORMS];
    fh_platform platforms[MOST_PLATFORMS];
} posed_scene;

static bool stands_at(const fh_world *world, const fh_platform *platform, fh_tick tick) {
    const fh_pose then = fh_world_pose(world, platform->solid, tick, 0);
    const fh_pose now = fh_world_pose(world, platform->solid, world->tick, 0);
    return fh_same_point(then.position, now.position) && then.yaw == now.yaw;
}

/* A pawn's states are from around its moment, which may be well before the world's. So a platform
 * that has only just stopped is not resting: it may have been elsewhere in those. */
static bool is_among(const fh_world *world, const fh_platform *platform, solid_set set,
                     fh_tick tick) {
    if (set != RESTING_SOLIDS) {
        return set == ALL_SOLIDS;
    }
    const fh_tick lately = (fh_tick)world->tick_rate / 2;
    return fh_platform_rests(platform) && stands_at(world, platform, tick) &&
           stands_at(world, platform, tick > lately ? tick - lately : 0);
}

/* A probe that may go as far as `reach`. It lasts until `posed` or the world is next queried. */
static fh_probe probe_among(posed_scene *posed, const fh_placement *placement, solid_set set,
                            fh_moment moment, fh_capsule capsule, float reach) {
    const fh_world *world = placement->world;
    float extent = reach + 2 * capsule.height;
    fh_box region = fh_box_around(capsule.position, fh_vec(extent, extent, extent));
    int count = 0;
    for (int i = 0; i < world->scene.platform_count && count < MOST_PLATFORMS; i++) {
        const fh_platform *platform = world->scene.platforms[i];
        if (!is_among(world, platform, set, moment.tick) ||
            !world->scene.solids[platform->solid].moving_layers) {
            continue;
        }
        fh_pose pose = fh_world_pose(world, platform->solid, moment.tick, moment.fraction);
        fh_box bounds = fh_platform_bounds(platform, pose);
        if (fh_boxes_touch(bounds, region)) {
            fh_platform *copy = posed->list[count] = &posed->platforms[count];
            *copy = *platform;
            copy->poses[FH_TICK_START] = pose;
            copy->bounds[FH_TICK_START] = bounds;
            count++;
        }
    }
    posed->scene = world->scene;
    posed->scene.platforms = posed->list;
    posed->scene.platform_count = count;
    fh_filter filter = {&posed->scene, FH_TICK_START,
                        (uint32_t)fh_world_settings(world, placement->pawn)->layers};
    fh_nearby_reset(&world->workspace->nearby, capsule.position);
    return fh_probe_begin(&world->workspace->nearby, &filter, capsule);
}

/* ---- Capsules ---- */

/* With the same axis, and its surface that much further in. */
static fh_capsule inset(fh_capsule capsule, float depth) {
    return (fh_capsule){fh_point_offset(capsule.position, fh_vec(0, depth, 0)),
                        capsule.radius - depth, capsule.height - 2 * depth};
}

static float allowance_for(fh_capsule capsule) {
    return fh_min(allowance, capsule.radius / 4);
}

static fh_point position_of(const fh_probe *probe, float depth) {
    return fh_point_offset(fh_probe_position(probe), fh_vec(0, -depth, 0));
}

/* Too many triangles to tell count as none. */
static bool is_inside(const fh_probe *probe) {
    return fh_probe_overlaps(probe) && !probe->nearby->overflowed;
}

static bool get_clear(fh_probe *probe) {
    if (!is_inside(probe)) {
        return true;
    }
    (void)fh_probe_clear(probe);
    return !is_inside(probe);
}

static bool fits(const fh_placement *placement, solid_set set, fh_moment moment,
                 fh_capsule capsule) {
    posed_scene posed;
    fh_probe probe =
        probe_among(&posed, placement, set, moment, inset(capsule, allowance_for(capsule)), 0);
    return !is_inside(&probe);
}

/* ---- From a state to where it is drawn ---- */

static const fh_core_state *nearer_state(const fh_placement *placement) {
    const fh_core_state *from = &placement->from->core, *to = &placement->to->core;
    return placement->share < (from->warps == to->warps ? 0.5F : 1) ? from : to;
}

static fh_capsule capsule_of(const fh_core_state *core) {
    return fh_clamp_capsule(
        (fh_capsule){core->position, (float)core->radius / FH_GRID, (float)core->height / FH_GRID});
}

/* Of the nearer state, on its platform as that stood at the pawn's moment. */
static fh_capsule known_capsule(const fh_placement *placement) {
    const fh_core_state *core = nearer_state(placement);
    fh_capsule capsule = capsule_of(core);
    fh_world_place_rider(placement->world, core->base, core->anchor, core->radius, placement->own,
                         &capsule.position);
    return capsule;
}

static bool solids_changed_lately(const fh_world *world, fh_tick tick) {
    for (int i = world->applied - 1; i >= 0; i--) {
        const fh_change *change = fh_change_at(world, i);
        if (change->tick + (fh_tick)world->tick_rate < tick) {
            break;
        }
        if (change->key.kind == FH_CHANGE_SOLID_SWITCH ||
            change->key.kind == FH_CHANGE_SOLID_DRIVE) {
            return true;
        }
    }
    return false;
}

/* A game's own part may take a pawn through walls, and then it is drawn in them. */
static bool is_meant_to_be_inside(const fh_placement *placement) {
    return !fits(placement, RESTING_SOLIDS, placement->own, capsule_of(nearer_state(placement))) &&
           !solids_changed_lately(placement->world, placement->own.tick);
}

/* How near the capsule can get to `target`, if it may overlap things by `depth`. Platforms that it
 * starts deep inside do not stop it. */
static fh_point slide(const fh_placement *placement, solid_set set, fh_capsule capsule, float depth,
                      fh_point target) {
    float reach = fh_length(fh_between(capsule.position, target));
    posed_scene posed;
    fh_capsule thin = inset(capsule, depth);
    fh_probe probe = probe_among(&posed, placement, set, placement->own, thin, reach);
    if (!get_clear(&probe)) {
        probe = probe_among(&posed, placement, FIXED_SOLIDS, placement->own, thin, reach);
        if (!get_clear(&probe)) {
            return target;
        }
    }
    fh_vec3 travel = fh_between(position_of(&probe, depth), target);
    fh_probe_slide(&probe, &(fh_slide){FH_SLIDE_FREE, fh_limit(travel, FH_MAX_SLIDE_METRES)});
    fh_point end = position_of(&probe, depth);
    return fh_length(fh_between(end, target)) < FH_SKIN ? target : end;
}

fh_point fh_placement_extrapolate(const fh_placement *placement, fh_point position) {
    fh_capsule known = known_capsule(placement);
    return fh_same_point(known.position, position) || is_meant_to_be_inside(placement)
               ? position
               : slide(placement, ALL_SOLIDS, known, allowance_for(known), position);
}

/* By the shortest way, or with `reach`, to any place that near. It changes nothing if it fails. */
static bool push_out(const fh_placement *placement, solid_set set, fh_capsule *capsule, float reach,
                     bool by_open_way) {
    float depth = allowance_for(*capsule);
    posed_scene posed;
    fh_probe probe =
        probe_among(&posed, placement, set, placement->drawn, inset(*capsule, depth), reach);
    bool is_out = reach > 0 ? fh_probe_find_room(&probe, reach, by_open_way) : get_clear(&probe);
    capsule->position = is_out ? position_of(&probe, depth) : capsule->position;
    return is_out;
}

/* A place that it could get to is better than a nearer one beyond a wall. */
static void find_room(const fh_placement *placement, fh_capsule *capsule) {
    bool is_out = push_out(placement, ALL_SOLIDS, capsule, 0, true);
    for (int i = 0; !is_out && i < 2 * FH_COUNT(room_reaches); i++) {
        is_out = push_out(placement, ALL_SOLIDS, capsule, room_reaches[i % FH_COUNT(room_reaches)],
                          i < FH_COUNT(room_reaches));
    }
}

bool fh_placement_apply(const fh_placement *placement, fh_pawn *pawn) {
    fh_capsule known = known_capsule(placement);
    fh_point uncarried = fh_point_offset(pawn->position, placement->offset);
    pawn->position = fh_point_offset(uncarried, placement->carried);
    fh_capsule capsule = fh_clamp_capsule((fh_capsule){pawn->position, pawn->radius, pawn->height});
    /* No surface has room between two clear places that are under a radius apart. */
    bool is_near = fh_length(fh_between(known.position, capsule.position)) < known.radius;
    if ((is_near && fits(placement, ALL_SOLIDS, placement->drawn, capsule)) ||
        is_meant_to_be_inside(placement)) {
        return false;
    }

    /* At half its width, so that it cuts corners and is then eased out, rather than catching. */
    known.height = fh_min(known.height, capsule.height);
    known.position = slide(placement, ALL_SOLIDS, known, known.radius / 2, uncarried);
    capsule.position = fh_point_offset(known.position, placement->carried);
    if (!fh_same_point(known.position, capsule.position)) {
        capsule.position =
            slide(placement, FIXED_SOLIDS, known, known.radius / 2, capsule.position);
    }
    if (!push_out(placement, FIXED_SOLIDS, &capsule, 0, true) && known.height < capsule.height) {
        pawn->height = capsule.height = known.height;
    }
    bool is_pushed = !fits(placement, ALL_SOLIDS, placement->drawn, capsule);
    if (is_pushed) {
        find_room(placement, &capsule);
    }
    pawn->position = capsule.position;
    return is_pushed;
}

void fh_place_between(const fh_state *from, const fh_state *to, fh_moment moment, fh_pawn *pawn) {
    if (!pawn->watching) {
        (void)fh_placement_apply(
            &(fh_placement){pawn->world, pawn->id, from, to, moment.fraction, moment, moment},
            pawn);
    }
}
