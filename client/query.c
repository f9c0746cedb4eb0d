/* What a game and the tools ask of a client between updates. Each goes to the module that knows. */
#include "client/client.h"

#include <foothold/game_client.h>

/* While there are no ticks to run, messages still have to be read. */
static const double idle_seconds = 0.01;

/* ---- The connection ---- */

fh_client_status fh_client_state(const fh_client *client) {
    const fh_client_connection *connection = &client->connection;
    float progress = connection->stage > FH_STAGE_LEVEL ? 1.0F : 0.0F;
    if (connection->stage == FH_STAGE_LEVEL) {
        progress = (float)client->join.bytes.count / (float)client->join.offer.size;
    }
    return (fh_client_status){fh_client_connection_phase(connection),
                              progress,
                              connection->reason,
                              connection->status,
                              client->pawn,
                              client->levels_loaded};
}

fh_ticket fh_client_ticket(const fh_client *client) {
    return client->join.ticket;
}

fh_identity fh_client_server_identity(const fh_client *client) {
    return client->join.secrets.server;
}

double fh_client_next_update(const fh_client *client) {
    const fh_clock *clock = &client->clock;
    const fh_client_match *match = client->match;
    double ticks =
        client->connection.stage == FH_STAGE_PLAYING
            ? fmin(fh_clock_reading(clock, match->prediction.history.head) - clock->local,
                   fh_clock_reading(clock, match->replication.end) - fh_clock_input(clock))
            : 0;
    if (ticks <= 0 || ticks > 1) {
        return client->caller_time + idle_seconds;
    }
    return client->caller_time + (ticks + 1e-4) / (clock->tick_rate * clock->speed *
                                                   fh_time_scale(clock->link->dilation));
}

bool fh_client_wait(fh_client *client, double seconds) {
    const fh_client_connection *connection = &client->connection;
    bool can = connection->transport.wait && connection->session.host;
    if (can) {
        connection->transport.wait(connection->session.host, seconds);
    }
    return can;
}

static double mean_of(fh_mean mean) {
    return mean.weight > 0 ? mean.sum / mean.weight : 0;
}

fh_client_stats fh_client_statistics(const fh_client *client) {
    const fh_link_estimate *link = &client->connection.link;
    fh_client_stats stats = client->stats;
    stats.rtt_ms = link->rtt.mean * 1000;
    stats.jitter_ms = fh_estimate_deviation(&link->rtt) * 1000;
    stats.loss = link->loss;
    stats.time_scale = fh_time_scale(link->dilation);
    stats.interpolation_ms = client->clock.lag * 1000;
    stats.rtt_ms_mean = mean_of(link->rtt_mean) * 1000;
    stats.input_wait_ticks_mean = mean_of(link->input_wait_mean);
    stats.interpolation_ms_mean = mean_of(client->clock.lag_mean) * 1000;
    if (fh_client_running(client)) {
        const fh_prediction *prediction = &client->match->prediction;
        stats.input_wait_target_ticks = fh_clock_margin(&client->clock);
        stats.input_delay_ticks = client->clock.delay;
        stats.lead_ticks = (int)(prediction->history.head - prediction->history.confirmed_tick);
        stats.predicted_remotes = prediction->sim.pawns.count - 1;
    }
    return stats;
}

/* ---- The world ---- */

const fh_world *fh_client_world(const fh_client *client) {
    return client->match ? client->match->world : NULL;
}

bool fh_client_pawn(const fh_client *client, fh_pawn *pawn) {
    const fh_client_match *match = fh_client_running(client);
    if (match) {
        *pawn = fh_sim_view(match->world, &match->prediction.own, &match->prediction.own.state);
    }
    return match != NULL;
}

int fh_client_view(fh_client *client, fh_pawn *pawns, int capacity) {
    return fh_client_running(client) ? fh_view_draw(&client->match->view, pawns, capacity) : 0;
}

bool fh_client_solid(const fh_client *client, fh_solid_id solid, fh_solid_info *info) {
    return client->match && fh_view_solid(&client->match->view, solid, info);
}

bool fh_client_next_event(fh_client *client, fh_event *event) {
    return fh_event_queue_next(&client->event_queue, event);
}

/* ---- A game's objects, messages and casts ---- */

int fh_client_objects(const fh_client *client, const fh_object_type *type, fh_object *objects,
                      int capacity) {
    int count = fh_replicas_list(&client->replicas, type, objects, capacity);
    if (client->match && count < capacity) {
        count += fh_own_objects_list(&client->match->own_objects, type, objects + count,
                                     capacity - count);
    }
    return count;
}

bool fh_client_object(const fh_client *client, fh_object_id id, fh_object *object) {
    return fh_replicas_find(&client->replicas, id, object) ||
           (client->match && fh_own_objects_find(&client->match->own_objects, id, object));
}

bool fh_client_send(fh_client *client, const fh_message *message, fh_error *error) {
    fh_tick tick = fh_client_running(client) ? client->match->prediction.history.head : 0;
    return fh_client_messages_send(&client->messages, message, tick, error);
}

bool fh_client_aim(const fh_client *client, fh_tick tick, fh_aim *aim) {
    const fh_client_match *match = fh_client_running(client);
    return match && fh_aims_recall(&client->aims, &match->view, tick, aim);
}

bool fh_client_cast(const fh_client *client, const fh_cast *cast, fh_cast_hit *hit) {
    const fh_client_match *match = fh_client_running(client);
    return match && fh_aims_cast(&client->aims, &match->view, cast, hit);
}

void *fh_client_game_state(const fh_client *client) {
    return client->game_state;
}

fh_game_stats fh_client_game_statistics(const fh_client *client) {
    fh_game_stats stats = client->game_stats;
    stats.messages_waiting = client->messages.channel.waiting.count;
    return stats;
}

/* ---- inspect.h ---- */

size_t fh_client_buffer_bytes(const fh_client *client) {
    const fh_client_match *match = client->match;
    size_t bytes = fh_ring_bytes(&client->event_queue.unread);
    if (match) {
        bytes += fh_history_bytes(&match->prediction.history) +
                 fh_neighbours_bytes(&match->prediction.neighbours) +
                 fh_replication_buffer_bytes(&match->replication);
    }
    return bytes;
}

bool fh_client_add_probe(fh_client *client, const fh_client_probe *probe) {
    if (client->probes.count == FH_MAX_PROBES) {
        return false;
    }
    client->probes.items[client->probes.count++] = *probe;
    return true;
}

void fh_client_audit(fh_client *client) {
    client->probes.audits = true;
}

void fh_client_finish_audit(fh_client *client) {
    if (fh_client_running(client)) {
        fh_prediction_finish_audit(&client->match->prediction);
    }
}

bool fh_client_disturb(fh_client *client) {
    if (!fh_client_running(client)) {
        return false;
    }
    fh_prediction *prediction = &client->match->prediction;
    prediction->own.state.core.random ^= 1;
    fh_history_at(&prediction->history, prediction->history.head)->state.core.random ^= 1;
    fh_client_audit(client);
    return true;
}

bool fh_client_settled(const fh_client *client) {
    return fh_client_state(client).phase == FH_CLIENT_PLAYING &&
           client->match->prediction.is_settled;
}

const fh_level_offer *fh_client_level_offer(const fh_client *client) {
    return client->match ? &client->match->replication.offer : NULL;
}

const fh_state *fh_client_server_state(const fh_client *client, fh_tick *tick) {
    const fh_client_match *match = fh_client_running(client);
    if (match && tick) {
        *tick = match->prediction.history.confirmed_tick;
    }
    return match ? &match->prediction.history.confirmed : NULL;
}

fh_moment fh_client_local_moment(const fh_client *client) {
    return client->match ? fh_view_local_moment(&client->match->view) : (fh_moment){0};
}

fh_moment fh_client_remote_moment(const fh_client *client) {
    return client->match ? fh_view_remote_moment(&client->match->view) : (fh_moment){0};
}

bool fh_client_predicts(const fh_client *client, fh_pawn_id pawn) {
    return fh_client_running(client) && fh_view_predicted(&client->match->view, pawn);
}

fh_client_switches fh_client_switched(const fh_client *client) {
    return client->switches;
}

void fh_client_switch(fh_client *client, fh_client_switches switches) {
    client->switches = switches;
}
