/* What a designer placed in an editor: an entity of a .map, or a node of a model. The readers make
 * things, and the rules for authoring are applied to both kinds in one place. */
#ifndef FH_TOOLS_LEVEL_THING_H
#define FH_TOOLS_LEVEL_THING_H

#include "tools/level/import.h"
#include "tools/level/mesh.h"

typedef enum fh_role {
    FH_ROLE_SOLID,
    FH_ROLE_PLATFORM,
    FH_ROLE_GUIDE,
    FH_ROLE_WATER,
    FH_ROLE_VOLUME,
    FH_ROLE_SPAWN,
    FH_ROLE_MARKER,
    FH_ROLE_IGNORED
} fh_role;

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
typedef struct fh_thing {
    const char *place; /* where it is in its file, for messages */
    const char *name;
    const char *tag; /* may be NULL */
    fh_role role;
    fh_property *properties;
    int property_count;
    fh_dvec position;
    bool has_position; /* otherwise it is the middle of its pieces */
    double yaw;
    bool has_yaw;
    fh_piece *pieces, *last_piece;
} fh_thing;

/* A zeroed thing that is part of the import, or NULL. */
FH_PRINTF(3, 4) fh_thing *fh_thing_add(fh_import *import, fh_error *error, const char *place, ...);
/* Gives the thing the welder's mesh, unless that is empty. */
bool fh_thing_add_piece(fh_import *import, fh_thing *thing, const fh_welder *welder, uint32_t color,
                        unsigned traits, fh_error *error);
/* Text from a file as UTF-8, reading it as Latin-1 if it is not, and cut to `limit` bytes. */
const char *fh_import_text(fh_import *import, const char *text, size_t length, size_t limit);

/* These mark the property as used. Without it, they give NULL or leave `out` as it is. */
const char *fh_thing_text(fh_thing *thing, const char *key);
bool fh_thing_numbers(fh_thing *thing, const char *key, int count, double *out, fh_error *error);
bool fh_thing_flag(fh_thing *thing, const char *key, bool *out, fh_error *error);
/* Its name, its tags, and the properties not used so far. */
bool fh_thing_label(fh_import *import, fh_thing *thing, fh_label *label, fh_error *error);

/* Turns every thing into definitions. */
bool fh_author_things(fh_import *import, fh_error *error);

#endif
