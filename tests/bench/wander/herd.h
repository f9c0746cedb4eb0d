/* Foothold's pawns on the wander workload. */
#ifndef FH_BENCH_HERD_H
#define FH_BENCH_HERD_H

#include "tests/bench/wander/workload.h"

typedef struct herd herd;

typedef struct herd_def {
    int lanes; /* as for fh_workspace_create */
    const char *speed;
    bool aided;   /* mantling is on, and the level gets guides */
    bool checked; /* every step goes through the independent geometry check */
} herd_def;

typedef struct herd_totals {
    double seconds; /* of CPU time in the steps */
    uint64_t hash;
    double deepest;
    int tunnelled, mantles, guide_entries;
} herd_totals;

herd *herd_create(const workload *work, herd_def def, fh_error *error);
void herd_tick(herd *pawns, int tick);
herd_totals herd_finish(herd *pawns);

#endif
