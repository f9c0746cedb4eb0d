/* Lets browsers join a server. It serves the page, and brings each browser's datagrams to the
 * server's ENet host through a tunnel. Datagrams are handled inside the transport's poll and flush,
 * in bounded amounts; only HTTP has a thread of its own. */
#ifndef FH_WEB_GATEWAY_H
#define FH_WEB_GATEWAY_H

#include "server/web/stats.h"

#include <foothold/transport.h>

typedef struct fh_gateway fh_gateway;

/* Errors name the texts by their keys in the server's configuration. All but the first may be NULL.
 */
typedef struct fh_gateway_def {
    const char *address; /* "ADDR:PORT", or a port alone for 127.0.0.1 */
    const char *root;    /* the page's folder */
    const char *proxies;
    const char *public_udp;                   /* "HOST" or "HOST:PORT" */
    int max_players, max_players_per_address; /* as in fh_server_def */
    fh_logger logger;                         /* for any thread */
} fh_gateway_def;

/* Reads the page, and binds no port. */
fh_gateway *fh_gateway_create(const fh_gateway_def *def, fh_error *error);
/* After the server. */
void fh_gateway_destroy(fh_gateway *gateway);

/* ENet's, for one server's def. The gateway is open for as long as that server listens. */
const fh_transport *fh_gateway_transport(const fh_gateway *gateway);
/* "ADDR:PORT", as bound. */
const char *fh_gateway_address(const fh_gateway *gateway);
fh_web_stats fh_gateway_statistics(const fh_gateway *gateway);

#endif
