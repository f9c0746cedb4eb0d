/* A game's rules on the server. All of this may be called between updates, from the server
 * functions of an fh_game, and from the callbacks of the server's def. A player is known by its
 * pawn's id, even while that pawn is out of play. */
#ifndef FOOTHOLD_GAME_SERVER_H
#define FOOTHOLD_GAME_SERVER_H

#include <foothold/server.h>

FH_BEGIN_C

/* ---- Who plays, and who sees whom. The first two are orders: see fh_server_order. ---- */

/* Starts a pawn afresh at a place, before the other orders of that tick: its state has its defaults
 * again, but for fields with FH_FIELD_LASTING. Called as a player joins, with tick 0, it chooses
 * that player's first place. */
FH_API bool fh_server_respawn(fh_server *server, fh_pawn_id pawn, fh_tick tick, fh_point position,
                              float yaw, fh_error *error);
/* Takes a pawn out of play until it is respawned: it holds still, takes no orders, and nobody sees
 * or touches it. Its player is told of what is around `follow`, or with 0 around where it stood. */
FH_API bool fh_server_spectate(fh_server *server, fh_pawn_id pawn, fh_tick tick, fh_pawn_id follow,
                               fh_error *error);
/* A player is sent neither the state nor the events of a pawn that is hidden from it. */
FH_API bool fh_server_hide(fh_server *server, fh_pawn_id pawn, fh_pawn_id from, bool hidden,
                           fh_error *error);

/* ---- Looking. Pawns that are out of play do not count. ---- */

/* Both store up to `capacity` pawns, and return how many they stored. */
FH_API int fh_server_overlap(const fh_server *server, fh_capsule capsule, fh_pawn_id *pawns,
                             int capacity);
/* Those that touch a volume of the level which has this name or tag. */
FH_API int fh_server_pawns_in(const fh_server *server, const char *volume, fh_pawn_id *pawns,
                              int capacity);

/* The aim behind a pawn's step at a recent tick, such as that of an event: that of the last input
 * up to then in which a field with FH_FIELD_AIMED was pressed or held. Where the server knows of
 * none, as for a pawn with no player, it gives the pawn as it is now, with no rewind. */
FH_API bool fh_server_aim(const fh_server *server, fh_pawn_id pawn, fh_tick tick, fh_aim *aim,
                          fh_error *error);

/* The first pawn or solid in the way. `hit` may be NULL. */
FH_API bool fh_server_cast(const fh_server *server, const fh_cast *cast, fh_cast_hit *hit);

/* ---- Objects ---- */

typedef struct fh_new_object {
    const fh_object_type *type;
    const void *data;      /* NULL means zeros */
    fh_pawn_id owner;      /* sees every field, from any distance; or 0 */
    const fh_event *cause; /* for fh_object_answers; its pawn becomes the owner */
} fh_new_object;

FH_API fh_object_id fh_server_add_object(fh_server *server, const fh_new_object *object,
                                         fh_error *error);
/* The values are rounded as the table says. If none changes, nothing is sent. */
FH_API bool fh_server_set_object(fh_server *server, fh_object_id id, const void *data,
                                 fh_error *error);
FH_API bool fh_server_remove_object(fh_server *server, fh_object_id id, fh_error *error);
FH_API bool fh_server_object(const fh_server *server, fh_object_id id, fh_object *object);
/* Those of one type, or with NULL of every type, oldest first. Returns how many were stored. */
FH_API int fh_server_objects(const fh_server *server, const fh_object_type *type,
                             fh_object *objects, int capacity);

/* ---- Messages ---- */

/* To one player, or with 0 to all. A reliable message waits for a player that has dropped.
 * FH_ERROR_LIMIT names a player that has no room for it; the others have still been sent it. */
FH_API bool fh_server_send(fh_server *server, fh_pawn_id to, const fh_message *message,
                           fh_error *error);

/* The `server_size` bytes that the server keeps for its fh_game. */
FH_API void *fh_server_game_state(const fh_server *server);
FH_API fh_game_stats fh_server_game_statistics(const fh_server *server);

FH_END_C
#endif
