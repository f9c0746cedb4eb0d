/* The server's figures, copied out by the thread that ticks for the threads that report them. */
#ifndef FH_APP_VITALS_H
#define FH_APP_VITALS_H

#include "shared/base/limits.h"

#include <foothold/server.h>
#include <pthread.h>

enum { FH_BUCKETS_A_DOUBLING = 16, FH_TICK_BUCKETS = 24 * FH_BUCKETS_A_DOUBLING };

/* How long ticks took, networking included. Bucket i holds those of up to 2^(i/16) microseconds. */
typedef struct fh_tick_times {
    uint64_t buckets[FH_TICK_BUCKETS];
    uint64_t count;
    double seconds, longest;
} fh_tick_times;

/* `ticks` of them took `seconds` together. */
void fh_tick_times_add(fh_tick_times *times, uint64_t ticks, double seconds);
/* In seconds, at most 5% too high. */
double fh_tick_times_quantile(const fh_tick_times *times, double share);

typedef struct fh_vitals {
    fh_server_stats stats;
    fh_tick_times tick_times;
    double ticked_at; /* on fh_clock_now */
    int max_players, bans;
    bool is_draining, is_recording;
    uint64_t reloads, failed_reloads; /* of the configuration or the level */
    uint64_t departures[FH_REASON_LIMIT];
    char level[FH_MAX_LABEL_BYTES + 1];
} fh_vitals;

/* Whether a tick has run within the last second. */
bool fh_vitals_are_fresh(const fh_vitals *vitals);

typedef struct fh_vitals_board {
    pthread_mutex_t lock;
    fh_vitals vitals;
} fh_vitals_board;

#define FH_VITALS_BOARD_INIT                                                                       \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

/* Never waits: if a reader is in the way, it does nothing. */
void fh_vitals_post(fh_vitals_board *board, const fh_vitals *vitals);
fh_vitals fh_vitals_read(fh_vitals_board *board);

#endif
