/* The link model on real sockets: a UDP proxy with a thread of its own, so that the link keeps time
 * whatever the program's loop does. Each sender gets its own link and its own port toward `to`. */
#ifndef FH_LINK_RELAY_H
#define FH_LINK_RELAY_H

#include "proto/link/link.h"

typedef struct fh_relay fh_relay;

typedef struct fh_relay_def {
    const char *listen; /* "HOST:PORT"; NULL means a free port on 127.0.0.1 */
    const char *to;     /* "HOST" or "HOST:PORT" */
    fh_link_spec spec;  /* outages count from the first datagram */
    uint64_t seed;
} fh_relay_def;

fh_relay *fh_relay_create(const fh_relay_def *def, fh_error *error);
/* What is still on its way to the server is sent at once, so that a goodbye arrives. */
void fh_relay_destroy(fh_relay *relay);
/* "HOST:PORT", to connect to in place of `to`. */
const char *fh_relay_address(const fh_relay *relay);

/* These concern every sender. */
void fh_relay_set_spec(fh_relay *relay, const fh_link_spec *spec);
void fh_relay_block(fh_relay *relay, fh_way way, double seconds);
fh_link_counters fh_relay_counters(fh_relay *relay, fh_way way);

#endif
