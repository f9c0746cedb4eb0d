/* Measuring a walkway from one point on it. The survey feels its way with rays, as a walker would,
 * so it does not matter how the walkway was modelled or what is buried in it. */
#ifndef FH_TOOLS_LEVEL_SURVEY_H
#define FH_TOOLS_LEVEL_SURVEY_H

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

#endif
