#include "tools/run/play.h"

#include "shared/world/bodies.h"
#include "tools/run/trace.h"

static void fail_at(fh_scenario_run *play, int index, int tick, const char *field,
                    const fh_error *error) {
    cJSON *failure = fh_report_failure(play->audit.report, "script", "pawn %d, tick %d: %s", index,
                                       tick, error->message);
    fh_failure_locate(failure, index, (fh_tick)tick, field);
}

void fh_play_spawn(fh_scenario_run *play, fh_world *world, int index, fh_pawn_id pawn,
                   fh_state *state) {
    const fh_scenario_pawn *script = &play->scenario->pawns[index];
    play->pawns[index] = (fh_played_pawn){pawn, script->position};
    for (int i = 0; i < script->setting_count; i++) {
        fh_error error;
        if (!fh_world_set(world, fh_world_tick(world), pawn, script->settings[i], &error)) {
            fail_at(play, index, 0, "settings", &error);
        }
    }
    fh_state_spawn(world, pawn, script->position, script->yaw, (uint32_t)index, state);
}

static void change_world(fh_scenario_run *play, fh_world *world, const fh_world_entry *entry) {
    fh_error error;
    fh_pawn_id pawn = entry->pawn_index < 0 ? 0 : play->pawns[entry->pawn_index].pawn;
    if (!fh_world_entry_apply(entry, world, play->start + (fh_tick)entry->tick, pawn, &error)) {
        fh_report_failure(play->audit.report, "script", "world, tick %d: %s", entry->tick,
                          error.message);
    }
}

static void give_order(fh_scenario_run *play, int index, int tick, const fh_script_order *given) {
    fh_handle *named = &play->pawns[index].handles[given->name_index];
    fh_cancel cancel = {(int32_t)*named};
    fh_order order = given->order;
    if (order.effect == &fh_effect_cancel) {
        order.data = &cancel;
    }
    fh_error error;
    fh_handle handle =
        play->backend.order(play->backend.user, index, play->start + (fh_tick)tick, &order, &error);
    if (!handle) {
        fail_at(play, index, tick, "orders", &error);
    } else if (given->name) {
        *named = handle;
    }
}

static void give_orders(fh_scenario_run *play, int index, int tick, bool surprises) {
    const fh_scenario_pawn *script = &play->scenario->pawns[index];
    for (int i = fh_script_find(script, tick); i < fh_script_find(script, tick + 1); i++) {
        for (int k = 0; k < script->entries[i].order_count; k++) {
            if (script->entries[i].orders[k].surprise == surprises) {
                give_order(play, index, tick, &script->entries[i].orders[k]);
            }
        }
    }
}

static void update_target(fh_scenario_run *play, int index, int tick) {
    fh_script_target target = fh_script_at(&play->scenario->pawns[index], tick)->target;
    fh_point point =
        target.kind == FH_TARGET_PAWN ? play->pawns[target.pawn_index].position : target.point;
    play->backend.target(play->backend.user, index, target.kind == FH_TARGET_NONE ? NULL : &point);
}

void fh_play_before_tick(fh_scenario_run *play, fh_world *world, int script_tick) {
    const fh_scenario *scenario = play->scenario;
    int noticed_tick = script_tick + FH_PLAY_NOTICE_SECONDS * scenario->tick_rate;
    for (; play->next_world_entry < scenario->world_entry_count; play->next_world_entry++) {
        const fh_world_entry *entry = &scenario->world_entries[play->next_world_entry];
        if (entry->made_at >= 0 && entry->made_at > script_tick) {
            break;
        }
        change_world(play, world, entry);
    }
    for (int i = 0; i < scenario->pawn_count; i++) {
        give_orders(play, i, noticed_tick, false);
        give_orders(play, i, script_tick, true);
        update_target(play, i, script_tick);
    }
}

void fh_play_game_input(fh_scenario_run *play, int index, int tick) {
    const fh_rules *rules = play->scenario->rules;
    fh_block_memory blocks;
    if (!fh_script_game_input(&play->scenario->pawns[index], rules, tick, blocks.bytes)) {
        return;
    }
    for (int i = rules->built_in[FH_KIND_INPUT]; i < rules->kind_count[FH_KIND_INPUT]; i++) {
        const fh_part *block = fh_part_at(rules, FH_KIND_INPUT, i);
        play->backend.input(play->backend.user, index, block->def, blocks.bytes + block->offset);
    }
}

void fh_play_expect(fh_scenario_run *play, const fh_world *world, int index, int tick,
                    const fh_state *state) {
    const fh_scenario_pawn *script = &play->scenario->pawns[index];
    for (int i = fh_script_find(script, tick); i < fh_script_find(script, tick + 1); i++) {
        if (script->entries[i].expect && !play->unobserved) {
            const fh_played_pawn *played = &play->pawns[index];
            fh_expectation_check(&(fh_expect_check){script->entries[i].expect, index, tick,
                                                    fh_state_view(world, played->pawn, state),
                                                    played->event_counts, play->audit.report});
        }
    }
}

void fh_play_observe(fh_scenario_run *play, const fh_world *world, int index, const fh_state *after,
                     const fh_step_result *result) {
    fh_tick tick = fh_world_tick(world) + 1 - play->start;
    fh_played_pawn *played = &play->pawns[index];
    played->position = after->core.position;
    for (int i = 0; i < result->event_count; i++) {
        played->event_counts[result->events[i].type]++;
    }
    if (!play->unobserved) {
        fh_trace_print(stdout, world, tick, index, played->pawn, after, result);
    }
    fh_play_expect(play, world, index, (int)tick, after);
}

void fh_play_observe_bodies(const fh_scenario_run *play, const fh_world *world) {
    for (fh_body_id id = 1; play->traces_bodies && id <= fh_world_body_slots(world); id++) {
        const fh_body_form *form = fh_world_body_form(world, id);
        if (form) {
            fh_trace_write_body(stdout, fh_world_tick(world) + 1 - play->start, form->label.name,
                                &(fh_saved_body){id, {fh_world_shown_body(world, id)->state}});
        }
    }
}
