#include "client/bot/player.h"

#include "shared/base/report.h"
#include "shared/world/world.h"

#include <foothold/game_client.h>

#define GAME_BOT_STREAM 0x6A3E00000U

fh_test_player fh_test_player_from(uint64_t seed, int index, fh_test_backend backend) {
    return (fh_test_player){index, fh_bot_from(seed, (uint32_t)index),
                            fh_random_from(seed, GAME_BOT_STREAM + (uint64_t)index), backend};
}

fh_input fh_test_player_choose(fh_test_player *player, const fh_pawn *pawn, float seconds) {
    fh_input input = fh_bot_play(&player->bot, pawn, seconds);
    const fh_game *game = &pawn->world->rules->game;
    if (game->bot) {
        game->bot(player->client ? fh_client_game_state(player->client) : player->game_state,
                  player, pawn, &input);
        input.jump = input.jump && player->bot.may_press;
        input.dash = input.dash && player->bot.may_press;
        input.use = input.use && player->bot.may_press;
    }
    return input;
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
    if (!backend->order) {
        fh_error_set(error, FH_ERROR_INVALID, "only the bots of a test can give orders");
        return 0;
    }
    fh_tick tick = surprise ? 0 : backend->safe_tick(backend->user, player->index);
    return backend->order(backend->user, player->index, tick, order, error);
}
