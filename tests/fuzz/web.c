/* What a browser sends: STUN, DTLS, SCTP, WebSocket frames, and the headers of a request. */
#include "tests/fuzz/targets.h"

#include "proto/transport/host.h"
#include "server/web/big_endian.h"
#include "server/web/dtls.h"
#include "server/web/frames.h"
#include "server/web/request.h"
#include "server/web/sctp.h"
#include "tests/support/mock_browser.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* The gateway shares ENet's port, and must take nothing that is ENet's. */
static void require_not_enet(const uint8_t *bytes, size_t size) {
    fh_datagram_summary summary;
    fh_fuzz_require(!fh_datagram_inspect(bytes, size, 0, &summary));
}

/* In memory of just its size, so that reading past it shows. Give it to free(). */
static uint8_t *copy_of(const uint8_t *bytes, size_t size) {
    uint8_t *copy = malloc(size ? size : 1);
    if (!copy) {
        abort();
    }
    return size ? memcpy(copy, bytes, size) : copy;
}

static void take_message(void *count, const uint8_t *bytes, size_t size) {
    fh_fuzz_require(size > 0 && size <= FH_MAX_DATAGRAM_BYTES);
    free(copy_of(bytes, size));
    ++*(int *)count;
}

/* ---- STUN ---- */

static const fh_ice_secret secret = {{1}};

/* The fingerprint is put right, or few inputs would get past it. */
static bool run_stun(const uint8_t *bytes, size_t size) {
    uint8_t *copy = copy_of(bytes, size), answer[FH_STUN_ANSWER_BYTES];
    if (fh_is_stun(copy, size)) {
        require_not_enet(copy, size);
        (void)fh_store32(copy + size - 4, (uint32_t)crc32(0, copy, (uInt)size - 8) ^ 0x5354554E);
    }
    uint64_t session = 0;
    bool is_answered = fh_stun_answer(&secret, (ENetAddress){1, 2}, copy, size, &session, answer);
    fh_fuzz_require(!is_answered || (session == 7 && size > sizeof answer));
    free(copy);
    return is_answered;
}

static void seed_stun(fh_seed_sink *sink) {
    uint8_t check[128];
    fh_ice_credentials credentials = fh_ice_credentials_of(&secret, 7);
    sink(check, fh_mock_check(&credentials, check));
}

const fh_fuzz_target fh_fuzz_stun = {"stun", run_stun, seed_stun};

/* ---- DTLS ---- */

static void count_bytes(void *total, fh_datagram_ends to, const uint8_t *bytes, size_t size) {
    (void)to, (void)bytes;
    *(size_t *)total += size;
}

static bool run_dtls(const uint8_t *bytes, size_t size) {
    static fh_dtls_server *server;
    static size_t sent;
    server = server ? server : fh_dtls_server_create(count_bytes, &sent, NULL);
    sent = 0;
    if (fh_is_dtls(bytes, size)) {
        require_not_enet(bytes, size);
        fh_fuzz_require(fh_dtls_count_records(bytes, size) > 0);
        fh_fuzz_require(!fh_dtls_is_hello(bytes) ||
                        !fh_dtls_accept(server, (fh_datagram_ends){0, 1, 2}, bytes, size, 0));
    }
    fh_fuzz_require(sent <= size);
    return sent > 0;
}

static void seed_dtls(fh_seed_sink *sink) {
    uint8_t hello[2048];
    sink(hello, fh_mock_hello(hello, sizeof hello));
    /* The least that draws a cookie: a hello that ends at the empty one. */
    uint8_t least[61] = {22, 0xFE, 0xFD, [12] = 48, 1, [16] = 36, [24] = 36, 0xFE, 0xFD};
    sink(least, sizeof least);
}

const fh_fuzz_target fh_fuzz_dtls = {"dtls", run_dtls, seed_dtls};

/* ---- SCTP: packets, each after its size in two bytes ---- */

enum { TAG = 77 };

static void take_packet(void *count, const uint8_t *bytes, size_t size) {
    fh_fuzz_require(size % 4 == 0 && size <= FH_MAX_SCTP_PACKET_BYTES);
    free(copy_of(bytes, size));
    ++*(int *)count;
}

static bool run_sctp(const uint8_t *bytes, size_t size) {
    int packets = 0, messages = 0;
    fh_sctp sctp;
    fh_sctp_init(&sctp, TAG, (fh_datagram_sink){take_packet, &packets},
                 (fh_datagram_sink){take_message, &messages});
    bool is_sound = true;
    for (size_t at = 0; at + 2 <= size;) {
        size_t length = fh_load16(bytes + at);
        at += 2;
        length = length < size - at ? length : size - at;
        uint8_t *packet = copy_of(bytes + at, length);
        double now = (double)at / 100;
        packets = 0;
        is_sound &= fh_sctp_receive(&sctp, packet, length, now);
        fh_fuzz_require(packets <= 1);
        fh_sctp_send(&sctp, packet, length, now);
        fh_sctp_tend(&sctp, now);
        free(packet);
        at += length;
    }
    return is_sound && messages > 0;
}

static uint8_t *put_packet(uint8_t *at, int type, int flags, const char *value, size_t size) {
    size_t length = fh_mock_packet(TAG, type, flags, value, size, at + 2);
    return fh_store16(at, length) + length;
}

static void seed_sctp(fh_seed_sink *sink) {
    uint8_t bytes[512];
    size_t length = fh_mock_init(1, bytes + 2);
    uint8_t *at = put_packet(fh_store16(bytes, length) + length, 10, 0, "\0\0\0M", 4);
    at = put_packet(at, 0, 6, "\0\0\0\1\0\0\0\0\0\0\0005first", 17);
    at = put_packet(at, 0, 5, "\0\0\0\2\0\0\0\0\0\0\0005last", 16);
    at = put_packet(at, 3, 0, "\0\0\0M\0\1\0\0\0\0\0\0", 12);
    at = put_packet(at, 4, 0, "\0\1\0\5?", 5);
    at = put_packet(at, 192, 0, "\0\0\0\7", 4);
    sink(bytes, (size_t)(put_packet(at, 6, 0, "", 0) - bytes));
}

const fh_fuzz_target fh_fuzz_sctp = {"sctp", run_sctp, seed_sctp};

/* ---- WebSocket: the first byte says how much each read brings ---- */

static bool run_websocket(const uint8_t *bytes, size_t size) {
    static fh_frames frames;
    int messages = 0;
    fh_fuzz_require(fh_frames_init(&frames, (fh_datagram_sink){take_message, &messages}));
    for (size_t at = 1, step = 0; at < size; at += step) {
        step = 1 + (size_t)bytes[0] * bytes[0];
        step = step < size - at ? step : size - at;
        fh_frames_receive(&frames, bytes + at, step);
        (void)fh_frames_send(&frames, bytes + at, step % FH_MAX_DATAGRAM_BYTES);
        fh_frames_consume(&frames, frames.output_size * (bytes[at] % 2));
    }
    fh_frames_close(&frames);
    fh_frames_free(&frames);
    return frames.state == FH_FRAMES_CLOSED && messages > 0;
}

static void seed_websocket(fh_seed_sink *sink) {
    for (uint8_t step = 0; step < 40; step += 13) {
        uint8_t bytes[128] = {step}, *at = bytes + 1;
        at += fh_mock_frame(0x02, "a", 1, at);
        at += fh_mock_frame(0x89, "?", 1, at);
        at += fh_mock_frame(0x80, "b", 1, at);
        at += fh_mock_frame(0x88, "\x03\xE8", 2, at);
        sink(bytes, (size_t)(at - bytes));
    }
}

const fh_fuzz_target fh_fuzz_websocket = {"websocket", run_websocket, seed_websocket};

/* ---- HTTP: the text is tried as each header that we read, and as a list of proxies ---- */

static bool run_http(const uint8_t *bytes, size_t size) {
    char *text = fh_fuzz_text(bytes, size), accept[FH_WEBSOCKET_ACCEPT_BYTES];
    fh_proxies proxies;
    fh_error error = {0};
    bool is_sound = fh_fuzz_outcome(fh_proxies_parse(text, &proxies, &error), &error);
    fh_fuzz_require(fh_proxies_parse("10.0.0.0/8", &proxies, NULL));
    fh_forwarded found;
    is_sound |= fh_forwarded_host(&proxies, text, &found);
    is_sound |= fh_header_lists(text, "gzip");
    is_sound |= fh_is_same_host(text, "game.test:80");
    is_sound |= fh_is_same_host("https://[::1]", text);
    is_sound |= fh_websocket_accept(text, accept);

    /* Nothing that a browser writes can outweigh what its proxy appends. */
    char *appended = NULL;
    fh_fuzz_require(asprintf(&appended, "%s, 203.0.113.5", text) > 0);
    fh_fuzz_require(fh_forwarded_host(&proxies, appended, &found) &&
                    found.host == ENET_HOST_TO_NET_32(0xCB007105));
    free(appended);
    free(text);
    return is_sound;
}

static void seed_http(fh_seed_sink *sink) {
    static const char *const seeds[] = {"127.0.0.1,10.0.0.0/8",
                                        "2001:db8::1, 10.0.0.1",
                                        "br, gzip;q=0.5",
                                        "https://game.test:8443",
                                        "[::1]:80",
                                        "dGhlIHNhbXBsZSBub25jZQ=="};
    for (int i = 0; i < FH_COUNT(seeds); i++) {
        sink(seeds[i], strlen(seeds[i]));
    }
}

const fh_fuzz_target fh_fuzz_http = {"http", run_http, seed_http};
