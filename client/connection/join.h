/* From the server's challenge to a world to play in: the client proves who it is, downloads the
 * level unless it has it, and applies the changes made to it so far. */
#ifndef FH_CLIENT_JOIN_H
#define FH_CLIENT_JOIN_H

#include "client/connection/common.h"
#include "client/connection/connection.h"
#include "client/connection/credentials.h"
#include "shared/base/arena.h"

typedef struct fh_join {
    fh_client_connection *connection;
    fh_client_common *common;
    fh_ticket ticket;
    fh_client_credentials secrets;
    fh_fingerprint fingerprint;

    fh_level_offer offer;
    fh_list bytes;         /* of the level on its way */
    fh_world_basis *level; /* the last that was loaded */
    uint64_t level_hash;
    fh_world *world; /* until its changes have all come, and a match takes it over */
} fh_join;

/* Free it even if this fails. */
bool fh_join_init(fh_join *join, fh_client_connection *connection, fh_client_common *common,
                  fh_error *error);
void fh_join_free(fh_join *join);
/* False if the message is malformed, or has no place at the connection's stage. */
bool fh_join_read(fh_join *join, const fh_control *control);
void fh_join_abandon_download(fh_join *join);

#endif
