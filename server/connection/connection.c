#include "server/connection/connection.h"

#include "shared/base/assert.h"
#include "shared/base/report.h"

#include <stdio.h>

bool fh_listener_open(fh_listener *listener, fh_match *match, fh_error *error) {
    const fh_server_def *def = &match->def;
    int capacity = (int)fmin(def->max_players + FH_SPARE_CONNECTIONS, FH_MAX_PAWNS);
    *listener = (fh_listener){
        .match = match,
        .transport = *(def->transport ? def->transport : fh_enet_transport()),
        .connections = fh_arena_take(&match->arena, (size_t)capacity, sizeof(fh_connection)),
        .capacity = capacity};
    if (!listener->connections) {
        return fh_fail_memory(error);
    }
    int per_address = def->max_players_per_address;
    fh_host_def host = {.address = def->address,
                        .port = def->port,
                        .max_peers = capacity,
                        .max_peers_per_address =
                            per_address > 0 ? per_address + FH_SPARE_CONNECTIONS_AN_ADDRESS : 0,
                        .logger = def->logger};
    listener->host = listener->transport.listen(listener->transport.user, &host, error);
    if (!listener->host) {
        return false;
    }
    fh_host_info info = {0};
    listener->transport.host_info(listener->host, &info);
    listener->port = info.port;
    (void)snprintf(listener->address, sizeof listener->address, "%s:%d", info.host, info.port);
    return true;
}

void fh_listener_close(fh_listener *listener) {
    if (!listener->host) {
        return;
    }
    for (int i = 0; i < listener->capacity; i++) {
        if (listener->connections[i].stage != FH_CONNECTION_VACANT) {
            fh_session_hang_up(&listener->connections[i].session, FH_REASON_SHUTDOWN);
        }
    }
    listener->transport.close(listener->host);
}

void fh_listener_expire_players(fh_listener *listener) {
    fh_match *match = listener->match;
    double now = fh_match_seconds(match);
    if (now < listener->next_expiry) {
        return;
    }
    listener->next_expiry = INFINITY;
    for (int i = 0; i < match->sim.pawns.count; i++) {
        fh_player *player = fh_match_pawn_at(match, i)->player;
        if (!player || player->connection) {
            continue;
        }
        double expiry = player->dropped_at + match->def.grace_seconds;
        if (expiry <= now) {
            fh_player_leave(match, player, FH_REASON_TIMED_OUT);
        } else {
            listener->next_expiry = fmin(listener->next_expiry, expiry);
        }
    }
}

/* Unless the end was meant, the player's pawn waits for it. */
static void vacate(fh_listener *listener, fh_connection *connection, fh_reason reason) {
    fh_match *match = listener->match;
    fh_player *player = connection->player;
    connection->stage = FH_CONNECTION_VACANT;
    fh_session_wipe(&connection->session);
    if (!player) {
        return;
    }
    FH_ASSERT(player->connection == connection);
    connection->player = NULL;
    player->connection = NULL;
    player->session = NULL;
    listener->next_expiry = 0;
    fh_input_buffer_clear(&player->inputs);
    if (!fh_reason_keeps_pawn(reason)) {
        fh_player_leave(match, player, reason);
    } else if (connection->has_played) {
        player->dropped_at = fh_match_seconds(match);
        match->stats.drops++;
        fh_player_announce(match, player, FH_PLAYER_DROPPED, reason);
    }
}

static bool was_joining(const fh_connection *connection) {
    return !connection->player && connection->stage != FH_CONNECTION_QUERIED;
}

/* It ends the client's attempts, so it is not sent with a reason for which the client tries again.
 */
void fh_connection_explain(fh_connection *connection, fh_reason reason, const char *detail) {
    if (detail && *detail && !fh_reason_keeps_pawn(reason) && reason != FH_REASON_BUSY) {
        fh_control control = {.kind = FH_CONTROL_KICK, .kick = {reason}};
        (void)snprintf(control.kick.detail, sizeof control.kick.detail, "%.*s",
                       FH_MAX_REASON_DETAIL_BYTES, detail);
        (void)fh_session_send_control(&connection->session, &control);
    }
}

void fh_connection_close(fh_listener *listener, fh_connection *connection, fh_reason reason) {
    fh_match *match = listener->match;
    if (connection->stage == FH_CONNECTION_VACANT) {
        return; /* by one of the game's callbacks, just now */
    }
    if (was_joining(connection)) {
        match->stats.refusals++;
        match->stats.refusals_by_reason[reason]++;
        fh_log(match->def.logger, FH_LOG_INFO, "refused %s:%d: %s (%s)", connection->origin.host,
               connection->origin.port, fh_reason_text(reason), fh_reason_name(reason));
    }
    fh_session_hang_up(&connection->session, reason);
    vacate(listener, connection, reason);
}

/* A client chooses only between leaving and meaning to come back. */
void fh_connection_lost(fh_listener *listener, fh_connection *connection,
                        const fh_net_event *event) {
    bool leaves = fh_session_parting(&connection->session, event) == FH_REASON_LEFT;
    fh_reason reason = leaves ? FH_REASON_LEFT : FH_REASON_TIMED_OUT;
    if (was_joining(connection)) {
        fh_log(listener->match->def.logger, FH_LOG_INFO, "lost %s:%d before it had joined: %s (%s)",
               connection->origin.host, connection->origin.port, fh_reason_text(reason),
               fh_reason_name(reason));
    }
    vacate(listener, connection, reason);
}

void fh_connection_check_timeouts(fh_listener *listener, fh_connection *connection) {
    double now = fh_match_seconds(listener->match);
    int patience =
        connection->stage < FH_CONNECTION_DOWNLOAD ? FH_HANDSHAKE_SECONDS : FH_JOIN_STALL_SECONDS;
    if (now - connection->heard_at > FH_SERVER_SILENCE_SECONDS) {
        fh_connection_close(listener, connection, FH_REASON_TIMED_OUT);
    } else if (connection->stage < FH_CONNECTION_PLAYING &&
               now - connection->progressed_at > patience) {
        fh_connection_close(listener, connection, FH_REASON_TOO_SLOW);
    }
}

bool fh_connection_send(fh_listener *listener, fh_connection *connection,
                        const fh_control *control) {
    bool sent = fh_session_send_control(&connection->session, control);
    if (!sent) {
        fh_connection_close(listener, connection, FH_REASON_TIMED_OUT);
    }
    return sent;
}

void fh_connection_play(fh_listener *listener, fh_connection *connection) {
    fh_match *match = listener->match;
    FH_ASSERT(connection->stage == FH_CONNECTION_LOADING);
    bool is_new = !connection->player;
    fh_player *player = is_new ? fh_player_create(match, connection->name) : connection->player;
    if (!player) {
        bool is_full = match->sim.pawns.count == match->slot_count;
        fh_connection_close(listener, connection, is_full ? FH_REASON_FULL : FH_REASON_FAILURE);
        return;
    }
    connection->stage = FH_CONNECTION_PLAYING;
    connection->player = player;
    player->connection = connection;
    player->session = &connection->session;
    player->ticket = connection->ticket;
    player->origin = connection->origin;
    player->externals.from = match->tick;
    fh_input_buffer_clear(&player->inputs);
    if (!connection->has_played) {
        connection->has_played = true;
        player->throttle = fh_throttle_start(match->def.max_bytes_a_second,
                                             connection->handshake_rtt, fh_match_seconds(match));
        *(is_new ? &match->stats.joins : &match->stats.resumes) += 1;
        fh_player_announce(match, player, is_new ? FH_PLAYER_JOINED : FH_PLAYER_RESUMED,
                           FH_REASON_NONE);
    }
}
