/* Sending a client the world: the cooked level in chunks, and then each change to it, as fast as
 * the reliable channel drains. */
#ifndef FH_CONNECTION_DOWNLOAD_H
#define FH_CONNECTION_DOWNLOAD_H

#include "server/connection/connection.h"

/* Starts over with the match's level. `level_held` is the hash of one that the client has, or 0. */
void fh_download_begin(fh_listener *listener, fh_connection *connection, uint64_t level_held);
/* For every admitted connection, in each update. */
void fh_download_continue(fh_listener *listener, fh_connection *connection);

#endif
