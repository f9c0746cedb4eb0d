/* Reading a scenario's timed lists. Faults stick to the file. */
#ifndef FH_RUN_SCRIPT_H
#define FH_RUN_SCRIPT_H

#include "tools/run/scenario.h"

fh_scenario_pawn fh_read_role(fh_json pawn, const fh_scenario *scenario);
const fh_world_cue *fh_read_world_cues(fh_json list, const fh_scenario *scenario, int *count);

#endif
