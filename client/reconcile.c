#include "client/internal.h"

#include "shared/base/report.h"

#include <inttypes.h>

static void confirm(fh_client *client, const fh_received *received, bool as_predicted) {
    fh_client_match *match = client->match;
    match->confirmed = received->state;
    match->confirmed_tick = received->summary.tick;
    fh_events_settle(client, match->confirmed_tick, as_predicted);
    fh_world_forget(match->world, match->confirmed_tick);
}

static void count_rollback(fh_client *client, int ticks) {
    fh_client_stats *stats = &client->stats;
    stats->rollbacks++;
    stats->resimulated_ticks += (uint64_t)ticks;
    stats->max_rollback_ticks =
        ticks > stats->max_rollback_ticks ? ticks : stats->max_rollback_ticks;
}

static fh_correction describe(const fh_client *client, const fh_received *received, fh_cause cause,
                              const fh_state *predicted) {
    fh_correction correction = {.tick = received->summary.tick,
                                .cause = cause,
                                .field = "",
                                .position = received->state.core.position};
    if (predicted) {
        fh_layout layout = client->codecs.state.layout;
        int at = fh_words_differ(layout, predicted->words, received->state.words);
        correction.field = layout.words[at].name;
        correction.predicted = fh_word_value(&layout.words[at], predicted->words[at]);
        correction.actual = fh_word_value(&layout.words[at], received->state.words[at]);
    }
    return correction;
}

/* Adopts the server's state, resimulates up to `head`, and tells everyone. */
static void correct(fh_client *client, const fh_received *received, fh_correction correction,
                    const fh_state *predicted, fh_tick head) {
    fh_client_match *match = client->match;
    fh_point before = match->group[0].state.core.position;
    confirm(client, received, false);
    fh_roll_back(client, received, head);
    correction.distance = fh_length(fh_between(before, match->group[0].state.core.position));
    correction.rollback_ticks = (int)(head - correction.tick);

    count_rollback(client, correction.rollback_ticks);
    client->stats.corrections++;
    client->stats.corrections_by_cause[correction.cause]++;
    FH_PROBE(client, corrected, &correction, predicted, &received->state);
    if (client->def.on_correction) {
        client->def.on_correction(client->def.user, &correction);
    }
}

static void correct_mismatch(fh_client *client, const fh_received *received) {
    fh_client_match *match = client->match;
    fh_state predicted = fh_record_at(match, received->summary.tick)->state;
    fh_correction correction =
        describe(client, received, fh_prove_cause(client, received), &predicted);
    if (correction.cause == FH_CAUSE_UNEXPLAINED) {
        if (client->stats.corrections_by_cause[FH_CAUSE_UNEXPLAINED] < FH_MAX_LOGGED_DESYNCS) {
            fh_log(client->def.logger, FH_LOG_ERROR,
                   "unexplained correction at tick %" PRIu64
                   ": %s was predicted as %.10g, but the server has %.10g",
                   correction.tick, correction.field, correction.predicted, correction.actual);
        }
        fh_report_desync(client, received, &correction);
    }
    correct(client, received, correction, &predicted, match->head);
}

static bool predicted_remotes_match(const fh_client *client, const fh_received *received) {
    uint64_t hash = 0;
    for (int i = 0; i < received->summary.predicted_count; i++) {
        const fh_predicted_remote *remote = &received->predicted_remotes[i];
        hash += fh_predicted_remote_hash(client, remote->pawn, &remote->state, &remote->command);
    }
    return hash == fh_record_at(client->match, received->summary.tick)->predicted_remotes_hash;
}

/* Until the server steps with this generation's inputs, the client can only guess what it uses.
 * Putting those guesses right belongs to the joining or the resync that called for them. */
static bool is_guessing(const fh_client *client, const fh_received *received) {
    return client->match->confirmed_tick < client->match->start ||
           (received->generation >= 0 && received->generation != client->generation);
}

void fh_reconcile(fh_client *client) {
    fh_client_match *match = client->match;
    const fh_received *received = fh_snapshot_usable(match, match->head);
    if (!received || received->summary.tick <= match->confirmed_tick) {
        return;
    }
    const fh_record *record = fh_record_at(match, received->summary.tick);
    bool as_predicted = fh_words_differ(client->codecs.state.layout, record->state.words,
                                        received->state.words) < 0;
    bool guessing = is_guessing(client, received);
    if (!as_predicted && !guessing) {
        correct_mismatch(client, received);
        return;
    }
    confirm(client, received, as_predicted);
    if (!as_predicted || !predicted_remotes_match(client, received)) {
        fh_events_settle(client, match->confirmed_tick, false);
        fh_roll_back(client, received, match->head);
        if (!guessing) {
            count_rollback(client, (int)(match->head - match->confirmed_tick));
        }
    }
    fh_world_seek(match->world, match->head);
}

static void begin_generation(fh_client *client, fh_tick from, fh_tick start) {
    fh_client_match *match = client->match;
    client->generation = (client->generation + 1) & FH_NIBBLE_MASK;
    match->start = start;
    match->inputs_acked = 0;
    match->timing_samples = 0;
    match->timed_at = client->now;
    match->settled = false;
    if (match->disturb_at > match->confirmed_tick) {
        match->disturb_at = start + (fh_tick)match->offer.tick_rate;
    }
    for (int i = 0; i < match->history_size; i++) {
        match->actual[i].after = 0;
        match->history[i].made_for = 0;
    }
    for (fh_tick tick = from; tick < start; tick++) {
        fh_record_at(match, tick)->command = match->server_command;
    }
}

bool fh_restart(fh_client *client) {
    fh_client_match *match = client->match;
    fh_clock *clock = &client->clock;
    const fh_received *received = fh_snapshot_usable(match, UINT64_MAX);
    if (!received || clock->uplink.samples == 0) {
        return false;
    }
    fh_tick from = received->summary.tick;
    double target = fh_clock_target(clock, client->now);
    double lead = target - fh_clock_reading(match, from);
    if (lead > 0.75 * match->history_size || from < match->confirmed_tick) {
        return false;
    }
    fh_tick start = from + (fh_tick)fmax(0, lead);
    begin_generation(client, from, start);
    if (match->running) {
        correct(client, received, describe(client, received, FH_CAUSE_RESYNC, NULL), NULL, start);
    } else {
        fh_accumulator_resume(&client->accumulator, client->rules, &received->state);
        confirm(client, received, false);
        fh_roll_back(client, received, start);
        clock->remote =
            (client->now + clock->downlink.mean - fh_clock_delay(clock)) * clock->tick_rate;
        match->running = true;
    }
    clock->local = target;
    clock->speed = 1;
    return true;
}
