/* The end of a game's soak: its rules stop, and every client must come to hold what the server
 * does. */
#ifndef FH_SOAK_GAME_CHECK_H
#define FH_SOAK_GAME_CHECK_H

#include "tools/harness/harness.h"

#include <foothold/test.h>

/* Adds the server's counts to the harness's report, if the rules have objects or messages. */
void fh_game_report(const fh_harness *harness, const fh_rules *rules);
/* Adds a failure to the report for a client that does not, and for the game's own verdict. */
void fh_game_check(fh_harness *harness, const fh_test_def *test, double patience_seconds);

#endif
