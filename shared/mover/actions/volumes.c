#include "shared/mover/actions/volumes.h"

#include "shared/collision/region.h"
#include "shared/mover/actions/ladder.h"
#include "shared/mover/context.h"

/* In radii: how far the pawn advances between two looks at a volume. */
#define LONGEST_ADVANCE 0.5F

enum { MOST_LOOKS = 4096, MOST_ENTRIES = 16 };

typedef struct checkpoint {
    int32_t volume; /* one more than its index, or 0 for none */
} checkpoint;

static const fh_field checkpoint_fields[] = {
    {FH_FIELD(checkpoint, volume, FH_FIELD_INT), .max = FH_MAX_VOLUMES}};

const fh_block fh_checkpoint_block = {"checkpoint", FH_TABLE(checkpoint, checkpoint_fields)};

/* ---- Finding the volumes that were entered ---- */

typedef struct passage {
    bool has_before; /* a new pawn was nowhere */
    fh_capsule before, after;
    fh_vec3 way; /* that ends at `after`; a warp has none */
} passage;

typedef struct entry {
    int volume;
    float share; /* of the way */
} entry;

/* The size is rounded as the state will hold it, so that the next tick agrees about the inside. */
FH_HOT fh_capsule capsule_now(const fh_step *step) {
    fh_capsule capsule = fh_own_capsule(step);
    capsule.radius = (float)fh_nearest(capsule.radius * FH_GRID, INT32_MAX) / FH_GRID;
    capsule.height = (float)fh_nearest(capsule.height * FH_GRID, INT32_MAX) / FH_GRID;
    return capsule;
}

static passage passage_of_tick(const fh_step *step) {
    const fh_core_state *core = step->core;
    passage passed = {
        !step->is_new,
        {step->began_at, (float)core->radius / FH_GRID, (float)core->height / FH_GRID},
        capsule_now(step)};
    if (core->warps == step->began_warps) {
        passed.way = fh_between(step->began_at, core->position);
    }
    return passed;
}

/* The share of the way at which the pawn first touches the region, or -1. */
static float first_touch(const passage *passed, const fh_region *region) {
    float advance = LONGEST_ADVANCE * passed->after.radius;
    int looks = 1 + (int)fh_min(fh_length(passed->way) / advance, MOST_LOOKS);
    for (int i = 1; i <= looks; i++) {
        float share = (float)i / (float)looks;
        fh_capsule capsule = passed->after;
        capsule.position = fh_point_offset(capsule.position, fh_scale(passed->way, share - 1));
        if (fh_region_touches(region, capsule)) {
            return share;
        }
    }
    return -1;
}

/* Keeps them in the order met. With no room, the last is dropped. */
static void add_entry(entry entries[MOST_ENTRIES + 1], int *count, entry added) {
    int place = *count;
    for (; place > 0 && entries[place - 1].share > added.share; place--) {
        entries[place] = entries[place - 1];
    }
    entries[place] = added;
    *count += *count < MOST_ENTRIES;
}

FH_HOT fh_box bounds_of(const passage *passed) {
    const fh_capsule end = fh_ladder_reach(passed->after);
    fh_capsule start = end;
    start.position = fh_point_shifted(start.position, fh_scale(passed->way, -1));
    return fh_box_union(fh_capsule_bounds(start), fh_capsule_bounds(end));
}

/* A pawn that stays in a volume that opens a door holds the door open. */
static int find_entries(fh_step *step, const passage *passed, entry entries[MOST_ENTRIES + 1],
                        bool *is_near_ladder) {
    const fh_cooked *level = step->world->cooked;
    const fh_box bounds = bounds_of(passed);
    int count = 0;
    for (int i = 0; i < level->action_count; i++) {
        const int index = level->action_volumes[i];
        const fh_volume *volume = &level->volumes[index];
        if (!fh_boxes_touch(step->world->volume_bounds[index], bounds)) {
            continue;
        }
        if (volume->action.kind == FH_ACTION_LADDER) {
            *is_near_ladder = true;
        } else if (!passed->has_before || !fh_region_touches(&volume->region, passed->before)) {
            float share = first_touch(passed, &volume->region);
            if (share >= 0) {
                add_entry(entries, &count, (entry){index, share});
            }
        } else if (volume->action.kind == FH_ACTION_OPEN) {
            fh_step_open_door(step, volume->action.door);
        }
    }
    return count;
}

/* ---- Acting ---- */

static const fh_volume *last_checkpoint(fh_step *step) {
    const fh_cooked *level = step->world->cooked;
    int32_t number = ((const checkpoint *)fh_step_block(step, &fh_checkpoint_block))->volume;
    const fh_volume *volume =
        number >= 1 && number <= level->volume_count ? &level->volumes[number - 1] : NULL;
    return volume && volume->action.kind == FH_ACTION_CHECKPOINT ? volume : NULL;
}

/* A checkpoint with no marker puts the pawn on the ground below its centre, facing as it does. */
static void respawn(fh_step *step) {
    const fh_volume *volume = last_checkpoint(step);
    if (!volume) {
        fh_respawn(step, NULL);
        return;
    }
    fh_place place = {.position = volume->action.position, .yaw = volume->action.yaw};
    if (!*volume->action.target) {
        const fh_filter level = {&step->world->scene, FH_TICK_END, fh_own_layers(step)};
        float depth = fh_length(volume->region.half_size) + volume->region.radius +
                      fh_own_capsule(step).height;
        fh_hit ground;
        if (fh_cast_ray(&level, place.position, fh_vec(0, -depth, 0), &ground)) {
            place.position = fh_point_offset(ground.point, fh_vec(0, FH_SKIN, 0));
        }
        place.yaw = fh_step_orientation(step).y;
    }
    fh_respawn(step, &place);
}

static void teleport(fh_step *step, const fh_volume_action *action) {
    const int32_t warps = step->core->warps;
    fh_effect_teleport.apply(step, &(fh_teleport){action->position, true, action->yaw});
    if (step->core->warps != warps) {
        fh_cancel_moves(step);
        fh_step_set_velocity(step, fh_vec(0, 0, 0));
        step->core->last_yaw = step->core->yaw;
    }
}

static void act(fh_step *step, int index) {
    const fh_volume_action *action = &step->world->cooked->volumes[index].action;
    if (action->kind == FH_ACTION_LAUNCH && fh_step_mode(step) == &fh_mode_seated) {
        return;
    }
    fh_step_emit(step, &fh_event_action, index);
    switch (action->kind) {
    case FH_ACTION_LAUNCH:
        /* A dash would hold the pawn to its own course. */
        fh_cancel_moves(step);
        fh_effect_launch.apply(step, &(fh_impulse){action->velocity});
        break;
    case FH_ACTION_TELEPORT:
        teleport(step, action);
        break;
    case FH_ACTION_OPEN:
        fh_step_open_door(step, action->door);
        break;
    case FH_ACTION_CHECKPOINT:
        ((checkpoint *)fh_step_block(step, &fh_checkpoint_block))->volume = index + 1;
        break;
    default:
        respawn(step);
    }
}

/* Acts in the order met, until one sends the pawn elsewhere. Returns whether one did. */
static bool pass_through(fh_step *step, const passage *passed, bool has_arrived,
                         bool *is_near_ladder) {
    entry entries[MOST_ENTRIES + 1];
    const int count = find_entries(step, passed, entries, is_near_ladder);
    const int32_t warps = step->core->warps;
    for (int i = 0; i < count && step->core->warps == warps; i++) {
        fh_action_kind kind = step->world->cooked->volumes[entries[i].volume].action.kind;
        /* Two teleporters may lead into each other. */
        if (!has_arrived || kind != FH_ACTION_TELEPORT) {
            act(step, entries[i].volume);
        }
    }
    return step->core->warps != warps;
}

bool fh_enter_volumes(fh_step *step) {
    bool is_near_ladder = false;
    const passage passed = passage_of_tick(step);
    bool is_sent = pass_through(step, &passed, false, &is_near_ladder);
    if (step->core->position.y < step->world->cooked->kill_y) {
        respawn(step);
        is_sent = true;
    }
    if (is_sent) {
        (void)pass_through(step, &(passage){.after = capsule_now(step)}, true, &is_near_ladder);
    }
    return is_near_ladder && !is_sent;
}
