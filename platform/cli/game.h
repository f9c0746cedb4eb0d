/* The game that this program plays. There is one for the whole process, chosen before anything else
 * is read, since flags, levels and scenarios may name its settings. */
#ifndef FH_CLI_GAME_H
#define FH_CLI_GAME_H

#include "platform/cli/flags.h"

#include <foothold/program.h>

/* For a game that is linked in, or NULL. `program` is argv[0]. */
bool fh_program_link_game(const fh_game *game, const char *program, fh_error *error);
/* From a shared object, which stays loaded. The error starts with the path. */
bool fh_program_load_game(const char *path, fh_error *error);
/* --game. It is read before the other flags, wherever it stands. */
fh_flag fh_game_flag(void);

/* NULL if there is no game. */
const fh_rules *fh_program_rules(void);
/* All zero if there is none. Its `level` has been resolved, so it can be opened as it is. */
const fh_game *fh_program_game(void);
/* The shared object that it came from, or NULL. */
const char *fh_program_game_file(void);

#endif
