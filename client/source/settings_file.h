/* Saving settings for a level. A level file is edited in place, and every other byte of it stays.
 * An editor's file cannot hold settings, so castle.map gets a level file beside it,
 * castle.map.json, which includes it. */
#ifndef FH_SOURCE_SETTINGS_FILE_H
#define FH_SOURCE_SETTINGS_FILE_H

#include "shared/base/limits.h"

#include <foothold/debug.h>

typedef struct fh_settings_path {
    char text[FH_MAX_PATH_BYTES + sizeof ".json"];
} fh_settings_path;

/* The file that takes a level's settings. It need not exist. */
fh_settings_path fh_settings_path_of(const char *level);
/* Adds these settings to it, or replaces their values. On failure it is left as it was. */
bool fh_settings_file_save(const char *level, const fh_setting_info *settings, int count,
                           fh_error *error);

#endif
