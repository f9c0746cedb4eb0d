#include "client/connection/replication.h"

#include "client/connection/kept_bodies.h"
#include "shared/base/assert.h"
#include "shared/base/report.h"
#include "shared/world/timeline.h"

#include <stdlib.h>
#include <string.h>

enum {
    REORDERED_SNAPSHOTS = 16,
    SLOW_FRAME_TICKS = 3,
    TOO_FAR_SECONDS = 10,
    UNUSABLE_SECONDS = 20
};

static fh_kept_snapshot *place_of(const fh_replication *replication, uint64_t sequence) {
    const size_t place = (size_t)(sequence % (uint64_t)replication->ring_snapshots);
    return (void *)(replication->snapshots + place * replication->snapshot_size);
}

bool fh_replication_init(fh_replication *replication) {
    fh_arena *arena = replication->arena;
    replication->ring_ticks = fh_history_ticks(replication->offer.tick_rate);
    replication->ring_snapshots =
        fh_baseline_window(replication->offer.snapshot_rate) + REORDERED_SNAPSHOTS;
    size_t ticks = (size_t)replication->ring_ticks, kept = (size_t)replication->ring_snapshots;
    FH_ASSERT((ticks & (ticks - 1)) == 0);
    replication->snapshot_size =
        fh_size_with_stepped_set(replication->common->rules, offsetof(fh_kept_snapshot, objects),
                                 _Alignof(fh_kept_snapshot));
    replication->commands = fh_arena_take(arena, ticks, sizeof(fh_sent_command));
    replication->snapshots = fh_arena_take(arena, kept, replication->snapshot_size);
    replication->server_steps.item_size = sizeof(fh_server_step);
    return replication->commands && replication->snapshots &&
           fh_ring_reserve(&replication->server_steps, 1, 0);
}

bool fh_replication_make_room_for_bodies(fh_replication *replication, int count) {
    const int most_updates = FH_MAX_PREDICTED_BODIES + FH_MAX_BODY_UPDATES;
    int predicted = count < FH_MAX_PREDICTED_BODIES ? count : FH_MAX_PREDICTED_BODIES;
    bool has_room = true;
    for (int i = 0; has_room && i < replication->ring_snapshots; i++) {
        fh_kept_snapshot *kept = place_of(replication, (uint64_t)i);
        has_room = fh_list_reserve(&kept->bodies, predicted, sizeof(fh_saved_body)) &&
                   fh_list_reserve(&kept->body_updates, count < most_updates ? count : most_updates,
                                   sizeof(fh_body_update));
    }
    return has_room;
}

void fh_replication_free(fh_replication *replication) {
    for (int i = 0; replication->snapshots && i < replication->ring_snapshots; i++) {
        const fh_kept_snapshot *kept = place_of(replication, (uint64_t)i);
        free(kept->coarse.items);
        free(kept->predicted_remotes.items);
        free(kept->bodies.items);
        free(kept->body_updates.items);
    }
    free(replication->server_steps.items);
    free(replication->sleepers.items);
}

size_t fh_replication_buffer_bytes(const fh_replication *replication) {
    size_t bytes = fh_ring_bytes(&replication->server_steps);
    for (int i = 0; i < replication->ring_snapshots; i++) {
        const fh_kept_snapshot *kept = place_of(replication, (uint64_t)i);
        bytes += (size_t)kept->coarse.capacity * fh_delta_bytes(&replication->codecs->coarse) +
                 (size_t)kept->predicted_remotes.capacity * sizeof(fh_predicted_remote);
    }
    return bytes;
}

/* ---- Commands, going up ---- */

static fh_sent_command *command_at(const fh_replication *replication, fh_tick tick) {
    return &replication->commands[tick & (fh_tick)(replication->ring_ticks - 1)];
}

void fh_replication_restart(fh_replication *replication, fh_tick from, fh_tick start) {
    FH_ASSERT(start - from < (fh_tick)replication->ring_ticks);
    replication->generation = (replication->generation + 1) & FH_NIBBLE_MASK;
    replication->has_started = true;
    replication->start = replication->end = start;
    replication->acked = 0;
    replication->timing_samples = 0;
    replication->unread_until = replication->newest_tick;
    replication->timed_at = replication->connection->now;
    replication->steps_needed = from;
    memset(replication->server_steps.items, 0, fh_ring_bytes(&replication->server_steps));
    for (fh_tick tick = from; tick != start; tick++) {
        command_at(replication, tick)->command = replication->last_command;
    }
}

fh_command *fh_replication_add_command(fh_replication *replication, double due_at) {
    fh_sent_command *sent = command_at(replication, replication->end++);
    sent->due_at = due_at;
    sent->sent_at = replication->connection->now;
    return &sent->command;
}

/* The last `count` commands, as a delta from the newest that the server is known to have. */
static fh_stream *write_inputs(fh_replication *replication, int count, fh_datagram *datagram) {
    FH_ASSERT(count <= FH_MAX_INPUTS_A_MESSAGE);
    fh_inputs *inputs = &replication->common->inputs;
    fh_tick unacked = replication->end - replication->acked;
    bool has_baseline = replication->acked > 0 && unacked < FH_INPUT_BUFFER_TICKS &&
                        unacked < (fh_tick)replication->ring_ticks - 1;
    inputs->epoch = replication->offer.epoch;
    inputs->generation = replication->generation;
    inputs->acked_sequence = (uint16_t)replication->newest_sequence;
    inputs->loss = (uint8_t)(replication->connection->link.recent_loss * 16);
    inputs->newest_tick = (uint16_t)(replication->end - 1);
    inputs->baseline_age = has_baseline ? (int)unacked : 0;
    inputs->count = count;
    for (int i = 0; i < count; i++) {
        inputs->commands[i] =
            command_at(replication, replication->end - (fh_tick)(count - i))->command;
    }
    const fh_command *baseline = &command_at(replication, replication->acked - 1)->command;
    fh_stream *stream = fh_datagram_begin(datagram);
    fh_code_kind(stream, FH_DATAGRAM_INPUTS);
    fh_code_inputs_head(stream, inputs);
    fh_code_inputs_body(stream, replication->codecs, has_baseline ? baseline->words : NULL, inputs);
    return stream;
}

/* Each command is repeated until it is acknowledged, or could no longer arrive in time. */
void fh_replication_send_inputs(fh_replication *replication, int fresh, double margin,
                                int predicted_remotes) {
    fh_client_connection *connection = replication->connection;
    if (fresh == 0) {
        return;
    }
    fh_tick first =
        replication->acked > replication->start ? replication->acked : replication->start;
    double useful = fmin(fresh + ceil(margin) + 1, (double)(replication->end - first));
    int count = (int)fmin(useful, FH_MAX_INPUTS_A_MESSAGE);
    replication->common->inputs.predicted_remotes = predicted_remotes;
    fh_datagram datagram;
    while (fh_stream_bits_written(write_inputs(replication, count, &datagram)) / 8 >=
           FH_MAX_PAYLOAD_BYTES) {
        count /= 2;
    }
    fh_session_send(&connection->session, &datagram);
    /* At a low frame rate, the next message would come too late to make up for this one. */
    if (fresh >= SLOW_FRAME_TICKS) {
        write_inputs(replication, count, &datagram);
        fh_session_send(&connection->session, &datagram);
    }
    /* If the inputs bring back no timing, pings have to. */
    if (connection->now - replication->timed_at < FH_HISTORY_SECONDS) {
        connection->pinged_at = connection->now;
    }
}

/* ---- What the server feeds the own pawn ---- */

static fh_server_step *step_at(const fh_replication *replication, fh_tick tick) {
    return fh_ring_at(&replication->server_steps, tick);
}

const fh_server_step *fh_replication_server_step(const fh_replication *replication, fh_tick tick) {
    const fh_server_step *step = step_at(replication, tick);
    return step->after == tick + 1 ? step : NULL;
}

const fh_command *fh_replication_command(const fh_replication *replication, fh_tick tick) {
    const fh_server_step *step = fh_replication_server_step(replication, tick);
    return step && step->substituted ? &step->command : &command_at(replication, tick)->command;
}

static void add_orders(fh_external_input *external, fh_tick tick, const fh_scheduled_order *orders,
                       int count) {
    for (int i = 0; i < count && external->order_count < FH_MAX_ORDERS_A_TICK; i++) {
        if (orders[i].tick == tick) {
            external->orders[external->order_count++] = orders[i].order;
        }
    }
}

void fh_replication_external(const fh_replication *replication, fh_tick tick,
                             fh_external_input *external) {
    const fh_server_step *step = fh_replication_server_step(replication, tick);
    if (step) {
        *external = step->external;
        return;
    }
    external->has_target = replication->last_external.has_target;
    external->target = replication->last_external.target;
    add_orders(external, tick, replication->orders, replication->order_count);
}

/* ---- Snapshots, coming down ---- */

const fh_kept_snapshot *fh_replication_find(const fh_replication *replication, uint64_t sequence) {
    const fh_kept_snapshot *kept = place_of(replication, sequence);
    return sequence != 0 && kept->summary.sequence == sequence ? kept : NULL;
}

static const int32_t *past_exact(void *user, uint64_t sequence, fh_pawn_id pawn) {
    const fh_kept_snapshot *kept = fh_replication_find(user, sequence);
    if (pawn == kept->summary.pawn) {
        return kept->state.words;
    }
    int at = fh_summary_predicted_remote(&kept->summary, pawn);
    return at >= 0 ? fh_kept_remote(kept, at)->state.words : NULL;
}

/* A slot's words in a snapshot, and the age that they were sent with; or NULL. */
static const int32_t *past_coarse(const fh_replication *replication, uint64_t sequence, int slot,
                                  uint8_t *age) {
    const fh_kept_snapshot *kept = fh_replication_find(replication, sequence);
    int at = kept ? fh_summary_slot(&kept->summary, slot) : -1;
    if (at < 0) {
        return NULL;
    }
    *age = kept->summary.updated[at].age;
    return (const int32_t *)kept->coarse.items + at * replication->codecs->coarse.layout.count;
}

static bool past_predictor(void *user, uint64_t sequence, int slot, fh_delta_predictor *predictor) {
    const fh_replication *replication = user;
    uint8_t gap = 0, unused = 0;
    predictor->baseline = past_coarse(replication, sequence - predictor->age, slot, &gap);
    predictor->gap =
        fh_usable_gap(predictor->age, gap, fh_baseline_window(replication->offer.snapshot_rate));
    predictor->older =
        past_coarse(replication, sequence - predictor->age - predictor->gap, slot, &unused);
    return predictor->baseline && predictor->older;
}

/* It takes no more room than the most that it has held. */
static bool copy_into(fh_list *list, const void *items, int count, size_t size) {
    list->count = 0;
    return count == 0 ||
           (fh_list_reserve(list, count, size) && fh_list_add(list, items, count, size, NULL));
}

static bool keep(fh_replication *replication, const fh_snapshot *snapshot) {
    fh_kept_snapshot *kept = place_of(replication, snapshot->sequence);
    kept->summary.sequence = 0;
    if (!copy_into(&kept->predicted_remotes, snapshot->predicted_remotes, snapshot->predicted_count,
                   sizeof(fh_predicted_remote)) ||
        !copy_into(&kept->coarse, snapshot->updates[0].coarse, snapshot->update_count,
                   fh_delta_bytes(&replication->codecs->coarse)) ||
        !fh_keep_bodies(replication, snapshot, kept)) {
        return false;
    }
    fh_snapshot_summarise(snapshot, &kept->summary);
    kept->state = snapshot->state;
    kept->are_remotes_redacted = snapshot->are_remotes_redacted;
    kept->disturbed_until = snapshot->disturbed_until;
    fh_stepped_set_copy(&kept->objects, &snapshot->objects);
    return true;
}

/* NULL unless the ring holds the player's own command for that tick, of this generation. */
static const fh_sent_command *find_sent(const fh_replication *replication, fh_tick tick) {
    bool is_held = tick >= replication->start && tick < replication->end &&
                   replication->end - tick <= (fh_tick)replication->ring_ticks;
    return is_held ? command_at(replication, tick) : NULL;
}

static double ticks_since_start(const fh_replication *replication, fh_tick tick) {
    return (double)fh_ticks_between(replication->offer.start_tick, tick);
}

/* Which commands have arrived, and when: the local clock is steered by that. */
static void read_ack(fh_replication *replication, const fh_input_ack *ack) {
    fh_client_connection *connection = replication->connection;
    fh_link_estimate *link = &connection->link;
    int rate = replication->offer.tick_rate;
    if (ack->has_newest && find_sent(replication, ack->newest) &&
        ack->newest >= replication->acked) {
        replication->acked = ack->newest + 1;
    }
    const fh_sent_command *echoed = ack->has_newest ? find_sent(replication, ack->echo) : NULL;
    if (echoed) {
        double held = (double)ack->echo_held / FH_TICK_PARTS / rate / fh_time_scale(link->dilation);
        fh_estimate_add(&link->rtt, fmax(0, connection->now - echoed->sent_at - held));
        link->rtt_mean.sum += link->rtt.mean;
        link->rtt_mean.weight++;
    }
    const fh_sent_command *sampled = ack->has_sample ? find_sent(replication, ack->sample) : NULL;
    if (sampled) {
        double early = (double)ack->sample_early / FH_TICK_PARTS;
        double arrival = (ticks_since_start(replication, ack->sample) - early) / rate;
        fh_estimate_add(&link->uplink, arrival - sampled->due_at);
        replication->timing_samples++;
        replication->timed_at = connection->now;
        connection->stats->input_wait_ticks += (early - connection->stats->input_wait_ticks) / 8;
        link->input_wait_mean.sum += fmax(0, early);
        link->input_wait_mean.weight++;
    }
}

/* Without the memory the oldest are lost, and a correction may go unproved. */
static void make_room_for_steps(fh_replication *replication, fh_tick end) {
    if (replication->has_started && end > replication->steps_needed) {
        const fh_tick count = end - replication->steps_needed,
                      most = (fh_tick)replication->ring_ticks;
        (void)fh_ring_reserve(&replication->server_steps, (int)(count < most ? count : most),
                              replication->steps_end);
    }
    replication->steps_end = end > replication->steps_end ? end : replication->steps_end;
}

static void read_server_steps(fh_replication *replication, const fh_snapshot *snapshot) {
    const fh_external_window *externals = &snapshot->externals;
    make_room_for_steps(replication, snapshot->tick);
    for (int i = 0; i < externals->count; i++) {
        const fh_external_tick *fed = &externals->ticks[i];
        fh_tick tick = snapshot->tick - (fh_tick)(externals->count - i);
        fh_server_step *step = step_at(replication, tick);
        if (step->after > tick) {
            continue;
        }
        step->after = tick + 1;
        step->substituted = fed->substituted;
        if (step->substituted) {
            step->command = externals->commands[i];
            replication->connection->stats->missed_inputs +=
                replication->has_started && tick >= replication->start;
        }
        step->external = (fh_external_input){{fed->push[0], fed->push[1]},
                                             fed->stack,
                                             .has_target = fed->has_target,
                                             .target = fed->target};
        if (externals->has_bodies) {
            step->external.bodies = externals->bodies[i];
        }
        add_orders(&step->external, tick, externals->orders, externals->order_count);
    }
}

static void read_newest(fh_replication *replication, const fh_snapshot *snapshot) {
    const fh_external_window *externals = &snapshot->externals;
    if (snapshot->tick - replication->newest_tick > FH_MAX_EXTERNAL_TICKS) {
        replication->gap_until = snapshot->tick - FH_MAX_EXTERNAL_TICKS;
    }
    replication->pawn = snapshot->pawn;
    replication->newest_sequence = snapshot->sequence;
    replication->newest_tick = snapshot->tick;
    replication->has_news = true;
    replication->connection->link.dilation = snapshot->dilation;
    replication->connection->link.snapshot_interval =
        (double)snapshot->interval_ticks / replication->offer.tick_rate;
    replication->order_count = externals->order_count;
    memcpy(replication->orders, externals->orders,
           (size_t)externals->order_count * sizeof *externals->orders);
    if (externals->count > 0) {
        const fh_sent_command *sent = find_sent(replication, snapshot->tick - 1);
        replication->last_external = externals->ticks[externals->count - 1];
        if (replication->last_external.substituted) {
            replication->last_command = externals->commands[externals->count - 1];
        } else if (sent) {
            replication->last_command = sent->command;
        }
    }
}

static void count_missing(fh_replication *replication, uint64_t serial) {
    uint64_t *lost = &replication->connection->stats->snapshots_lost;
    if (replication->newest_sequence == 0) {
        replication->first_serial = replication->newest_serial = serial;
    } else if (serial > replication->newest_serial) {
        *lost += serial - replication->newest_serial - 1;
        replication->newest_serial = serial;
    } else if (serial > replication->first_serial && *lost > 0) {
        (*lost)--;
    }
}

static void apply(fh_replication *replication, const fh_snapshot *snapshot) {
    count_missing(replication, snapshot->serial);
    if (snapshot->sequence > replication->newest_sequence) {
        read_newest(replication, snapshot);
    }
    if (!snapshot->ack.any || snapshot->ack.generation == replication->generation) {
        read_server_steps(replication, snapshot);
        if (snapshot->ack.any) {
            read_ack(replication, &snapshot->ack);
        }
    } else if (snapshot->tick > replication->unread_until) {
        replication->unread_until = snapshot->tick;
    }
    replication->connection->stats->snapshots++;
}

static bool is_consistent(const fh_replication *replication, const fh_snapshot *snapshot) {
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
    return replication->newest_sequence == 0 ||
           (snapshot->pawn == replication->pawn &&
            snapshot->sequence == fh_widen(snapshot->low_sequence, replication->newest_sequence) &&
            (snapshot->sequence > replication->newest_sequence) ==
                (snapshot->tick > replication->newest_tick));
}

bool fh_replication_read_snapshot(fh_replication *replication, fh_stream *stream,
                                  const fh_snapshot **read) {
    fh_snapshot *snapshot = &replication->common->snapshot;
    fh_code_snapshot_head(stream, snapshot);
    uint64_t sequence = fh_widen(snapshot->low_sequence, replication->newest_sequence);
    int spare_snapshots =
        replication->ring_snapshots - fh_baseline_window(replication->offer.snapshot_rate);
    if (snapshot->epoch != (replication->offer.epoch & FH_NIBBLE_MASK) ||
        sequence + (uint64_t)spare_snapshots <= replication->newest_sequence) {
        return !stream->failed;
    }
    const fh_kept_snapshot *baseline =
        snapshot->age ? fh_replication_find(replication, sequence - snapshot->age) : NULL;
    if (snapshot->age && !baseline) {
        return false;
    }
    fh_body_ids predicted_bodies;
    fh_snapshot_past past = {
        replication->codecs, baseline ? &baseline->summary : NULL,
        past_exact,          past_predictor,
        replication,         fh_kept_bodies_past(replication, baseline, &predicted_bodies)};
    fh_code_snapshot_own(stream, &past, snapshot);
    fh_code_snapshot_others(stream, &past, snapshot);
    if (!fh_stream_ended(stream) || !is_consistent(replication, snapshot) ||
        fh_replication_find(replication, snapshot->sequence)) {
        return false;
    }
    if (keep(replication, snapshot)) {
        apply(replication, snapshot);
        *read = snapshot;
    }
    return true;
}

const fh_kept_snapshot *fh_replication_snapshot(const fh_replication *replication,
                                                const fh_world *world, fh_tick latest) {
    for (int age = 0; age < replication->ring_snapshots; age++) {
        const fh_kept_snapshot *kept =
            fh_replication_find(replication, replication->newest_sequence - (uint64_t)age);
        if (kept && kept->summary.tick <= latest &&
            kept->summary.revision <= fh_world_revision(world)) {
            return kept;
        }
    }
    return NULL;
}

/* ---- Once an update ---- */

/* Snapshots that come in a burst say only how long the burst was held up, so only the last counts.
 */
void fh_replication_begin_update(fh_replication *replication) {
    if (replication->has_news) {
        double time =
            ticks_since_start(replication, replication->newest_tick) / replication->offer.tick_rate;
        fh_link_estimate *link = &replication->connection->link;
        fh_estimate_add(&link->downlink,
                        time - fh_link_game_time(link, replication->connection->now, 0));
    }
}

/* Snapshots may keep coming, each older than the history can bridge. */
static void give_up_if_unusable(fh_replication *replication) {
    fh_client_connection *connection = replication->connection;
    double rtt = connection->link.rtt.mean;
    if (rtt > FH_HISTORY_SECONDS / 2.0 && replication->unusable_seconds > TOO_FAR_SECONDS) {
        fh_error_set(&connection->detail, FH_ERROR_NETWORK,
                     "a round trip of %.0f ms is too long to predict across", rtt * 1000);
        fh_client_connection_close(connection, FH_REASON_TOO_SLOW);
    } else if (replication->unusable_seconds > UNUSABLE_SECONDS) {
        fh_error_set(&connection->detail, FH_ERROR_NETWORK,
                     "for %d s no snapshot was recent enough to predict from; the server may be "
                     "overloaded",
                     UNUSABLE_SECONDS);
        fh_client_connection_close(connection, FH_REASON_TOO_SLOW);
    }
}

void fh_replication_end_update(fh_replication *replication, bool has_predicted) {
    fh_client_connection *connection = replication->connection;
    if (has_predicted) {
        replication->unusable_seconds = 0;
    } else if (replication->has_news || replication->unusable_seconds > 0) {
        replication->unusable_seconds += connection->frame_seconds;
    }
    if (replication->has_news && has_predicted) {
        fh_client_connection_note_snapshot(connection);
    } else if (replication->has_news) {
        give_up_if_unusable(replication);
    }
    replication->has_news = false;
}
