/* The configuration from FOOTHOLD_* variables. An empty one counts as not set. */
#include "server/host/config.h"

#include "shared/base/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define PREFIX "FOOTHOLD_"
#define SETTINGS PREFIX "SET"

typedef struct variable_name {
    char text[64];
} variable_name;

static variable_name name_of(const fh_option *option) {
    variable_name name;
    (void)snprintf(name.text, sizeof name.text, PREFIX "%s", option->key);
    for (char *letter = name.text; *letter; letter++) {
        *letter = (char)toupper(*letter);
    }
    return name;
}

static const char *value_of(char *const *variables, const char *name) {
    size_t length = strlen(name);
    for (; *variables; variables++) {
        if (strncmp(*variables, name, length) == 0 && (*variables)[length] == '=') {
            return (*variables)[length + 1] ? *variables + length + 1 : NULL;
        }
    }
    return NULL;
}

static bool store_switch(bool *target, const char *text, fh_error *error) {
    static const char *const words[] = {"false", "true", "0", "1", "no", "yes", "off", "on"};
    for (int i = 0; i < FH_COUNT(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *target = i % 2;
            return true;
        }
    }
    return fh_fail(error, FH_ERROR_INVALID, "expected true or false, not \"%s\"", text);
}

static bool store_settings(fh_config *config, const char *text, fh_error *error) {
    static const char separators[] = ", \t\r\n";
    while (*(text += strspn(text, separators))) {
        char item[256];
        int length = (int)strcspn(text, separators);
        (void)snprintf(item, sizeof item, "%.*s", length, text);
        if (!fh_settings_put_text(&config->settings, item, error)) {
            fh_error_prefix(error, SETTINGS);
            return false;
        }
        text += length;
    }
    return true;
}

bool fh_config_read_environment(fh_config *config, char *const *variables, fh_error *error) {
    for (const fh_option *option = fh_options; option->key; option++) {
        variable_name name = name_of(option);
        const char *text = value_of(variables, name.text);
        fh_flag flag = fh_option_flag(option, config);
        if (text && !(flag.given ? store_switch(flag.given, text, error)
                                 : fh_flag_store(&flag, text, error))) {
            fh_error_prefix(error, "%s", name.text);
            return false;
        }
    }
    const char *settings = value_of(variables, SETTINGS);
    return !settings || config->skips_settings || store_settings(config, settings, error);
}

static void warn_if_unknown(const char *name, fh_logger logger) {
    bool is_known = strcmp(name, SETTINGS) == 0 || strcmp(name, PREFIX "CONFIG") == 0;
    fh_suggestion nearest = fh_suggest_for(name);
    fh_suggest(&nearest, SETTINGS);
    fh_suggest(&nearest, PREFIX "CONFIG");
    for (const fh_option *option = fh_options; option->key; option++) {
        variable_name known = name_of(option);
        is_known |= strcmp(name, known.text) == 0;
        fh_suggest(&nearest, known.text);
    }
    if (!is_known) {
        fh_log(logger, FH_LOG_WARNING, "ignoring the unknown variable %s%s", name, nearest.hint);
    }
}

void fh_config_warn_of_environment(char *const *variables, fh_logger logger) {
    for (; *variables; variables++) {
        if (strncmp(*variables, PREFIX, strlen(PREFIX)) == 0) {
            variable_name name;
            (void)snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(*variables, "="),
                           *variables);
            warn_if_unknown(name.text, logger);
        }
    }
}
