/* Whole files, for the programs. Errors start with the path. */
#ifndef FH_CLI_FILES_H
#define FH_CLI_FILES_H

#include <foothold/level.h>
#include <stdio.h>

/* In memory from malloc, with a NUL after the last byte. */
char *fh_read_file(const char *path, size_t limit, size_t *size, fh_error *error);
/* The same, of a stream that is open. `path` is only for messages. */
char *fh_read_stream(FILE *file, const char *path, size_t limit, size_t *size, fh_error *error);
/* Replaces the file all at once, or leaves it as it was. A pipe or device is simply written to. */
bool fh_write_file(const char *path, const void *bytes, size_t size, fh_error *error);
/* Whether fh_write_file is likely to work. It creates nothing. */
bool fh_check_writable(const char *path, fh_error *error);
/* Succeeds if it exists already. */
bool fh_make_folder(const char *path, fh_error *error);

typedef enum fh_editor_format {
    FH_FORMAT_NONE,
    FH_FORMAT_OBJ,
    FH_FORMAT_GLTF,
    FH_FORMAT_MAP,
    FH_FORMAT_FBX,
    FH_FORMAT_BLEND /* known only so that the importer can say what to export */
} fh_editor_format;

/* By the extension, in either case. */
fh_editor_format fh_editor_format_of(const char *path);

/* Reads levels and their includes from disk. */
fh_level_source fh_disk_level_source(void);
/* A level file, a cooked level or an editor's file. NULL for `path` gives the game's own level, or
 * else the showcase. */
fh_level *fh_load_level(const char *path, fh_error *error);

typedef struct fh_level_observer {
    fh_logger logger;                              /* hears the importer's warnings */
    void (*reading)(void *user, const char *path); /* before each file; may be NULL */
    void *user;
} fh_level_observer;

/* The same as fh_load_level, but it prints nothing, and NULL always gives the showcase. */
fh_level *fh_load_level_observed(const char *path, fh_level_observer observer, fh_error *error);

#endif
