/* The description of the game. Every Foothold program loads it with --game. */
#include "game.h"

#include <stdio.h>

static bool add_types(fh_rules *rules, fh_error *error) {
    bool added = sprint_add_types(rules, error);
    added = added && rocket_add_types(rules, error);
    added = added && coins_add_types(rules, error);
    return added;
}

/* ---- For a player ---- */

static const fh_binding bindings[] = {
    {"Shift", "sprint", "sprint"},  {"PadLT", "sprint"},
    {"R", "fire", "fire a rocket"}, {"PadRT", "fire"},
    {"V", "dash", "dash"},
};

static void draw(void *state, const fh_frame *frame) {
    sprint_draw(frame);
    rocket_draw(state, frame);
    coins_draw(frame);
}

/* ---- For tests and offline play. `input` arrives holding a wandering bot's choice. ---- */

static void bot(void *state, fh_test_player *player, const fh_pawn *pawn, fh_input *input) {
    (void)state;
    sprint_bot(player, pawn);
    rocket_bot(player);
    coins_bot(player, pawn, input);
}

/* ---- For an operator: `foothold admin game reset`, and foothold_game_coins_taken_total ---- */

static bool reset(void *state, fh_server *server, const char *const *words, int word_count,
                  char *reply, size_t reply_size) {
    (void)state, (void)words;
    if (word_count > 0) {
        (void)snprintf(reply, reply_size, "nothing may follow the command");
        return false;
    }
    coins_reset_scores(server);
    (void)snprintf(reply, reply_size, "every score is 0 again");
    return true;
}

static double read_coins_taken(void *state, fh_server *server) {
    (void)server;
    return ((const coin_rules *)state)->taken;
}

static const fh_game_command commands[] = {{"reset", "Sets every score to 0.", reset}};
static const fh_game_metric metrics[] = {
    {"coins_taken", "Coins that players have taken.", read_coins_taken, .is_counter = true}};

const fh_game foothold_game = {
    FH_GAME("my_game", "0.1"),
    .add_types = add_types,
    .level = "level.json",

    .server_size = sizeof(coin_rules),
    .server_level = coins_start_level,
    .server_player = coins_keep_scores,
    .server_tick = coins_tick,
    .commands = commands,
    .command_count = FH_COUNT(commands),
    .metrics = metrics,
    .metric_count = FH_COUNT(metrics),

    .client_size = sizeof(blast_flashes),
    .client_event = rocket_show_event,

    .bot = bot,
    .bindings = bindings,
    .binding_count = FH_COUNT(bindings),
    .draw = draw,
};
