/* A game's own messages, to and from the server. */
#ifndef FH_CLIENT_MESSAGES_H
#define FH_CLIENT_MESSAGES_H

#include "client/connection/connection.h"
#include "proto/game/reliable_channel.h"
#include "proto/game/wire.h"

typedef struct fh_client_messages {
    fh_client_connection *connection;
    const fh_catalog *catalog;
    fh_game_stats *stats;
    fh_client *client; /* with the next, only for the game's callbacks */
    void *game_state;
    fh_reliable_channel channel;
} fh_client_messages;

/* With inputs, aims and acks, this stays within what a server takes from one client. */
enum { FH_CLIENT_SENDS_A_SECOND = 100 };

bool fh_client_messages_send(fh_client_messages *messages, const fh_message *message, fh_tick tick,
                             fh_error *error);
void fh_client_messages_flush(fh_client_messages *messages);
/* Both are false for what is malformed. */
bool fh_client_messages_read_reliable(fh_client_messages *messages, const fh_control *control);
bool fh_client_messages_read_datagram(fh_client_messages *messages, fh_stream *stream);

#endif
