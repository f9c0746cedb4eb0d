/* Steering the pawns whose scripts say "navigate_to". */
#ifndef FH_RUN_STEERING_H
#define FH_RUN_STEERING_H

#include "shared/base/limits.h"
#include "tools/run/scenario.h"

#include <foothold/nav.h>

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

#endif
