/* A scenario is shown as a replay, which `foothold run` records. So it has a timeline, and the
 * window needs no reader of scripts. */
#ifndef FH_SOURCE_SCENARIO_H
#define FH_SOURCE_SCENARIO_H

#include "shared/base/limits.h"

#include <foothold/base.h>

/* Start from zero. */
typedef struct fh_scenario_replay {
    char folder[FH_MAX_PATH_BYTES];
    char path[FH_MAX_PATH_BYTES + 32];
} fh_scenario_replay;

/* Into a temporary file. An expectation that fails is logged as a warning, and is no error. */
bool fh_scenario_replay_record(fh_scenario_replay *replay, const char *scenario, fh_logger logger,
                               fh_error *error);
/* Even after a failure. Whoever has the file open can go on reading it. */
void fh_scenario_replay_remove(const fh_scenario_replay *replay);

#endif
