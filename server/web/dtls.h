/* OpenSSL's DTLS 1.2, as a server with no socket of its own. The certificate is made at the start,
 * and a page learns its fingerprint over HTTP. A browser is asked for none: the game's own
 * handshake says who it is. */
#ifndef FH_WEB_DTLS_H
#define FH_WEB_DTLS_H

#include "proto/transport/tunnel.h"

typedef struct fh_dtls_server fh_dtls_server;
typedef struct fh_dtls fh_dtls;

typedef void fh_dtls_sender(void *user, fh_datagram_ends to, const uint8_t *bytes, size_t size);

fh_dtls_server *fh_dtls_server_create(fh_dtls_sender *send, void *user, fh_error *error);
/* After all its connections. */
void fh_dtls_server_destroy(fh_dtls_server *server);
/* SHA-256, as SDP writes it. */
const char *fh_dtls_fingerprint(const fh_dtls_server *server);

/* No datagram that this is true of makes sense to ENet. */
bool fh_is_dtls(const uint8_t *bytes, size_t size);
/* Of such a datagram: whether it belongs to the part of a handshake that comes before the keys. */
bool fh_dtls_is_hello(const uint8_t *bytes);
int fh_dtls_count_records(const uint8_t *bytes, size_t size);

/* A hello without a valid cookie draws a smaller answer that has one, and leaves nothing behind.
 * One that has it gives a connection, which does no work until it is given a datagram, even an
 * empty one. */
fh_dtls *fh_dtls_accept(fh_dtls_server *server, fh_datagram_ends from, const uint8_t *bytes,
                        size_t size, double now);
/* Tells the other end. */
void fh_dtls_close(fh_dtls *dtls);

/* Gives `records` what it can decrypt. These two are false once the connection has ended. */
bool fh_dtls_receive(fh_dtls *dtls, const uint8_t *bytes, size_t size, fh_datagram_sink records);
/* Repeats a part of the handshake that has had no answer. */
bool fh_dtls_tend(fh_dtls *dtls);
void fh_dtls_send(fh_dtls *dtls, const uint8_t *bytes, size_t size);

#endif
