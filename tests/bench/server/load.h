/* A real server and its light bots on loopback. They take turns on one thread, tick by tick and as
 * fast as they can, so the server's turn is timed alone, and starts with a core's own caches full
 * of the bots. */
#ifndef FH_BENCH_LOAD_H
#define FH_BENCH_LOAD_H

#include <foothold/server.h>

typedef struct load load;

typedef struct load_def {
    int players, threads;
    double spacing;
    bool furnished;
    bool witnessed; /* one of the players stays a whole client, and checks that nobody starves */
} load_def;

/* Of the ticks since the load was warm. */
typedef struct load_totals {
    int ticks, late_ticks;
    int heavy_ticks;        /* late by their CPU time alone */
    int long_working_ticks; /* late by their share of `working_seconds` alone */
    double cpu_seconds;     /* of the thread that updates the server */
    double working_seconds; /* on the clock, from the last input read to the first snapshot sent */
    double longest_seconds;
    uint64_t inputs, input_bytes, snapshots, snapshot_bytes; /* as the transport carries them */
    uint64_t remote_updates;
    int longest_unseen_ticks;
} load_totals;

/* Returns with every bot playing. */
load *load_create(load_def def);
void load_run(load *running, int ticks);
/* Starts the totals afresh. */
void load_forget(load *running);
load_totals load_so_far(const load *running);
/* Returns the bytes that the server held, apart from its level. */
size_t load_destroy(load *running);

#endif
