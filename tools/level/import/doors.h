/* Which doors open together, and what opens them. In a level both go by name, but in an editor
 * copies share a name and the halves of a door may have none. So doors are linked first, and each
 * set then gets a name of its own. */
#ifndef FH_TOOLS_LEVEL_DOORS_H
#define FH_TOOLS_LEVEL_DOORS_H

#include "tools/level/import/entity.h"

/* Refuses more than a level can hold, before any search among them. */
bool fh_check_mechanism_count(const fh_import *import, fh_error *error);

void fh_link_doors(fh_level_entity *a, fh_level_entity *b);
/* The one that stands for a door's set. */
fh_level_entity *fh_first_linked(fh_level_entity *door);

/* Makes an entity open the doors among `count` others. */
bool fh_set_opened(fh_import *import, fh_level_entity *entity, fh_level_entity *const *others,
                   int count, fh_error *error);

/* Links the doors that share a name and a group, and names each set. After it, an entity's `opens`
 * holds one door of each set, and a door that had no way of opening has one. */
bool fh_name_doors(fh_import *import, fh_error *error);

#endif
