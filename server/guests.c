#include "server/internal.h"

#include "shared/base/report.h"

static void vacate(fh_server *server, fh_guest *guest, fh_reason reason) {
    guest->stage = FH_STAGE_VACANT;
    if (guest->player) {
        fh_player_part(server, guest->player, reason);
    }
}

void fh_guest_dismiss(fh_server *server, fh_guest *guest, fh_reason reason) {
    if (!guest->player) {
        fh_peer_info peer = fh_connection_info(&guest->connection);
        server->stats.refusals++;
        fh_log(server->def.logger, FH_LOG_INFO, "refused %s:%d: %s", peer.host, peer.port,
               fh_reason_text(reason));
    }
    server->transport.disconnect(server->host, guest->connection.peer, reason);
    vacate(server, guest, reason);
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
        if (guest->stage != FH_STAGE_PLAYING) {
            return guest->has_played; /* they were on their way when the level changed */
        }
        return fh_player_read_inputs(server, guest->player, &stream, newest);
    default:
        return false;
    }
}

static bool floods(const fh_server *server, fh_guest *guest) {
    if (guest->counted_tick != server->tick) {
        guest->counted_tick = server->tick;
        guest->messages = 0;
    }
    return ++guest->messages > FH_MAX_MESSAGES_A_TICK;
}

/* A bad datagram is only dropped. A reliable stream with a hole in it cannot go on. */
static void read_message(fh_server *server, fh_guest *guest, const fh_net_event *event) {
    if (floods(server, guest) && event->delivery == FH_UNSEQUENCED) {
        server->stats.flooded++;
        return;
    }
    fh_payload payload = {0};
    fh_opening opening = fh_connection_open(&guest->connection, event, &payload);
    if (opening == FH_OPENED_DUPLICATE) {
        server->stats.duplicates++;
        return;
    }
    fh_control control;
    bool sound = opening != FH_OPENED_MALFORMED &&
                 (event->delivery == FH_RELIABLE
                      ? fh_control_read(payload.bytes, payload.size, &control) &&
                            fh_guest_read_control(server, guest, &control)
                      : read_datagram(server, guest, payload, opening == FH_OPENED_NEWEST));
    if (sound) {
        guest->heard_at = fh_server_seconds(server);
        return;
    }
    server->stats.malformed++;
    if (event->delivery == FH_RELIABLE) {
        fh_guest_dismiss(server, guest, FH_REASON_BAD_MESSAGE);
    }
}

void fh_guests_receive(fh_server *server, double now) {
    for (fh_net_event event; server->transport.poll(server->host, now, &event);) {
        fh_guest *guest = &server->guests[event.peer];
        if (event.kind == FH_NET_CONNECTED) {
            *guest = (fh_guest){.stage = FH_STAGE_HELLO,
                                .connection = {&server->transport, server->host, event.peer},
                                .heard_at = fh_server_seconds(server),
                                .progressed_at = fh_server_seconds(server)};
        } else if (guest->stage == FH_STAGE_VACANT) {
            continue;
        } else if (event.kind == FH_NET_MESSAGE) {
            read_message(server, guest, &event);
        } else {
            /* A client chooses only between leaving and meaning to come back. */
            bool returns = event.reason == 0 || event.reason == FH_REASON_TIMED_OUT;
            vacate(server, guest, returns ? FH_REASON_TIMED_OUT : FH_REASON_LEFT);
        }
    }
}

void fh_guests_tend(fh_server *server) {
    double now = fh_server_seconds(server);
    for (int i = 0; i < server->guest_capacity; i++) {
        fh_guest *guest = &server->guests[i];
        if (guest->stage == FH_STAGE_VACANT) {
            continue;
        }
        if (now - guest->heard_at > FH_SERVER_SILENCE_SECONDS) {
            fh_guest_dismiss(server, guest, FH_REASON_TIMED_OUT);
        } else if (guest->stage < FH_STAGE_PLAYING &&
                   now - guest->progressed_at > FH_JOIN_STALL_SECONDS) {
            fh_guest_dismiss(server, guest, FH_REASON_TOO_SLOW);
        } else if (guest->stage >= FH_STAGE_DOWNLOAD) {
            fh_guest_send_world(server, guest);
        }
    }
}
