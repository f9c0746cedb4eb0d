/* What the program's game adds for an operator: admin commands and metrics. */
#ifndef FH_HOST_GAME_H
#define FH_HOST_GAME_H

#include "shared/base/limits.h"

#include <cJSON.h>
#include <foothold/server.h>

/* In the order of the game's list. */
void fh_game_metrics_take(fh_server *server, double values[FH_MAX_GAME_LIST]);
/* Adds the game's name, version and metrics to a status or a report, if there is a game. */
void fh_game_describe(const double values[FH_MAX_GAME_LIST], cJSON *object);

cJSON *fh_game_describe_commands(void);
/* The first word names the command. */
bool fh_game_run_command(fh_server *server, const char *const *words, int count, char *reply,
                         size_t reply_size, fh_error *error);

#endif
