#include "server/internal.h"

#include "server/game/hooks.h"
#include "shared/base/report.h"

static void vacate(fh_server *server, fh_guest *guest, fh_reason reason) {
    guest->stage = FH_CONNECTION_VACANT;
    fh_connection_wipe(&guest->connection);
    if (guest->player) {
        fh_player_part(server, guest->player, reason);
    }
}

void fh_guest_dismiss(fh_server *server, fh_guest *guest, fh_reason reason) {
    if (!guest->player && guest->stage != FH_CONNECTION_QUERIED) {
        server->stats.refusals++;
        server->stats.refusals_by_reason[reason]++;
        fh_log(server->def.logger, FH_LOG_INFO, "refused %s:%d: %s (%s)", guest->origin.host,
               guest->origin.port, fh_reason_text(reason), fh_reason_name(reason));
    }
    fh_connection_hang_up(&guest->connection, reason);
    vacate(server, guest, reason);
}

bool fh_guest_tell(fh_server *server, fh_guest *guest, const fh_control *control) {
    bool sent = fh_connection_send_control(&guest->connection, control);
    if (!sent) {
        fh_guest_dismiss(server, guest, FH_REASON_TIMED_OUT);
    }
    return sent;
}

static bool answer_ping(fh_server *server, fh_guest *guest, fh_stream *stream) {
    uint64_t stamp = fh_code_wide(stream, 0);
    if (!fh_stream_ended(stream)) {
        return false;
    }
    fh_datagram pong;
    fh_stream *out = fh_datagram_begin(&pong);
    fh_code_kind(out, FH_DATAGRAM_PONG);
    fh_code_wide(out, stamp);
    fh_code_seconds(out, fh_server_seconds(server));
    fh_connection_send(&guest->connection, &pong);
    return true;
}

static bool read_datagram(fh_server *server, fh_guest *guest, fh_payload payload, bool newest) {
    fh_stream stream = fh_stream_reader(payload.bytes, payload.size);
    switch (fh_code_kind(&stream, FH_DATAGRAM_PING)) {
    case FH_DATAGRAM_PING:
        return answer_ping(server, guest, &stream);
    case FH_DATAGRAM_INPUTS:
        if (guest->stage != FH_CONNECTION_PLAYING) {
            return guest->has_played; /* they were on their way when the level changed */
        }
        return fh_player_read_inputs(server, guest->player, &stream, newest);
    case FH_DATAGRAM_GAME:
        return fh_game_read_datagram(server, guest, &stream);
    default:
        return false;
    }
}

static bool is_within_ration(const fh_server *server, fh_guest *guest, fh_delivery delivery) {
    fh_rate rate = {FH_MESSAGES_A_SECOND, FH_MESSAGES_AT_ONCE};
    return fh_ration_take(delivery == FH_RELIABLE ? &guest->controls : &guest->datagrams, rate,
                          fh_server_seconds(server));
}

/* A bad datagram is only dropped. A reliable stream with a hole in it cannot go on. */
static void reject(fh_server *server, fh_guest *guest, fh_delivery delivery, uint64_t *counter,
                   fh_reason reason) {
    ++*counter;
    if (delivery == FH_RELIABLE) {
        fh_guest_dismiss(server, guest, reason);
    }
}

/* Only what is genuine counts against the ration, so that nobody can use up another's. */
static void read_message(fh_server *server, fh_guest *guest, const fh_net_event *event) {
    if (guest->player) {
        fh_player_prefetch(guest->player);
        fh_player_expect_inputs(server, guest->player);
    }
    fh_payload payload = {0};
    fh_opening opening =
        fh_connection_open(&guest->connection, event, server->scratch.opened, &payload);
    if (opening == FH_OPENED_DUPLICATE) {
        server->stats.duplicates++;
        return;
    }
    if (opening == FH_OPENED_FORGED) {
        reject(server, guest, event->delivery, &server->stats.forged, FH_REASON_FORGED);
        return;
    }
    if (!is_within_ration(server, guest, event->delivery)) {
        reject(server, guest, event->delivery, &server->stats.flooded, FH_REASON_FLOODING);
        return;
    }
    fh_control control;
    bool sound = event->delivery == FH_RELIABLE
                     ? fh_control_read(payload.bytes, payload.size, &control) &&
                           fh_guest_read_control(server, guest, &control)
                     : read_datagram(server, guest, payload, opening == FH_OPENED_NEWEST);
    if (sound) {
        guest->heard_at = fh_server_seconds(server);
    } else {
        reject(server, guest, event->delivery, &server->stats.malformed, FH_REASON_BAD_MESSAGE);
    }
}

/* A client chooses only between leaving and meaning to come back. */
static void part(fh_server *server, fh_guest *guest, const fh_net_event *event) {
    bool leaves = fh_connection_parting(&guest->connection, event) == FH_REASON_LEFT;
    fh_reason reason = leaves ? FH_REASON_LEFT : FH_REASON_TIMED_OUT;
    if (!guest->player && guest->stage != FH_CONNECTION_QUERIED) {
        fh_log(server->def.logger, FH_LOG_INFO, "lost %s:%d before it had joined: %s (%s)",
               guest->origin.host, guest->origin.port, fh_reason_text(reason),
               fh_reason_name(reason));
    }
    vacate(server, guest, reason);
}

void fh_guests_receive(fh_server *server, double now) {
    for (fh_net_event event; server->transport.poll(server->host, now, &event);) {
        fh_guest *guest = &server->guests[event.peer];
        if (event.kind == FH_NET_CONNECTED) {
            fh_guest_arrive(server, event.peer);
        } else if (guest->stage == FH_CONNECTION_VACANT) {
            continue;
        } else if (event.kind == FH_NET_MESSAGE) {
            read_message(server, guest, &event);
        } else {
            part(server, guest, &event);
        }
    }
    fh_guests_challenge(server);
}

void fh_guests_tend(fh_server *server) {
    double now = fh_server_seconds(server);
    for (int i = 0; i < server->guest_capacity; i++) {
        fh_guest *guest = &server->guests[i];
        if (guest->stage == FH_CONNECTION_VACANT) {
            continue;
        }
        int patience =
            guest->stage < FH_CONNECTION_DOWNLOAD ? FH_HANDSHAKE_SECONDS : FH_JOIN_STALL_SECONDS;
        if (now - guest->heard_at > FH_SERVER_SILENCE_SECONDS) {
            fh_guest_dismiss(server, guest, FH_REASON_TIMED_OUT);
        } else if (guest->stage < FH_CONNECTION_PLAYING && now - guest->progressed_at > patience) {
            fh_guest_dismiss(server, guest, FH_REASON_TOO_SLOW);
        } else if (guest->stage >= FH_CONNECTION_DOWNLOAD) {
            fh_guest_send_world(server, guest);
        }
    }
}

bool fh_server_kick(fh_server *server, fh_pawn_id pawn, fh_reason reason, fh_error *error) {
    if (!fh_reason_from_wire((uint32_t)reason, FH_REASON_NONE) || fh_reason_keeps_pawn(reason)) {
        return fh_fail(error, FH_ERROR_INVALID, "\"%s\" is no reason to kick a player",
                       fh_reason_name(reason));
    }
    fh_actor *actor = fh_actor_find(server, pawn, error);
    if (!actor) {
        return false;
    }
    bool updating = server->updating;
    server->updating = true;
    if (!actor->player) {
        fh_actor_remove(server, actor);
    } else if (actor->player->guest) {
        fh_guest_dismiss(server, actor->player->guest, reason);
    } else {
        fh_player_part(server, actor->player, reason);
    }
    server->updating = updating;
    if (!updating) {
        fh_actors_sweep(server);
    }
    return true;
}
