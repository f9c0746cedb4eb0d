#include "client/internal.h"

#include <stdlib.h>
#include <string.h>

static fh_received *place_of(const fh_match *match, uint64_t frame) {
    return &match->received[frame % (uint64_t)match->received_size];
}

static const fh_received *find_frame(const fh_match *match, uint64_t frame) {
    const fh_received *received = place_of(match, frame);
    return frame != 0 && received->summary.frame == frame ? received : NULL;
}

static const int32_t *past_exact(void *user, uint64_t frame, fh_pawn_id pawn) {
    const fh_received *received = find_frame(((fh_client *)user)->match, frame);
    if (pawn == received->summary.pawn) {
        return received->state.words;
    }
    int at = fh_summary_companion(&received->summary, pawn);
    return at >= 0 ? received->companions[at].state.words : NULL;
}

/* A slot's words in a frame, and the age that they were sent with; or NULL. */
static const int32_t *past_coarse(const fh_client *client, uint64_t frame, int slot, uint8_t *age) {
    const fh_received *received = find_frame(client->match, frame);
    int at = received ? fh_summary_slot(&received->summary, slot) : -1;
    if (at < 0) {
        return NULL;
    }
    *age = received->summary.sighted[at].age;
    return received->coarse + at * client->codecs.coarse.layout.count;
}

static bool past_trend(void *user, uint64_t frame, int slot, fh_trend *trend) {
    const fh_client *client = user;
    uint8_t gap = 0, unused = 0;
    trend->baseline = past_coarse(client, frame - trend->age, slot, &gap);
    trend->gap =
        fh_usable_gap(trend->age, gap, fh_baseline_frames(client->match->offer.snapshot_rate));
    trend->older = past_coarse(client, frame - trend->age - trend->gap, slot, &unused);
    return trend->baseline && trend->older;
}

static bool keep(fh_client *client, const fh_snapshot *snapshot) {
    fh_received *received = place_of(client->match, snapshot->frame);
    if (snapshot->companion_count > 0) {
        if (!received->companions) {
            received->companions = malloc(FH_MAX_COMPANIONS * sizeof *received->companions);
        }
        if (!received->companions) {
            return false;
        }
        memcpy(received->companions, snapshot->companions,
               (size_t)snapshot->companion_count * sizeof *received->companions);
    }
    fh_snapshot_summarise(snapshot, &received->summary);
    received->generation = snapshot->receipt.any ? snapshot->receipt.generation : -1;
    received->state = snapshot->state;
    memcpy(received->coarse, snapshot->sightings[0].coarse,
           (size_t)snapshot->sighting_count * fh_delta_bytes(&client->codecs.coarse));
    return true;
}

static const fh_record *own_record(const fh_match *match, fh_tick tick) {
    const fh_record *record = fh_record_at(match, tick);
    return tick >= match->start && tick < match->head && record->made_for == tick + 1 ? record
                                                                                      : NULL;
}

static void read_receipt(fh_client *client, const fh_receipt *receipt) {
    fh_match *match = client->match;
    fh_clock *clock = &client->clock;
    if (receipt->has_newest && own_record(match, receipt->newest) &&
        receipt->newest >= match->inputs_acked) {
        match->inputs_acked = receipt->newest + 1;
    }
    const fh_record *echoed = receipt->has_newest ? own_record(match, receipt->echo) : NULL;
    if (echoed) {
        double held = (double)receipt->echo_held / FH_TICK_PARTS / clock->tick_rate;
        fh_estimate_add(&clock->rtt, fmax(0, client->now - echoed->sent_at - held));
        client->rtt.sum += clock->rtt.mean;
        client->rtt.weight++;
    }
    const fh_record *sampled = receipt->has_sample ? own_record(match, receipt->sample) : NULL;
    if (sampled) {
        double early = (double)receipt->sample_early / FH_TICK_PARTS;
        double arrival = (fh_clock_reading(match, receipt->sample) - early) / clock->tick_rate;
        fh_estimate_add(&clock->uplink, arrival - sampled->due_at);
        match->timing_samples++;
        match->timed_at = client->now;
        client->stats.input_wait_ticks += (early - client->stats.input_wait_ticks) / 8;
        client->input_wait.sum += fmax(0, early);
        client->input_wait.weight++;
    }
}

static void keep_fed_tick(fh_client *client, const fh_feed *feed, int index, fh_tick tick) {
    fh_match *match = client->match;
    const fh_fed_tick *told = &feed->ticks[index];
    fh_fed *fed = &match->fed[tick & (fh_tick)(match->history_size - 1)];
    if (fed->after > tick) {
        return;
    }
    fed->after = tick + 1;
    fed->substituted = told->substituted;
    if (fed->substituted) {
        fed->command = feed->commands[index];
        client->stats.missed_inputs += match->running && tick >= match->start;
    }
    fed->outside = (fh_outside){{told->push[0], told->push[1]}, told->has_target, told->target};
    fh_outside_add_orders(&fed->outside, tick, feed->orders, feed->order_count);
}

/* What the server will go on feeding the pawn, unless it hears or says otherwise. */
static void read_outlook(fh_match *match, const fh_snapshot *snapshot) {
    const fh_feed *feed = &snapshot->feed;
    match->plan_count = feed->order_count;
    memcpy(match->plan, feed->orders, (size_t)feed->order_count * sizeof *feed->orders);
    if (feed->count > 0) {
        const fh_record *own = own_record(match, snapshot->tick - 1);
        match->last_fed = feed->ticks[feed->count - 1];
        if (match->last_fed.substituted) {
            match->server_command = feed->commands[feed->count - 1];
        } else if (own) {
            match->server_command = own->command;
        }
    }
}

static void count_missing(fh_client *client, uint64_t serial) {
    fh_match *match = client->match;
    if (match->newest_frame == 0) {
        match->first_serial = match->newest_serial = serial;
    } else if (serial > match->newest_serial) {
        client->stats.snapshots_lost += serial - match->newest_serial - 1;
        match->newest_serial = serial;
    } else if (serial > match->first_serial && client->stats.snapshots_lost > 0) {
        client->stats.snapshots_lost--;
    }
}

static void take_in(fh_client *client, const fh_snapshot *snapshot) {
    fh_match *match = client->match;
    bool newest = snapshot->frame > match->newest_frame;
    count_missing(client, snapshot->serial);
    if (newest) {
        match->pawn = snapshot->pawn;
        match->newest_frame = snapshot->frame;
        match->newest_tick = snapshot->tick;
        match->has_news = true;
        client->clock.snapshot_interval =
            (double)snapshot->interval_ticks / client->clock.tick_rate;
        read_outlook(match, snapshot);
        fh_events_hear(client, snapshot);
    }
    const fh_receipt *receipt = &snapshot->receipt;
    if (!receipt->any || receipt->generation == client->generation) {
        for (int i = 0; i < snapshot->feed.count; i++) {
            keep_fed_tick(client, &snapshot->feed, i,
                          snapshot->tick - (fh_tick)(snapshot->feed.count - i));
        }
        if (receipt->any) {
            read_receipt(client, receipt);
        }
    }
    fh_tracks_hear(client, snapshot, newest);
    client->stats.snapshots++;
}

static bool is_consistent(const fh_match *match, const fh_snapshot *snapshot) {
    for (int i = 0; i < snapshot->companion_count; i++) {
        if (snapshot->companions[i].pawn == snapshot->pawn) {
            return false;
        }
    }
    for (int i = 0; i < snapshot->sighting_count; i++) {
        if (snapshot->sightings[i].slot == fh_slot_of(snapshot->pawn)) {
            return false;
        }
    }
    return match->newest_frame == 0 ||
           (snapshot->pawn == match->pawn &&
            snapshot->frame == fh_widen(snapshot->low_frame, match->newest_frame) &&
            (snapshot->frame > match->newest_frame) == (snapshot->tick > match->newest_tick));
}

bool fh_snapshot_receive(fh_client *client, fh_stream *stream) {
    fh_match *match = client->match;
    fh_snapshot *snapshot = &client->snapshot;
    fh_code_snapshot_head(stream, snapshot);
    uint64_t frame = fh_widen(snapshot->low_frame, match->newest_frame);
    int spare_frames = match->received_size - fh_baseline_frames(match->offer.snapshot_rate);
    if (snapshot->epoch != (match->offer.epoch & FH_NIBBLE_MASK) ||
        frame + (uint64_t)spare_frames <= match->newest_frame) {
        return !stream->failed;
    }
    const fh_received *baseline = snapshot->age ? find_frame(match, frame - snapshot->age) : NULL;
    if (snapshot->age && !baseline) {
        return false;
    }
    fh_snapshot_past past = {&client->codecs, baseline ? &baseline->summary : NULL, past_exact,
                             past_trend, client};
    fh_code_snapshot_own(stream, &past, snapshot);
    fh_code_snapshot_others(stream, &past, snapshot);
    if (!fh_stream_ended(stream) || !is_consistent(match, snapshot) ||
        find_frame(match, snapshot->frame)) {
        return false;
    }
    if (keep(client, snapshot)) {
        take_in(client, snapshot);
    }
    return true;
}

const fh_received *fh_snapshot_usable(const fh_match *match, fh_tick latest) {
    for (int age = 0; age < match->received_size; age++) {
        const fh_received *received = find_frame(match, match->newest_frame - (uint64_t)age);
        if (received && received->summary.tick <= latest &&
            received->summary.revision <= fh_world_revision(match->world)) {
            return received;
        }
    }
    return NULL;
}
