/* One tick of one pawn: a pure function of the world, the pawn's state, its player's command and
 * its external input. The server and a predicting client call it with the same four, and so get
 * the same bits. To roll back is only to call it again from an older state.
 *
 * State is whole numbers. A step unpacks what it needs into floats, moves the pawn, and rounds
 * the result back, so that nothing is carried to the next tick that a snapshot does not hold.
 *
 * First the pawn is moved by what it stands on, and by the solids and bodies that hit it. Then it
 * moves itself, with the push of other pawns added to its travel. Its mode (walking, falling and so
 * on) and its layered moves each propose a wish, the wishes are mixed, and the mode executes the
 * result against the world. A mode that ends part way, as falling does on landing, leaves the rest
 * of the tick to the next, as another substep. fh_step_pawn, at the end of this file, is the whole
 * of it in order. */
#include "shared/base/assert.h"
#include "shared/collision/columns.h"
#include "shared/math/round.h"
#include "shared/mover/context.h"
#include "shared/mover/presence.h"

#include <string.h>

/* Less than this is not worth a substep. */
#define LEAST_SECONDS 1e-5F

enum { MOST_SPAWNS_TRIED = 16 };

static void begin_step(fh_step *step, const fh_world *world, fh_workspace *workspace,
                       fh_pawn_id pawn, fh_state *state, const fh_external_input *external,
                       fh_step_result *result) {
    static const fh_external_input nothing;
    const fh_rules *rules = world->rules;
    fh_core_state *core = &state->core;
    /* In two parts, since gcc clears anything longer with an instruction that is slow to start. */
    memset(step, 0, offsetof(fh_step, left_base));
    memset((char *)step + offsetof(fh_step, left_base), 0,
           offsetof(fh_step, world) - offsetof(fh_step, left_base));
    step->may_be_buried = world->solids_just_changed || core->age == FH_AGE_NEW;
    step->world = world;
    step->rules = rules;
    step->pawn = pawn;
    step->state = state;
    step->core = core;
    step->began_at = core->position;
    step->began_warps = core->warps;
    step->is_new = core->age == FH_AGE_NEW;
    step->external = external ? external : &nothing;
    step->result = result;
    step->workspace = workspace;
    step->nearby = &workspace->nearby;
    fh_nearby_reset(step->nearby, core->position);
    step->scene = step->obstacles = &world->scene;
    step->seconds = world->tick_seconds;
    step->velocity = fh_unpack_vec(core->velocity, FH_SPEED_UNITS);
    step->settings = fh_settings_of(world, pawn);
    core->mode = fh_clamp_int(core->mode, 0, rules->kind_count[FH_KIND_MODE] - 1);
    step->mode = fh_part_at(rules, FH_KIND_MODE, core->mode);
    for (int i = 0; i < rules->transient_count; i++) {
        state->words[rules->transient_words[i]] = 0;
    }
}

static void run_adjusters_before(fh_step *step) {
    for (int i = 0; i < step->rules->kind_count[FH_KIND_ADJUSTER]; i++) {
        const fh_adjuster *adjuster = fh_part_at(step->rules, FH_KIND_ADJUSTER, i)->def;
        if (adjuster->before) {
            step->intent = fh_unguided_intent(step);
            adjuster->before(step);
        }
    }
}

static void run_adjusters_after(fh_step *step) {
    for (int i = 0; i < step->rules->kind_count[FH_KIND_ADJUSTER]; i++) {
        const fh_adjuster *adjuster = fh_part_at(step->rules, FH_KIND_ADJUSTER, i)->def;
        if (adjuster->after) {
            adjuster->after(step);
        }
    }
}

/* Returns the seconds that it left for the mode that it switched to. */
static float execute_mode(fh_step *step, const fh_wish *wish) {
    const fh_mode *mode = step->mode->def;
    if (!mode->execute) {
        fh_step_slide(step, wish, FH_SLIDE_FREE);
        return 0;
    }
    uint32_t switches = step->switches;
    float unused = mode->execute(step, wish);
    if (!fh_step_accepts(step, fh_vec(unused, 0, 0), mode->name) || step->switches == switches) {
        return 0;
    }
    return fh_clamp(unused, 0, step->seconds);
}

static void turn(fh_step *step, fh_vec3 rate, float seconds) {
    if (!fh_is_zero(rate)) {
        fh_step_set_orientation(step, fh_add_scaled(fh_step_orientation(step), rate, seconds));
    }
    fh_pack_vec(rate, FH_TURN_UNITS, FH_MAX_TURN_RATE * FH_TURN_UNITS,
                step->core->angular_velocity);
}

/* Most pawns hold no order on most ticks. */
static bool has_orders(const fh_step *step) {
    return step->has_orders || step->effects_done < step->effect_count;
}

static void run_effects(fh_step *step) {
    if (has_orders(step)) {
        fh_run_effects(step);
    }
}

static void run_substeps(fh_step *step) {
    for (int i = 0; i < FH_MAX_SUBSTEPS && step->seconds > LEAST_SECONDS; i++) {
        FH_ASSERT(step->mode->index == step->core->mode);
        FH_ASSERT(step->seconds <= step->world->tick_seconds);
        run_effects(step);
        fh_wish wish;
        fh_mix_wishes(step, &wish);
        if (!fh_run_transitions(step, &wish)) {
            float unused = execute_mode(step, &wish);
            turn(step, wish.turn, step->seconds - unused);
            step->seconds = unused;
        }
    }
    step->seconds = 0;
    run_effects(step);
}

/* A solid pawn loses the speed that others held back, as it would against a wall. */
static void lose_speed(fh_step *step, fh_vec3 push) {
    fh_vec3 away = fh_unit(push);
    float lost =
        fh_clamp(-fh_dot(step->velocity, away), 0, fh_length(push) / step->world->tick_seconds);
    step->velocity = fh_add_scaled(step->velocity, away, lost);
}

/* A slide takes the push along with its own travel, so that a push can hold a pawn back exactly,
 * on stairs or with a wall behind it. A mode that moves by other means is pushed afterwards. */
static void move(fh_step *step) {
    const fh_core_state *core = step->core;
    const int32_t *push = step->external->push;
    const fh_point from = core->position;
    const int32_t warps = core->warps;
    if (push[0] != 0 || push[1] != 0) {
        step->push = fh_limit(fh_scale(fh_vec((float)push[0], 0, (float)push[1]), 1.0F / FH_GRID),
                              2 * FH_MAX_SPEED * step->seconds);
    }
    const fh_vec3 whole_push = step->push;
    run_substeps(step);
    if (step->settings->settings.pawn_solid && !fh_is_zero(whole_push) && core->warps == warps &&
        !fh_step_mode(step)->ignores_push) {
        lose_speed(step, whole_push);
    }
    if (!step->has_slid) {
        step->result->travel = fh_flat(fh_between(from, core->position));
    }
    if (!fh_is_zero(step->push) && core->warps == warps) {
        fh_apply_push(step);
    }
}

static bool make_room(fh_step *step, fh_place *place) {
    fh_capsule capsule = fh_step_capsule(step);
    capsule.position = place->position;
    bool has_room = fh_step_find_room(step, &capsule, 2, fh_own_layers(step));
    place->position = capsule.position;
    return has_room;
}

/* A pawn with a size of its own may not fit at the spawn that it draws. Then it tries the next. */
static fh_place choose_spawn(fh_step *step) {
    const uint32_t first = (uint32_t)(fh_step_random(step) * 65536);
    for (uint32_t i = 0; i < MOST_SPAWNS_TRIED; i++) {
        fh_place spawn = fh_world_spawn(step->world, first + i);
        if (make_room(step, &spawn)) {
            return spawn;
        }
    }
    return fh_world_spawn(step->world, first);
}

void fh_respawn(fh_step *step, const fh_place *at) {
    const fh_mode *mode = fh_step_settings(step)->starting_mode;
    fh_cancel_moves(step);
    fh_step_switch_mode(step, mode ? mode : &fh_mode_walking);
    fh_place spawn = at ? *at : (fh_place){0};
    if (!at || !make_room(step, &spawn)) {
        spawn = choose_spawn(step);
    }
    fh_step_warp(step, spawn.position);
    fh_step_set_velocity(step, fh_vec(0, 0, 0));
    fh_step_set_orientation(step, fh_vec(0, spawn.yaw, 0));
    step->core->last_yaw = step->core->yaw;
    memset(step->core->intent, 0, sizeof step->core->intent);
    fh_step_emit(step, &fh_event_respawn, 0);
}

static void pack_state_blocks(fh_step *step) {
    for (int index = 0; step->open_blocks >> index; index++) {
        if (step->open_blocks >> index & 1) {
            const fh_part *block = fh_part_at(step->rules, FH_KIND_STATE, index);
            const fh_field *refused =
                fh_table_pack(step->rules, block->table, &step->blocks.bytes[block->offset],
                              &step->state->words[block->first]);
            if (refused) {
                fh_step_fault(step, "a state field is not finite, or not registered",
                              refused->name);
            }
        }
    }
}

/* Rounds what was worked on as floats back into the state. */
static void end_step(fh_step *step) {
    fh_core_state *core = step->core;
    fh_pack_vec(step->velocity, FH_SPEED_UNITS, FH_MAX_SPEED * FH_SPEED_UNITS, core->velocity);
    fh_capsule capsule = fh_own_capsule(step);
    core->radius = fh_nearest(capsule.radius * FH_GRID, INT32_MAX);
    core->height = fh_nearest(capsule.height * FH_GRID, INT32_MAX);
    core->collides = fh_collides_by(fh_own_settings(step));
    core->unsupported_ticks =
        fh_is_tagged(step, FH_TAG_ON_GROUND)
            ? 0
            : fh_clamp_int((int64_t)core->unsupported_ticks + 1, 0, UINT8_MAX);
    uint64_t tags = fh_step_tags(step);
    if (tags != fh_tags_of(core)) {
        fh_mask_store(tags, &core->tags, &core->more_tags);
        fh_step_emit(step, &fh_event_tags, 0);
    }
    pack_state_blocks(step);
    if (step->nearby->overflowed) {
        fh_step_fault(step, "too many triangles lie around the pawn", "level");
    }
}

static bool has_met_base(const fh_step *step, fh_solid_id first_base) {
    return (first_base | step->left_base | step->core->base | step->core->last_base) != 0;
}

static bool is_in_range(const fh_world *world, const fh_state *state) {
    return fh_words_in_range(fh_state_layout(world->rules), state->words);
}

/* Among many pawns little of one's data is still in the cache, and asking for it all at once saves
 * waiting for each part in turn. Returns the pawn's column, whose list can be asked for later. */
static inline const fh_column *fetch_ahead(const fh_world *world, const fh_state *state,
                                           const fh_command *command) {
    fh_prefetch_line(command);
    fh_prefetch_line((const char *)command + FH_CACHE_LINE);
    fh_prefetch_line(&state->core.mode);
    fh_prefetch_line(&state->core.age);
    fh_prefetch_line(&state->core.orders[0]);
    fh_prefetch_line(&state->words[world->rules->presses[0].consumed_word]);
    fh_prefetch_line(
        &state->words[world->rules->presses[world->rules->press_count - 1].consumed_word]);
    const fh_column *column = fh_column_around(&world->scene.fixed, state->core.position);
    fh_prefetch_line(column);
    return column;
}

static inline void clear_result(fh_step_result *result) {
    result->event_count = result->spawn_count = result->door_count = result->wanted_body = 0;
    result->presses_applied = result->presses_skipped = 0;
    result->travel = result->carried = fh_vec(0, 0, 0);
    result->fault = result->fault_subject = NULL;
}

void fh_step_pawn(const fh_world *world, fh_workspace *workspace, fh_pawn_id pawn, fh_state *state,
                  const fh_command *command, const fh_external_input *external,
                  fh_step_result *result) {
    const fh_column *column = fetch_ahead(world, state, command);
    clear_result(result);
    if (world->tick < world->start_tick) {
        return;
    }
    const bool began_in_range = FH_ASSERTING && is_in_range(world, state);

    /* Unpack the state and the input. A spectator consumes its presses, and does no more. */
    bool has_spawned =
        external && external->order_count > 0 && fh_spawn_or_spectate(world, pawn, external, state);
    fh_step step;
    begin_step(&step, world, workspace, pawn, state, external, result);
    fh_solid_id first_base = state->core.base;
    fh_read_command(&step, command);
    if (state->core.watching) {
        return;
    }
    if (step.external->bodies.count > 0) {
        fh_meet_bodies(&step);
    }
    if (fh_carrier_of(&state->core)) {
        fh_load_carrier(&step);
    }
    if (has_spawned) {
        fh_step_emit(&step, &fh_event_respawn, 0);
    }
    if (state->core.orders[0].part || step.external->order_count > 0) {
        fh_load_orders(&step);
    }
    if (step.has_orders) {
        fh_run_modifiers_before(&step);
    }
    fh_column_fetch(&world->scene.fixed, column);
    run_adjusters_before(&step);
    fh_compute_intent(&step);

    /* Be moved by solids, and take up any mode that was asked for. */
    if (state->core.base) {
        fh_turn_with_base(&step);
    }
    if (step.scene->platform_count > 0) {
        fh_move_with_solids(&step);
    }
    const bool is_stacked = step.external->stack.below && !has_spawned;
    if (is_stacked) {
        fh_move_with_head(&step);
    }
    fh_apply_mode_changes(&step);

    /* Move, and be pushed by other pawns. */
    move(&step);
    if (step.has_orders) {
        fh_run_modifiers_after(&step);
    }
    run_adjusters_after(&step);
    if (state->core.position.y < world->cooked->kill_y) {
        fh_respawn(&step, NULL);
    }

    /* Pack the state. It must be one that a snapshot can carry. */
    if (has_orders(&step)) {
        fh_store_orders(&step);
    }
    if (fh_has_jump_timing(&step)) {
        fh_count_down_jump_timing(&step);
    }
    if (has_met_base(&step, first_base)) {
        fh_update_base(&step, first_base);
    } else {
        state->core.anchor = (fh_point){0, 0, 0};
    }
    if (is_stacked) {
        fh_update_carrier(&step);
    }
    end_step(&step);
    if (world->shutting_count > 0) {
        fh_turn_back_doors(&step);
    }
    FH_ASSERT(!began_in_range || is_in_range(world, state));
}
