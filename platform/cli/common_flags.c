#include "platform/cli/common_flags.h"

#include "platform/cli/files.h"
#include "platform/cli/game.h"
#include "shared/schema/rules.h"

#include <string.h>

fh_flag fh_level_flag(const char **path) {
    return (fh_flag){"--level", "FILE",
                     "The level (default: the game's own, or the built-in showcase).",
                     .text = path};
}

fh_flag fh_tick_rate_flag(int *tick_rate) {
    return (fh_flag){"--tick-rate",
                     "HZ",
                     "Ticks a second, from 20 to 128 (default 60).",
                     .integer = tick_rate,
                     .min = FH_MIN_TICK_RATE,
                     .max = FH_MAX_TICK_RATE};
}

fh_flag fh_duration_flag(double *seconds, const char *help) {
    return (fh_flag){"--duration", "S", help, .number = seconds, .min = 0.01, .max = 1e8};
}

static bool parse_output(void *custom, const char *text, fh_error *error) {
    *(const char **)custom = text;
    return fh_check_writable(text, error);
}

fh_flag fh_output_flag(const char *name, const char **path, const char *help) {
    return (fh_flag){name, "FILE", help, .custom = path, .parse = parse_output};
}

fh_flag fh_report_flag(const char **path) {
    return fh_output_flag("--report", path, "Write the results as JSON.");
}

static bool parse_folder(void *custom, const char *text, fh_error *error) {
    *(const char **)custom = text;
    return fh_make_folder(text, error);
}

fh_flag fh_dumps_flag(const char **folder) {
    return (fh_flag){"--dumps", "DIR",
                     "Save what led to an unexplained correction, for \"foothold replay verify\".",
                     .custom = folder, .parse = parse_folder};
}

fh_flag fh_predict_remotes_flag(bool *enabled) {
    return (fh_flag){"--predict-remotes", NULL,
                     "Predict the nearest other pawns too, instead of interpolating them.",
                     .given = enabled};
}

static bool parse_setting(void *custom, const char *text, fh_error *error) {
    fh_setting_list *list = custom;
    const char *equals = strchr(text, '=');
    if (!equals) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "expected KEY=VALUE, such as max_speed=5, not \"%s\"", text);
    }
    if (list->count == FH_MAX_REPEATED_FLAGS) {
        return fh_fail(error, FH_ERROR_LIMIT, "given over %d times", FH_MAX_REPEATED_FLAGS);
    }
    char *name = list->names[list->count];
    (void)snprintf(name, sizeof list->names[0], "%.*s", (int)(equals - text), text);
    list->items[list->count] = (fh_setting){name, equals + 1};
    return fh_rules_check_setting(fh_program_rules(), list->items[list->count++], error);
}

fh_flag fh_set_flag(fh_setting_list *settings) {
    return (fh_flag){"--set",
                     "KEY=VALUE",
                     "Change a movement setting. May be repeated.",
                     .custom = settings,
                     .parse = parse_setting,
                     .repeats = true};
}
