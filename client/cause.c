#include "client/cause.h"

#include "shared/sim/sim.h"
#include "shared/world/timeline.h"

#include <stdlib.h>
#include <string.h>

const char *fh_cause_name(fh_cause cause) {
    static const char *const names[FH_CAUSE_COUNT] = {
        "missed_input", "server_effect", "pawn_contact", "world_change", "resync", "unexplained"};
    return (unsigned)cause < FH_CAUSE_COUNT ? names[cause] : "";
}

static void replay(const fh_misprediction *miss, fh_tick tick, const fh_command *command,
                   const fh_external_input *external, fh_state *state) {
    fh_step_result result;
    fh_world_seek(miss->history->world, tick);
    fh_step_pawn(miss->history->world, miss->workspace, miss->replication->pawn, state, command,
                 external, &result);
}

static bool world_is_same(const fh_history *history, fh_tick tick) {
    return fh_history_at(history, tick)->world_stamp == fh_world_stamp(history->world, tick);
}

static fh_cause difference_at(const fh_misprediction *miss, fh_tick tick,
                              const fh_external_input *actual) {
    const fh_history *history = miss->history;
    const fh_predicted_tick *record = fh_history_at(history, tick);
    fh_external_input unpushed = record->external;
    memcpy(unpushed.push, actual->push, sizeof unpushed.push);
    if (memcmp(&unpushed, actual, sizeof unpushed) != 0) {
        return FH_CAUSE_SERVER_EFFECT;
    }
    if (fh_words_differ(miss->replication->codecs->command.layout, record->command.words,
                        fh_replication_command(miss->replication, tick)->words) >= 0) {
        return FH_CAUSE_MISSED_INPUT;
    }
    if (memcmp(record->external.push, actual->push, sizeof actual->push) != 0) {
        return FH_CAUSE_PAWN_CONTACT;
    }
    return world_is_same(history, tick) ? FH_CAUSE_UNEXPLAINED : FH_CAUSE_WORLD_CHANGE;
}

/* A tick that was predicted in a world since changed cannot be repeated. */
static bool prediction_repeats(const fh_misprediction *miss, fh_tick from, fh_tick to) {
    const fh_history *history = miss->history;
    for (fh_tick tick = from; tick < to; tick++) {
        const fh_predicted_tick *record = fh_history_at(history, tick);
        if (world_is_same(history, tick)) {
            fh_state state = record->state;
            replay(miss, tick, &record->command, &record->external, &state);
            if (!fh_state_equal(history->world, &state, &fh_history_at(history, tick + 1)->state)) {
                return false;
            }
        }
    }
    return true;
}

fh_cause fh_prove_cause(const fh_misprediction *miss) {
    const fh_history *history = miss->history;
    fh_tick end = miss->snapshot->summary.tick;
    fh_state state = history->confirmed;
    bool same_start = fh_state_equal(history->world, &state,
                                     &fh_history_at(history, history->confirmed_tick)->state);
    fh_tick parting = end;
    const fh_server_step *actual_at_parting = NULL;
    for (fh_tick tick = history->confirmed_tick; tick < end; tick++) {
        const fh_server_step *actual = fh_replication_server_step(miss->replication, tick);
        if (!actual) {
            return FH_CAUSE_RESYNC;
        }
        replay(miss, tick, fh_replication_command(miss->replication, tick), &actual->external,
               &state);
        if (parting == end &&
            !fh_state_equal(history->world, &state, &fh_history_at(history, tick + 1)->state)) {
            parting = tick;
            actual_at_parting = actual;
        }
    }
    bool proved = same_start && actual_at_parting &&
                  fh_state_equal(history->world, &state, &miss->snapshot->state) &&
                  prediction_repeats(miss, parting, end);
    return proved ? difference_at(miss, parting, &actual_at_parting->external)
                  : FH_CAUSE_UNEXPLAINED;
}

void fh_report_desync(const fh_misprediction *miss, const fh_correction *correction,
                      const fh_client_probes *probes) {
    const fh_history *history = miss->history;
    size_t count = (size_t)(miss->snapshot->summary.tick - history->confirmed_tick);
    fh_command *commands = malloc(count * sizeof *commands);
    fh_external_input *externals = malloc(count * sizeof *externals);
    if (commands && externals) {
        for (size_t i = 0; i < count; i++) {
            commands[i] = *fh_replication_command(miss->replication, history->confirmed_tick + i);
            externals[i] =
                fh_replication_server_step(miss->replication, history->confirmed_tick + i)
                    ->external;
        }
        fh_desync desync = {.world = history->world,
                            .pawn = miss->replication->pawn,
                            .first_tick = history->confirmed_tick,
                            .tick_count = (int)count,
                            .confirmed = &history->confirmed,
                            .commands = commands,
                            .externals = externals,
                            .predicted =
                                &fh_history_at(history, miss->snapshot->summary.tick)->state,
                            .actual = &miss->snapshot->state,
                            .correction = correction};
        FH_PROBE(probes, desynced, &desync);
    }
    free(commands);
    free(externals);
}
