#include "server/host/settings.h"

#include "platform/cli/game.h"
#include "shared/base/report.h"
#include "shared/schema/rules.h"
#include "shared/schema/settings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The count, if there is none. */
static int index_of(const fh_setting_table *table, const char *name) {
    int index = 0;
    while (index < table->count && strcmp(table->rows[index].name, name) != 0) {
        index++;
    }
    return index;
}

const char *fh_settings_find(const fh_setting_table *table, const char *name) {
    int index = index_of(table, name);
    return index < table->count ? table->rows[index].value : NULL;
}

static bool check_name(const char *name, fh_error *error) {
    fh_rules *rules = fh_rules_copy(fh_program_rules(), error);
    bool exists = rules && fh_setting_slot_of(rules, name, error) >= 0;
    fh_rules_destroy(rules);
    return exists;
}

static bool take_out(fh_setting_table *table, const char *name, fh_error *error) {
    int index = index_of(table, name);
    if (index == table->count) {
        return check_name(name, error);
    }
    fh_named_value *row = &table->rows[index];
    memmove(row, row + 1, (size_t)(--table->count - index) * sizeof *row);
    return true;
}

bool fh_settings_put(fh_setting_table *table, fh_setting setting, fh_error *error) {
    if (!setting.value) {
        return take_out(table, setting.name, error);
    }
    fh_named_value row = {0};
    if (!fh_rules_check_setting(fh_program_rules(), setting, error)) {
        return false;
    }
    if (strlen(setting.value) >= sizeof row.value) {
        return fh_fail(error, FH_ERROR_LIMIT, "the value of \"%s\" is over %zu bytes", setting.name,
                       sizeof row.value - 1);
    }
    (void)snprintf(row.name, sizeof row.name, "%s", setting.name);
    (void)snprintf(row.value, sizeof row.value, "%s", setting.value);
    int index = index_of(table, setting.name);
    table->rows[index] = row;
    table->count += index == table->count;
    return true;
}

bool fh_settings_put_text(fh_setting_table *table, const char *text, fh_error *error) {
    const char *equals = strchr(text, '=');
    if (!equals) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "expected KEY=VALUE, such as max_speed=5, not \"%s\"", text);
    }
    char name[sizeof table->rows[0].name];
    (void)snprintf(name, sizeof name, "%.*s", (int)(equals - text), text);
    return fh_settings_put(table, (fh_setting){name, equals[1] ? equals + 1 : NULL}, error);
}

static cJSON *describe(const char *text) {
    char *end = NULL;
    double number = strtod(text, &end);
    if (!*end && isfinite(number)) {
        return cJSON_CreateNumber(number);
    }
    bool is_true = strcmp(text, "true") == 0;
    return is_true || strcmp(text, "false") == 0 ? cJSON_CreateBool(is_true)
                                                 : cJSON_CreateString(text);
}

void fh_settings_describe(const fh_setting_table *table, cJSON *object) {
    for (const fh_named_value *row = table->rows; row < table->rows + table->count; row++) {
        cJSON *value = describe(row->value);
        if (!cJSON_AddItemToObject(object, row->name, value)) {
            cJSON_Delete(value);
        }
    }
}
