/* The client's two clocks. The local one runs far enough ahead of the server for inputs to arrive
 * in time; the remote one runs far enough behind for snapshots to have arrived.
 *
 * With an input delay, it is the commands that are made that far ahead, and the local clock, which
 * the predicted ticks follow, stays behind them.
 *
 * Both are steered by offsets between the server's time and the client's own, which do not depend
 * on where the clocks stand. So there is no feedback loop to overshoot. All is in game time, which
 * passes more slowly while the server says that it is overloaded. */
#ifndef FH_CLIENT_CLOCK_H
#define FH_CLIENT_CLOCK_H

#include "client/connection/estimate.h"
#include "proto/message/protocol.h"

typedef struct fh_clock {
    const fh_link_estimate *link;
    double now; /* seconds of game time since the client's first update */
    int tick_rate;
    fh_tick start_tick;   /* the server's */
    double local, remote; /* in ticks since then */
    double speed;         /* of the local one */
    double lag;           /* of the remote one behind the newest snapshot due, in real seconds */
    fh_mean lag_mean;
    int delay_setting; /* as in fh_client_def */
    int wanted_delay;
    double delay; /* ticks by which commands are made ahead of the local clock */
} fh_clock;

/* A tick as the clocks count. */
static inline double fh_clock_reading(const fh_clock *clock, fh_tick tick) {
    return (double)fh_ticks_between(clock->start_tick, tick);
}

/* The reading up to which commands are due. */
static inline double fh_clock_input(const fh_clock *clock) {
    return clock->local + clock->delay;
}

/* Takes up the delay that is wanted at once, for a clock that is about to be set. */
void fh_clock_reset_delay(fh_clock *clock);
/* How early inputs should arrive, in ticks. */
double fh_clock_margin(const fh_clock *clock);
/* Where each clock belongs now. The remote one's is in seconds. */
double fh_clock_local_target(const fh_clock *clock);
double fh_clock_remote_target(const fh_clock *clock);
/* Runs both clocks for `seconds`, up to `now`, each a little fast or slow toward where it belongs.
 * The local one also jumps forward, but never back. */
void fh_clock_advance(fh_clock *clock, double seconds);

#endif
