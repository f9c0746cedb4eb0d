/* Browsers that come over a WebSocket. No call here blocks. */
#ifndef FH_WEB_WEBSOCKETS_H
#define FH_WEB_WEBSOCKETS_H

#include "server/web/browsers.h"
#include "server/web/http.h"

/* `poller` is an epoll descriptor that watches nothing else. The socket is taken over. */
void fh_websockets_add(fh_browsers *browsers, int poller, fh_upgraded upgraded);
/* Reads a little from each socket that has something. */
void fh_websockets_receive(int poller);

#endif
