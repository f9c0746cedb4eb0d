/* The page and the two routes by which it joins, served by libmicrohttpd on a thread of its own. */
#ifndef FH_WEB_HTTP_H
#define FH_WEB_HTTP_H

#include "server/web/request.h"
#include "server/web/site.h"
#include "server/web/webrtc.h"

typedef struct fh_http fh_http;

/* What it points to must outlast the server. */
typedef struct fh_http_def {
    ENetAddress address;
    const fh_site *site;
    fh_proxies proxies;
    const fh_webrtc *webrtc;
    ENetAddress udp;   /* where browsers are told to send it; the host may be 0.0.0.0 */
    bool is_udp_exact; /* they are to try nothing else */
    int max_websockets;
    fh_logger logger;
} fh_http_def;

fh_http *fh_http_start(const fh_http_def *def, fh_error *error);
/* Every socket that was taken must have been closed. */
void fh_http_stop(fh_http *http);
/* As bound. */
ENetAddress fh_http_address(const fh_http *http);
uint64_t fh_http_requests(const fh_http *http);

/* A connection that has become a WebSocket. */
typedef struct fh_upgraded {
    int socket;
    ENetAddress origin;
    struct MHD_UpgradeResponseHandle *handle;
} fh_upgraded;

/* The oldest that is waiting. It never blocks. */
bool fh_http_take_upgraded(fh_http *http, fh_upgraded *upgraded);
void fh_upgraded_close(fh_upgraded upgraded);

#endif
