/* Reading the network: each message is authenticated, counted against its rate limit, and handed to
 * the module that it is for. */
#include "server/server.h"

#include "server/connection/messages.h"
#include "server/prefetch.h"
#include "shared/base/prefetch.h"

#include <string.h>

/* The readers are false for a message that is malformed, or has no place at its sender's stage. */

static bool answer_ping(const fh_match *match, fh_connection *connection, fh_stream *stream) {
    uint64_t stamp = fh_code_wide(stream, 0);
    if (!fh_stream_ended(stream)) {
        return false;
    }
    fh_datagram pong;
    fh_stream *out = fh_datagram_begin(&pong);
    fh_code_kind(out, FH_DATAGRAM_PONG);
    fh_code_wide(out, stamp);
    fh_code_seconds(out, match->clock / match->def.tick_rate);
    fh_code_dilation(out, match->dilation);
    fh_session_send(&connection->session, &pong);
    return true;
}

static bool answer_probe(fh_connection *connection, fh_stream *stream) {
    bool is_large = fh_code_probe(stream, false, FH_MAX_PAYLOAD_BYTES);
    if (!fh_stream_ended(stream)) {
        return false;
    }
    fh_session_send_probe(&connection->session, is_large);
    return true;
}

static bool read_inputs(fh_server *server, fh_player *player, fh_stream *stream, bool is_newest) {
    fh_inputs *inputs = &server->inputs;
    fh_inputs_outcome outcome =
        fh_input_buffer_read(&player->inputs, stream, is_newest, inputs, &player->counts);
    if (outcome == FH_INPUTS_RESTARTED) {
        fh_external_history_disown(&player->externals);
    }
    if (outcome >= FH_INPUTS_STORED) {
        fh_viewer_acknowledge(fh_viewer_of(&server->snapshots, player->pawn), inputs, is_newest);
    }
    return outcome != FH_INPUTS_MALFORMED;
}

static bool read_game_datagram(fh_server *server, fh_player *player, fh_stream *stream) {
    switch (fh_read_subject(stream)) {
    case FH_SUBJECT_MESSAGE:
        return fh_messages_read_unreliable(&server->match, player, stream);
    case FH_SUBJECT_ACK:
        return fh_object_replication_read_ack(&server->object_replication, player, stream);
    case FH_SUBJECT_AIMS:
        return fh_lag_compensation_read(&server->rewind, player->pawn, stream);
    default:
        return false;
    }
}

static bool read_datagram(fh_server *server, fh_connection *connection, fh_payload payload,
                          bool is_newest) {
    fh_stream stream = fh_stream_reader(payload.bytes, payload.size);
    switch (fh_code_kind(&stream, FH_DATAGRAM_PING)) {
    case FH_DATAGRAM_PING:
        return answer_ping(&server->match, connection, &stream);
    case FH_DATAGRAM_PROBE:
        return answer_probe(connection, &stream);
    case FH_DATAGRAM_INPUTS:
        if (connection->stage != FH_CONNECTION_PLAYING) {
            return connection->has_played; /* they were on their way when the level changed */
        }
        return read_inputs(server, connection->player, &stream, is_newest);
    case FH_DATAGRAM_GAME:
        return connection->has_played && read_game_datagram(server, connection->player, &stream);
    default:
        return false;
    }
}

static void begin_play(fh_server *server, fh_connection *connection) {
    bool had_played = connection->has_played;
    fh_connection_play(&server->listener, connection);
    if (connection->has_played && !had_played) {
        fh_auth_use_up(&server->admission.auth, &connection->ticket);
    }
    if (connection->stage != FH_CONNECTION_PLAYING) {
        return;
    }
    fh_object_replication_restart(&server->object_replication, connection->player);
    if (!fh_snapshots_restart(&server->snapshots, connection->player)) {
        fh_connection_close(&server->listener, connection, FH_REASON_FAILURE);
    }
}

static bool read_control(fh_server *server, fh_connection *connection, fh_payload payload) {
    fh_control control;
    if (!fh_control_read(payload.bytes, payload.size, &control)) {
        return false;
    }
    if (connection->stage < FH_CONNECTION_DOWNLOAD) {
        return fh_admission_read(&server->admission, connection, &control);
    }
    if (control.kind != FH_CONTROL_READY) {
        return control.kind == FH_CONTROL_GAME &&
               fh_messages_read_reliable(&server->listener, connection, &control);
    }
    if (control.epoch != server->match.epoch) {
        return true; /* the level has changed again meanwhile */
    }
    if (connection->stage != FH_CONNECTION_LOADING) {
        return false;
    }
    begin_play(server, connection);
    return true;
}

/* Only what is genuine counts against the rate limit, so that nobody can use up another's. */
static void read_message(fh_server *server, fh_connection *connection, const fh_net_event *event) {
    const fh_rate rate = {FH_MESSAGES_A_SECOND, FH_MESSAGES_AT_ONCE};
    fh_server_stats *stats = &server->match.stats;
    double now = fh_match_seconds(&server->match);
    bool is_reliable = event->delivery == FH_RELIABLE;
    fh_payload payload = {0};
    fh_opening opening = fh_session_open(&connection->session, event, server->opened, &payload);
    fh_reason fault = FH_REASON_NONE;
    if (opening == FH_OPENED_DUPLICATE) {
        stats->duplicates++;
    } else if (opening == FH_OPENED_FORGED) {
        stats->forged++;
        fault = FH_REASON_FORGED;
    } else if (!fh_bucket_take(is_reliable ? &connection->controls : &connection->datagrams, rate,
                               now)) {
        stats->flooded++;
        fault = FH_REASON_FLOODING;
    } else if (is_reliable
                   ? read_control(server, connection, payload)
                   : read_datagram(server, connection, payload, opening == FH_OPENED_NEWEST)) {
        connection->heard_at = now;
    } else {
        stats->malformed++;
        fault = FH_REASON_BAD_MESSAGE;
    }
    /* A bad datagram is only dropped. A reliable stream with a hole in it cannot go on. */
    if (fault != FH_REASON_NONE && is_reliable) {
        fh_connection_close(&server->listener, connection, fault);
    }
}

static void read_event(fh_server *server, const fh_net_event *event) {
    fh_connection *connection = &server->listener.connections[event->peer];
    if (event->kind == FH_NET_CONNECTED) {
        fh_admission_accept(&server->admission, event->peer);
    } else if (connection->stage == FH_CONNECTION_VACANT) {
        return;
    } else if (event->kind == FH_NET_MESSAGE) {
        read_message(server, connection, event);
    } else {
        fh_connection_lost(&server->listener, connection, event);
    }
}

static void read_batch(fh_server *server) {
    fh_datagram_batch *batch = &server->batch;
    for (int i = 0; i < batch->count; i++) {
        fh_prefetch_for_datagrams(server, i);
        read_event(server, &batch->datagrams[i]);
    }
    batch->count = 0;
    batch->size = 0;
}

/* False if it is no datagram, or there is no room. */
static bool add_to_batch(fh_server *server, const fh_net_event *event) {
    fh_datagram_batch *batch = &server->batch;
    if (event->kind != FH_NET_MESSAGE || event->delivery != FH_UNSEQUENCED || event->size == 0 ||
        batch->count == FH_COUNT(batch->datagrams) ||
        event->size > sizeof batch->bytes - batch->size) {
        return false;
    }
    fh_prefetch(&server->listener.connections[event->peer], sizeof(fh_connection));
    fh_net_event *copy = &batch->datagrams[batch->count++];
    *copy = *event;
    copy->bytes = memcpy(batch->bytes + batch->size, event->bytes, event->size);
    batch->size += event->size;
    return true;
}

void fh_server_receive(fh_server *server, double now) {
    fh_listener *listener = &server->listener;
    for (fh_net_event event; listener->transport.poll(listener->host, now, &event);) {
        if (!add_to_batch(server, &event)) {
            read_batch(server);
            read_event(server, &event);
        }
    }
    read_batch(server);
    fh_admission_challenge(&server->admission);
    fh_listener_expire_players(listener);
    fh_sim_sweep(&server->match.sim);
}
