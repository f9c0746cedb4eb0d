#include "tests/support/mock_browser.h"

#include "server/web/big_endian.h"
#include "server/web/sctp.h"

#include <cJSON.h>
#include <openssl/hmac.h>
#include <openssl/ssl.h>
#include <string.h>
#include <zlib.h>

enum { OWN_TAG = 0x7FFFFFF0, INIT_ACK = 2, COOKIE_ECHO = 10, COOKIE_ACK = 11 };

static const double retry_seconds = 0.3;

typedef enum stage { CHECKING, ASSOCIATING, ECHOING, CARRYING } stage;

struct fh_mock_browser {
    fh_web_transport transport;
    int outer, inner;
    ENetAddress client;
    fh_address_text address;
    stage stage;
    double retry_due;

    fh_ice_credentials credentials;
    SSL *ssl;
    fh_sctp sctp;
    int packets;

    size_t buffered;
    uint8_t stream[8192];
};

int fh_mock_dial(int type, const char *from, const char *to) {
    ENetAddress local, remote;
    int dialled = socket(AF_INET, type | SOCK_CLOEXEC, 0);
    if (!fh_address_parse(from ? from : "127.0.0.1", 0, &local, NULL) ||
        !fh_address_parse(to, 0, &remote, NULL) || enet_socket_bind(dialled, &local) != 0 ||
        enet_socket_connect(dialled, &remote) != 0) {
        abort();
    }
    (void)enet_socket_set_option(dialled, ENET_SOCKOPT_RCVTIMEO, 20000);
    (void)enet_socket_set_option(dialled, ENET_SOCKOPT_NODELAY, 1);
    return dialled;
}

int fh_mock_request(int socket, const char *request, char *head, size_t capacity) {
    (void)send(socket, request, strlen(request), MSG_NOSIGNAL);
    memset(head, 0, capacity);
    for (size_t size = 0; !strstr(head, "\r\n\r\n"); size++) {
        if (size + 1 == capacity || recv(socket, head + size, 1, 0) != 1) {
            return 0;
        }
    }
    return (int)strtol(head + strlen("HTTP/1.1 "), NULL, 10);
}

bool fh_mock_fetch_terms(const char *web, fh_ice_credentials *credentials, int *port) {
    char head[1024], body[1024] = "";
    int socket = fh_mock_dial(SOCK_STREAM, NULL, web);
    (void)fh_mock_request(socket, "GET /join/webrtc HTTP/1.0\r\n\r\n", head, sizeof head);
    (void)recv(socket, body, sizeof body - 1, MSG_WAITALL);
    (void)close(socket);
    cJSON *terms = cJSON_Parse(body);
    if (!terms) {
        return false;
    }
    (void)snprintf(credentials->ufrag, sizeof credentials->ufrag, "%s",
                   cJSON_GetObjectItem(terms, "ufrag")->valuestring);
    (void)snprintf(credentials->password, sizeof credentials->password, "%s",
                   cJSON_GetObjectItem(terms, "password")->valuestring);
    *port = cJSON_GetObjectItem(terms, "port")->valueint;
    cJSON_Delete(terms);
    return true;
}

size_t fh_mock_check(const fh_ice_credentials *credentials, uint8_t out[128]) {
    memset(out, 7, 128);
    (void)fh_store32(fh_store16(fh_store16(out, 1), 48), 0x2112A442);
    uint8_t *at = fh_store16(fh_store16(out + 20, 6), FH_UFRAG_LENGTH + 4);
    memcpy(at, credentials->ufrag, FH_UFRAG_LENGTH);
    at[FH_UFRAG_LENGTH] = ':';
    at = fh_store16(fh_store16(out + 44, 8), 20);
    (void)HMAC(EVP_sha1(), credentials->password, FH_ICE_PASSWORD_LENGTH, out, 44, at, NULL);
    (void)fh_store16(out + 2, 56);
    (void)fh_store32(fh_store32(out + 68, 0x80280004), (uint32_t)crc32(0, out, 68) ^ 0x5354554E);
    return 76;
}

size_t fh_mock_frame(uint8_t first_byte, const void *payload, size_t size, uint8_t *out) {
    out[0] = first_byte;
    out[1] = (uint8_t)(0x80 | (size < 126 ? size : 126));
    uint8_t *mask = size < 126 ? out + 2 : fh_store16(out + 2, size);
    uint8_t *at = fh_store32(mask, 0x12345678);
    for (size_t i = 0; i < size; i++) {
        at[i] = ((const uint8_t *)payload)[i] ^ mask[i % 4];
    }
    return (size_t)(at - out) + size;
}

size_t fh_mock_packet(uint32_t tag, int type, int flags, const void *value, size_t size,
                      uint8_t *out) {
    uint8_t *at = fh_store32(fh_store32(fh_store16(fh_store16(out, 5000), 5000), tag), 0);
    at = fh_store16(fh_store16(at, (size_t)(type << 8 | flags)), 4 + size);
    memset(at, 0, fh_padded(size));
    memcpy(at, value, size);
    return 16 + fh_padded(size);
}

size_t fh_mock_init(uint32_t own_tag, uint8_t *out) {
    uint8_t value[16];
    (void)fh_store32(fh_store32(fh_store32(fh_store32(value, own_tag), 1 << 20), 0x10001), own_tag);
    return fh_mock_packet(0, 1, 0, value, sizeof value, out);
}

static SSL *make_client(BIO *out) {
    SSL_CTX *context = SSL_CTX_new(DTLS_client_method());
    SSL *ssl = SSL_new(context);
    SSL_CTX_free(context);
    SSL_set_bio(ssl, BIO_new(BIO_s_mem()), out);
    (void)SSL_set_options(ssl, SSL_OP_NO_QUERY_MTU);
    (void)SSL_set_mtu(ssl, 1200);
    SSL_set_connect_state(ssl);
    return ssl;
}

size_t fh_mock_hello(uint8_t *out, size_t capacity) {
    SSL *ssl = make_client(BIO_new(BIO_s_mem()));
    (void)SSL_do_handshake(ssl);
    int size = BIO_read(SSL_get_wbio(ssl), out, (int)capacity);
    SSL_free(ssl);
    return (size_t)size;
}

static void to_client(void *user, const uint8_t *bytes, size_t size) {
    const fh_mock_browser *browser = user;
    ENetBuffer buffer = {.data = (void *)bytes, .dataLength = size};
    (void)enet_socket_send(browser->inner, &browser->client, &buffer, 1);
}

static void to_server(void *user, const uint8_t *bytes, size_t size) {
    (void)SSL_write(((fh_mock_browser *)user)->ssl, bytes, (int)size);
}

static bool dial_webrtc(fh_mock_browser *browser, const fh_mock_browser_def *def) {
    int port = 0;
    if (!fh_mock_fetch_terms(def->web, &browser->credentials, &port)) {
        return false;
    }
    char udp[32];
    (void)snprintf(udp, sizeof udp, "127.0.0.1:%d", port);
    browser->outer = fh_mock_dial(SOCK_DGRAM, def->from, def->udp ? def->udp : udp);
    browser->ssl = make_client(BIO_new_fd(browser->outer, BIO_NOCLOSE));
    fh_sctp_init(&browser->sctp, OWN_TAG, (fh_datagram_sink){to_server, browser},
                 (fh_datagram_sink){to_client, browser});
    return true;
}

static bool dial_websocket(fh_mock_browser *browser, const fh_mock_browser_def *def) {
    char request[1024], head[1024];
    (void)snprintf(request, sizeof request, FH_MOCK_UPGRADE "%s\r\n",
                   def->headers ? def->headers : "");
    browser->outer = fh_mock_dial(SOCK_STREAM, def->from, def->web);
    browser->stage = CARRYING;
    return fh_mock_request(browser->outer, request, head, sizeof head) == 101;
}

fh_mock_browser *fh_mock_browser_open(const fh_mock_browser_def *def) {
    fh_mock_browser *browser = calloc(1, sizeof *browser);
    if (!browser) {
        return NULL;
    }
    ENetAddress inner = fh_address_to_self((ENetAddress){ENET_HOST_ANY});
    *browser = (fh_mock_browser){def->transport, -1, fh_socket_open(&inner, NULL)};
    browser->address = fh_address_describe(inner);
    if (!(def->transport == FH_WEBRTC ? dial_webrtc : dial_websocket)(browser, def)) {
        fh_mock_browser_close(browser);
        return NULL;
    }
    return browser;
}

void fh_mock_browser_close(fh_mock_browser *browser) {
    if (browser->ssl && SSL_is_init_finished(browser->ssl)) {
        (void)SSL_shutdown(browser->ssl);
    }
    SSL_free(browser->ssl);
    enet_socket_destroy(browser->outer);
    fh_socket_close(browser->inner);
    free(browser);
}

const char *fh_mock_browser_address(const fh_mock_browser *browser) {
    return browser->address.text;
}

int fh_mock_browser_socket(const fh_mock_browser *browser) {
    return browser->outer;
}

static void advance(fh_mock_browser *browser, stage to) {
    browser->stage = to;
    browser->retry_due = 0;
}

/* Once the association is open, the server's own SCTP serves for this end too. */
static void take_packet(fh_mock_browser *browser, const uint8_t *packet, size_t size, double now) {
    if (browser->stage == CARRYING) {
        (void)fh_sctp_receive(&browser->sctp, packet, size, now);
        /* A browser acknowledges every second packet at once, with a packet of its own. */
        if (++browser->packets % 2 == 0) {
            browser->sctp.ack_due = now;
            fh_sctp_tend(&browser->sctp, now);
        }
    } else if (packet[12] == INIT_ACK) {
        browser->sctp.peer_tag = fh_load32(packet + 16);
        browser->sctp.highest_heard = fh_load32(packet + 28) - 1;
        advance(browser, ECHOING);
    } else if (packet[12] == COOKIE_ACK) {
        browser->sctp.state = FH_SCTP_OPEN;
        advance(browser, CARRYING);
    }
}

static void ask_again(fh_mock_browser *browser) {
    uint8_t out[128], cookie[4];
    if (browser->stage == CHECKING) {
        (void)send(browser->outer, out, fh_mock_check(&browser->credentials, out), 0);
    } else if (browser->stage == ASSOCIATING) {
        to_server(browser, out, fh_mock_init(OWN_TAG, out));
    } else if (browser->stage == ECHOING) {
        (void)fh_store32(cookie, browser->sctp.peer_tag);
        to_server(browser, out,
                  fh_mock_packet(browser->sctp.peer_tag, COOKIE_ECHO, 0, cookie, 4, out));
    }
}

static void pump_webrtc(fh_mock_browser *browser, double now) {
    uint8_t bytes[2048];
    for (ssize_t size; (size = recv(browser->outer, bytes, sizeof bytes, MSG_DONTWAIT)) > 0;) {
        if (fh_is_stun(bytes, (size_t)size)) {
            advance(browser, browser->stage == CHECKING ? ASSOCIATING : browser->stage);
            continue;
        }
        bool was_shaking_hands = !SSL_is_init_finished(browser->ssl);
        (void)BIO_write(SSL_get_rbio(browser->ssl), bytes, (int)size);
        for (int got; (got = SSL_read(browser->ssl, bytes, sizeof bytes)) > 0;) {
            take_packet(browser, bytes, (size_t)got, now);
        }
        if (was_shaking_hands && SSL_is_init_finished(browser->ssl)) {
            advance(browser, ASSOCIATING);
        }
    }
    (void)DTLSv1_handle_timeout(browser->ssl);
    if (now >= browser->retry_due) {
        browser->retry_due = now + retry_seconds;
        ask_again(browser);
    }
}

static void pump_websocket(fh_mock_browser *browser) {
    uint8_t *stream = browser->stream;
    for (ssize_t got; (got = recv(browser->outer, stream + browser->buffered,
                                  sizeof browser->stream - browser->buffered, MSG_DONTWAIT)) > 0;) {
        browser->buffered += (size_t)got;
        while (browser->buffered >= 4) {
            size_t head = stream[1] < 126 ? 2 : 4;
            size_t size = head == 2 ? stream[1] : fh_load16(stream + 2);
            if (head + size > browser->buffered) {
                break;
            }
            to_client(browser, stream + head, size);
            browser->buffered -= head + size;
            memmove(stream, stream + head + size, browser->buffered);
        }
    }
}

void fh_mock_browser_pump(fh_mock_browser *browser) {
    double now = fh_clock_now();
    if (browser->transport == FH_WEBRTC) {
        pump_webrtc(browser, now);
    } else {
        pump_websocket(browser);
    }
    uint8_t bytes[FH_MAX_DATAGRAM_BYTES], frame[sizeof bytes + 8];
    ENetBuffer buffer = {.data = bytes, .dataLength = sizeof bytes};
    for (int size;
         browser->stage == CARRYING &&
         (size = enet_socket_receive(browser->inner, &browser->client, &buffer, 1)) > 0;) {
        if (browser->transport == FH_WEBRTC) {
            fh_sctp_send(&browser->sctp, bytes, (size_t)size, now);
        } else {
            (void)send(browser->outer, frame, fh_mock_frame(0x82, bytes, (size_t)size, frame),
                       MSG_NOSIGNAL);
        }
    }
}
