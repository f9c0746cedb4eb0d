/* The rules that turn a designer's entities into a level's definitions. */
#ifndef FH_TOOLS_LEVEL_AUTHOR_H
#define FH_TOOLS_LEVEL_AUTHOR_H

#include "tools/level/import/entity.h"

/* Turns every entity into definitions. Their targets must have been indexed. */
bool fh_author_entities(fh_import *import, fh_error *error);

/* ---- Its parts. Each error is about the entity, and leaves out its place. ---- */

bool fh_author_guides(fh_import *import, fh_level_entity *entity, fh_error *error);

#endif
