#include "client/connection/connection.h"

#include "shared/base/report.h"

#include <stdio.h>

static const double ping_seconds = 0.1;
static const double warning_seconds = 2; /* of silence, before the player is told */
static const double redial_seconds = 5;  /* of silence, before it tries from a new port */
static const double retry_seconds = 1;   /* between two attempts, at the least */
/* Time in which the client was not listening says nothing about the server. */
static const double longest_frame_seconds = 0.25;

fh_client_phase fh_client_connection_phase(const fh_client_connection *connection) {
    static const fh_client_phase phases[] = {
        FH_CLIENT_CONNECTING, FH_CLIENT_JOINING, FH_CLIENT_JOINING, FH_CLIENT_LOADING,
        FH_CLIENT_LOADING,    FH_CLIENT_LOADING, FH_CLIENT_PLAYING, FH_CLIENT_CLOSED};
    bool is_open = connection->stage != FH_STAGE_CLOSED;
    return is_open && connection->is_reconnecting ? FH_CLIENT_RECONNECTING
                                                  : phases[connection->stage];
}

static void describe(fh_client_connection *connection) {
    static const char *const verbs[] = {"connecting to", "joining", "loading the level from",
                                        "playing on", "reconnecting to"};
    fh_client_phase phase = fh_client_connection_phase(connection);
    if (phase == connection->described && *connection->status) {
        return;
    }
    connection->described = phase;
    const char *address = connection->def->address, *detail = connection->detail.message;
    if (phase == FH_CLIENT_CLOSED) {
        (void)snprintf(connection->status, sizeof connection->status, "%.100s: %s%s%s", address,
                       fh_reason_text(connection->reason), *detail ? ": " : "", detail);
    } else {
        (void)snprintf(connection->status, sizeof connection->status, "%s %.100s", verbs[phase],
                       address);
    }
    fh_make_printable(connection->status);
}

bool fh_client_connection_dial(fh_client_connection *connection, fh_error *error) {
    fh_host_def def = {.address = connection->def->address,
                       .logger = connection->def->logger,
                       .small_datagrams = connection->small_datagrams};
    void *host = connection->transport.connect(connection->transport.user, &def, error);
    connection->session = (fh_session){&connection->transport, host};
    connection->pinged_at = -ping_seconds;
    connection->since_dial = 0;
    describe(connection);
    return host != NULL;
}

void fh_client_connection_hang_up(fh_client_connection *connection, fh_reason reason) {
    void *host = connection->session.host;
    if (host) {
        fh_session_hang_up(&connection->session, reason);
        connection->transport.close(host);
        connection->session.host = NULL;
    }
    connection->stage = FH_STAGE_ANSWER;
}

void fh_client_connection_close(fh_client_connection *connection, fh_reason reason) {
    fh_client_connection_hang_up(connection, FH_REASON_LEFT);
    connection->stage = FH_STAGE_CLOSED;
    connection->reason = reason;
}

void fh_client_connection_send_control(fh_client_connection *connection, fh_control control) {
    if (connection->session.host && !fh_session_send_control(&connection->session, &control)) {
        fh_client_connection_hang_up(connection, FH_REASON_TIMED_OUT);
    }
}

static void lose_contact(fh_client_connection *connection) {
    if (connection->has_played && !connection->is_reconnecting) {
        connection->is_reconnecting = true;
        fh_log(connection->def->logger, FH_LOG_WARNING,
               "no word from the server at %s; trying to reconnect for %g s",
               connection->def->address, connection->def->reconnect_seconds);
    }
}

void fh_client_connection_note_snapshot(fh_client_connection *connection) {
    fh_client_stats *stats = connection->stats;
    if (connection->is_reconnecting) {
        connection->is_reconnecting = false;
        stats->reconnects++;
        fh_log(connection->def->logger, FH_LOG_INFO, "the server at %s is back",
               connection->def->address);
    }
    fh_session_meter(&connection->session, &stats->bytes_sent, &stats->bytes_received);
}

static bool read_pong(fh_client_connection *connection, fh_stream *stream) {
    double sent_at = fh_code_seconds(stream, 0);
    double server_time = fh_code_seconds(stream, 0);
    int dilation = fh_code_dilation(stream, 0);
    if (!fh_stream_ended(stream) || sent_at > connection->now) {
        return false;
    }
    /* A ping leaves at once, but a frame's oldest input has been due for most of that frame. */
    double held = fmax(0, connection->frame_seconds - 0.5 / FH_DEFAULT_TICK_RATE);
    connection->link.dilation = dilation;
    double due_at =
        fh_link_game_time(&connection->link, connection->now, connection->now - sent_at + held);
    fh_estimate_add(&connection->link.uplink, server_time - due_at);
    fh_estimate_add(&connection->link.rtt, connection->now - sent_at);
    return true;
}

static bool read_probe(fh_client_connection *connection, fh_stream *stream) {
    bool is_large = fh_code_probe(stream, false, FH_MAX_PAYLOAD_BYTES);
    if (!fh_stream_ended(stream)) {
        return false;
    }
    fh_mtu_probe_note_answer(&connection->mtu_probe, is_large);
    return true;
}

/* Ends this attempt. Anybody on the path could have caused that, so the client tries again. */
static void retry(fh_client_connection *connection, fh_reason reason) {
    connection->retry_reason = reason == FH_REASON_TIMED_OUT ? connection->retry_reason : reason;
    fh_client_connection_hang_up(connection, FH_REASON_TIMED_OUT);
    lose_contact(connection);
}

static bool read_payload(fh_client_connection *connection, fh_delivery delivery, fh_payload payload,
                         bool *is_news) {
    if (delivery == FH_RELIABLE) {
        fh_mtu_probe_note_progress(&connection->mtu_probe);
        fh_control control;
        return fh_control_read(payload.bytes, payload.size, &control) &&
               connection->read_control(connection->user, &control);
    }
    fh_stream stream = fh_stream_reader(payload.bytes, payload.size);
    fh_datagram_kind kind = fh_code_kind(&stream, FH_DATAGRAM_PING);
    /* In play, a server that answers pings and sends no snapshots is as good as silent. */
    *is_news = connection->stage != FH_STAGE_PLAYING || kind == FH_DATAGRAM_SNAPSHOT;
    if (kind == FH_DATAGRAM_PROBE) {
        return read_probe(connection, &stream);
    }
    if (kind == FH_DATAGRAM_SNAPSHOT) {
        fh_mtu_probe_note_progress(&connection->mtu_probe);
    }
    return kind == FH_DATAGRAM_PONG ? read_pong(connection, &stream)
                                    : connection->read_datagram(connection->user, kind, &stream);
}

static void read_message(fh_client_connection *connection, const fh_net_event *event) {
    uint64_t newest_before = connection->session.unsequenced.newest;
    bool is_sealed = connection->session.is_keyed;
    fh_payload payload = {0};
    fh_opening opening = fh_session_open(&connection->session, event, connection->opened, &payload);
    if (opening == FH_OPENED_DUPLICATE) {
        connection->stats->duplicates++;
        return;
    }
    bool is_forged = opening == FH_OPENED_FORGED, is_news = true;
    if (!is_forged && event->delivery == FH_UNSEQUENCED) {
        int64_t missing = (int64_t)(connection->session.unsequenced.newest - newest_before) - 1;
        fh_link_count_loss(&connection->link, opening == FH_OPENED_NEWEST ? missing : -1);
    }
    if (!is_forged && read_payload(connection, event->delivery, payload, &is_news)) {
        /* A server that shakes hands and then turns the client away must not keep it trying. */
        bool is_progress = connection->stage >= FH_STAGE_LEVEL || !connection->retry_reason;
        connection->silence = is_progress && is_news ? 0 : connection->silence;
    } else if (is_forged || !is_sealed) {
        connection->stats->forged++;
        if (event->delivery == FH_RELIABLE) {
            retry(connection, FH_REASON_FORGED);
        }
    } else {
        connection->stats->malformed++;
        if (event->delivery == FH_RELIABLE) {
            fh_client_connection_close(connection, FH_REASON_BAD_MESSAGE);
        }
    }
}

/* A player does not give up its pawn on a word that no key vouches for. */
static void read_hang_up(fh_client_connection *connection, const fh_net_event *event) {
    uint32_t number = fh_session_parting(&connection->session, event);
    fh_reason reason =
        number ? fh_reason_from_wire(number, FH_REASON_PROTOCOL) : FH_REASON_TIMED_OUT;
    if (reason == FH_REASON_TIMED_OUT || reason == FH_REASON_BUSY || reason == FH_REASON_FORGED ||
        (connection->has_played && !connection->session.is_keyed)) {
        retry(connection, reason);
    } else {
        fh_client_connection_close(connection, reason);
    }
}

/* The server may be a new one, on another clock and over another route. */
static void greet(fh_client_connection *connection) {
    /* The wait for a first answer has its own limit, and is not counted against the next. */
    connection->silence = connection->was_answered ? connection->silence : 0;
    connection->was_answered = true;
    connection->since_dial = 0;
    connection->link.uplink = connection->link.downlink = connection->link.rtt = (fh_estimate){0};
    connection->stage = FH_STAGE_CHALLENGE;
    connection->greeting = fh_handshake_greet();
    fh_client_connection_send_control(connection,
                                      (fh_control){.kind = FH_CONTROL_HELLO,
                                                   .protocol = FH_PROTOCOL_VERSION,
                                                   .offer_key = connection->greeting.key});
}

static void read_event(fh_client_connection *connection, const fh_net_event *event) {
    if (event->kind == FH_NET_CONNECTED) {
        greet(connection);
    } else if (event->kind == FH_NET_MESSAGE) {
        read_message(connection, event);
    } else {
        read_hang_up(connection, event);
    }
}

static void avoid_black_hole(fh_client_connection *connection) {
    connection->mtu_probe = (fh_mtu_probe){0};
    if (connection->small_datagrams) {
        fh_error_set(&connection->detail, FH_ERROR_NETWORK,
                     "small datagrams arrive but large ones do not; a VPN, tunnel or firewall on "
                     "the way probably has too small an MTU");
        fh_client_connection_close(connection, FH_REASON_TIMED_OUT);
        return;
    }
    fh_log(connection->def->logger, FH_LOG_WARNING,
           "large datagrams vanish on the way to or from %s; dialling again with an MTU of %d",
           connection->def->address, FH_SMALL_DATAGRAM_BYTES);
    connection->small_datagrams = true;
    retry(connection, FH_REASON_TIMED_OUT);
}

static void check_timeouts(fh_client_connection *connection) {
    bool is_refused = connection->retry_reason && !connection->has_played;
    double timeout = connection->was_answered && !is_refused ? connection->def->reconnect_seconds
                                                             : connection->def->connect_seconds;
    if (connection->silence >= timeout && connection->retry_reason) {
        fh_client_connection_close(connection, connection->retry_reason);
        return;
    }
    if (connection->silence >= timeout) {
        fh_error_set(&connection->detail, FH_ERROR_NETWORK, "nothing was heard for %g s", timeout);
        fh_client_connection_close(connection, connection->was_answered ? FH_REASON_TIMED_OUT
                                                                        : FH_REASON_NO_ANSWER);
        return;
    }
    if (connection->silence >= warning_seconds) {
        lose_contact(connection);
    }
    bool stuck = connection->silence >= redial_seconds && connection->since_dial >= redial_seconds;
    if (connection->session.host ? stuck : connection->since_dial >= retry_seconds) {
        fh_client_connection_hang_up(connection, FH_REASON_TIMED_OUT);
        fh_error error;
        if (!fh_client_connection_dial(connection, &error)) {
            fh_log(connection->def->logger, FH_LOG_DEBUG, "%s", error.message);
        }
    }
}

void fh_client_connection_receive(fh_client_connection *connection, double time, double seconds) {
    double listened = fmin(seconds, longest_frame_seconds);
    connection->now += seconds;
    connection->silence += listened;
    connection->since_dial += listened;
    fh_mtu_probe_advance(&connection->mtu_probe, listened);
    connection->frame_seconds += (listened - connection->frame_seconds) / 3;
    fh_net_event event;
    while (connection->session.host &&
           connection->transport.poll(connection->session.host, time, &event)) {
        read_event(connection, &event);
    }
    if (connection->stage != FH_STAGE_CLOSED &&
        fh_mtu_probe_found_black_hole(&connection->mtu_probe)) {
        avoid_black_hole(connection);
    }
    if (connection->stage != FH_STAGE_CLOSED) {
        check_timeouts(connection);
    }
}

/* Pings time the link before play, and keep it alive whenever no inputs flow. */
void fh_client_connection_flush(fh_client_connection *connection) {
    if (connection->session.host) {
        if (connection->session.is_keyed &&
            connection->now - connection->pinged_at >= ping_seconds) {
            fh_datagram ping;
            fh_stream *stream = fh_datagram_begin(&ping);
            fh_code_kind(stream, FH_DATAGRAM_PING);
            fh_code_seconds(stream, connection->now);
            fh_session_send(&connection->session, &ping);
            connection->pinged_at = connection->now;
        }
        if (connection->session.is_keyed && fh_mtu_probe_take_turn(&connection->mtu_probe)) {
            fh_session_send_probe(&connection->session, false);
            fh_session_send_probe(&connection->session, true);
        }
        connection->transport.flush(connection->session.host);
    }
    describe(connection);
}
