/* The limits of browser play. */
#ifndef FH_WEB_LIMITS_H
#define FH_WEB_LIMITS_H

#include "shared/base/limits.h"

enum {
    FH_MAX_WEB_FILES = 256,
    FH_MAX_WEB_BYTES = 256 << 20, /* of all of them */
    FH_MAX_WEB_PROXIES = 32,
    FH_MAX_HTTP_CONNECTIONS = 512, /* not counting WebSockets */
    FH_MAX_HTTP_CONNECTIONS_AN_ADDRESS = 64,
    FH_MAX_HTTP_REQUEST_BYTES = 32 << 10,
    FH_HTTP_STALL_SECONDS = 10,
    FH_DTLS_HANDSHAKES_A_SECOND = 100, /* from everybody */
    FH_DTLS_HANDSHAKES_AT_ONCE = 4,
    /* DTLS records from one browser; and checks and hellos from all who have no connection. */
    FH_WEBRTC_RECORDS_A_SECOND = 2000,
    FH_WEBRTC_RECORDS_AT_ONCE = 128,
    FH_BROWSER_DATAGRAMS_AT_ONCE = 64, /* then FH_MESSAGES_A_SECOND */
    FH_MAX_WEBSOCKET_BACKLOG_BYTES = 16 << 10
};

#endif
