/* How much one player's link can carry. A queue on the way shows as a round trip that stays above
 * the link's lowest; the allowance is then cut until the queue drains, and grows back after. */
#ifndef FH_CONNECTION_THROTTLE_H
#define FH_CONNECTION_THROTTLE_H

#include "shared/base/token_bucket.h"

#include <foothold/base.h>

/* Times are seconds of the server's clock, and rates are bytes a second. */
typedef struct fh_throttle {
    double ceiling, allowance;
    fh_token_bucket bucket;
    double rtt, jitter, last_sample;
    double lowest_rtt, loss;

    /* The window of samples that is being gathered. */
    double opened_at, bytes, window_rtt;
    int samples;

    double queue;    /* the delay that the last window showed */
    int futile_cuts; /* in a row, that changed nothing */
    double cut_from; /* the allowance before those */
    double too_much; /* the rate that last made a queue, or 0 */
    double cut_at;   /* what was sent before this says nothing about the present allowance */
} fh_throttle;

/* `idle_rtt` is from before there was traffic. On a thin link the very first snapshots fill the
 * queue, so they never show what the link is like without one. */
fh_throttle fh_throttle_start(int ceiling, double idle_rtt, double now);
/* The bytes that may be sent now. Below 0, send nothing. */
int fh_throttle_credit(fh_throttle *throttle, double now);
void fh_throttle_spend(fh_throttle *throttle, size_t bytes);
/* Likewise, but it counts no more than `most`, even with the headers of a datagram. */
void fh_throttle_spend_up_to(fh_throttle *throttle, size_t bytes, double most);
/* A snapshot has been acknowledged. `loss` is the share that the client is missing. */
void fh_throttle_sample(fh_throttle *throttle, double sent_at, double now, double loss);

#endif
