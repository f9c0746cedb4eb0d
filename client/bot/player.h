/* A bot at play: the built-in one chooses an input, and a game's own may then change it. */
#ifndef FH_BOT_PLAYER_H
#define FH_BOT_PLAYER_H

#include "client/bot/bot.h"

#include <foothold/bot.h>

/* How bots and scripts reach whatever runs their pawns: the harness, an offline simulation or one
 * client. The last has only `input`. */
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
    void *game_state;  /* stands in for a client's, where there is none */

    /* As the server has it. */
    fh_pawn_id pawn; /* 0 unless it was stepped in the last tick */
    fh_point position;
    const fh_test_player *chased; /* that its moving target follows, or NULL */
    fh_tick chase_until;
};

fh_test_player fh_test_player_from(uint64_t seed, int index, fh_test_backend backend);
/* The input for the next `seconds`. The bot of the pawn's game may hand in its blocks meanwhile. */
fh_input fh_test_player_choose(fh_test_player *player, const fh_pawn *pawn, float seconds);

#endif
