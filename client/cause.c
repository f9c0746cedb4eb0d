/* A cause is named only if two replays bear it out. Stepping the last confirmed state with what the
 * server fed it must give the server's state, and stepping with what the client assumed must give
 * the prediction. The cause is then what the two were fed differently where they part. */
#include "client/internal.h"

#include <stdlib.h>
#include <string.h>

static bool same_state(const fh_client *client, const fh_state *a, const fh_state *b) {
    return fh_words_differ(client->codecs.state.layout, a->words, b->words) < 0;
}

static void replay(fh_client *client, fh_tick tick, const fh_command *command,
                   const fh_external_input *external, fh_state *state) {
    fh_step_result result;
    fh_world_seek(client->match->world, tick);
    fh_step_pawn(client->match->world, client->workspace, client->match->pawn, state, command,
                 external, &result);
}

static bool world_is_same(const fh_client_match *match, fh_tick tick) {
    return fh_record_at(match, tick)->stamp == fh_world_stamp(match->world, tick);
}

static fh_cause difference_at(const fh_client *client, fh_tick tick,
                              const fh_external_input *actual) {
    const fh_client_match *match = client->match;
    const fh_record *record = fh_record_at(match, tick);
    fh_external_input unpushed = record->external;
    memcpy(unpushed.push, actual->push, sizeof unpushed.push);
    if (memcmp(&unpushed, actual, sizeof unpushed) != 0) {
        return FH_CAUSE_SERVER_EFFECT;
    }
    if (fh_words_differ(client->codecs.command.layout, record->used.words,
                        fh_command_at(match, tick)->words) >= 0) {
        return FH_CAUSE_MISSED_INPUT;
    }
    if (memcmp(record->external.push, actual->push, sizeof actual->push) != 0) {
        return FH_CAUSE_PAWN_CONTACT;
    }
    return world_is_same(match, tick) ? FH_CAUSE_UNEXPLAINED : FH_CAUSE_WORLD_CHANGE;
}

/* A tick that was predicted in a world since changed cannot be repeated. */
static bool prediction_repeats(fh_client *client, fh_tick from, fh_tick to) {
    const fh_client_match *match = client->match;
    for (fh_tick tick = from; tick < to; tick++) {
        const fh_record *record = fh_record_at(match, tick);
        if (world_is_same(match, tick)) {
            fh_state state = record->state;
            replay(client, tick, &record->used, &record->external, &state);
            if (!same_state(client, &state, &fh_record_at(match, tick + 1)->state)) {
                return false;
            }
        }
    }
    return true;
}

fh_cause fh_prove_cause(fh_client *client, const fh_received *received) {
    const fh_client_match *match = client->match;
    fh_tick end = received->summary.tick;
    fh_state state = match->confirmed;
    bool same_start =
        same_state(client, &state, &fh_record_at(match, match->confirmed_tick)->state);
    fh_tick parting = end;
    const fh_server_input_record *actual_at_parting = NULL;
    for (fh_tick tick = match->confirmed_tick; tick < end; tick++) {
        const fh_server_input_record *actual = fh_server_input_at(match, tick);
        if (!actual) {
            return FH_CAUSE_RESYNC;
        }
        replay(client, tick, fh_command_at(match, tick), &actual->external, &state);
        if (parting == end && !same_state(client, &state, &fh_record_at(match, tick + 1)->state)) {
            parting = tick;
            actual_at_parting = actual;
        }
    }
    bool proved = same_start && actual_at_parting && same_state(client, &state, &received->state) &&
                  prediction_repeats(client, parting, end);
    return proved ? difference_at(client, parting, &actual_at_parting->external)
                  : FH_CAUSE_UNEXPLAINED;
}

void fh_report_desync(fh_client *client, const fh_received *received,
                      const fh_correction *correction) {
    const fh_client_match *match = client->match;
    size_t count = (size_t)(received->summary.tick - match->confirmed_tick);
    fh_command *commands = malloc(count * sizeof *commands);
    fh_external_input *externals = malloc(count * sizeof *externals);
    if (commands && externals) {
        for (size_t i = 0; i < count; i++) {
            commands[i] = *fh_command_at(match, match->confirmed_tick + i);
            externals[i] = fh_server_input_at(match, match->confirmed_tick + i)->external;
        }
        fh_desync desync = {.world = match->world,
                            .pawn = match->pawn,
                            .first_tick = match->confirmed_tick,
                            .tick_count = (int)count,
                            .confirmed = &match->confirmed,
                            .commands = commands,
                            .externals = externals,
                            .predicted = &fh_record_at(match, received->summary.tick)->state,
                            .actual = &received->state,
                            .correction = correction};
        FH_PROBE(client, desynced, &desync);
    }
    free(commands);
    free(externals);
}
