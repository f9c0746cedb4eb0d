/* Editors' files, read by running `foothold level import`. That keeps the importer's libraries out
 * of the server and the client, and a crash in them out of a running match. */
#ifndef FH_CLI_IMPORTER_H
#define FH_CLI_IMPORTER_H

#include <foothold/base.h>

typedef enum fh_editor_format {
    FH_FORMAT_NONE,
    FH_FORMAT_OBJ,
    FH_FORMAT_GLTF,
    FH_FORMAT_MAP
} fh_editor_format;

/* By the extension, in either case. */
fh_editor_format fh_editor_format_of(const char *path);

/* The level as JSON or cooked, in memory from malloc. The tool is the one beside this program, or
 * else on PATH. Its warnings are logged, and the reason that it gives for failing is the error. */
char *fh_run_importer(const char *path, bool cooked, fh_logger logger, size_t *size,
                      fh_error *error);

#endif
