/* Playing a scenario. The trace goes to stdout, and all else into the audit's report. */
#ifndef FH_RUN_PLAY_H
#define FH_RUN_PLAY_H

#include "proto/link/spec.h"
#include "tools/audit/audit.h"
#include "tools/players/player.h"
#include "tools/run/scenario.h"

#include <foothold/nav.h>

/* ---- steering.c: the pawns whose scripts say "navigate_to" ---- */

typedef struct fh_steered_pawn {
    const fh_destination *destination; /* that the navigator was last given */
    bool is_reported;
} fh_steered_pawn;

/* Start from zero, with the first two set, and destroy `nav` at the end. The mesh is baked only
 * once a script asks for it. What goes wrong then is a failure in `report`, and so is a goal that
 * cannot be reached. */
typedef struct fh_script_steering {
    const fh_scenario *scenario;
    cJSON *report;
    fh_nav *nav;
    bool has_failed;
    fh_pawn pawns[FH_MAX_TEST_PLAYERS]; /* the caller keeps these up to date */
    fh_steered_pawn goals[FH_MAX_TEST_PLAYERS];
} fh_script_steering;

/* Decides a tick of the script for one pawn, or for all with -1, and avoids the rest. */
void fh_steering_update(fh_script_steering *steering, const fh_world *world, int index, int tick);
/* The script's input, with what was decided on top. */
fh_input fh_steering_input(const fh_script_steering *steering, int index, int tick);

/* ---- Playing ---- */

/* A scenario's pawn, as it is played. */
typedef struct fh_played_pawn {
    fh_pawn_id pawn;
    fh_point position;
    fh_handle handles[FH_MAX_ORDER_NAMES];
    int event_counts[FH_MAX_PARTS_OF_A_KIND];
} fh_played_pawn;

typedef struct fh_scenario_run {
    const fh_scenario *scenario;
    fh_audit audit;
    bool unobserved;       /* no trace, and no expectations */
    fh_tick start;         /* the world's tick at which the script's 0 falls */
    fh_played_pawn *pawns; /* in the order of the scenario */
    fh_test_backend backend;
    int next_world_entry;
    fh_script_steering steering;
    const char *record_path; /* of a replay, which only fh_play_linked writes; or NULL */
    bool traces_bodies;
} fh_scenario_run;

/* These are false only if the scenario could not be played. */
bool fh_play_offline(fh_scenario_run *play, bool synctest, fh_error *error);
bool fh_play_linked(fh_scenario_run *play, const fh_link_spec *link, uint64_t seed,
                    bool predict_remotes, int input_delay_ticks, fh_error *error);

/* Whether the game's rules need a server, so that a scenario cannot be played offline. */
bool fh_play_needs_server(void);
/* Plays it as `foothold run` would with no flags, and tells only where its first pawn ends. */
bool fh_play_unobserved(const fh_scenario *scenario, fh_point *end, fh_error *error);

/* ---- What both share ---- */

/* How long before its tick the server hears of an order that is no surprise. */
enum { FH_PLAY_NOTICE_SECONDS = 1 };

void fh_play_spawn(fh_scenario_run *play, fh_world *world, int index, fh_pawn_id pawn,
                   fh_state *state);
/* Before each of the world's ticks, from FH_PLAY_NOTICE_SECONDS ahead of the start. */
void fh_play_before_tick(fh_scenario_run *play, fh_world *world, int script_tick);
/* Hands in what the script gives the game's own inputs at a tick. */
void fh_play_game_input(fh_scenario_run *play, int index, int tick);
/* Checks what is expected of a pawn's state at a tick of the script. */
void fh_play_expect(fh_scenario_run *play, const fh_world *world, int index, int tick,
                    const fh_state *state);
/* Traces a step and checks its outcome. */
void fh_play_observe(fh_scenario_run *play, const fh_world *world, int index, const fh_state *after,
                     const fh_step_result *result);
/* After a tick's steps have been observed. */
void fh_play_observe_bodies(const fh_scenario_run *play, const fh_world *world);

#endif
