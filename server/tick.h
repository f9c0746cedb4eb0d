/* The server's update, and its part in the tick. */
#ifndef FH_SERVER_TICK_H
#define FH_SERVER_TICK_H

#include "server/server.h"

/* Sets up the match's simulation. */
bool fh_tick_init(fh_server *server, fh_error *error);

#endif
