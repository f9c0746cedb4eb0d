/* A level with the files that it came from, to tell when one of them has been saved. */
#ifndef FH_CLI_LEVEL_FILES_H
#define FH_CLI_LEVEL_FILES_H

#include "shared/base/arena.h"

#include <foothold/level.h>

/* Starts from zero. */
typedef struct fh_level_files {
    const char *path; /* of the level's own; NULL for the showcase */
    fh_list paths;
    fh_arena memory;
    uint64_t when_read, last_seen; /* hashes of the files' sizes and times */
} fh_level_files;

/* Of two paths, either of which may be NULL. */
bool fh_is_same_level(const char *a, const char *b);

/* Even if it fails, `files` lists those that were tried. */
fh_level *fh_level_files_load(fh_level_files *files, const char *path, fh_logger logger,
                              fh_error *error);
void fh_level_files_free(fh_level_files *files);
/* Whether they have changed since they were read, but not since the last call: an editor may take
 * a while to write them. */
bool fh_level_files_saved(fh_level_files *files);

#endif
