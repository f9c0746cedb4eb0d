#include "platform/cli/common_flags.h"

#include "shared/schema/rules.h"

#include <stdio.h>
#include <string.h>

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
    return fh_rules_check_setting(NULL, list->items[list->count++], error);
}

fh_flag fh_set_flag(fh_setting_list *settings) {
    return (fh_flag){"--set",
                     "KEY=VALUE",
                     "Change a movement setting. May be repeated.",
                     .custom = settings,
                     .parse = parse_setting,
                     .repeats = true};
}
