/* Turning an editor's file into a level's definitions. */
#ifndef FH_TOOLS_LEVEL_IMPORT_H
#define FH_TOOLS_LEVEL_IMPORT_H

#include "shared/base/report.h"
#include "tools/level/import/mesh.h"

typedef enum fh_up_axis { FH_UP_USUAL, FH_UP_Y, FH_UP_Z } fh_up_axis;

typedef struct fh_import_counts {
    const char *what;
    int count;
} fh_import_counts;

/* Start from zero, and set any of the first three members. */
typedef struct fh_import {
    double scale; /* metres per unit; 0 means the format's usual one */
    fh_up_axis up;
    fh_logger logger;

    fh_arena arena;
    fh_list solids, guides, water, volumes, spawns, markers, bodies,
        joints;      /* of their definitions */
    fh_list tallies; /* of what did not simply become a solid */
    fh_list entities;
    fh_list by_name, by_stem; /* see targets.h */
    int triangle_count, warning_count, names_made;
} fh_import;

/* By the path's extension. Errors start with the path. */
bool fh_import_file(fh_import *import, const char *path, fh_error *error);
/* A Quake .map, from memory; `path` is only for messages. */
bool fh_import_map(fh_import *import, const char *path, const char *text, size_t size,
                   fh_error *error);
/* The same for an OBJ file, and for glTF, GLB and FBX. The bytes end with a zero, and may be
 * changed. */
bool fh_import_obj(fh_import *import, const char *path, char *text, size_t size, fh_error *error);
bool fh_import_model(fh_import *import, const char *path, const char *bytes, size_t size,
                     fh_error *error);
/* It points into the import. */
fh_level_def fh_import_level(const fh_import *import);
void fh_import_free(fh_import *import);

/* ---- For the readers ---- */

/* From the file's units and axes to the level's. */
fh_dvec fh_import_point(const fh_import *import, fh_dvec point);
/* `what` must outlive the import. */
bool fh_import_tally(fh_import *import, const char *what, int count, fh_error *error);
/* `place` is a file, or somewhere in one. */
FH_PRINTF(3, 4) void fh_import_warn(fh_import *import, const char *place, const char *format, ...);
/* Text from a file as UTF-8, reading it as Latin-1 if it is not, and cut to `limit` bytes. */
const char *fh_import_text(fh_import *import, const char *text, size_t length, size_t limit);
/* A file that a model names. A device or a pipe is refused, since reading it might never end. */
char *fh_read_companion(const char *path, size_t most_bytes, size_t *size, fh_error *error);

#endif
