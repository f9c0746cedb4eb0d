#include "tools/players/def.h"

#include "platform/cli/files.h"
#include "shared/base/limits.h"
#include "shared/level/cooked.h"

#include <foothold/server.h>

fh_test_def fh_test_defaults(void) {
    return (fh_test_def){.tick_rate = FH_DEFAULT_TICK_RATE,
                         .players = 4,
                         .duration = 60,
                         .seed = 1,
                         .surprises = true,
                         .check_geometry = true,
                         .link = "wifi",
                         .snapshot_rate = fh_server_defaults().snapshot_rate};
}

bool fh_test_check(const fh_test_def *def, fh_error *error) {
    if (def->players < 1 || def->players > FH_MAX_TEST_PLAYERS) {
        return fh_fail(error, FH_ERROR_LIMIT, "a test takes 1 to %d players, not %d",
                       FH_MAX_TEST_PLAYERS, def->players);
    }
    if (!(def->duration > 0 && def->duration <= FH_MAX_TEST_SECONDS)) {
        return fh_fail(error, FH_ERROR_LIMIT, "a test lasts over 0 and up to %d seconds, not %g",
                       FH_MAX_TEST_SECONDS, def->duration);
    }
    return (!def->report_path || fh_check_writable(def->report_path, error)) &&
           (!def->html_path || fh_check_writable(def->html_path, error));
}

fh_level *fh_test_def_level(const fh_test_def *def, fh_error *error) {
    return def->level ? fh_level_retain(def->level) : fh_level_showcase(error);
}

fh_tick fh_test_ticks(const fh_test_def *def) {
    return (fh_tick)fmax(round(def->duration * def->tick_rate), 1);
}

bool fh_test_conclude(const fh_test_def *def, const cJSON *report, fh_error *error) {
    if (!fh_report_write(report, def->report_path, error)) {
        return false;
    }
    if (fh_report_ok(report)) {
        return true;
    }
    const cJSON *first = cJSON_GetArrayItem(fh_report_find(report, "failures"), 0);
    const char *message = cJSON_GetStringValue(fh_report_find(first, "message"));
    return message ? fh_fail(error, FH_ERROR_CHECK, "%s", message) : fh_fail_memory(error);
}
