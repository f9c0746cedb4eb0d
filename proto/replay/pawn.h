/* A recorded pawn as it is shown. Its fields are found by name in the replay's own tables, so this
 * needs no simulation, and works for a replay that another release or game recorded. */
#ifndef FH_REPLAY_PAWN_H
#define FH_REPLAY_PAWN_H

#include "proto/replay/schema.h"

/* A field that the replay lacks reads as zero. */
typedef struct fh_recorded_pawn {
    double position[3]; /* of the bottom of the capsule */
    double velocity[3];
    double intent[3]; /* the input in world space, after guides */
    double yaw, pitch, roll;
    double radius, height;
    const char *mode; /* lives as long as the schema */
    bool crouched;
    int warps; /* if it differs between two ticks, the pawn must not be drawn between them */
} fh_recorded_pawn;

enum { FH_RECORDED_PAWN_FIELDS = 17 };

/* Where each field is in the states of one replay. */
typedef struct fh_recorded_pawn_map {
    const fh_schema *schema;
    int words[FH_RECORDED_PAWN_FIELDS];
    int crouching_tag;
} fh_recorded_pawn_map;

fh_recorded_pawn_map fh_recorded_pawn_map_of(const fh_schema *schema);
fh_recorded_pawn fh_recorded_pawn_of(const fh_recorded_pawn_map *map, const fh_state *state);

#endif
