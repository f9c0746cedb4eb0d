/* A browser's end of either transport, on loopback. A real client dials it over UDP, and it carries
 * that client's datagrams to a server's gateway as a page would. */
#ifndef FH_TESTS_MOCK_BROWSER_H
#define FH_TESTS_MOCK_BROWSER_H

#include "server/web/stats.h"
#include "server/web/stun.h"

typedef struct fh_mock_browser fh_mock_browser;

typedef struct fh_mock_browser_def {
    fh_web_transport transport;
    const char *web;     /* the page's "ADDR:PORT" */
    const char *from;    /* its own address, or NULL for 127.0.0.1 */
    const char *udp;     /* "ADDR:PORT" in place of what the server says, or NULL */
    const char *headers; /* further lines for the WebSocket's request, or NULL */
} fh_mock_browser_def;

/* NULL if HTTP refuses it. */
fh_mock_browser *fh_mock_browser_open(const fh_mock_browser_def *def);
void fh_mock_browser_close(fh_mock_browser *browser);
/* For the client to dial. */
const char *fh_mock_browser_address(const fh_mock_browser *browser);
/* Moves what is waiting, both ways, and never blocks. */
void fh_mock_browser_pump(fh_mock_browser *browser);
/* The socket that leads to the server. */
int fh_mock_browser_socket(const fh_mock_browser *browser);

/* ---- Its parts ---- */

/* A socket of `type` that is connected to `to`. Reading it gives up after 20 s. */
int fh_mock_dial(int type, const char *from, const char *to);

#define FH_MOCK_UPGRADE                                                                            \
    "GET /join/websocket HTTP/1.1\r\nHost: game.test\r\nUpgrade: websocket\r\n"                    \
    "Connection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"                             \
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"

/* Sends the request, and reads the answer up to its blank line. Returns the status, or 0. */
int fh_mock_request(int socket, const char *request, char *head, size_t capacity);
/* From the server's terms. */
bool fh_mock_fetch_terms(const char *web, fh_ice_credentials *credentials, int *port);

/* Each returns the size of what it wrote. */
size_t fh_mock_check(const fh_ice_credentials *credentials, uint8_t out[128]);
size_t fh_mock_frame(uint8_t first_byte, const void *payload, size_t size, uint8_t *out);
/* An SCTP packet of one chunk, with no checksum. */
size_t fh_mock_packet(uint32_t tag, int type, int flags, const void *value, size_t size,
                      uint8_t *out);
size_t fh_mock_init(uint32_t own_tag, uint8_t *out);
/* A DTLS ClientHello, with no cookie. */
size_t fh_mock_hello(uint8_t *out, size_t capacity);

#endif
