/* Movement settings by name, each at most once. A table is plain data, and starts from zero. */
#ifndef FH_HOST_SETTINGS_H
#define FH_HOST_SETTINGS_H

#include "shared/base/limits.h"

#include <cJSON.h>
#include <foothold/level.h>

typedef struct fh_named_value {
    char name[2 * FH_MAX_NAME_BYTES + 2];
    char value[2 * FH_MAX_NAME_BYTES + 2];
} fh_named_value;

typedef struct fh_setting_table {
    fh_named_value rows[FH_MAX_SETTINGS];
    int count;
} fh_setting_table;

/* The value, or NULL. */
const char *fh_settings_find(const fh_setting_table *table, const char *name);
/* Checks it against the built-in settings. A NULL value removes it. */
bool fh_settings_put(fh_setting_table *table, fh_setting setting, fh_error *error);
/* The same, for "max_speed=5". An empty value removes it. */
bool fh_settings_put_text(fh_setting_table *table, const char *text, fh_error *error);

/* Adds each to a JSON object, as a file would have it. */
void fh_settings_describe(const fh_setting_table *table, cJSON *object);

#endif
