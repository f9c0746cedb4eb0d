/* The configuration as JSON: read from a file, and printed. */
#include "server/host/config.h"

#include "platform/cli/game.h"
#include "shared/base/json.h"
#include "shared/level/path.h"
#include "shared/level/read.h"

#include <string.h>

static void read_text(fh_config *config, const fh_option *option, fh_json value, const char *path) {
    const char *text = fh_json_text(value, FH_MAX_PATH_BYTES, NULL);
    if (text && !*text) {
        fh_json_fail(value, "the value is empty; for the default, leave it out or write null");
    } else if (text) {
        bool is_path =
            option->kind == FH_OPTION_PATH && !(option->is_literal && option->is_literal(text));
        const char **target = fh_option_in(config, option);
        *target = is_path ? fh_path_beside(&config->memory, path, text)
                          : fh_arena_text(&config->memory, text);
        if (!*target) {
            fh_json_fail(value, "out of memory");
        }
    }
}

static void read_option(fh_config *config, const fh_option *option, fh_json value,
                        const char *path) {
    fh_flag flag = fh_option_flag(option, config);
    if (flag.integer) {
        *flag.integer = fh_json_int(value, (int)flag.min, (int)flag.max, *flag.integer);
    } else if (flag.number) {
        *flag.number = fh_json_number(value, flag.min, flag.max, *flag.number);
    } else if (flag.given) {
        *flag.given = fh_json_bool(value, *flag.given);
    } else if (flag.choice) {
        *flag.choice = fh_json_choice(value, flag.choices, *flag.choice);
    } else {
        read_text(config, option, value, path);
    }
}

static void read_settings(fh_config *config, fh_json object) {
    int count = 0;
    const fh_setting *settings = fh_read_settings(object, fh_program_rules(), &count);
    fh_error error;
    for (int i = 0; i < count; i++) {
        if (!fh_settings_put(&config->settings, settings[i], &error)) {
            fh_json_blame(object, &error);
        }
    }
}

static void read_root(fh_config *config, fh_json root, const char *path) {
    fh_json version = fh_json_get(fh_json_object(root), "version");
    if (fh_json_int(version, 1, INT32_MAX, 1) > FH_CONFIG_VERSION) {
        fh_json_fail(version, "this release reads up to version %d", FH_CONFIG_VERSION);
    }
    const char *keys[FH_MOST_OPTIONS + 2] = {"version", "settings"};
    for (int i = 0; fh_options[i].key; i++) {
        keys[i + 2] = fh_options[i].key;
    }
    fh_json_keys(root, keys);
    for (const fh_option *option = fh_options; option->key; option++) {
        fh_json value = fh_json_get(root, option->key);
        if (fh_json_type_of(value) != FH_JSON_NULL) {
            read_option(config, option, value, path);
        }
    }
    if (!config->skips_settings) {
        read_settings(config, fh_json_get(root, "settings"));
    }
}

/* A fault of syntax quotes what it found, which may be a password that lacks its quotes. */
static void hide_quotation(const char *text, size_t size, fh_error *error) {
    static const char key[] = "\"password\"";
    char *quotation = error ? strstr(error->message, ", but found `") : NULL;
    if (quotation && memmem(text, size, key, strlen(key))) {
        *quotation = '\0';
    }
}

bool fh_config_parse(fh_config *config, const char *path, const char *text, size_t size,
                     fh_error *error) {
    fh_json_file *file = fh_json_parse(path, text, size, error);
    if (!file) {
        hide_quotation(text, size, error);
        return false;
    }
    read_root(config, fh_json_root(file), path);
    bool is_sound = fh_json_ok(file, error);
    fh_json_destroy(file);
    return is_sound;
}

static cJSON *describe_option(const fh_config *config, const fh_option *option) {
    fh_flag flag = fh_option_flag(option, (fh_config *)config);
    if (flag.integer) {
        return cJSON_CreateNumber(*flag.integer);
    }
    if (flag.number) {
        return *flag.number < flag.min ? cJSON_CreateNull() : cJSON_CreateNumber(*flag.number);
    }
    if (flag.given) {
        return cJSON_CreateBool(*flag.given);
    }
    if (flag.choice) {
        return cJSON_CreateString(flag.choices[*flag.choice]);
    }
    if (!*flag.text) {
        return cJSON_CreateNull();
    }
    return option->kind == FH_OPTION_SECRET ? cJSON_CreateTrue() : cJSON_CreateString(*flag.text);
}

cJSON *fh_config_describe(const fh_config *config) {
    cJSON *root = cJSON_CreateObject();
    (void)cJSON_AddNumberToObject(root, "version", FH_CONFIG_VERSION);
    for (const fh_option *option = fh_options; root && option->key; option++) {
        (void)cJSON_AddItemToObjectCS(root, option->key, describe_option(config, option));
    }
    fh_settings_describe(&config->settings, cJSON_AddObjectToObject(root, "settings"));
    return root;
}

void fh_config_warn_of_restart(const fh_config *running, const fh_config *wanted,
                               fh_logger logger) {
    for (const fh_option *option = fh_options; option->key; option++) {
        cJSON *before = describe_option(running, option);
        cJSON *after = describe_option(wanted, option);
        if (!option->is_live && !cJSON_Compare(before, after, true)) {
            fh_log(logger, FH_LOG_WARNING, "%s has changed, but that takes a restart", option->key);
        }
        cJSON_Delete(before);
        cJSON_Delete(after);
    }
}
