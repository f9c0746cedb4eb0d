/* Finding the stairs, ramps and narrow bridges that no key runs along, and guides for them. */
#ifndef FH_TOOLS_LEVEL_WALKWAYS_H
#define FH_TOOLS_LEVEL_WALKWAYS_H

#include "tools/level/import/curve.h"

#include <foothold/world.h>

typedef enum fh_walkway_kind {
    FH_WALKWAY_STAIRS,
    FH_WALKWAY_RAMP,
    FH_WALKWAY_BRIDGE
} fh_walkway_kind;

typedef struct fh_walkway {
    fh_walkway_kind kind;
    fh_point ends[2]; /* on the ground, on its middle line; the lower one first */
    fh_vec3 axis; /* level, from the first end toward the second; of a curve, at the first end */
    float width;
    bool is_curved;
    /* Its middle line, with a level run-up of FH_LEAD_IN before and after. */
    fh_polyline path;
} fh_walkway;

/* A guide starts this far before its walkway, so that the turn is over by then. */
#define FH_LEAD_IN 2.0
#define FH_HEADROOM 2.0

/* Whether `start` is on a straight walkway of that kind along ±`axis`, with a wall, a railing or a
 * drop on each side. It leaves the path empty. */
bool fh_survey(const fh_world *world, fh_walkway_kind kind, fh_point start, fh_vec3 axis,
               fh_walkway *out);

/* The places that curves have been traced through, as a table of hashes. Starts zeroed. */
typedef struct fh_traced {
    uint8_t bits[1 << 21];
} fh_traced;

/* The same for a walkway of any kind that bends, where `axis` need only be roughly along it. Unless
 * one is found that was not traced before, `out->is_curved` is false. Fails only for memory. */
bool fh_survey_curve(const fh_world *world, fh_point start, fh_vec3 axis, fh_traced *traced,
                     fh_arena *arena, fh_walkway *out, fh_error *error);
/* Whether a straight walkway is only a stretch of a bend that leads nowhere, as on a round wall. */
bool fh_is_cut_off(const fh_traced *traced, const fh_walkway *way);

typedef struct fh_suggested_guide {
    fh_walkway walkway;
    fh_guide_def guide;
} fh_suggested_guide;

/* Sets the guide's place, shapes and spline, to cover that stretch of the walkway's path. */
bool fh_shape_guide(fh_suggested_guide *found, fh_corridor corridor, double from, double to,
                    fh_arena *arena, fh_error *error);
/* Reshapes a list of fh_suggested_guide so that none overlaps another, or one of the level's. Those
 * that have no room are taken out. */
bool fh_separate_guides(const fh_level *level, fh_list *found, fh_arena *arena, fh_error *error);

/* Fills an empty list with fh_suggested_guide, whose names and shapes are put in `arena`. A walkway
 * that has a guide in the level already is left out. */
bool fh_suggest_guides(const fh_world *world, fh_arena *arena, fh_list *out, fh_error *error);

#endif
