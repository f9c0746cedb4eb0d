#include "tools/players/player.h"

#include "platform/cli/files.h"
#include "shared/base/limits.h"
#include "shared/level/cooked.h"
#include "shared/schema/command.h"
#include "shared/schema/rules.h"
#include "tools/players/area.h"

#include <foothold/server.h>
#include <stdlib.h>

/* The game's states follow the players in the same block. */
fh_test_player *fh_test_players_create(const fh_test_def *def, fh_test_backend backend) {
    size_t count = (size_t)def->players, unit = sizeof(max_align_t);
    size_t player_units = (count * sizeof(fh_test_player) + unit - 1) / unit;
    size_t state_units = (fh_rules_game(def->rules)->client_size + unit - 1) / unit;
    max_align_t *block = calloc(player_units + count * state_units, unit);
    fh_test_player *players = (fh_test_player *)block;
    for (size_t i = 0; players && i < count; i++) {
        players[i] = fh_test_player_from(def->seed, (int)i, backend);
        players[i].game_state = block + player_units + i * state_units;
    }
    return players;
}

void fh_test_player_play(fh_test_player *player, const fh_test_def *def, const fh_pawn *pawn) {
    fh_input input =
        fh_test_player_choose(player, pawn, 1 / (float)fh_world_tick_rate(pawn->world));
    if (def->bot) {
        def->bot(def->user, player, pawn, &input);
    }
    input.jump = input.jump && player->bot.may_press;
    input.dash = input.dash && player->bot.may_press;
    input.use = input.use && player->bot.may_press;
    fh_test_player_input(player, &fh_input_block, &input);
}

fh_test_def fh_test_defaults(void) {
    return (fh_test_def){.tick_rate = FH_DEFAULT_TICK_RATE,
                         .players = 4,
                         .duration = 60,
                         .seed = 1,
                         .surprises = true,
                         .check_geometry = true,
                         .link = "wifi",
                         .snapshot_rate = fh_server_defaults().snapshot_rate,
                         .check_step_faults = true};
}

bool fh_test_check(const fh_test_def *def, fh_error *error) {
    if (def->players < 1 || def->players > FH_MAX_TEST_PLAYERS) {
        return fh_fail(error, FH_ERROR_LIMIT, "a test takes 1 to %d players, not %d",
                       FH_MAX_TEST_PLAYERS, def->players);
    }
    if (!(def->duration > 0 && def->duration <= FH_MAX_TEST_SECONDS)) {
        return fh_fail(error, FH_ERROR_LIMIT, "a test lasts over 0 and up to %d seconds, not %g",
                       FH_MAX_TEST_SECONDS, def->duration);
    }
    return (!def->report_path || fh_check_writable(def->report_path, error)) &&
           (!def->html_path || fh_check_writable(def->html_path, error));
}

fh_level *fh_test_def_level(const fh_test_def *def, fh_error *error) {
    fh_level *level = def->level ? fh_level_retain(def->level) : fh_level_showcase(error);
    if (level && !fh_test_area_check(def, level, error)) {
        fh_level_destroy(level);
        return NULL;
    }
    return level;
}

fh_tick fh_test_ticks(const fh_test_def *def) {
    return (fh_tick)fmax(round(def->duration * def->tick_rate), 1);
}

bool fh_test_conclude(const fh_test_def *def, const cJSON *report, fh_error *error) {
    if (!fh_report_write(report, def->report_path, error)) {
        return false;
    }
    if (fh_report_ok(report)) {
        return true;
    }
    const cJSON *first = cJSON_GetArrayItem(fh_report_find(report, "failures"), 0);
    const char *message = cJSON_GetStringValue(fh_report_find(first, "message"));
    return message ? fh_fail(error, FH_ERROR_CHECK, "%s", message) : fh_fail_memory(error);
}
