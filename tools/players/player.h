/* A test's bot, the same with a network and without. */
#ifndef FH_PLAYERS_PLAYER_H
#define FH_PLAYERS_PLAYER_H

#include "client/bot/bot.h"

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

#endif
