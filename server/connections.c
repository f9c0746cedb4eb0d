#include "server/internal.h"

#include "server/game/hooks.h"
#include "shared/base/report.h"

static void vacate(fh_server *server, fh_connection *connection, fh_reason reason) {
    connection->stage = FH_CONNECTION_VACANT;
    fh_session_wipe(&connection->session);
    if (connection->player) {
        fh_player_part(server, connection->player, reason);
    }
}

void fh_connection_dismiss(fh_server *server, fh_connection *connection, fh_reason reason) {
    if (!connection->player && connection->stage != FH_CONNECTION_QUERIED) {
        server->stats.refusals++;
        server->stats.refusals_by_reason[reason]++;
        fh_log(server->def.logger, FH_LOG_INFO, "refused %s:%d: %s (%s)", connection->origin.host,
               connection->origin.port, fh_reason_text(reason), fh_reason_name(reason));
    }
    fh_session_hang_up(&connection->session, reason);
    vacate(server, connection, reason);
}

bool fh_connection_tell(fh_server *server, fh_connection *connection, const fh_control *control) {
    bool sent = fh_session_send_control(&connection->session, control);
    if (!sent) {
        fh_connection_dismiss(server, connection, FH_REASON_TIMED_OUT);
    }
    return sent;
}

static bool answer_ping(fh_server *server, fh_connection *connection, fh_stream *stream) {
    uint64_t stamp = fh_code_wide(stream, 0);
    if (!fh_stream_ended(stream)) {
        return false;
    }
    fh_datagram pong;
    fh_stream *out = fh_datagram_begin(&pong);
    fh_code_kind(out, FH_DATAGRAM_PONG);
    fh_code_wide(out, stamp);
    fh_code_seconds(out, fh_server_seconds(server));
    fh_session_send(&connection->session, &pong);
    return true;
}

static bool read_datagram(fh_server *server, fh_connection *connection, fh_payload payload,
                          bool newest) {
    fh_stream stream = fh_stream_reader(payload.bytes, payload.size);
    switch (fh_code_kind(&stream, FH_DATAGRAM_PING)) {
    case FH_DATAGRAM_PING:
        return answer_ping(server, connection, &stream);
    case FH_DATAGRAM_INPUTS:
        if (connection->stage != FH_CONNECTION_PLAYING) {
            return connection->has_played; /* they were on their way when the level changed */
        }
        return fh_player_read_inputs(server, connection->player, &stream, newest);
    case FH_DATAGRAM_GAME:
        return fh_game_read_datagram(server, connection, &stream);
    default:
        return false;
    }
}

static bool is_within_rate(const fh_server *server, fh_connection *connection,
                           fh_delivery delivery) {
    fh_rate rate = {FH_MESSAGES_A_SECOND, FH_MESSAGES_AT_ONCE};
    return fh_bucket_take(delivery == FH_RELIABLE ? &connection->controls : &connection->datagrams,
                          rate, fh_server_seconds(server));
}

/* A bad datagram is only dropped. A reliable stream with a hole in it cannot go on. */
static void reject(fh_server *server, fh_connection *connection, fh_delivery delivery,
                   uint64_t *counter, fh_reason reason) {
    ++*counter;
    if (delivery == FH_RELIABLE) {
        fh_connection_dismiss(server, connection, reason);
    }
}

/* Only what is genuine counts against the ration, so that nobody can use up another's. */
static void read_message(fh_server *server, fh_connection *connection, const fh_net_event *event) {
    if (connection->player) {
        fh_player_prefetch(connection->player);
        fh_player_expect_inputs(server, connection->player);
    }
    fh_payload payload = {0};
    fh_opening opening =
        fh_session_open(&connection->session, event, server->scratch.opened, &payload);
    if (opening == FH_OPENED_DUPLICATE) {
        server->stats.duplicates++;
        return;
    }
    if (opening == FH_OPENED_FORGED) {
        reject(server, connection, event->delivery, &server->stats.forged, FH_REASON_FORGED);
        return;
    }
    if (!is_within_rate(server, connection, event->delivery)) {
        reject(server, connection, event->delivery, &server->stats.flooded, FH_REASON_FLOODING);
        return;
    }
    fh_control control;
    bool sound = event->delivery == FH_RELIABLE
                     ? fh_control_read(payload.bytes, payload.size, &control) &&
                           fh_connection_read_control(server, connection, &control)
                     : read_datagram(server, connection, payload, opening == FH_OPENED_NEWEST);
    if (sound) {
        connection->heard_at = fh_server_seconds(server);
    } else {
        reject(server, connection, event->delivery, &server->stats.malformed,
               FH_REASON_BAD_MESSAGE);
    }
}

/* A client chooses only between leaving and meaning to come back. */
static void part(fh_server *server, fh_connection *connection, const fh_net_event *event) {
    bool leaves = fh_session_parting(&connection->session, event) == FH_REASON_LEFT;
    fh_reason reason = leaves ? FH_REASON_LEFT : FH_REASON_TIMED_OUT;
    if (!connection->player && connection->stage != FH_CONNECTION_QUERIED) {
        fh_log(server->def.logger, FH_LOG_INFO, "lost %s:%d before it had joined: %s (%s)",
               connection->origin.host, connection->origin.port, fh_reason_text(reason),
               fh_reason_name(reason));
    }
    vacate(server, connection, reason);
}

void fh_connections_receive(fh_server *server, double now) {
    for (fh_net_event event; server->transport.poll(server->host, now, &event);) {
        fh_connection *connection = &server->connections[event.peer];
        if (event.kind == FH_NET_CONNECTED) {
            fh_connection_arrive(server, event.peer);
        } else if (connection->stage == FH_CONNECTION_VACANT) {
            continue;
        } else if (event.kind == FH_NET_MESSAGE) {
            read_message(server, connection, &event);
        } else {
            part(server, connection, &event);
        }
    }
    fh_connections_challenge(server);
}

void fh_connections_tend(fh_server *server) {
    double now = fh_server_seconds(server);
    for (int i = 0; i < server->connection_capacity; i++) {
        fh_connection *connection = &server->connections[i];
        if (connection->stage == FH_CONNECTION_VACANT) {
            continue;
        }
        int patience = connection->stage < FH_CONNECTION_DOWNLOAD ? FH_HANDSHAKE_SECONDS
                                                                  : FH_JOIN_STALL_SECONDS;
        if (now - connection->heard_at > FH_SERVER_SILENCE_SECONDS) {
            fh_connection_dismiss(server, connection, FH_REASON_TIMED_OUT);
        } else if (connection->stage < FH_CONNECTION_PLAYING &&
                   now - connection->progressed_at > patience) {
            fh_connection_dismiss(server, connection, FH_REASON_TOO_SLOW);
        } else if (connection->stage >= FH_CONNECTION_DOWNLOAD) {
            fh_connection_send_world(server, connection);
        }
    }
}

bool fh_server_kick(fh_server *server, fh_pawn_id pawn, fh_reason reason, fh_error *error) {
    if (!fh_reason_from_wire((uint32_t)reason, FH_REASON_NONE) || fh_reason_keeps_pawn(reason)) {
        return fh_fail(error, FH_ERROR_INVALID, "\"%s\" is no reason to kick a player",
                       fh_reason_name(reason));
    }
    fh_match_pawn *server_pawn = fh_match_pawn_find(server, pawn, error);
    if (!server_pawn) {
        return false;
    }
    bool updating = server->updating;
    server->updating = true;
    if (!server_pawn->player) {
        fh_match_pawn_remove(server, server_pawn);
    } else if (server_pawn->player->connection) {
        fh_connection_dismiss(server, server_pawn->player->connection, reason);
    } else {
        fh_player_part(server, server_pawn->player, reason);
    }
    server->updating = updating;
    if (!updating) {
        fh_match_pawns_sweep(server);
    }
    return true;
}
