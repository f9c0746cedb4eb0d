#include "client/source/scenario.h"

#include "platform/cli/game.h"
#include "platform/cli/tool.h"
#include "shared/base/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char advice[] = "record it with `foothold run --record FILE`, and watch that with "
                             "--replay FILE";

#ifdef __linux__
static bool make_folder(fh_scenario_replay *replay, fh_error *error) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    (void)snprintf(replay->folder, sizeof replay->folder, "%s/foothold-XXXXXX", parent);
    if (!mkdtemp(replay->folder)) {
        return fh_fail(error, FH_ERROR_IO, "%s: cannot make a temporary folder there: %s", parent,
                       strerror(errno));
    }
    (void)snprintf(replay->path, sizeof replay->path, "%s/scenario.replay", replay->folder);
    return true;
}
#else
static bool make_folder(fh_scenario_replay *replay, fh_error *error) {
    (void)replay;
    return fh_fail(error, FH_ERROR_INVALID, "only Linux runs scenarios; %s", advice);
}
#endif

bool fh_scenario_replay_record(fh_scenario_replay *replay, const char *scenario, fh_logger logger,
                               fh_error *error) {
    const char *game = fh_program_game_file();
    if (fh_program_rules() && !game) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "%s: this program's game is linked in, so with the game's own tools %s",
                       scenario, advice);
    }
    fh_tool_call call = {.command = {"run"},
                         .file = scenario,
                         .flags = {"--record", replay->path, game ? "--game" : NULL, game},
                         .verb = "record",
                         .may_fail_checks = true,
                         .logger = logger};
    return make_folder(replay, error) && fh_tool_run(&call, NULL, NULL, error);
}

void fh_scenario_replay_remove(const fh_scenario_replay *replay) {
    if (*replay->path) {
        (void)remove(replay->path);
        (void)remove(replay->folder);
    }
}
