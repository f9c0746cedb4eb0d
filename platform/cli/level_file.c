/* Levels from disk. An editor's file is read by running `foothold level import`. That keeps the
 * importer's libraries out of the server and the client, and a crash in them out of a running
 * match. */
#include "platform/cli/console.h"
#include "platform/cli/files.h"

#include "platform/cli/game.h"
#include "platform/cli/tool.h"
#include "shared/base/limits.h"

#include <string.h>

/* The level as JSON or cooked, in memory from malloc. */
static char *run_importer(const char *path, bool cooked, fh_logger logger, size_t *size,
                          fh_error *error) {
    fh_tool_call call = {.command = {"level", "import"},
                         .file = path,
                         .flags = {"--quiet", "-o", "/dev/stdout", cooked ? "--cooked" : NULL},
                         .verb = "import",
                         .logger = logger};
    char *bytes = NULL;
    *size = 0;
    return fh_tool_run(&call, &bytes, size, error) ? bytes : NULL;
}

typedef struct loading {
    const char *own_path;
    fh_level_observer observer;
} loading;

/* An editor's file is taken cooked if it is the level's own, which is quicker; one that is included
 * must come as JSON, to be merged. */
static char *read_level(void *user, const char *path, size_t *size, fh_error *error) {
    loading self = user ? *(loading *)user : (loading){"", {fh_console_logger(FH_LOG_INFO)}};
    if (self.observer.reading) {
        self.observer.reading(self.observer.user, path);
    }
    if (fh_editor_format_of(path) == FH_FORMAT_NONE) {
        return fh_read_file(path, FH_MAX_TEXT_FILE_BYTES, size, error);
    }
    bool cooked = strcmp(self.own_path, path) == 0;
    return run_importer(path, cooked, self.observer.logger, size, error);
}

fh_level_source fh_disk_level_source(void) {
    return (fh_level_source){read_level, .rules = fh_program_rules()};
}

fh_level *fh_load_level_observed(const char *path, fh_level_observer observer, fh_error *error) {
    fh_level_source source = {read_level, &(loading){path, observer}, fh_program_rules()};
    return path ? fh_level_parse(path, &source, error) : fh_level_showcase(error);
}

fh_level *fh_load_level(const char *path, fh_error *error) {
    return fh_load_level_observed(path ? path : fh_program_game()->level,
                                  (fh_level_observer){fh_console_logger(FH_LOG_INFO)}, error);
}
