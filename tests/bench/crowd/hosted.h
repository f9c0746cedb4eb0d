/* The crowd as a host runs it: foothold-server --npcs, in real time, with nobody connected. */
#ifndef FH_BENCH_HOSTED_H
#define FH_BENCH_HOSTED_H

#include "tests/bench/support/results.h"

/* Adds figures under the latest heading. NULL for `level` is the showcase. */
void measure_hosted(fh_results *results, const char *level, int walkers);

#endif
