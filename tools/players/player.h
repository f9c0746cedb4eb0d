/* A test of bots: its def and its players, the same with a network and without. */
#ifndef FH_PLAYERS_PLAYER_H
#define FH_PLAYERS_PLAYER_H

#include "client/bot/bot.h"
#include "platform/cli/report.h"

#include <foothold/test.h>

/* How bots and scripts reach whatever runs their pawns: the harness, or an offline simulation. */
typedef struct fh_test_backend {
    bool (*input)(void *user, int player, const fh_block *block, const void *data);
    /* A tick that has passed means at once. */
    fh_handle (*order)(void *user, int player, fh_tick tick, const fh_order *order,
                       fh_error *error);
    /* Where the moving target of the player's pawn is; NULL for nowhere. */
    void (*target)(void *user, int player, const fh_point *target);
    /* The first tick at which an order is no surprise to the player. */
    fh_tick (*safe_tick)(void *user, int player);
    void *user;
} fh_test_backend;

struct fh_test_player {
    int index;
    fh_bot bot;
    fh_random random;
    fh_test_backend backend;
    fh_client *client; /* during a bot's call, if there is one */

    /* As the server has it. */
    fh_pawn_id pawn; /* 0 unless it was stepped in the last tick */
    fh_point position;
    const fh_test_player *chased; /* that its moving target follows, or NULL */
    fh_tick chase_until;
};

/* `def->players` of them, in memory from malloc. */
fh_test_player *fh_test_players_create(const fh_test_def *def, fh_test_backend backend);
/* Hands in the input for one tick. */
void fh_test_player_play(fh_test_player *player, const fh_test_def *def, const fh_pawn *pawn);

/* ---- What the sync test and the soak do alike, before and after they run ---- */

bool fh_test_check(const fh_test_def *def, fh_error *error);
/* A reference, for fh_level_destroy. */
fh_level *fh_test_def_level(const fh_test_def *def, fh_error *error);
/* At least one. */
fh_tick fh_test_ticks(const fh_test_def *def);
/* Writes the report. False if that fails, or with FH_ERROR_CHECK if the report lists a failure. */
bool fh_test_conclude(const fh_test_def *def, const cJSON *report, fh_error *error);

#endif
