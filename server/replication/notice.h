/* How far ahead something must be announced for one client to predict it.
 *
 * The inputs that first acknowledge a snapshot, or a later one, show how far the client had
 * predicted by the time that it knew what the snapshot said. That one delay, in ticks, holds the
 * round trip, the client's margin, its frame time, jitter, and the wait after a loss. Its mean and
 * spread give a bound, as those of the round trip give TCP its timeout. */
#ifndef FH_REPLICATION_NOTICE_H
#define FH_REPLICATION_NOTICE_H

/* Start from zero. */
typedef struct fh_notice {
    int samples;
    double mean, latest;
    double variance; /* from the samples above the mean, since early news does no harm */
} fh_notice;

/* `delay` is from a snapshot's tick to the newest that the client had predicted. */
void fh_notice_sample(fh_notice *notice, double delay, int tick_rate);
/* From the next tick to be stepped, with snapshots `interval` ticks apart, of which the share
 * `loss` is lost. 0 with no sample. */
int fh_notice_ticks(const fh_notice *notice, double interval, double loss, int tick_rate);

#endif
