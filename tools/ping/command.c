/* Asks a server about itself and times the way there, without joining it. */
#include "client/cli/connect_flags.h"
#include "platform/platform.h"
#include "proto/keyfile/credentials.h"
#include "proto/message/control.h"
#include "proto/message/protocol.h"
#include "proto/session/session.h"
#include "shared/base/report.h"
#include "tools/commands.h"

#include <cJSON.h>
#include <math.h>
#include <stdio.h>

#define PROGRAM "foothold ping"

static const char *const lock_names[] = {"open", "password", "token"};

/* Not a whole number of ticks, so that the pings meet a server at different points of its loop. */
static const double ping_seconds = 0.07;
static const double last_pong_seconds = 1.5;

typedef struct query {
    fh_session session;
    fh_greeting greeting;
    fh_about about;
    fh_identity identity;
    fh_lock lock;
    int sent, answered;                 /* of the pings */
    double fastest, slowest, rtt_total; /* seconds */
    bool has_about;
    fh_reason failure;
    double started_at, next_ping_at;
    uint8_t opened[FH_MAX_RELIABLE_BYTES];
} query;

static double elapsed(const query *q) {
    return fh_clock_now() - q->started_at;
}

static bool read_control(query *q, fh_payload payload) {
    fh_control control;
    fh_agreement agreement;
    if (!fh_control_read(payload.bytes, payload.size, &control)) {
        return false;
    }
    if (q->session.is_keyed) {
        q->about = control.about;
        q->has_about = control.kind == FH_CONTROL_ABOUT;
        return q->has_about;
    }
    if (control.kind != FH_CONTROL_CHALLENGE ||
        !fh_handshake_finish(&q->greeting, &control.challenge, &agreement)) {
        return false;
    }
    q->identity = control.challenge.identity;
    q->lock = control.challenge.lock;
    fh_session_set_keys(&q->session, &agreement);
    return fh_session_send_control(&q->session, &(fh_control){.kind = FH_CONTROL_QUERY});
}

/* A server repeats a ping's stamp whatever it means. Here it is microseconds. */
static void send_ping(query *q) {
    fh_datagram ping;
    fh_stream *stream = fh_datagram_begin(&ping);
    fh_code_kind(stream, FH_DATAGRAM_PING);
    fh_code_wide(stream, (uint64_t)(elapsed(q) * 1e6));
    fh_session_send(&q->session, &ping);
    q->sent++;
    q->next_ping_at = elapsed(q) + ping_seconds;
}

static void read_pong(query *q, fh_payload payload) {
    fh_stream stream = fh_stream_reader(payload.bytes, payload.size);
    bool is_pong = fh_code_kind(&stream, FH_DATAGRAM_PING) == FH_DATAGRAM_PONG;
    double rtt = elapsed(q) - (double)fh_code_wide(&stream, 0) / 1e6;
    if (is_pong && !stream.failed && rtt >= 0 && q->answered < q->sent) {
        q->fastest = q->answered++ ? fmin(q->fastest, rtt) : rtt;
        q->slowest = fmax(q->slowest, rtt);
        q->rtt_total += rtt;
    }
}

static void read_event(query *q, const fh_net_event *event) {
    if (event->kind == FH_NET_CONNECTED) {
        q->greeting = fh_handshake_greet();
        fh_control hello = {FH_CONTROL_HELLO, FH_PROTOCOL_VERSION, q->greeting.key};
        (void)fh_session_send_control(&q->session, &hello);
        return;
    }
    if (event->kind == FH_NET_DISCONNECTED) {
        q->failure =
            fh_reason_from_wire(fh_session_parting(&q->session, event), FH_REASON_NO_ANSWER);
        return;
    }
    fh_payload payload;
    bool is_open = fh_session_open(&q->session, event, q->opened, &payload) <= FH_OPENED_OVERTAKEN;
    if (event->delivery == FH_RELIABLE && !(is_open && read_control(q, payload))) {
        q->failure = FH_REASON_BAD_MESSAGE;
    } else if (event->delivery == FH_UNSEQUENCED && is_open) {
        read_pong(q, payload);
    }
}

static bool is_over(const query *q, int pings, double seconds) {
    if (q->failure || !q->has_about) {
        return q->failure || elapsed(q) > seconds;
    }
    return q->answered == pings ||
           (q->sent == pings && elapsed(q) > q->next_ping_at + last_pong_seconds);
}

/* Blocks for `seconds` at most until the server has answered, and then for the pings. */
static bool query_server(query *q, const char *address, int pings, double seconds,
                         fh_error *error) {
    const fh_transport *enet = fh_enet_transport();
    void *host =
        fh_crypto_start(error) ? enet->connect(enet->user, &(fh_host_def){address}, error) : NULL;
    if (!host) {
        return false;
    }
    *q = (query){.session = {enet, .host = host}, .started_at = fh_clock_now()};
    while (!is_over(q, pings, seconds)) {
        if (q->has_about && q->sent < pings && elapsed(q) >= q->next_ping_at) {
            send_ping(q);
        }
        enet->flush(host);
        enet->wait(host, 0.01);
        for (fh_net_event event; !q->failure && enet->poll(host, elapsed(q), &event);) {
            read_event(q, &event);
        }
    }
    fh_session_hang_up(&q->session, FH_REASON_LEFT);
    enet->close(host);
    if (!q->has_about && q->failure) {
        return fh_fail(error, FH_ERROR_REFUSED, "%s: %s", address, fh_reason_text(q->failure));
    }
    return q->has_about ||
           fh_fail(error, FH_ERROR_NETWORK, "%s: no server answered in %g s", address, seconds);
}

static double ms_of(double seconds) {
    return round(seconds * 1e5) / 100;
}

static void print_text(const query *q) {
    const fh_about *about = &q->about;
    (void)printf("name:       %s\n", *about->name ? about->name : "(none)");
    (void)printf("level:      %s\n", *about->level ? about->level : "(no name)");
    (void)printf("players:    %d of %d\n", about->players, about->max_players);
    (void)printf("access:     %s\n", lock_names[q->lock]);
    (void)printf("tick rate:  %d\n", about->tick_rate);
    if (*about->game_version) {
        (void)printf("game:       %s\n", about->game_version);
    }
    (void)printf("identity:   %s\nround trip: ", fh_identity_text(q->identity).text);
    if (q->answered > 0) {
        (void)printf("%.1f ms (%.1f to %.1f), ", ms_of(q->rtt_total / q->answered),
                     ms_of(q->fastest), ms_of(q->slowest));
    }
    (void)printf("%d of %d answered\n", q->answered, q->sent);
}

static bool print_json(const query *q, fh_error *error) {
    const fh_about *about = &q->about;
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "name", about->name);
    cJSON_AddStringToObject(object, "level", about->level);
    cJSON_AddNumberToObject(object, "players", about->players);
    cJSON_AddNumberToObject(object, "max_players", about->max_players);
    cJSON_AddStringToObject(object, "access", lock_names[q->lock]);
    cJSON_AddNumberToObject(object, "tick_rate", about->tick_rate);
    cJSON_AddStringToObject(object, "game_version", about->game_version);
    cJSON_AddStringToObject(object, "identity", fh_identity_text(q->identity).text);
    cJSON_AddNumberToObject(object, "pings_sent", q->sent);
    cJSON_AddNumberToObject(object, "pings_answered", q->answered);
    if (q->answered > 0) {
        cJSON_AddNumberToObject(object, "rtt_ms_mean", ms_of(q->rtt_total / q->answered));
        cJSON_AddNumberToObject(object, "rtt_ms_min", ms_of(q->fastest));
        cJSON_AddNumberToObject(object, "rtt_ms_max", ms_of(q->slowest));
    }
    char *text = cJSON_PrintUnformatted(object);
    bool is_printed = text || fh_fail_memory(error);
    if (text) {
        (void)puts(text);
    }
    cJSON_free(text);
    cJSON_Delete(object);
    return is_printed;
}

int fh_ping_main(int argc, char **argv) {
    const char *address = NULL, *identity = NULL;
    int count = 5;
    double timeout = 5;
    bool json = false;
    const fh_flag flags[] = {
        {"HOST[:PORT]", NULL, "The server.", .required = true, .text = &address},
        {"--count", "N", "How many round trips to time (default 5).", .integer = &count, .min = 1,
         .max = 100},
        {"--timeout", "S", "How long to wait for the server (default 5).", .number = &timeout,
         .min = 0.1, .max = FH_HANDSHAKE_SECONDS},
        {"--server-identity", "IDENTITY",
         "Fail unless the server has this identity, which may be in a file.", .text = &identity},
        {"--json", NULL, "Print one JSON object.", .given = &json},
    };
    const fh_usage usage = {
        PROGRAM, "Shows a server's name, level, players, identity and round trip, without joining.",
        flags, FH_COUNT(flags),
        "foothold ping 127.0.0.1:7777\n"
        "foothold ping play.example.org --json"};
    int status = FH_EXIT_OK;
    if (!fh_parse_flags(&usage, argc, argv, &status)) {
        return status;
    }
    fh_error error;
    fh_identity expected = {0};
    query q;
    if ((identity && !fh_read_identity(identity, &expected, &error)) ||
        !query_server(&q, address, count, timeout, &error)) {
        return fh_console_fail(PROGRAM, &error);
    }
    if (identity && !fh_identity_equal(expected, q.identity)) {
        fh_error_set(&error, FH_ERROR_REFUSED, "%s: %s: it is %s", address,
                     fh_reason_text(FH_REASON_IDENTITY), fh_identity_text(q.identity).text);
        return fh_console_fail(PROGRAM, &error);
    }
    fh_make_printable(q.about.name);
    fh_make_printable(q.about.level);
    fh_make_printable(q.about.game_version);
    if (json) {
        return print_json(&q, &error) ? FH_EXIT_OK : fh_console_fail(PROGRAM, &error);
    }
    print_text(&q);
    return FH_EXIT_OK;
}
