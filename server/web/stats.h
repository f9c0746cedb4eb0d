/* What the gateway counts. */
#ifndef FH_WEB_STATS_H
#define FH_WEB_STATS_H

#include <stdint.h>

typedef enum fh_web_transport { FH_WEBRTC, FH_WEBSOCKET, FH_WEB_TRANSPORTS } fh_web_transport;

/* Each array is by fh_web_transport. */
typedef struct fh_web_stats {
    uint64_t requests;
    uint64_t connections[FH_WEB_TRANSPORTS]; /* at present */
    uint64_t opened[FH_WEB_TRANSPORTS], refused[FH_WEB_TRANSPORTS];
    uint64_t malformed[FH_WEB_TRANSPORTS];
    uint64_t dropped[FH_WEB_TRANSPORTS]; /* datagrams: too many from a browser, or for its socket */
} fh_web_stats;

#endif
