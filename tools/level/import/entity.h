/* What a designer placed in an editor: an entity of a .map, or an object of a model. The readers
 * turn both into this one form, so that the rules for authoring are applied in one place. */
#ifndef FH_TOOLS_LEVEL_ENTITY_H
#define FH_TOOLS_LEVEL_ENTITY_H

#include "tools/level/import/curve.h"
#include "tools/level/import/import.h"

typedef enum fh_import_kind {
    FH_IMPORT_SOLID,
    FH_IMPORT_PLATFORM,
    FH_IMPORT_DOOR,
    FH_IMPORT_BUTTON,
    FH_IMPORT_BODY,
    FH_IMPORT_HINGE,
    FH_IMPORT_BALL_JOINT,
    FH_IMPORT_GUIDE,
    FH_IMPORT_WATER,
    FH_IMPORT_VOLUME,
    FH_IMPORT_SPAWN,
    FH_IMPORT_MARKER,
    FH_IMPORT_IGNORED
} fh_import_kind;

enum {
    FH_VISUAL_ONLY = 1,
    FH_COLLISION_ONLY = 2,
    FH_NO_MANTLE = 4,
    FH_FILLED = 8,
    FH_HOLLOW = 16,     /* never filled, though it is closed */
    FH_CONVEX = 32,     /* it blocks as its convex hull */
    FH_ACTS_AROUND = 64 /* a volume that was made from a solid, and is to be a little larger */
};

typedef struct fh_property {
    const char *key, *value;
    bool is_json; /* the value is a number, list or the like, not text */
    bool is_used; /* it meant something to the import, so the game does not get it */
} fh_property;

typedef struct fh_piece {
    struct fh_piece *next;
    fh_mesh mesh;
    uint64_t boundary; /* as in fh_welder */
    uint32_t color;
    unsigned traits;
} fh_piece;

/* What an entity does. The names in its definitions are filled in last, from the entities here. */
typedef struct fh_mechanism {
    bool is_read; /* from Quake's keys, so Foothold's do not apply */
    fh_motion_def motion;
    fh_door_def door;
    fh_action_def action;
    /* From where it was modelled to where it starts. The rotation is as in a shape. */
    fh_dvec start_offset, start_rotation;
    struct fh_level_entity *destination; /* of a teleport or a checkpoint */
    struct fh_level_entity **opens;      /* the doors that it opens */
    int open_count;
    struct fh_level_entity
        *linked;    /* a door that it opens with, which leads to the first of them */
    bool is_opened; /* by something else */
    bool has_final_name;
    int visit; /* the last search that met it */
} fh_mechanism;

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
    fh_dvec axes[3]; /* its own X, Y and Z as its editor shows them, with Z up; of unit length */
    fh_piece *pieces, *last_piece;
    fh_polyline *curves;
    struct fh_level_entity *parent; /* its group, or the object that it is a child of */

    fh_mechanism does;

    /* Of a model's objects */
    struct fh_level_entity *owner; /* the marked object that gets its meshes; may be itself */
    unsigned traits;               /* its own, and its ancestors' */
    bool may_be_lost_curve;        /* it is empty, as a curve is when its edges are not exported */

    /* Set by fh_index_targets. Its descendants have the `descendants` numbers after its own. */
    int number, descendants, numbered;
} fh_level_entity;

/* A zeroed entity that is part of the import, or NULL. */
FH_PRINTF(3, 4)
fh_level_entity *fh_import_add_entity(fh_import *import, fh_error *error, const char *place, ...);
/* Gives the entity the welder's mesh, unless that is empty. */
bool fh_import_add_piece(fh_import *import, fh_level_entity *entity, const fh_welder *welder,
                         uint32_t color, unsigned traits, fh_error *error);

fh_box fh_entity_bounds(const fh_level_entity *entity);
/* On the grid. */
fh_dvec fh_entity_position(const fh_level_entity *entity);
/* The vertices of all its pieces, as a mesh with no triangles. It must have a piece. */
bool fh_entity_vertices(fh_import *import, const fh_level_entity *entity, fh_mesh *out,
                        fh_error *error);
bool fh_entity_is_door(const fh_level_entity *entity);
/* Whether its pieces become solids. */
bool fh_entity_blocks(const fh_level_entity *entity);
/* Whether they become boxes that a pawn can be inside. */
bool fh_entity_is_region(const fh_level_entity *entity);

/* Its value, or NULL. The game still gets it. */
const char *fh_property_peek(const fh_level_entity *entity, const char *key);
/* These mark the property as used. Without it, they give NULL or leave `out` as it is. */
const char *fh_property_text(fh_level_entity *entity, const char *key);
bool fh_property_numbers(fh_level_entity *entity, const char *key, int count, double *out,
                         fh_error *error);
bool fh_property_flag(fh_level_entity *entity, const char *key, bool *out, fh_error *error);
/* One number within a range. */
bool fh_property_number(fh_level_entity *entity, const char *key, double min, double max,
                        double *out, fh_error *error);
/* Three numbers along the entity's own axes, as a vector in the level. */
bool fh_property_vector(fh_level_entity *entity, const char *key, fh_dvec *out, fh_error *error);
/* The same as the axis of a turn, which may also be x, y or z. Without it, the entity's own Z. */
bool fh_property_axis(fh_level_entity *entity, double out[3], fh_error *error);
/* The index of a word among `choices`, which ends with NULL. */
bool fh_property_choice(fh_level_entity *entity, const char *key, const char *const *choices,
                        int *out, fh_error *error);
/* Its name, its tags, and the properties not used so far. */
bool fh_import_label(fh_import *import, fh_level_entity *entity, fh_label *label, fh_error *error);

#endif
