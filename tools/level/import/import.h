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

/* From the file's units and axes to the level's. */
fh_dvec fh_import_point(const fh_import *import, fh_dvec point);
/* `what` must outlive the import. */
bool fh_import_tally(fh_import *import, const char *what, int count, fh_error *error);

/* What a designer placed in an editor: an entity of a .map, or a node of a model. The readers turn
 * both into this one form, so that the rules for authoring are applied in one place. */

typedef enum fh_import_kind {
    FH_IMPORT_SOLID,
    FH_IMPORT_PLATFORM,
    FH_IMPORT_GUIDE,
    FH_IMPORT_WATER,
    FH_IMPORT_VOLUME,
    FH_IMPORT_SPAWN,
    FH_IMPORT_MARKER,
    FH_IMPORT_IGNORED
} fh_import_kind;

enum { FH_VISUAL_ONLY = 1, FH_COLLISION_ONLY = 2, FH_NO_MANTLE = 4, FH_FILLED = 8 };

typedef struct fh_property {
    const char *key, *value;
    bool is_json; /* the value is a number, list or the like, not text */
    bool is_used; /* it meant something to the import, so the game does not get it */
} fh_property;

typedef struct fh_piece {
    struct fh_piece *next;
    fh_mesh mesh;
    uint32_t color;
    unsigned traits;
} fh_piece;

/* Everything that it points to is in the import's arena. */
typedef struct fh_level_entity {
    const char *place; /* where it is in its file, for messages */
    const char *name;
    const char *tag; /* may be NULL */
    fh_import_kind kind;
    fh_property *properties;
    int property_count;
    fh_dvec position;
    bool has_position; /* otherwise it is the middle of its pieces */
    double yaw;
    bool has_yaw;
    fh_piece *pieces, *last_piece;
} fh_level_entity;

/* A zeroed entity that is part of the import, or NULL. */
FH_PRINTF(3, 4)
fh_level_entity *fh_import_add_entity(fh_import *import, fh_error *error, const char *place, ...);
/* Gives the entity the welder's mesh, unless that is empty. */
bool fh_import_add_piece(fh_import *import, fh_level_entity *entity, const fh_welder *welder,
                         uint32_t color, unsigned traits, fh_error *error);
/* Text from a file as UTF-8, reading it as Latin-1 if it is not, and cut to `limit` bytes. */
const char *fh_import_text(fh_import *import, const char *text, size_t length, size_t limit);

/* These mark the property as used. Without it, they give NULL or leave `out` as it is. */
const char *fh_property_text(fh_level_entity *entity, const char *key);
bool fh_property_numbers(fh_level_entity *entity, const char *key, int count, double *out,
                         fh_error *error);
bool fh_property_flag(fh_level_entity *entity, const char *key, bool *out, fh_error *error);
/* Its name, its tags, and the properties not used so far. */
bool fh_import_label(fh_import *import, fh_level_entity *entity, fh_label *label, fh_error *error);

/* Turns every entity into definitions. */
bool fh_import_entities(fh_import *import, fh_error *error);

#endif
