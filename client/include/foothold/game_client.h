/* A game's objects and messages on a client. They arrive through the client functions of an
 * fh_game, or through the `on_object` and `on_message` of the client's def. */
#ifndef FOOTHOLD_GAME_CLIENT_H
#define FOOTHOLD_GAME_CLIENT_H

#include <foothold/client.h>

FH_BEGIN_C

/* The objects to draw as of the last update, at the same moment as the other pawns: those of one
 * type, or with NULL of every type. Returns how many were stored. */
FH_API int fh_client_objects(const fh_client *client, const fh_object_type *type,
                             fh_object *objects, int capacity);
FH_API bool fh_client_object(const fh_client *client, fh_object_id id, fh_object *object);

/* A reliable message waits until the client has joined, or has reconnected. FH_ERROR_LIMIT means
 * that it is too large, or that too many are waiting. */
FH_API bool fh_client_send(fh_client *client, const fh_message *message, fh_error *error);

/* The `client_size` bytes that the client keeps for its fh_game. */
FH_API void *fh_client_game_state(const fh_client *client);
FH_API fh_game_stats fh_client_game_statistics(const fh_client *client);

FH_END_C
#endif
