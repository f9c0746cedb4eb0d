/* The conventions of 3D editors, which are the same in every format of model. */
#ifndef FH_TOOLS_LEVEL_OBJECTS_H
#define FH_TOOLS_LEVEL_OBJECTS_H

#include "tools/level/import/entity.h"

/* Gives an entity its name, kind, traits and owner: from the object's name, from its property
 * "foothold", and from its parent, which must be set. `is_empty` if neither it nor a child has a
 * mesh.
 * `*has_children` becomes false if those are to be left out too. */
bool fh_mark_object(fh_import *import, fh_level_entity *entity, const char *name, bool is_empty,
                    bool *has_children, fh_error *error);

/* With every object read and its pieces given: works out what blocks, hands the meshes to their
 * owners, and makes the definitions. */
bool fh_finish_objects(fh_import *import, fh_error *error);

/* A part of that: fills the closed meshes that are not rooms. */
bool fh_fill_objects(fh_import *import, fh_error *error);

/* Unreal's collision meshes are named as in "UCX_Wall_01". Gives what follows the prefix, or NULL.
 */
const char *fh_after_collision_prefix(const char *name);

static inline bool fh_object_blocks(const fh_level_entity *object) {
    return object->pieces && fh_entity_blocks(object->owner ? object->owner : object) &&
           !(object->traits & FH_VISUAL_ONLY);
}

/* A colour from 0 to 1, as 0xRRGGBB. A white one under a texture gives the usual grey. */
uint32_t fh_material_color(const double rgb[3], bool is_linear, bool is_textured);

#endif
