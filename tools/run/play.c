#include "tools/run/play.h"

#include "tools/run/trace.h"

static void fail_at(fh_scenario_run *play, int role, int tick, const char *field,
                    const fh_error *error) {
    cJSON *failure = fh_report_failure(play->audit.report, "script", "pawn %d, tick %d: %s", role,
                                       tick, error->message);
    fh_failure_locate(failure, role, (fh_tick)tick, field);
}

void fh_play_spawn(fh_scenario_run *play, fh_world *world, int role, fh_pawn_id pawn,
                   fh_state *state) {
    const fh_scenario_pawn *part = &play->scenario->roles[role];
    play->cast[role] = (fh_performer){pawn, part->position};
    for (int i = 0; i < part->setting_count; i++) {
        fh_error error;
        if (!fh_world_set(world, fh_world_tick(world), pawn, part->settings[i], &error)) {
            fail_at(play, role, 0, "settings", &error);
        }
    }
    fh_state_spawn(world, pawn, part->position, part->yaw, (uint32_t)role, state);
}

static void change_world(fh_scenario_run *play, fh_world *world, const fh_world_cue *cue) {
    fh_error error;
    fh_pawn_id pawn = cue->role < 0 ? 0 : play->cast[cue->role].pawn;
    if (!fh_world_cue_apply(cue, world, play->start + (fh_tick)cue->tick, pawn, &error)) {
        fh_report_failure(play->audit.report, "script", "world, tick %d: %s", cue->tick,
                          error.message);
    }
}

static void give_order(fh_scenario_run *play, int role, int tick, const fh_cue_order *given) {
    fh_handle *named = &play->cast[role].handles[given->name_index];
    fh_cancel cancel = {(int32_t)*named};
    fh_order order = given->order;
    if (order.effect == &fh_effect_cancel) {
        order.data = &cancel;
    }
    fh_error error;
    fh_handle handle =
        play->backend.order(play->backend.user, role, play->start + (fh_tick)tick, &order, &error);
    if (!handle) {
        fail_at(play, role, tick, "orders", &error);
    } else if (given->name) {
        *named = handle;
    }
}

static void give_orders(fh_scenario_run *play, int role, int tick, bool surprises) {
    const fh_scenario_pawn *part = &play->scenario->roles[role];
    for (int i = fh_role_cue_from(part, tick); i < fh_role_cue_from(part, tick + 1); i++) {
        for (int k = 0; k < part->cues[i].order_count; k++) {
            if (part->cues[i].orders[k].surprise == surprises) {
                give_order(play, role, tick, &part->cues[i].orders[k]);
            }
        }
    }
}

static void take_aim(fh_scenario_run *play, int role, int tick) {
    fh_cue_target aim = fh_role_aim(&play->scenario->roles[role], tick);
    fh_point target = aim.kind == FH_AIM_PAWN ? play->cast[aim.role].position : aim.point;
    play->backend.target(play->backend.user, role, aim.kind == FH_AIM_NOWHERE ? NULL : &target);
}

void fh_play_direct(fh_scenario_run *play, fh_world *world, int script_tick) {
    const fh_scenario *scenario = play->scenario;
    int noticed_tick = script_tick + FH_PLAY_NOTICE_SECONDS * scenario->tick_rate;
    for (; play->next_world_cue < scenario->world_cue_count; play->next_world_cue++) {
        const fh_world_cue *cue = &scenario->world_cues[play->next_world_cue];
        if (cue->made_at >= 0 && cue->made_at > script_tick) {
            break;
        }
        change_world(play, world, cue);
    }
    for (int role = 0; role < scenario->role_count; role++) {
        give_orders(play, role, noticed_tick, false);
        give_orders(play, role, script_tick, true);
        take_aim(play, role, script_tick);
    }
}

void fh_play_expect(fh_scenario_run *play, const fh_world *world, int role, int tick,
                    const fh_state *state) {
    const fh_scenario_pawn *part = &play->scenario->roles[role];
    for (int i = fh_role_cue_from(part, tick); i < fh_role_cue_from(part, tick + 1); i++) {
        if (part->cues[i].expect && !play->unobserved) {
            const fh_performer *performer = &play->cast[role];
            fh_examinee examinee = {role, tick, fh_state_view(world, performer->pawn, state),
                                    performer->event_counts};
            fh_expectation_check(part->cues[i].expect, &examinee, play->audit.report);
        }
    }
}

void fh_play_observe(fh_scenario_run *play, const fh_world *world, int role, const fh_state *after,
                     const fh_step_result *result) {
    fh_tick tick = fh_world_tick(world) + 1 - play->start;
    fh_performer *performer = &play->cast[role];
    performer->position = after->core.position;
    for (int i = 0; i < result->event_count; i++) {
        performer->event_counts[result->events[i].type]++;
    }
    if (!play->unobserved) {
        fh_trace_print(stdout, world, tick, role, performer->pawn, after, result);
    }
    fh_play_expect(play, world, role, (int)tick, after);
}
