#include "server/connection/throttle.h"

#include <foothold/transport.h>
#include <math.h>

enum { HEADER_BYTES = 40, LEAST_ALLOWANCE = 600, WINDOW_SAMPLES = 4, FUTILE_CUTS = 2 };

static const double window_seconds = 0.4;
static const double tolerated_queue = 0.06;
static const double noticeable_change = 0.015;
static const double overflow_loss = 0.12; /* with a queue; without one, only... */
static const double crushing_loss = 0.5;  /* ...this much counts */
static const double cut = 0.7, growth = 1.08;
/* Near the rate that last made a queue. A queue shows a window or two late, and at the usual growth
 * it would overflow by then. */
static const double wary_growth = 1.015, wary_from = 0.8, wary_until = 1.1;

fh_throttle fh_throttle_start(int ceiling, double idle_rtt, double now) {
    return (fh_throttle){.ceiling = ceiling,
                         .allowance = ceiling,
                         .opened_at = now,
                         .lowest_rtt = idle_rtt,
                         .window_rtt = INFINITY};
}

int fh_throttle_credit(fh_throttle *throttle, double now) {
    fh_rate rate = {throttle->allowance, FH_MAX_UNSEQUENCED_BYTES};
    return (int)floor(fh_bucket_refill(&throttle->bucket, rate, now));
}

void fh_throttle_spend_up_to(fh_throttle *throttle, size_t bytes, double most) {
    double spent = fmin((double)(bytes + HEADER_BYTES), most);
    throttle->bucket.tokens -= spent;
    throttle->bytes += spent;
}

void fh_throttle_spend(fh_throttle *throttle, size_t bytes) {
    fh_throttle_spend_up_to(throttle, bytes, INFINITY);
}

static void cut_allowance(fh_throttle *throttle, double used, double now) {
    double least = fmin(LEAST_ALLOWANCE, throttle->ceiling);
    throttle->allowance = fmax(least, cut * fmin(throttle->allowance, used));
    throttle->cut_at = now;
}

static void grow_allowance(fh_throttle *throttle) {
    bool is_wary = throttle->allowance > wary_from * throttle->too_much &&
                   throttle->allowance < wary_until * throttle->too_much;
    throttle->allowance =
        fmin(throttle->ceiling, throttle->allowance * (is_wary ? wary_growth : growth));
}

/* A delay that sending less does not change is a longer route, and no queue. */
static void answer_queue(fh_throttle *throttle, double queue, double used, double loss,
                         double now) {
    bool unchanged = fabs(queue - throttle->queue) < noticeable_change + throttle->jitter / 2;
    bool is_futile = unchanged && loss <= overflow_loss;
    /* A delay that has crept up is unchanged from the first, before any cut. */
    if (!is_futile || throttle->allowance > throttle->cut_from) {
        throttle->cut_from = throttle->allowance;
    }
    if (!is_futile) {
        throttle->futile_cuts = 0;
    } else if (++throttle->futile_cuts == FUTILE_CUTS) {
        throttle->lowest_rtt = throttle->window_rtt;
        throttle->allowance = throttle->cut_from;
        throttle->futile_cuts = 0;
        return;
    }
    if (unchanged || queue > throttle->queue) {
        /* With the queue overflowing, what gets through is what the link can carry. */
        double carried = loss > overflow_loss ? used * (1 - loss) : used;
        bool is_first = throttle->queue <= tolerated_queue + 2 * throttle->jitter;
        throttle->too_much = is_first || loss > overflow_loss ? carried : throttle->too_much;
        cut_allowance(throttle, carried, now);
    }
}

static void close_window(fh_throttle *throttle, double now, double loss) {
    double used = throttle->bytes / (now - throttle->opened_at);
    throttle->lowest_rtt = fmin(throttle->lowest_rtt, throttle->window_rtt);
    double queue = throttle->window_rtt - throttle->lowest_rtt;
    double tolerated = tolerated_queue + 2 * throttle->jitter;
    if (queue > tolerated) {
        answer_queue(throttle, queue, used, loss, now);
    } else if (loss > crushing_loss) {
        cut_allowance(throttle, used, now);
    } else if (queue < tolerated / 2) {
        throttle->futile_cuts = 0;
        grow_allowance(throttle);
    }
    throttle->queue = queue;
    throttle->opened_at = now;
    throttle->bytes = 0;
    throttle->samples = 0;
    throttle->window_rtt = INFINITY;
}

void fh_throttle_sample(fh_throttle *throttle, double sent_at, double now, double loss) {
    double rtt = now - sent_at;
    if (throttle->rtt == 0) {
        throttle->rtt = throttle->last_sample = rtt;
    }
    double change = fmin(fabs(rtt - throttle->last_sample), 0.02 + 4 * throttle->jitter);
    throttle->rtt += (rtt - throttle->rtt) / 16;
    throttle->jitter += (change - throttle->jitter) / 16;
    throttle->loss += (loss - throttle->loss) / 32;
    throttle->last_sample = rtt;
    if (sent_at < throttle->cut_at) {
        return;
    }
    throttle->window_rtt = fmin(throttle->window_rtt, rtt);
    if (++throttle->samples >= WINDOW_SAMPLES && now - throttle->opened_at >= window_seconds) {
        close_window(throttle, now, loss);
    }
}
