#include "tools/run/play.h"

#include "tools/run/trace.h"

static void fail_at(fh_play *play, const char *kind, int role, int tick, const char *field,
                    const char *message) {
    cJSON *failure =
        fh_report_failure(play->audit.report, kind, "pawn %d, tick %d: %s", role, tick, message);
    fh_failure_locate(failure, role, (fh_tick)tick, field);
}

void fh_play_spawn(fh_play *play, const fh_world *world, int role, fh_pawn_id pawn,
                   fh_state *state) {
    const fh_role *part = &play->scenario->roles[role];
    play->pawns[role] = pawn;
    fh_state_spawn(world, pawn, part->position, part->yaw, (uint32_t)role, state);
}

static void change_world(fh_play *play, fh_world *world, const fh_world_cue *cue) {
    fh_error error;
    fh_pawn_id pawn = cue->role < 0 ? 0 : play->pawns[cue->role];
    if (!fh_world_cue_apply(cue, world, play->start + (fh_tick)cue->tick, pawn, &error)) {
        fh_report_failure(play->audit.report, "script", "world, tick %d: %s", cue->tick,
                          error.message);
    }
}

static void give_orders(fh_play *play, int role, int tick, bool surprises) {
    const fh_role *part = &play->scenario->roles[role];
    for (int i = fh_role_cue_from(part, tick); i < fh_role_cue_from(part, tick + 1); i++) {
        for (int k = 0; k < part->cues[i].order_count; k++) {
            const fh_cue_order *given = &part->cues[i].orders[k];
            fh_error error;
            if (given->surprise == surprises &&
                !play->order(play->backend, role, play->start + (fh_tick)tick, &given->order,
                             &error)) {
                fail_at(play, "script", role, tick, "orders", error.message);
            }
        }
    }
}

void fh_play_direct(fh_play *play, fh_world *world, int script_tick) {
    const fh_scenario *scenario = play->scenario;
    int noticed_tick = script_tick + FH_PLAY_NOTICE_SECONDS * scenario->tick_rate;
    /* In the order of the file, which was rehearsed: a notice waits behind an earlier surprise. */
    for (; play->next_world_cue < scenario->world_cue_count; play->next_world_cue++) {
        const fh_world_cue *cue = &scenario->world_cues[play->next_world_cue];
        if (cue->surprise && cue->tick > script_tick) {
            break;
        }
        change_world(play, world, cue);
    }
    for (int role = 0; role < scenario->role_count; role++) {
        give_orders(play, role, noticed_tick, false);
        give_orders(play, role, script_tick, true);
    }
}

static void check(fh_play *play, const fh_expectation *expect, const fh_pawn *pawn, int role,
                  int tick) {
    char message[256];
    fh_point near = fh_point_at(expect->near[0], expect->near[1], expect->near[2]);
    double distance = fh_length(fh_between(pawn->position, near));
    if (expect->has_near && distance > expect->within) {
        (void)snprintf(message, sizeof message,
                       "expected within %g m of [%.6g, %.6g, %.6g], but it is %.3f m away at "
                       "[%.3f, %.3f, %.3f]",
                       expect->within, expect->near[0], expect->near[1], expect->near[2], distance,
                       fh_metres(pawn->position.x), fh_metres(pawn->position.y),
                       fh_metres(pawn->position.z));
        fail_at(play, "expect", role, tick, "position", message);
    }
    if (expect->mode && expect->mode != pawn->mode) {
        (void)snprintf(message, sizeof message, "expected mode %s, but it is %s",
                       expect->mode->name, pawn->mode->name);
        fail_at(play, "expect", role, tick, "mode", message);
    }
    if (expect->has_crouched && expect->crouched != fh_pawn_has_tag(pawn, &fh_tag_crouching)) {
        fail_at(play, "expect", role, tick, "crouched",
                expect->crouched ? "expected it to crouch, but it stands"
                                 : "expected it to stand, but it crouches");
    }
}

void fh_play_expect(fh_play *play, const fh_world *world, int role, int tick,
                    const fh_state *state) {
    const fh_role *part = &play->scenario->roles[role];
    for (int i = fh_role_cue_from(part, tick); i < fh_role_cue_from(part, tick + 1); i++) {
        if (part->cues[i].expect && !play->unobserved) {
            fh_pawn pawn = fh_state_view(world, play->pawns[role], state);
            check(play, part->cues[i].expect, &pawn, role, tick);
        }
    }
}

void fh_play_observe(fh_play *play, const fh_world *world, int role, const fh_state *after,
                     const fh_step_result *result) {
    fh_tick tick = fh_world_tick(world) + 1 - play->start;
    if (!play->unobserved) {
        fh_trace_print(stdout, world, tick, role, play->pawns[role], after, result);
    }
    fh_play_expect(play, world, role, (int)tick, after);
}
