#include "tools/players/player.h"

#include "shared/schema/command.h"

#include <stdlib.h>

#define GAME_BOT_STREAM 0x6A3E00000U

fh_test_player *fh_test_players_create(const fh_test_def *def, fh_test_backend backend) {
    fh_test_player *players = calloc((size_t)def->players, sizeof *players);
    for (int i = 0; players && i < def->players; i++) {
        players[i] =
            (fh_test_player){i, fh_bot_from(def->seed, (uint32_t)i),
                             fh_random_from(def->seed, GAME_BOT_STREAM + (uint64_t)i), backend};
    }
    return players;
}

void fh_test_player_play(fh_test_player *player, const fh_test_def *def, const fh_pawn *pawn) {
    fh_input input = fh_bot_play(&player->bot, pawn, 1 / (float)fh_world_tick_rate(pawn->world));
    if (def->bot) {
        def->bot(def->user, player, pawn, &input);
    }
    input.jump = input.jump && player->bot.may_press;
    input.dash = input.dash && player->bot.may_press;
    fh_test_player_input(player, &fh_input_block, &input);
}

int fh_test_player_index(const fh_test_player *player) {
    return player->index;
}

fh_client *fh_test_player_client(const fh_test_player *player) {
    return player->client;
}

float fh_test_player_random(fh_test_player *player) {
    return (float)fh_random_below(&player->random, 1 << 24) * 0x1p-24F;
}

bool fh_test_player_may_press(const fh_test_player *player) {
    return player->bot.may_press;
}

bool fh_test_player_input(fh_test_player *player, const fh_block *block, const void *data) {
    return player->backend.input(player->backend.user, player->index, block, data);
}

fh_handle fh_test_player_order(fh_test_player *player, const fh_order *order, bool surprise,
                               fh_error *error) {
    const fh_test_backend *backend = &player->backend;
    fh_tick tick = surprise ? 0 : backend->safe_tick(backend->user, player->index);
    return backend->order(backend->user, player->index, tick, order, error);
}
