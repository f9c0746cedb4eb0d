/* What a pawn's step does to doors: it asks them to open, and turns back one that is shutting on
 * it.
 */
#include "shared/collision/region.h"
#include "shared/mover/context.h"

/* In radii: how far a door advances between two looks, so that it cannot pass the pawn unseen. */
#define LONGEST_ADVANCE 0.5F

enum { MOST_LOOKS = 64 };

void fh_step_open_door(fh_step *step, fh_solid_id door) {
    fh_step_result *result = step->result;
    for (int i = 0; i < result->door_count; i++) {
        if (result->doors[i] == door) {
            return;
        }
    }
    if (result->door_count < FH_MAX_DOORS_A_TICK && fh_world_door_needs_asking(step->world, door)) {
        result->doors[result->door_count++] = door;
    }
}

static bool overlaps(fh_step *step, const fh_filter *filter, fh_capsule capsule) {
    fh_nearby_reset(step->nearby, capsule.position);
    fh_probe probe = fh_probe_begin(step->nearby, filter, capsule);
    return fh_probe_overlaps(&probe);
}

static bool would_strike(fh_step *step, fh_platform *door, fh_capsule pawn) {
    const fh_scene alone = {.solids = step->scene->solids, .platforms = &door, .platform_count = 1};
    float travel = fh_platform_travel_near(door, pawn.position, pawn.radius, pawn.height);
    int looks = 1 + (int)fh_min(travel / (LONGEST_ADVANCE * pawn.radius), MOST_LOOKS);
    for (int i = 1; i <= looks; i++) {
        fh_filter filter = {&alone, FH_TICK_WITHIN, fh_own_layers(step),
                            .share = (float)i / (float)looks};
        if (overlaps(step, &filter, pawn)) {
            return true;
        }
    }
    return false;
}

/* A door carries its rider, and so can only press it against something overhead. */
static bool would_crush_rider(fh_step *step, const fh_platform *door, fh_capsule pawn) {
    const fh_core_state *core = step->core;
    pawn.position =
        fh_anchor_to_world(&door->poses[FH_TICK_END], door->pivot, core->anchor, core->radius);
    fh_filter rest = {&step->world->scene, FH_TICK_END, fh_own_layers(step), door->solid};
    fh_vec3 rise = fh_vec(0, fh_between(core->position, pawn.position).y, 0);
    pawn.position = core->position;
    fh_nearby_reset(step->nearby, pawn.position);
    fh_probe probe = fh_probe_begin(step->nearby, &rest, pawn);
    return rise.y > 0 && fh_probe_sweep(&probe, rise, NULL);
}

void fh_turn_back_doors(fh_step *step) {
    const fh_world *world = step->world;
    const fh_capsule pawn = fh_own_capsule(step);
    const fh_filter filter = fh_step_filter(step, fh_own_layers(step));
    fh_box bounds = fh_capsule_bounds(pawn);
    for (int i = 0; i < world->shutting_count; i++) {
        fh_platform *door = &world->shutting_doors[i];
        if (door->solid == step->core->base
                ? would_crush_rider(step, door, pawn)
                : fh_boxes_touch(door->bounds[FH_TICK_WITHIN], bounds) &&
                      fh_filter_sees(&filter, door) && would_strike(step, door, pawn)) {
            fh_step_open_door(step, door->solid);
        }
    }
}
