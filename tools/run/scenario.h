/* A scenario file, read and checked. */
#ifndef FH_RUN_SCENARIO_H
#define FH_RUN_SCENARIO_H

#include "tools/run/expect.h"

#include <foothold/mover.h>

typedef struct fh_cue_order {
    fh_order order;
    bool surprise;    /* the server keeps it to itself until its tick */
    const char *name; /* or NULL */
    /* Among its role's names: where its handle is kept, or that of the order that it cancels. */
    int name_index;
} fh_cue_order;

/* Where a pawn's moving target is. */
typedef struct fh_cue_target {
    enum { FH_AIM_NOWHERE, FH_AIM_POINT, FH_AIM_PAWN } kind;
    fh_point point;
    int role;
} fh_cue_target;

/* What "navigate_to" asks for. */
typedef struct fh_destination {
    fh_point position;
    bool eight_way;
} fh_destination;

enum { FH_MAX_ORDER_NAMES = 64 }; /* in one script */

/* One entry of a script. */
typedef struct fh_cue {
    int tick;
    fh_json source;
    fh_input input;    /* all that is held from this tick on, and this tick's presses */
    fh_cue_target aim; /* held too */
    const fh_destination *destination; /* held too, or NULL */
    fh_cue_order *orders;
    int order_count;
    const fh_expectation *expect; /* or NULL */
} fh_cue;

typedef struct fh_scenario_pawn {
    fh_point position;
    float yaw;
    const fh_setting *settings; /* its own */
    int setting_count;
    const fh_cue *cues; /* by tick */
    int cue_count;
} fh_scenario_pawn;

/* One entry of the `world` list. Exactly one of the pointers is set. */
typedef struct fh_world_cue {
    int tick;
    fh_json source;
    int made_at; /* the tick at which the server makes the change, or -1 for before the start */
    int place;   /* in the order of ticks */
    const char *guide, *solid;
    const fh_guide_def *new_guide;
    const fh_solid_def *new_solid;
    const fh_setting *settings;
    int setting_count;
    enum { FH_SOLID_SWITCH, FH_SOLID_MOVE, FH_SOLID_SEND } solid_deed;
    fh_motion_def motion;
    int role; /* whose settings, or -1 for everyone's */
    bool enabled, remove;
} fh_world_cue;

typedef struct fh_scenario {
    fh_json_file *file; /* owns the memory of all but the level and the rules */
    fh_level *level;
    fh_rules *rules;
    int ticks, tick_rate;
    const fh_setting *settings;
    int setting_count;
    const fh_scenario_pawn *roles;
    int role_count;
    const fh_world_cue *world_cues; /* in the order that they are made */
    int world_cue_count;
} fh_scenario;

bool fh_scenario_load(fh_scenario *scenario, const char *path, fh_error *error);
void fh_scenario_free(fh_scenario *scenario);

/* The index of a role's first cue at or after a tick; `cue_count` if there is none. */
int fh_role_cue_from(const fh_scenario_pawn *role, int tick);
fh_input fh_role_input(const fh_scenario_pawn *role, int tick);
fh_cue_target fh_role_aim(const fh_scenario_pawn *role, int tick);
const fh_destination *fh_role_destination(const fh_scenario_pawn *role, int tick);
/* Makes a change at `tick` of a world. `pawn` plays the cue's role, or is 0. */
bool fh_world_cue_apply(const fh_world_cue *cue, fh_world *world, fh_tick tick, fh_pawn_id pawn,
                        fh_error *error);

#endif
