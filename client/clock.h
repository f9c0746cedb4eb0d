/* The client's two clocks. The local one runs far enough ahead of the server for inputs to arrive
 * in time; the remote one runs far enough behind for snapshots to have arrived.
 *
 * Both are steered by offsets between the server's time and the client's own, which do not depend
 * on where the clocks stand. So there is no feedback loop to overshoot. */
#ifndef FH_CLIENT_CLOCK_H
#define FH_CLIENT_CLOCK_H

#include "client/estimate.h"

/* Start from zero. */
typedef struct fh_clock {
    fh_estimate uplink;   /* the server's time when a message arrives, less ours when it was due */
    fh_estimate downlink; /* a snapshot's time, less ours when it arrives */
    fh_estimate rtt;
    double loss, recent_loss;
    int loss_samples;
    double snapshot_interval, frame_seconds;

    int tick_rate;
    double local, remote; /* in ticks since the server's start tick */
    double speed;         /* of the local one */
} fh_clock;

/* A datagram has come, after `missing` that have not; -1 for one that was counted as missing. */
void fh_clock_count_loss(fh_clock *clock, int64_t missing);

/* How early inputs should arrive, in ticks. */
double fh_clock_margin(const fh_clock *clock);
/* How long after its usual arrival a snapshot's moment is drawn, in seconds. */
double fh_clock_delay(const fh_clock *clock);
/* Where the local clock belongs at the client's time `now`. */
double fh_clock_target(const fh_clock *clock, double now);
/* Runs both clocks for `seconds`, up to `now`, each a little fast or slow toward where it belongs.
 * The local one also jumps forward, but never back. */
void fh_clock_advance(fh_clock *clock, double now, double seconds);

#endif
