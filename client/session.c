#include "client/internal.h"

#include "client/game/hooks.h"
#include "shared/base/report.h"

static const double ping_seconds = 0.1;
static const double worry_seconds = 2;  /* of silence, before the player is told */
static const double redial_seconds = 5; /* of silence, before it tries from a new port */
static const double retry_seconds = 1;  /* between two attempts, at the least */
/* Time in which the client was not listening says nothing about the server. */
static const double longest_frame_seconds = 0.25;

bool fh_client_connection_dial(fh_client *client, fh_error *error) {
    fh_host_def def = {.address = client->def.address, .logger = client->def.logger};
    void *host = client->transport.connect(client->transport.user, &def, error);
    client->session = (fh_session){&client->transport, host};
    client->spoke_at = -ping_seconds;
    client->since_dial = 0;
    return host != NULL;
}

void fh_client_connection_hang_up(fh_client *client, fh_reason reason) {
    void *host = client->session.host;
    if (host) {
        fh_session_hang_up(&client->session, reason);
        client->transport.close(host);
        client->session.host = NULL;
    }
    client->stage = FH_CLIENT_STAGE_DIALLING;
}

void fh_client_connection_close(fh_client *client, fh_reason reason) {
    fh_client_connection_hang_up(client, FH_REASON_LEFT);
    fh_download_abandon(&client->download);
    fh_events_cancel_all(client);
    client->stage = FH_CLIENT_STAGE_CLOSED;
    client->reason = reason;
}

static void lose_contact(fh_client *client) {
    if (client->has_played && !client->reconnecting) {
        client->reconnecting = true;
        fh_log(client->def.logger, FH_LOG_WARNING,
               "no word from the server at %s; trying to reconnect for %g s", client->def.address,
               client->def.reconnect_seconds);
    }
}

static bool read_pong(fh_client *client, fh_stream *stream) {
    double sent_at = fh_code_seconds(stream, 0);
    double server_time = fh_code_seconds(stream, 0);
    if (!fh_stream_ended(stream) || sent_at > client->now) {
        return false;
    }
    /* A ping leaves at once, but the oldest input of a frame has been due for most of that frame.
     */
    double held = fmax(0, client->clock.frame_seconds - 0.5 / FH_DEFAULT_TICK_RATE);
    fh_estimate_add(&client->clock.uplink, server_time - sent_at + held);
    fh_estimate_add(&client->clock.rtt, client->now - sent_at);
    return true;
}

static bool read_datagram(fh_client *client, fh_payload payload) {
    fh_stream stream = fh_stream_reader(payload.bytes, payload.size);
    switch (fh_code_kind(&stream, FH_DATAGRAM_PING)) {
    case FH_DATAGRAM_PONG:
        return read_pong(client, &stream);
    case FH_DATAGRAM_SNAPSHOT:
        /* Those of the last level may still be on their way while the next one loads. */
        return client->stage != FH_CLIENT_STAGE_PLAY || fh_snapshot_receive(client, &stream);
    case FH_DATAGRAM_GAME:
        return fh_client_game_read_datagram(client, &stream);
    default:
        return false;
    }
}

static void count_loss(fh_client *client, uint64_t newest_before, fh_opening opening) {
    int64_t missing = opening == FH_OPENED_NEWEST
                          ? (int64_t)(client->session.unsequenced.newest - newest_before) - 1
                          : -1;
    fh_clock_count_loss(&client->clock, missing);
}

/* Ends this attempt. Anybody on the path could have caused that, so the client tries again. */
static void suffer_setback(fh_client *client, fh_reason reason) {
    client->setback = reason == FH_REASON_TIMED_OUT ? client->setback : reason;
    fh_client_connection_hang_up(client, FH_REASON_TIMED_OUT);
    lose_contact(client);
}

static bool read_payload(fh_client *client, fh_delivery delivery, fh_payload payload) {
    fh_control control;
    return delivery == FH_RELIABLE ? fh_control_read(payload.bytes, payload.size, &control) &&
                                         fh_joining_read(client, &control)
                                   : read_datagram(client, payload);
}

/* In play, a server that answers pings and sends no snapshots is as good as silent. */
static bool is_idle_talk(const fh_client *client, const fh_net_event *event, fh_payload payload) {
    fh_stream stream = fh_stream_reader(payload.bytes, payload.size);
    return client->stage == FH_CLIENT_STAGE_PLAY && fh_is_running(client) &&
           event->delivery == FH_UNSEQUENCED &&
           fh_code_kind(&stream, FH_DATAGRAM_PING) != FH_DATAGRAM_SNAPSHOT;
}

static void read_message(fh_client *client, const fh_net_event *event) {
    uint64_t newest_before = client->session.unsequenced.newest;
    bool is_sealed = client->session.is_keyed;
    fh_payload payload = {0};
    fh_opening opening = fh_session_open(&client->session, event, client->opened, &payload);
    if (opening == FH_OPENED_DUPLICATE) {
        client->stats.duplicates++;
        return;
    }
    bool is_forged = opening == FH_OPENED_FORGED;
    if (!is_forged && event->delivery == FH_UNSEQUENCED) {
        count_loss(client, newest_before, opening);
    }
    if (!is_forged && read_payload(client, event->delivery, payload)) {
        /* A server that shakes hands and then turns the client away must not keep it trying. */
        bool is_progress = client->stage >= FH_CLIENT_STAGE_LEVEL || !client->setback;
        client->silence =
            is_progress && !is_idle_talk(client, event, payload) ? 0 : client->silence;
    } else if (is_forged || !is_sealed) {
        client->stats.forged++;
        if (event->delivery == FH_RELIABLE) {
            suffer_setback(client, FH_REASON_FORGED);
        }
    } else {
        client->stats.malformed++;
        if (event->delivery == FH_RELIABLE) {
            fh_client_connection_close(client, FH_REASON_BAD_MESSAGE);
        }
    }
}

/* A player does not give up its pawn on a word that no key vouches for. */
static void read_hang_up(fh_client *client, const fh_net_event *event) {
    uint32_t number = fh_session_parting(&client->session, event);
    fh_reason reason =
        number ? fh_reason_from_wire(number, FH_REASON_PROTOCOL) : FH_REASON_TIMED_OUT;
    if (reason == FH_REASON_TIMED_OUT || reason == FH_REASON_BUSY || reason == FH_REASON_FORGED ||
        (client->has_played && !client->session.is_keyed)) {
        suffer_setback(client, reason);
    } else {
        fh_client_connection_close(client, reason);
    }
}

static void read_event(fh_client *client, const fh_net_event *event) {
    if (event->kind == FH_NET_CONNECTED) {
        client->was_answered = true;
        client->since_dial = 0;
        fh_joining_greet(client);
    } else if (event->kind == FH_NET_MESSAGE) {
        read_message(client, event);
    } else {
        read_hang_up(client, event);
    }
}

static void mind_silence(fh_client *client) {
    bool is_turned_away = client->setback && !client->has_played;
    double patience = client->was_answered && !is_turned_away ? client->def.reconnect_seconds
                                                              : client->def.connect_seconds;
    if (client->silence >= patience && client->setback) {
        fh_client_connection_close(client, client->setback);
        return;
    }
    if (client->silence >= patience) {
        fh_error_set(&client->detail, FH_ERROR_NETWORK, "nothing was heard for %g s", patience);
        fh_client_connection_close(client, client->was_answered ? FH_REASON_TIMED_OUT
                                                                : FH_REASON_NO_ANSWER);
        return;
    }
    if (client->silence >= worry_seconds) {
        lose_contact(client);
    }
    bool stuck = client->silence >= redial_seconds && client->since_dial >= redial_seconds;
    if (client->session.host ? stuck : client->since_dial >= retry_seconds) {
        fh_client_connection_hang_up(client, FH_REASON_TIMED_OUT);
        fh_error error;
        if (!fh_client_connection_dial(client, &error)) {
            fh_log(client->def.logger, FH_LOG_DEBUG, "%s", error.message);
        }
    }
}

void fh_client_connection_receive(fh_client *client, double seconds) {
    client->silence += fmin(seconds, longest_frame_seconds);
    client->since_dial += fmin(seconds, longest_frame_seconds);
    client->clock.frame_seconds +=
        (fmin(seconds, longest_frame_seconds) - client->clock.frame_seconds) / 3;
    for (fh_net_event event;
         client->session.host &&
         client->transport.poll(client->session.host, client->caller_time, &event);) {
        read_event(client, &event);
    }
    if (client->stage != FH_CLIENT_STAGE_CLOSED) {
        mind_silence(client);
    }
}

/* Pings time the link before play, and keep it alive whenever no inputs flow. */
void fh_client_connection_send(fh_client *client) {
    if (!client->session.host) {
        return;
    }
    if (client->session.is_keyed && client->now - client->spoke_at >= ping_seconds) {
        fh_datagram ping;
        fh_stream *stream = fh_datagram_begin(&ping);
        fh_code_kind(stream, FH_DATAGRAM_PING);
        fh_code_seconds(stream, client->now);
        fh_session_send(&client->session, &ping);
        client->spoke_at = client->now;
    }
    client->transport.flush(client->session.host);
}
