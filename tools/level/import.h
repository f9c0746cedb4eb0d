/* Turning an editor's file into a level's definitions. */
#ifndef FH_TOOLS_LEVEL_IMPORT_H
#define FH_TOOLS_LEVEL_IMPORT_H

#include "shared/base/arena.h"
#include "shared/base/report.h"
#include "shared/level/space.h"

#include <foothold/level.h>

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
    fh_list solids, guides, water, volumes, spawns, markers; /* of their definitions */
    fh_list tallies; /* of what did not simply become a solid */
    fh_list entities;
    int triangle_count;
} fh_import;

/* By the path's extension. Errors start with the path. */
bool fh_import_file(fh_import *import, const char *path, fh_error *error);
/* A Quake .map, from memory; `path` is only for messages. */
bool fh_import_map(fh_import *import, const char *path, const char *text, size_t size,
                   fh_error *error);
/* An OBJ, glTF or GLB file whose bytes are given. They end with a zero, and may be changed. */
bool fh_import_model(fh_import *import, const char *path, char *bytes, size_t size,
                     fh_error *error);
/* It points into the import. */
fh_level_def fh_import_level(const fh_import *import);
void fh_import_free(fh_import *import);

/* ---- For the readers ---- */

/* Fills in whatever the user left open. */
void fh_import_assume(fh_import *import, double scale, fh_up_axis up);
/* From the file's units and axes to the level's. */
fh_dvec fh_import_point(const fh_import *import, fh_dvec point);
/* `what` must outlive the import. */
bool fh_import_tally(fh_import *import, const char *what, int count, fh_error *error);

#endif
