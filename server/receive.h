/* Reading the network: each message is authenticated, counted against its rate limit, and handed to
 * the module that it is for. */
#ifndef FH_SERVER_RECEIVE_H
#define FH_SERVER_RECEIVE_H

#include "server/server.h"

/* `now` is the caller's time. */
void fh_server_receive(fh_server *server, double now);

#endif
