/* Finding the stairs, ramps and narrow bridges that no key runs along, and guides for them. */
#ifndef FH_TOOLS_LEVEL_WALKWAYS_H
#define FH_TOOLS_LEVEL_WALKWAYS_H

#include "shared/base/arena.h"
#include "tools/level/survey.h"

typedef struct fh_suggested_guide {
    fh_walkway walkway;
    fh_guide_def guide;
} fh_suggested_guide;

/* Appends to a list of fh_suggested_guide, whose names and shapes are put in `arena`. A walkway
 * that has a guide in the level already is left out. */
bool fh_suggest_guides(const fh_world *world, fh_arena *arena, fh_list *out, fh_error *error);

#endif
