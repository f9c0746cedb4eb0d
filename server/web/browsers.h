/* The browsers that have proved their address, by either transport. Each has a tunnel to the
 * server's host. This decides who gets one, and for how long. */
#ifndef FH_WEB_BROWSERS_H
#define FH_WEB_BROWSERS_H

#include "proto/transport/tunnel.h"
#include "server/connection/addresses.h"
#include "server/web/stats.h"

typedef struct fh_browser fh_browser;
typedef struct fh_browsers fh_browsers;

/* What a transport does for one of its browsers. */
typedef struct fh_carrier {
    fh_web_transport transport;
    void (*send)(fh_browser *browser, const uint8_t *bytes, size_t size);
    void (*tend)(fh_browser *browser);
    void (*destroy)(fh_browser *browser);
} fh_carrier;

/* It is the first member of a transport's own struct. */
struct fh_browser {
    const fh_carrier *carrier;
    ENetAddress origin;
    bool has_ended; /* it is then destroyed at the next tending */

    fh_browsers *all;
    fh_tunnel *tunnel;
    double served_at; /* when the server last sent it something */
    fh_token_bucket datagrams;
};

struct fh_browsers {
    fh_host *host;
    int max_players, max_players_per_address; /* as in fh_server_def */
    fh_logger logger;
    double now;
    fh_web_stats stats;

    fh_browser **items; /* the oldest first */
    int count, capacity;
    fh_address_table addresses;
};

/* The first four members are the caller's to fill in. */
bool fh_browsers_init(fh_browsers *browsers, fh_error *error);
void fh_browsers_free(fh_browsers *browsers);

/* It needs the first two members. If a limit keeps it out, it is destroyed. Another browser may be
 * destroyed to make room. */
bool fh_browsers_add(fh_browsers *browsers, fh_browser *browser);
void fh_browsers_tend(fh_browsers *browsers);
/* Takes the datagrams that the browser has sent. */
fh_datagram_sink fh_browser_inlet(fh_browser *browser);

#endif
