/* The own pawn's commands, and what the server says that it fed the pawn. */
#include "client/connection/replication.h"

#include "shared/base/assert.h"

#include <string.h>

enum { SLOW_FRAME_TICKS = 3 };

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

/* ---- What a snapshot says of them ---- */

/* NULL unless the ring holds the player's own command for that tick, of this generation. */
static const fh_sent_command *find_sent(const fh_replication *replication, fh_tick tick) {
    bool is_held = tick >= replication->start && tick < replication->end &&
                   replication->end - tick <= (fh_tick)replication->ring_ticks;
    return is_held ? command_at(replication, tick) : NULL;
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
        double arrival = (fh_ticks_since_start(replication, ack->sample) - early) / rate;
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

static void read_latest_feed(fh_replication *replication, const fh_snapshot *snapshot) {
    const fh_external_window *externals = &snapshot->externals;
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

void fh_replication_read_steps(fh_replication *replication, const fh_snapshot *snapshot) {
    if (snapshot->sequence == replication->newest_sequence) {
        read_latest_feed(replication, snapshot);
    }
    if (!snapshot->ack.any || snapshot->ack.generation == replication->generation) {
        read_server_steps(replication, snapshot);
        if (snapshot->ack.any) {
            read_ack(replication, &snapshot->ack);
        }
    } else if (snapshot->tick > replication->unread_until) {
        replication->unread_until = snapshot->tick;
    }
}
