#include "proto/cli/files.h"

#include "proto/cli/importer.h"
#include "shared/base/limits.h"

#include <string.h>

/* `user` is the path of the level's own file, or NULL. An editor's file in that place is taken
 * cooked, which is quicker; one that is included must come as JSON, to be merged. */
static char *read_level(void *user, const char *path, size_t *size, fh_error *error) {
    if (fh_editor_format_of(path) == FH_FORMAT_NONE) {
        return fh_read_file(path, FH_MAX_TEXT_FILE_BYTES, size, error);
    }
    return fh_run_importer(path, user && strcmp(user, path) == 0, size, error);
}

fh_level_source fh_disk_level_source(void) {
    return (fh_level_source){.read = read_level};
}

fh_level *fh_load_level(const char *path, fh_error *error) {
    fh_level_source source = {.read = read_level, .user = (void *)path};
    return path ? fh_level_parse(path, &source, error) : fh_level_showcase(error);
}
