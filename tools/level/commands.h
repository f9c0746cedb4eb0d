/* The subcommands of `foothold level`, and what they share. */
#ifndef FH_TOOLS_LEVEL_COMMANDS_H
#define FH_TOOLS_LEVEL_COMMANDS_H

#include "platform/cli/flags.h"

#include <foothold/level.h>
#include <foothold/world.h>

int fh_level_check_main(int argc, char **argv);
int fh_level_import_main(int argc, char **argv);
int fh_level_guides_main(int argc, char **argv);

fh_flag fh_level_output_flag(const char **path, const char *help);
bool fh_is_same_file(const char *a, const char *b);
/* For queries, with the level's own settings and the program's game. */
fh_world *fh_world_of(const fh_level *level, fh_error *error);
void fh_print_level(const fh_level *level);

#endif
