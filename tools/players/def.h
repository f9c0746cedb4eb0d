/* What the sync test and the soak do alike with an fh_test_def, before and after they run. */
#ifndef FH_PLAYERS_DEF_H
#define FH_PLAYERS_DEF_H

#include "platform/cli/report.h"

#include <foothold/test.h>

bool fh_test_check(const fh_test_def *def, fh_error *error);
/* A reference, for fh_level_destroy. */
fh_level *fh_test_def_level(const fh_test_def *def, fh_error *error);
/* At least one. */
fh_tick fh_test_ticks(const fh_test_def *def);
/* Writes the report. False if that fails, or with FH_ERROR_CHECK if the report lists a failure. */
bool fh_test_conclude(const fh_test_def *def, const cJSON *report, fh_error *error);

#endif
