/* Offline, the settings that a designer has changed from the level's. Those of --set count too. */
#ifndef FH_SOURCE_TUNING_H
#define FH_SOURCE_TUNING_H

#include "client/source/source.h"

/* Indices are those of fh_debug_setting. */
typedef struct fh_tuning {
    int count;
    fh_setting_info of_level[FH_MAX_SETTINGS], wanted[FH_MAX_SETTINGS];
    bool is_given[FH_MAX_SETTINGS]; /* by --set, so every new world starts with another value */
} fh_tuning;

/* That of an offline source which has a level. It is made on first use. */
fh_tuning *fh_source_tuning(fh_session_source *source, fh_error *error);
bool fh_tuning_is_changed(const fh_tuning *tuning, int index);

/* The rest is for a source that has one. */
bool fh_tuning_set(fh_session_source *source, int index, const char *value, fh_error *error);
/* After a change of level, brings the changed settings along. Where the level's own value is new,
 * that wins, as the later of the two edits. */
bool fh_tuning_carry_over(fh_session_source *source, const fh_level *level, fh_error *error);
/* Writes the changed ones for the level at `path`: see settings_file.h. */
bool fh_tuning_save(const fh_tuning *tuning, const char *path, fh_error *error);

#endif
