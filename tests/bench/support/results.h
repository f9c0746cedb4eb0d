/* A benchmark's figures: a table on stdout as they come, and at the end a JSON file named after the
 * program, such as build/bench/wander.json. */
#ifndef FH_BENCH_RESULTS_H
#define FH_BENCH_RESULTS_H

#include "shared/base/report.h"

typedef struct fh_results fh_results;

fh_results *fh_results_open(const char *program_path);
/* Writes the file and frees the results. Returns the program's exit status; a missed target is
 * reported, and is no failure. */
int fh_results_close(fh_results *results);

/* Figures belong to the latest heading, which is also their object's key in the JSON. */
FH_PRINTF(2, 3) void fh_results_heading(fh_results *results, const char *format, ...);
void fh_results_figure(fh_results *results, const char *name, double value, const char *unit);
void fh_results_at_most(fh_results *results, const char *name, double value, const char *unit,
                        double target);
void fh_results_at_least(fh_results *results, const char *name, double value, const char *unit,
                         double target);

/* Of the calling thread, in the kernel and out of it. */
double fh_cpu_seconds(void);

#endif
