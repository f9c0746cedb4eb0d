/* Telling humans from bots, and the order in which players are listed. */
#ifndef FH_SOURCE_PLAYER_LIST_H
#define FH_SOURCE_PLAYER_LIST_H

#include <foothold/pawn.h>

/* A bot is a client like any other, so only the name tells: the programs call theirs "bot 1" and
 * "walker 1", and a pawn that a game spawns may have none. */
bool fh_is_human(const fh_pawn *pawn);
/* Humans first, and then by id, which is the order of joining, so that rows hold still. */
void fh_list_players(const fh_pawn *pawns, int count, const fh_pawn **listed);

#endif
