/* Finding an entity by the name that another gives. Copying a group copies its names, so the search
 * starts among the entity's own children, and widens one group at a time. */
#ifndef FH_TOOLS_LEVEL_TARGETS_H
#define FH_TOOLS_LEVEL_TARGETS_H

#include "tools/level/import/entity.h"

typedef struct fh_target {
    const char *name;
    fh_level_entity *entity;
} fh_target;

typedef struct fh_targets {
    const fh_target *items;
    int count;
} fh_targets;

/* Call it once, when every entity has its name and its parent. */
bool fh_index_targets(fh_import *import, fh_error *error);

/* All of that name in the nearest group that has any. Blender numbers a copy, so inside a group
 * "Top.001" also answers to "Top". With no `from`, all in the level. */
fh_targets fh_targets_named(const fh_import *import, const fh_level_entity *from, const char *name);

/* Those that a property names, or none without the property. Fails if nothing has that name. */
bool fh_find_targets(const fh_import *import, fh_level_entity *from, const char *key,
                     fh_targets *out, fh_error *error);
/* The same where only one can be meant: of several it takes the first, and warns. */
bool fh_find_target(fh_import *import, fh_level_entity *from, const char *key,
                    fh_level_entity **out, fh_error *error);

typedef struct fh_target_chain {
    fh_polyline line;
    fh_level_entity *const *stops; /* the entity at each point, or NULL for a curve */
} fh_target_chain;

/* The line that an entity's "target" lays out, in the arena: a curve, or a chain of entities that
 * each target the next. A chain that closes ends at its first point. No target gives no points. */
bool fh_follow_targets(fh_import *import, fh_level_entity *from, fh_target_chain *out,
                       fh_error *error);

/* A name in the arena that starts with `stem`, and that nothing has. NULL if memory runs out. */
const char *fh_unused_name(fh_import *import, const char *stem);

#endif
