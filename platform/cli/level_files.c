#include "platform/cli/level_files.h"

#include "platform/cli/files.h"
#include "platform/cli/system.h"
#include "shared/base/hash.h"
#include "shared/base/report.h"

#include <stdlib.h>
#include <string.h>

bool fh_is_same_level(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* By name, since many editors save by putting a new file in the place of the old. */
static uint64_t add_stamp(uint64_t hash, const char *path) {
    return fh_hash_add(hash, fh_system_file_stamp(path));
}

static void note_file(void *user, const char *path) {
    fh_level_files *files = user;
    const char *copy = fh_arena_text(&files->memory, path);
    if (copy && fh_list_push(&files->paths, &copy, NULL)) {
        files->when_read = files->last_seen = add_stamp(files->when_read, path);
    }
}

fh_level *fh_level_files_load(fh_level_files *files, const char *path, fh_logger logger,
                              fh_error *error) {
    files->path = path ? fh_arena_text(&files->memory, path) : NULL;
    if (path && !files->path) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    fh_level *level =
        fh_load_level_observed(path, (fh_level_observer){logger, note_file, files}, error);
    /* The showcase's guides overlap on purpose, and an operator cannot change it. */
    if (level && path) {
        (void)fh_level_warn(level, logger);
    }
    return level;
}

void fh_level_files_free(fh_level_files *files) {
    free(files->paths.items);
    fh_arena_free(&files->memory);
    *files = (fh_level_files){0};
}

bool fh_level_files_saved(fh_level_files *files) {
    const char *const *paths = files->paths.items;
    uint64_t seen = 0;
    for (int i = 0; i < files->paths.count; i++) {
        seen = add_stamp(seen, paths[i]);
    }
    bool has_settled = seen == files->last_seen;
    files->last_seen = seen;
    return has_settled && seen != files->when_read;
}
