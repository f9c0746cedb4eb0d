/* A game's objects, messages and casts on a client. The first two arrive through the client
 * functions of an fh_game, or through the `on_object` and `on_message` of the client's def. */
#ifndef FOOTHOLD_GAME_CLIENT_H
#define FOOTHOLD_GAME_CLIENT_H

#include <foothold/client.h>

FH_BEGIN_C

/* The objects to draw as of the last update: those of one type, or with NULL of every type. Those
 * that the own pawn has spawned are at the same moment as it, and the rest as the other pawns.
 * Returns how many were stored. */
FH_API int fh_client_objects(const fh_client *client, const fh_object_type *type,
                             fh_object *objects, int capacity);
FH_API bool fh_client_object(const fh_client *client, fh_object_id id, fh_object *object);

/* A reliable message waits until the client has joined, or has reconnected. FH_ERROR_LIMIT means
 * that it is too large, or that too many are waiting. */
FH_API bool fh_client_send(fh_client *client, const fh_message *message, fh_error *error);

/* What fh_server_aim will give for the own pawn's step at a tick that the last update predicted,
 * such as that of a predicted event. Where there was no aimed input, it gives the pawn as it is
 * drawn now. False unless the own pawn is in the view. */
FH_API bool fh_client_aim(const fh_client *client, fh_tick tick, fh_aim *aim);
/* The first pawn or solid in the way, for showing a hit at once. With an aim, it meets the pawns
 * where they were drawn as that was taken, just as fh_server_cast will; with none, where they are
 * drawn now. `hit` may be NULL. */
FH_API bool fh_client_cast(const fh_client *client, const fh_cast *cast, fh_cast_hit *hit);

/* The `client_size` bytes that the client keeps for its fh_game. */
FH_API void *fh_client_game_state(const fh_client *client);
FH_API fh_game_stats fh_client_game_statistics(const fh_client *client);

FH_END_C
#endif
