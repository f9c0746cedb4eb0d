#include "server/host/metrics.h"

#include "platform/platform.h"

#include <math.h>

void fh_tick_times_add(fh_tick_times *times, uint64_t ticks, double seconds) {
    if (ticks == 0) {
        return;
    }
    double each = seconds / (double)ticks;
    double bucket = ceil(FH_BUCKETS_A_DOUBLING * log2(fmax(each * 1e6, 1)));
    times->buckets[(int)fmin(bucket, FH_TICK_BUCKETS - 1)] += ticks;
    times->count += ticks;
    times->seconds += seconds;
    times->longest = fmax(times->longest, each);
}

double fh_tick_times_quantile(const fh_tick_times *times, double share) {
    uint64_t seen = 0;
    for (int i = 0; i < FH_TICK_BUCKETS - 1; i++) {
        seen += times->buckets[i];
        if ((double)seen >= share * (double)times->count) {
            return fmin(exp2((double)i / FH_BUCKETS_A_DOUBLING) * 1e-6, times->longest);
        }
    }
    return times->longest;
}

bool fh_metrics_are_fresh(const fh_metrics *metrics) {
    return metrics->stats.ticks > 0 && fh_clock_now() - metrics->ticked_at < 1;
}

void fh_metrics_publish(fh_shared_metrics *shared, const fh_metrics *metrics) {
    if (pthread_mutex_trylock(&shared->lock) == 0) {
        shared->metrics = *metrics;
        (void)pthread_mutex_unlock(&shared->lock);
    }
}

fh_metrics fh_metrics_read(fh_shared_metrics *shared) {
    (void)pthread_mutex_lock(&shared->lock);
    fh_metrics metrics = shared->metrics;
    (void)pthread_mutex_unlock(&shared->lock);
    return metrics;
}
