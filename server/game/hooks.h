/* Where the rest of the server hands over to a game's rules, objects, messages and aims. For a game
 * that registers none of them, each returns at once. */
#ifndef FH_SERVER_GAME_HOOKS_H
#define FH_SERVER_GAME_HOOKS_H

#include "server/internal.h"

bool fh_game_create(fh_server *server, fh_error *error);
void fh_game_destroy(fh_server *server);
void fh_game_free_pawn(fh_match_pawn *server_pawn);
/* The player's client has begun a new match, and knows of no objects. */
void fh_game_restart_player(fh_player *player);
void fh_game_change_level(fh_server *server);

/* Before the pawns step, and once the tick has been counted. */
void fh_game_before_tick(fh_server *server);
void fh_game_after_tick(fh_server *server);
/* At the end of an update, after any snapshots. */
void fh_game_send(fh_server *server, bool snapshot_due);

/* Both are false for what is malformed, or has no place at the connection's stage. */
bool fh_game_read_datagram(fh_server *server, fh_connection *connection, fh_stream *stream);
bool fh_game_read_control(fh_server *server, fh_connection *connection, const fh_control *control);

/* These two only read, so any thread may call them. The first gives, by slot, the pawns that are
 * hidden from a player, or NULL. */
const fh_pawn_id *fh_game_hidden(const fh_match_pawn *viewer);
fh_point fh_game_viewpoint(const fh_server *server, const fh_match_pawn *viewer);

#endif
