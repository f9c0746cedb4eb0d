/* A test of bots: its def and its players, the same with a network and without. */
#ifndef FH_PLAYERS_PLAYER_H
#define FH_PLAYERS_PLAYER_H

#include "client/bot/player.h"
#include "platform/cli/report.h"

#include <foothold/test.h>

/* `def->players` of them, in memory from malloc. */
fh_test_player *fh_test_players_create(const fh_test_def *def, fh_test_backend backend);
/* Hands in the input for one tick. */
void fh_test_player_play(fh_test_player *player, const fh_test_def *def, const fh_pawn *pawn);

/* ---- What the sync test and the soak do alike, before and after they run ---- */

bool fh_test_check(const fh_test_def *def, fh_error *error);
/* A reference, for fh_level_destroy. It fails if the level lacks the def's area. */
fh_level *fh_test_def_level(const fh_test_def *def, fh_error *error);
/* At least one. */
fh_tick fh_test_ticks(const fh_test_def *def);
/* Writes the report. False if that fails, or with FH_ERROR_CHECK if the report lists a failure. */
bool fh_test_conclude(const fh_test_def *def, const cJSON *report, fh_error *error);

#endif
