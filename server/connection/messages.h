/* A game's messages, to and from players. Each player has rate limits of its own, so that a flood
 * in either direction holds up nobody else. */
#ifndef FH_CONNECTION_MESSAGES_H
#define FH_CONNECTION_MESSAGES_H

#include "server/connection/connection.h"

/* Of a player's allowance of bytes, at the most. */
#define FH_MESSAGES_SHARE 0.25

/* As fh_server_send. */
bool fh_messages_send(fh_match *match, fh_pawn_id to, const fh_message *message, fh_error *error);
/* Sends the reliable ones that the player's link has room for. */
void fh_messages_flush(const fh_match *match, fh_player *player);

/* Both are false for what is malformed. */
bool fh_messages_read_unreliable(fh_match *match, fh_player *player, fh_stream *stream);
bool fh_messages_read_reliable(fh_listener *listener, fh_connection *connection,
                               const fh_control *batch);
/* Hands the game the reliable ones that have come, as many as it takes in a tick. */
void fh_messages_deliver(fh_listener *listener, fh_player *player);

#endif
