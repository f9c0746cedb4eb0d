/* Steering the pawns whose scripts say "navigate_to". */
#ifndef FH_RUN_PILOT_H
#define FH_RUN_PILOT_H

#include "tools/run/scenario.h"

#include <foothold/nav.h>

typedef struct fh_pilot fh_pilot;

/* The mesh is baked only once a script asks for it. What goes wrong then is a failure in `report`,
 * and so is a goal that cannot be reached. */
fh_pilot *fh_pilot_create(const fh_scenario *scenario, struct cJSON *report, fh_error *error);
void fh_pilot_destroy(fh_pilot *pilot);

/* Shows it where a role's pawn is. */
void fh_pilot_see(fh_pilot *pilot, int role, fh_pawn pawn);
/* Decides a tick of the script for one role, or for all with -1, and avoids the rest. */
void fh_pilot_steer(fh_pilot *pilot, const fh_world *world, int role, int tick);
/* The script's input, with what was decided on top. */
fh_input fh_pilot_input(const fh_pilot *pilot, int role, int tick);

#endif
