/* What the headers of a request say. libmicrohttpd has already split them. */
#ifndef FH_WEB_REQUEST_H
#define FH_WEB_REQUEST_H

#include "proto/transport/address.h"
#include "shared/base/limits.h"

#include <netinet/in.h>

/* The reverse proxies that the host has named. Networks are in host byte order. */
typedef struct fh_proxies {
    int count;
    struct {
        uint32_t network, mask;
    } ranges[FH_MAX_WEB_PROXIES];
} fh_proxies;

/* Addresses and ranges with commas between them, or NULL for none. */
bool fh_proxies_parse(const char *text, fh_proxies *proxies, fh_error *error);
/* Here and below, `host` is in network byte order. */
bool fh_is_proxy(const fh_proxies *proxies, uint32_t host);

/* The server knows only IPv4, so each /64 of IPv6 stands as a host in the reserved 240.0.0.0/4. */
typedef struct fh_forwarded {
    uint32_t host;
    char ipv6[INET6_ADDRSTRLEN]; /* what `host` stands for, or empty */
} fh_forwarded;

/* The last address of an X-Forwarded-For header that is no proxy's, or else the first. Those before
 * it are the browser's own word. */
bool fh_forwarded_host(const fh_proxies *proxies, const char *header, fh_forwarded *found);

/* Whether a header's list has the word, in either case, with a quality above 0. NULL has none. */
bool fh_header_lists(const char *header, const char *word);
/* Whether an Origin header names the host of a Host header, at any port. */
bool fh_is_same_host(const char *origin, const char *host);

enum { FH_WEBSOCKET_ACCEPT_BYTES = 29 };

/* The answer to a Sec-WebSocket-Key header. False if that is missing or malformed. */
bool fh_websocket_accept(const char *key, char accept[FH_WEBSOCKET_ACCEPT_BYTES]);

#endif
