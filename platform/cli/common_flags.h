/* Flags that mean the same in every program, as rows for a table. */
#ifndef FH_CLI_COMMON_FLAGS_H
#define FH_CLI_COMMON_FLAGS_H

#include "platform/cli/flags.h"

#include <foothold/level.h>

/* Start from zero. */
typedef struct fh_setting_list {
    fh_setting items[FH_MAX_REPEATED_FLAGS];
    int count;
    char names[FH_MAX_REPEATED_FLAGS][2 * FH_MAX_NAME_BYTES + 2];
} fh_setting_list;

fh_flag fh_level_flag(const char **path);
/* Checks each against the built-in settings and the game's. */
fh_flag fh_set_flag(fh_setting_list *settings);
fh_flag fh_tick_rate_flag(int *tick_rate);
fh_flag fh_duration_flag(double *seconds, const char *help);
/* A file to be written at the end of a run. One that cannot be is refused before the run. */
fh_flag fh_output_flag(const char *name, const char **path, const char *help);
fh_flag fh_report_flag(const char **path);
/* The folder for desync dumps, which it creates. */
fh_flag fh_dumps_flag(const char **folder);
fh_flag fh_predict_remotes_flag(bool *enabled);

#endif
