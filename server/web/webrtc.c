#include "server/web/webrtc.h"

#include "server/web/dtls.h"
#include "server/web/sctp.h"
#include "shared/base/arena.h"
#include "shared/base/hash.h"
#include "shared/base/limits.h"

#include <sodium.h>
#include <stdlib.h>

enum { BUCKETS = 4096 };
/* Work is counted in small records. */
enum { RECORDS_A_CHECK = 8, BYTES_A_RECORD = 256 };

static const fh_rate handshake_rate = {FH_DTLS_HANDSHAKES_A_SECOND, FH_DTLS_HANDSHAKES_AT_ONCE};

static const fh_rate record_rate = {FH_WEBRTC_RECORDS_A_SECOND, FH_WEBRTC_RECORDS_AT_ONCE};

typedef enum key_kind { BY_ADDRESS, BY_SESSION, KEY_KINDS } key_kind;

/* It is sent to only at the address that it proved. It may send from any that it has checked, since
 * a browser with several interfaces can change its mind in the middle of the handshake. */
typedef struct peer {
    fh_browser browser;
    fh_webrtc *webrtc;
    uint64_t keys[KEY_KINDS];
    struct peer *next[KEY_KINDS];
    fh_dtls *dtls;
    fh_sctp sctp;
    fh_token_bucket records;
} peer;

/* A check that had the session's password. Its address may be forged. */
typedef struct check {
    uint64_t address, session;
    uint32_t local_host;
} check;

struct fh_webrtc {
    fh_browsers *browsers;
    fh_dtls_server *dtls;
    fh_ice_secret secret;
    fh_token_bucket handshakes, strangers;
    uint64_t salt;
    check checks[BUCKETS]; /* a later one takes an earlier one's place */
    peer *peers[KEY_KINDS][BUCKETS];
};

static void send_datagram(void *user, fh_datagram_ends to, const uint8_t *bytes, size_t size) {
    const fh_webrtc *webrtc = user;
    fh_host_answer(webrtc->browsers->host, to, bytes, size);
}

fh_webrtc *fh_webrtc_create(fh_browsers *browsers, fh_error *error) {
    fh_webrtc *webrtc = fh_allocate(sizeof *webrtc, error);
    if (!webrtc) {
        return NULL;
    }
    webrtc->browsers = browsers;
    webrtc->dtls = fh_dtls_server_create(send_datagram, webrtc, error);
    if (!webrtc->dtls) {
        free(webrtc);
        return NULL;
    }
    randombytes_buf(&webrtc->secret, sizeof webrtc->secret);
    randombytes_buf(&webrtc->salt, sizeof webrtc->salt);
    return webrtc;
}

void fh_webrtc_destroy(fh_webrtc *webrtc) {
    if (webrtc) {
        fh_dtls_server_destroy(webrtc->dtls);
        free(webrtc);
    }
}

fh_ice_credentials fh_webrtc_new_credentials(const fh_webrtc *webrtc) {
    uint64_t session = 0;
    randombytes_buf(&session, sizeof session);
    return fh_ice_credentials_of(&webrtc->secret, session);
}

const char *fh_webrtc_fingerprint(const fh_webrtc *webrtc) {
    return fh_dtls_fingerprint(webrtc->dtls);
}

static uint64_t key_of(fh_datagram_ends ends) {
    return (uint64_t)ends.remote_host << 16 | ends.remote_port;
}

static size_t bucket_of(const fh_webrtc *webrtc, uint64_t key) {
    return fh_scramble(key ^ webrtc->salt) % BUCKETS;
}

/* The newest that has the key. */
static peer *find(const fh_webrtc *webrtc, key_kind kind, uint64_t key) {
    peer *found = webrtc->peers[kind][bucket_of(webrtc, key)];
    while (found && found->keys[kind] != key) {
        found = found->next[kind];
    }
    return found;
}

static void send_message(fh_browser *browser, const uint8_t *bytes, size_t size) {
    fh_sctp_send(&((peer *)browser)->sctp, bytes, size, browser->all->now);
}

static void tend_peer(fh_browser *browser) {
    peer *self = (peer *)browser;
    fh_sctp_tend(&self->sctp, browser->all->now);
    browser->has_ended |= self->sctp.state == FH_SCTP_CLOSED || !fh_dtls_tend(self->dtls);
}

static void destroy_peer(fh_browser *browser) {
    peer *self = (peer *)browser;
    for (int kind = 0; kind < KEY_KINDS; kind++) {
        peer **link = &self->webrtc->peers[kind][bucket_of(self->webrtc, self->keys[kind])];
        while (*link != self) {
            link = &(*link)->next[kind];
        }
        *link = self->next[kind];
    }
    fh_dtls_close(self->dtls);
    free(self);
}

static const fh_carrier carrier = {FH_WEBRTC, send_message, tend_peer, destroy_peer};

static void send_packet(void *user, const uint8_t *bytes, size_t size) {
    fh_dtls_send(((peer *)user)->dtls, bytes, size);
}

static void take_packet(void *user, const uint8_t *bytes, size_t size) {
    peer *self = user;
    fh_browsers *all = self->browser.all;
    all->stats.malformed[FH_WEBRTC] += !fh_sctp_receive(&self->sctp, bytes, size, all->now);
}

static void take_records(peer *self, const uint8_t *bytes, size_t size) {
    if (!self->browser.has_ended) {
        self->browser.has_ended =
            !fh_dtls_receive(self->dtls, bytes, size, (fh_datagram_sink){take_packet, self});
    }
}

/* A hello that comes while the server is busy with others is repeated by its browser. */
static void take_hello(fh_webrtc *webrtc, fh_datagram_ends from, uint64_t session,
                       const uint8_t *bytes, size_t size) {
    double now = webrtc->browsers->now;
    fh_dtls *dtls = fh_dtls_accept(webrtc->dtls, from, bytes, size, now);
    peer *self = dtls && fh_bucket_has(&webrtc->handshakes, handshake_rate, now)
                     ? malloc(sizeof *self)
                     : NULL;
    if (!self) {
        fh_dtls_close(dtls);
        return;
    }
    *self = (peer){{&carrier, {from.remote_host, from.remote_port}},
                   webrtc,
                   {[BY_ADDRESS] = key_of(from), [BY_SESSION] = session},
                   .dtls = dtls};
    fh_sctp_init(&self->sctp, 1 + randombytes_uniform(UINT32_MAX),
                 (fh_datagram_sink){send_packet, self}, fh_browser_inlet(&self->browser));
    for (int kind = 0; kind < KEY_KINDS; kind++) {
        peer **first = &webrtc->peers[kind][bucket_of(webrtc, self->keys[kind])];
        self->next[kind] = *first;
        *first = self;
    }
    if (fh_browsers_add(webrtc->browsers, &self->browser)) {
        (void)fh_bucket_take(&webrtc->handshakes, handshake_rate, now);
        take_records(self, NULL, 0);
    }
}

/* Strangers share one allowance, so that a flood from them costs a player nothing. */
static bool can_afford(fh_webrtc *webrtc, peer *sender, int records) {
    fh_token_bucket *bucket = sender ? &sender->records : &webrtc->strangers;
    bool has_enough = fh_bucket_refill(bucket, record_rate, webrtc->browsers->now) >= records;
    bucket->tokens -= has_enough ? records : 0;
    webrtc->browsers->stats.dropped[FH_WEBRTC] += !has_enough;
    return has_enough;
}

static bool take_dtls(fh_webrtc *webrtc, fh_datagram_ends from, const uint8_t *bytes, size_t size) {
    const check *checked = &webrtc->checks[bucket_of(webrtc, key_of(from))];
    bool is_checked = checked->address == key_of(from), is_hello = fh_dtls_is_hello(bytes);
    peer *sender = find(webrtc, BY_ADDRESS, key_of(from));
    /* A new session may come from the port of an old one. */
    if (is_checked && (!sender || is_hello)) {
        sender = find(webrtc, BY_SESSION, checked->session);
    }
    int records = fh_dtls_count_records(bytes, size) + (int)size / BYTES_A_RECORD;
    if (sender && can_afford(webrtc, sender, records)) {
        take_records(sender, bytes, size);
    } else if (!sender && is_checked && is_hello && can_afford(webrtc, NULL, 1)) {
        /* Now and then the host cannot tell which of its addresses a datagram came to. */
        from.local_host = from.local_host ? from.local_host : checked->local_host;
        take_hello(webrtc, from, checked->session, bytes, size);
    }
    return sender || is_checked;
}

static bool take_stun(fh_webrtc *webrtc, fh_datagram_ends from, const uint8_t *bytes, size_t size) {
    peer *sender = find(webrtc, BY_ADDRESS, key_of(from));
    if (!can_afford(webrtc, sender, sender ? RECORDS_A_CHECK : 1)) {
        return true;
    }
    uint8_t answer[FH_STUN_ANSWER_BYTES];
    uint64_t session = 0;
    if (!fh_stun_answer(&webrtc->secret, (ENetAddress){from.remote_host, from.remote_port}, bytes,
                        size, &session, answer)) {
        return false;
    }
    webrtc->checks[bucket_of(webrtc, key_of(from))] =
        (check){key_of(from), session, from.local_host};
    send_datagram(webrtc, from, answer, sizeof answer);
    return true;
}

bool fh_webrtc_claim(fh_webrtc *webrtc, fh_datagram_ends from, const uint8_t *bytes, size_t size) {
    bool is_dtls = fh_is_dtls(bytes, size);
    if (from.remote_port == 0 || (!is_dtls && !fh_is_stun(bytes, size))) {
        return false;
    }
    bool is_sound = (is_dtls ? take_dtls : take_stun)(webrtc, from, bytes, size);
    webrtc->browsers->stats.malformed[FH_WEBRTC] += !is_sound;
    return true;
}
