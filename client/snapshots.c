#include "client/internal.h"

#include <stdlib.h>
#include <string.h>

static fh_received *place_of(const fh_client_match *match, uint64_t sequence) {
    return &match->received[sequence % (uint64_t)match->received_size];
}

static const fh_received *find_snapshot(const fh_client_match *match, uint64_t sequence) {
    const fh_received *received = place_of(match, sequence);
    return sequence != 0 && received->summary.sequence == sequence ? received : NULL;
}

static const int32_t *past_exact(void *user, uint64_t sequence, fh_pawn_id pawn) {
    const fh_received *received = find_snapshot(((fh_client *)user)->match, sequence);
    if (pawn == received->summary.pawn) {
        return received->state.words;
    }
    int at = fh_summary_predicted_remote(&received->summary, pawn);
    return at >= 0 ? received->predicted_remotes[at].state.words : NULL;
}

/* A slot's words in a snapshot, and the age that they were sent with; or NULL. */
static const int32_t *past_coarse(const fh_client *client, uint64_t sequence, int slot,
                                  uint8_t *age) {
    const fh_received *received = find_snapshot(client->match, sequence);
    int at = received ? fh_summary_slot(&received->summary, slot) : -1;
    if (at < 0) {
        return NULL;
    }
    *age = received->summary.updated[at].age;
    return received->coarse + at * client->codecs.coarse.layout.count;
}

static bool past_predictor(void *user, uint64_t sequence, int slot, fh_delta_predictor *predictor) {
    const fh_client *client = user;
    uint8_t gap = 0, unused = 0;
    predictor->baseline = past_coarse(client, sequence - predictor->age, slot, &gap);
    predictor->gap =
        fh_usable_gap(predictor->age, gap, fh_baseline_window(client->match->offer.snapshot_rate));
    predictor->older =
        past_coarse(client, sequence - predictor->age - predictor->gap, slot, &unused);
    return predictor->baseline && predictor->older;
}

static bool keep(fh_client *client, const fh_snapshot *snapshot) {
    fh_received *received = place_of(client->match, snapshot->sequence);
    if (snapshot->predicted_count > 0) {
        if (!received->predicted_remotes) {
            received->predicted_remotes =
                malloc(FH_MAX_PREDICTED_REMOTES * sizeof *received->predicted_remotes);
        }
        if (!received->predicted_remotes) {
            return false;
        }
        memcpy(received->predicted_remotes, snapshot->predicted_remotes,
               (size_t)snapshot->predicted_count * sizeof *received->predicted_remotes);
    }
    fh_snapshot_summarise(snapshot, &received->summary);
    received->generation = snapshot->ack.any ? snapshot->ack.generation : -1;
    received->state = snapshot->state;
    memcpy(received->coarse, snapshot->updates[0].coarse,
           (size_t)snapshot->update_count * fh_delta_bytes(&client->codecs.coarse));
    return true;
}

static const fh_record *own_record(const fh_client_match *match, fh_tick tick) {
    const fh_record *record = fh_record_at(match, tick);
    return tick >= match->start && tick < match->head && record->made_for == tick + 1 ? record
                                                                                      : NULL;
}

static void read_ack(fh_client *client, const fh_input_ack *ack) {
    fh_client_match *match = client->match;
    fh_clock *clock = &client->clock;
    if (ack->has_newest && own_record(match, ack->newest) && ack->newest >= match->inputs_acked) {
        match->inputs_acked = ack->newest + 1;
    }
    const fh_record *echoed = ack->has_newest ? own_record(match, ack->echo) : NULL;
    if (echoed) {
        double held = (double)ack->echo_held / FH_TICK_PARTS / clock->tick_rate;
        fh_estimate_add(&clock->rtt, fmax(0, client->now - echoed->sent_at - held));
        client->rtt.sum += clock->rtt.mean;
        client->rtt.weight++;
    }
    const fh_record *sampled = ack->has_sample ? own_record(match, ack->sample) : NULL;
    if (sampled) {
        double early = (double)ack->sample_early / FH_TICK_PARTS;
        double arrival = (fh_clock_reading(match, ack->sample) - early) / clock->tick_rate;
        fh_estimate_add(&clock->uplink, arrival - sampled->due_at);
        match->timing_samples++;
        match->timed_at = client->now;
        client->stats.input_wait_ticks += (early - client->stats.input_wait_ticks) / 8;
        client->input_wait.sum += fmax(0, early);
        client->input_wait.weight++;
    }
}

static void keep_external_tick(fh_client *client, const fh_external_window *externals, int index,
                               fh_tick tick) {
    fh_client_match *match = client->match;
    const fh_external_tick *told = &externals->ticks[index];
    fh_server_input_record *actual = &match->actual[tick & (fh_tick)(match->history_size - 1)];
    if (actual->after > tick) {
        return;
    }
    actual->after = tick + 1;
    actual->substituted = told->substituted;
    if (actual->substituted) {
        actual->command = externals->commands[index];
        client->stats.missed_inputs += match->running && tick >= match->start;
    }
    actual->external =
        (fh_external_input){{told->push[0], told->push[1]}, told->has_target, told->target};
    fh_external_add_orders(&actual->external, tick, externals->orders, externals->order_count);
}

/* What the server will go on feeding the pawn, unless it hears or says otherwise. */
static void read_outlook(fh_client_match *match, const fh_snapshot *snapshot) {
    const fh_external_window *externals = &snapshot->externals;
    match->plan_count = externals->order_count;
    memcpy(match->plan, externals->orders,
           (size_t)externals->order_count * sizeof *externals->orders);
    if (externals->count > 0) {
        const fh_record *own = own_record(match, snapshot->tick - 1);
        match->last_external = externals->ticks[externals->count - 1];
        if (match->last_external.substituted) {
            match->server_command = externals->commands[externals->count - 1];
        } else if (own) {
            match->server_command = own->command;
        }
    }
}

static void count_missing(fh_client *client, uint64_t serial) {
    fh_client_match *match = client->match;
    if (match->newest_sequence == 0) {
        match->first_serial = match->newest_serial = serial;
    } else if (serial > match->newest_serial) {
        client->stats.snapshots_lost += serial - match->newest_serial - 1;
        match->newest_serial = serial;
    } else if (serial > match->first_serial && client->stats.snapshots_lost > 0) {
        client->stats.snapshots_lost--;
    }
}

static void take_in(fh_client *client, const fh_snapshot *snapshot) {
    fh_client_match *match = client->match;
    bool newest = snapshot->sequence > match->newest_sequence;
    count_missing(client, snapshot->serial);
    if (newest) {
        match->pawn = snapshot->pawn;
        match->newest_sequence = snapshot->sequence;
        match->newest_tick = snapshot->tick;
        match->has_news = true;
        client->clock.snapshot_interval =
            (double)snapshot->interval_ticks / client->clock.tick_rate;
        read_outlook(match, snapshot);
        fh_events_hear(client, snapshot);
    }
    const fh_input_ack *ack = &snapshot->ack;
    if (!ack->any || ack->generation == client->generation) {
        for (int i = 0; i < snapshot->externals.count; i++) {
            keep_external_tick(client, &snapshot->externals, i,
                               snapshot->tick - (fh_tick)(snapshot->externals.count - i));
        }
        if (ack->any) {
            read_ack(client, ack);
        }
    }
    fh_interpolation_hear(client, snapshot, newest);
    client->stats.snapshots++;
}

static bool is_consistent(const fh_client_match *match, const fh_snapshot *snapshot) {
    for (int i = 0; i < snapshot->predicted_count; i++) {
        if (snapshot->predicted_remotes[i].pawn == snapshot->pawn) {
            return false;
        }
    }
    for (int i = 0; i < snapshot->update_count; i++) {
        if (snapshot->updates[i].slot == fh_slot_of(snapshot->pawn)) {
            return false;
        }
    }
    return match->newest_sequence == 0 ||
           (snapshot->pawn == match->pawn &&
            snapshot->sequence == fh_widen(snapshot->low_sequence, match->newest_sequence) &&
            (snapshot->sequence > match->newest_sequence) == (snapshot->tick > match->newest_tick));
}

bool fh_snapshot_receive(fh_client *client, fh_stream *stream) {
    fh_client_match *match = client->match;
    fh_snapshot *snapshot = &client->snapshot;
    fh_code_snapshot_head(stream, snapshot);
    uint64_t sequence = fh_widen(snapshot->low_sequence, match->newest_sequence);
    int spare_snapshots = match->received_size - fh_baseline_window(match->offer.snapshot_rate);
    if (snapshot->epoch != (match->offer.epoch & FH_NIBBLE_MASK) ||
        sequence + (uint64_t)spare_snapshots <= match->newest_sequence) {
        return !stream->failed;
    }
    const fh_received *baseline =
        snapshot->age ? find_snapshot(match, sequence - snapshot->age) : NULL;
    if (snapshot->age && !baseline) {
        return false;
    }
    fh_snapshot_past past = {&client->codecs, baseline ? &baseline->summary : NULL, past_exact,
                             past_predictor, client};
    fh_code_snapshot_own(stream, &past, snapshot);
    fh_code_snapshot_others(stream, &past, snapshot);
    if (!fh_stream_ended(stream) || !is_consistent(match, snapshot) ||
        find_snapshot(match, snapshot->sequence)) {
        return false;
    }
    if (keep(client, snapshot)) {
        take_in(client, snapshot);
    }
    return true;
}

const fh_received *fh_snapshot_usable(const fh_client_match *match, fh_tick latest) {
    for (int age = 0; age < match->received_size; age++) {
        const fh_received *received = find_snapshot(match, match->newest_sequence - (uint64_t)age);
        if (received && received->summary.tick <= latest &&
            received->summary.revision <= fh_world_revision(match->world)) {
            return received;
        }
    }
    return NULL;
}
