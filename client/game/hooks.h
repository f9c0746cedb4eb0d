/* Where the rest of the client hands over to a game's objects, messages and aims. For a game that
 * registers none of them, each returns at once. */
#ifndef FH_CLIENT_GAME_HOOKS_H
#define FH_CLIENT_GAME_HOOKS_H

#include "client/internal.h"

bool fh_client_game_create(fh_client *client, fh_error *error);
void fh_client_game_destroy(fh_client *client);
/* The match is about to be replaced. */
void fh_client_game_end_match(fh_client *client);

/* Before an update moves anything, so that the view is still the one that the player saw. */
void fh_client_game_before_update(fh_client *client);
/* The input of the tick at the match's head is about to be taken. */
void fh_client_game_before_input(fh_client *client);
/* Before the update's datagrams go out. */
void fh_client_game_after_update(fh_client *client);

/* Both are false for what is malformed, or has no place at the client's stage. */
bool fh_client_game_read_datagram(fh_client *client, fh_stream *stream);
bool fh_client_game_read_control(fh_client *client, const fh_control *control);

#endif
