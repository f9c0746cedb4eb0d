/* Finding the stairs, ramps and narrow bridges that no key runs along, and guides for them. */
#ifndef FH_TOOLS_LEVEL_WALKWAYS_H
#define FH_TOOLS_LEVEL_WALKWAYS_H

#include "shared/base/arena.h"

#include <foothold/world.h>

typedef enum fh_walkway_kind {
    FH_WALKWAY_STAIRS,
    FH_WALKWAY_RAMP,
    FH_WALKWAY_BRIDGE
} fh_walkway_kind;

typedef struct fh_walkway {
    fh_walkway_kind kind;
    fh_point ends[2]; /* on the ground, on its middle line; the lower one first */
    fh_vec3 axis;     /* level, from the first end toward the second */
    float width;
} fh_walkway;

/* Whether `start` is on a straight walkway of that kind along ±`axis`, with a wall, a railing or a
 * drop on each side. */
bool fh_survey(const fh_world *world, fh_walkway_kind kind, fh_point start, fh_vec3 axis,
               fh_walkway *out);

typedef struct fh_suggested_guide {
    fh_walkway walkway;
    fh_guide_def guide;
} fh_suggested_guide;

/* Appends to a list of fh_suggested_guide, whose names and shapes are put in `arena`. A walkway
 * that has a guide in the level already is left out. */
bool fh_suggest_guides(const fh_world *world, fh_arena *arena, fh_list *out, fh_error *error);

#endif
