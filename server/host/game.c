#include "server/host/game.h"

#include "platform/cli/game.h"
#include "shared/base/suggest.h"

#include <foothold/game_server.h>
#include <string.h>

void fh_game_metrics_take(fh_server *server, double values[FH_MAX_GAME_LIST]) {
    const fh_game *game = fh_program_game();
    for (int i = 0; i < game->metric_count; i++) {
        values[i] = game->metrics[i].read(fh_server_game_state(server), server);
    }
}

void fh_game_describe(const double values[FH_MAX_GAME_LIST], cJSON *object) {
    const fh_game *game = fh_program_game();
    if (game->name) {
        (void)cJSON_AddStringToObject(object, "game_name", game->name);
        (void)cJSON_AddStringToObject(object, "game_version", game->version);
        cJSON *metrics = cJSON_AddObjectToObject(object, "game_metrics");
        for (int i = 0; i < game->metric_count; i++) {
            (void)cJSON_AddNumberToObject(metrics, game->metrics[i].name, values[i]);
        }
    }
}

cJSON *fh_game_describe_commands(void) {
    const fh_game *game = fh_program_game();
    cJSON *rows = cJSON_CreateArray();
    for (int i = 0; rows && i < game->command_count; i++) {
        const fh_game_command *command = &game->commands[i];
        cJSON *row = cJSON_CreateObject();
        (void)cJSON_AddStringToObject(row, "command", command->name);
        (void)cJSON_AddStringToObject(row, "help", command->help ? command->help : "");
        (void)cJSON_AddItemToArray(rows, row);
    }
    return rows;
}

bool fh_game_run_command(fh_server *server, const char *const *words, int count, char *reply,
                         size_t reply_size, fh_error *error) {
    const fh_game *game = fh_program_game();
    fh_suggestion nearest = fh_suggest_for(words[0]);
    for (int i = 0; i < game->command_count; i++) {
        const fh_game_command *command = &game->commands[i];
        if (strcmp(words[0], command->name) == 0) {
            memset(reply, 0, reply_size);
            bool is_done = command->run(fh_server_game_state(server), server, words + 1, count - 1,
                                        reply, reply_size);
            reply[reply_size - 1] = '\0';
            return is_done || fh_fail(error, FH_ERROR_INVALID, "%s: %s", command->name,
                                      *reply ? reply : "the game gave no reason");
        }
        fh_suggest(&nearest, command->name);
    }
    return game->name ? fh_fail(error, FH_ERROR_NOT_FOUND, "%s has no command \"%.40s\"%s",
                                game->name, words[0], nearest.hint)
                      : fh_fail(error, FH_ERROR_NOT_FOUND, "the server was started without --game");
}
