#include "tools/ping/query.h"

#include "platform/platform.h"
#include "proto/message/protocol.h"
#include "proto/session/session.h"
#include "shared/base/report.h"

#include <math.h>
#include <stdlib.h>

/* Not a whole number of ticks, so that the pings meet a server at different points of its loop. */
static const double ping_seconds = 0.07;
static const double last_pong_seconds = 1.5;

typedef struct query {
    fh_session session;
    fh_greeting greeting;
    fh_query_result *result;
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
        q->result->about = control.about;
        q->has_about = control.kind == FH_CONTROL_ABOUT;
        return q->has_about;
    }
    if (control.kind != FH_CONTROL_CHALLENGE ||
        !fh_handshake_finish(&q->greeting, &control.challenge, &agreement)) {
        return false;
    }
    q->result->identity = control.challenge.identity;
    q->result->lock = control.challenge.lock;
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
    q->result->sent++;
    q->next_ping_at = elapsed(q) + ping_seconds;
}

static void read_pong(query *q, fh_payload payload) {
    fh_query_result *result = q->result;
    fh_stream stream = fh_stream_reader(payload.bytes, payload.size);
    bool is_pong = fh_code_kind(&stream, FH_DATAGRAM_PING) == FH_DATAGRAM_PONG;
    double rtt = elapsed(q) - (double)fh_code_wide(&stream, 0) / 1e6;
    if (is_pong && !stream.failed && rtt >= 0 && result->answered < result->sent) {
        result->fastest = result->answered++ ? fmin(result->fastest, rtt) : rtt;
        result->slowest = fmax(result->slowest, rtt);
        result->rtt_total += rtt;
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
    return q->result->answered == pings ||
           (q->result->sent == pings && elapsed(q) > q->next_ping_at + last_pong_seconds);
}

static void run_query(query *q, int pings, double seconds) {
    const fh_transport *transport = q->session.transport;
    void *host = q->session.host;
    while (!is_over(q, pings, seconds)) {
        if (q->has_about && q->result->sent < pings && elapsed(q) >= q->next_ping_at) {
            send_ping(q);
        }
        transport->flush(host);
        transport->wait(host, 0.01);
        for (fh_net_event event; !q->failure && transport->poll(host, elapsed(q), &event);) {
            read_event(q, &event);
        }
    }
    fh_session_hang_up(&q->session, FH_REASON_LEFT);
    transport->close(host);
}

bool fh_query(const char *address, int pings, double seconds, fh_query_result *result,
              fh_error *error) {
    const fh_transport *enet = fh_enet_transport();
    query q = {.session = {enet}, .result = result};
    *result = (fh_query_result){0};
    q.session.host =
        fh_crypto_start(error) ? enet->connect(enet->user, &(fh_host_def){address}, error) : NULL;
    if (!q.session.host) {
        return false;
    }
    q.started_at = fh_clock_now();
    run_query(&q, pings, seconds);
    if (!q.has_about && q.failure) {
        return fh_fail(error, FH_ERROR_REFUSED, "%s: %s", address, fh_reason_text(q.failure));
    }
    return q.has_about ||
           fh_fail(error, FH_ERROR_NETWORK, "%s: no server answered in %g s", address, seconds);
}
