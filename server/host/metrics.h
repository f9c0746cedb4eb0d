/* The server's metrics, copied out by the thread that ticks for the threads that report them. */
#ifndef FH_HOST_METRICS_H
#define FH_HOST_METRICS_H

#include "server/web/stats.h"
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

typedef struct fh_metrics {
    fh_server_stats stats;
    fh_tick_times tick_times;
    double ticked_at; /* on fh_clock_now */
    int max_players, bans;
    bool is_draining, is_recording;
    uint64_t reloads, failed_reloads; /* of the configuration or the level */
    uint64_t departures[FH_REASON_LIMIT];
    char level[FH_MAX_LABEL_BYTES + 1];
    double of_game[FH_MAX_GAME_LIST];
    bool has_web;
    fh_web_stats web;
} fh_metrics;

/* Whether a tick has run within the last second. */
bool fh_metrics_are_fresh(const fh_metrics *metrics);

typedef struct fh_shared_metrics {
    pthread_mutex_t lock;
    fh_metrics metrics;
} fh_shared_metrics;

#define FH_SHARED_METRICS_INIT                                                                     \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

/* Never waits: if a reader is in the way, it does nothing. */
void fh_metrics_publish(fh_shared_metrics *shared, const fh_metrics *metrics);
fh_metrics fh_metrics_read(fh_shared_metrics *shared);

#endif
