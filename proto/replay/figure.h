/* A recorded pawn as it is shown. Its fields are found by name in the replay's own tables, so this
 * needs no simulation, and works for a replay that another release or game recorded. */
#ifndef FH_REPLAY_FIGURE_H
#define FH_REPLAY_FIGURE_H

#include "proto/replay/schema.h"

/* A field that the replay lacks reads as zero. */
typedef struct fh_figure {
    double position[3]; /* of the bottom of the capsule */
    double velocity[3];
    double intent[3]; /* the input in world space, after guides */
    double yaw, pitch, roll;
    double radius, height;
    const char *mode; /* lives as long as the schema */
    bool crouched;
    int warps; /* if it differs between two ticks, the pawn must not be drawn between them */
} fh_figure;

enum { FH_FIGURE_FIELDS = 17 };

/* Where each field is in the states of one replay. */
typedef struct fh_figure_map {
    const fh_schema *schema;
    int words[FH_FIGURE_FIELDS];
    int crouching_tag;
} fh_figure_map;

fh_figure_map fh_figure_map_of(const fh_schema *schema);
fh_figure fh_figure_of(const fh_figure_map *map, const fh_state *state);

#endif
