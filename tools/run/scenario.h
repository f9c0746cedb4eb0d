/* A scenario file, read and checked. */
#ifndef FH_RUN_SCENARIO_H
#define FH_RUN_SCENARIO_H

#include "platform/cli/report.h"
#include "shared/base/json.h"

#include <foothold/mover.h>

/* What a script expects of its pawn at a tick. */
typedef struct fh_expectation fh_expectation;

typedef struct fh_script_order {
    fh_order order;
    bool surprise;    /* the server keeps it to itself until its tick */
    const char *name; /* or NULL */
    /* Among its script's names: where its handle is kept, or that of the order that it cancels. */
    int name_index;
} fh_script_order;

/* Where a pawn's moving target is. */
typedef struct fh_script_target {
    enum { FH_TARGET_NONE, FH_TARGET_POINT, FH_TARGET_PAWN } kind;
    fh_point point;
    int pawn_index;
} fh_script_target;

/* What "navigate_to" asks for. */
typedef struct fh_destination {
    fh_point position;
    bool eight_way;
} fh_destination;

enum { FH_MAX_ORDER_NAMES = 64 }; /* in one script */

/* The structs of a game's input blocks, each at its part's offset. */
typedef struct fh_game_input {
    const unsigned char *blocks; /* NULL until the script gives any */
    int tick;                    /* the only one in which their presses count */
} fh_game_input;

/* One entry of a script. */
typedef struct fh_script_entry {
    int tick;
    fh_json source;
    fh_input input;           /* all that is held from this tick on, and this tick's presses */
    fh_game_input game_input; /* likewise */
    fh_script_target target;  /* held too */
    const fh_destination *destination; /* held too, or NULL */
    fh_script_order *orders;
    int order_count;
    const fh_expectation *expect; /* or NULL */
} fh_script_entry;

typedef struct fh_scenario_pawn {
    fh_point position;
    float yaw;
    const fh_setting *settings; /* its own */
    int setting_count;
    const fh_script_entry *entries; /* by tick */
    int entry_count;
} fh_scenario_pawn;

/* One entry of the `world` list. Exactly one of the pointers is set. */
typedef struct fh_world_entry {
    int tick;
    fh_json source;
    int made_at; /* the tick at which the server makes the change, or -1 for before the start */
    int place;   /* in the order of ticks */
    const char *guide, *solid, *door, *body;
    const fh_guide_def *new_guide;
    const fh_solid_def *new_solid;
    const fh_body_def *new_body;
    const fh_setting *settings;
    int setting_count;
    enum { FH_SOLID_SWITCH, FH_SOLID_MOVE, FH_SOLID_SEND } solid_change;
    fh_motion_def motion;
    int pawn_index; /* whose settings, or -1 for everyone's */
    bool enabled, remove;
    /* A body that stays is pushed by `vector`, or else placed with that velocity. */
    bool is_pushed, has_point;
    fh_vec3 vector;
    fh_point point;
} fh_world_entry;

typedef struct fh_scenario {
    fh_json_file *file; /* owns the memory of all but the level and the rules */
    fh_level *level;
    fh_rules *rules;
    int ticks, tick_rate;
    const fh_setting *settings;
    int setting_count;
    const fh_scenario_pawn *pawns;
    int pawn_count;
    const fh_world_entry *world_entries; /* in the order that they are made */
    int world_entry_count;
} fh_scenario;

/* `level` may be NULL. If not, it takes the place of the one that the text names. */
bool fh_scenario_parse(fh_scenario *scenario, const char *name, const char *text, size_t size,
                       const fh_level *level, fh_error *error);
bool fh_scenario_load(fh_scenario *scenario, const char *path, fh_error *error);
void fh_scenario_free(fh_scenario *scenario);

/* The index of a script's first entry at or after a tick; `entry_count` if there is none. */
int fh_script_find(const fh_scenario_pawn *script, int tick);
fh_input fh_script_input(const fh_scenario_pawn *script, int tick);
/* Copies the game's input structs for a tick to `blocks`. False if the script has given none. */
bool fh_script_game_input(const fh_scenario_pawn *script, const fh_rules *rules, int tick,
                          unsigned char *blocks);
/* The latest entry up to a tick, or an empty one. */
const fh_script_entry *fh_script_at(const fh_scenario_pawn *script, int tick);
/* Makes a change at `tick` of a world. `pawn` is the one that the entry names, or 0. */
bool fh_world_entry_apply(const fh_world_entry *entry, fh_world *world, fh_tick tick,
                          fh_pawn_id pawn, fh_error *error);

/* An expectation, and the pawn that it is held against. */
typedef struct fh_expect_check {
    const fh_expectation *expect;
    int pawn_index, tick;
    fh_pawn pawn;
    const int *event_counts; /* since the script began, by type */
    cJSON *report;
} fh_expect_check;

/* Adds a failure to the report for each part that does not hold. */
void fh_expectation_check(const fh_expect_check *check);

#endif
