#include "client/clock.h"

#include <math.h>

enum { LOSS_SAMPLES = 256, RECENT_LOSS_SAMPLES = 32, LONGEST_COUNTED_GAP = 4 };

static const double local_stretch = 0.05, remote_stretch = 0.1; /* at the most */
/* Further ahead than this, as after a server's hitch, the local one brakes harder. */
static const double braking_seconds = 0.04, hardest_braking = 0.15;
static const double settling_seconds = 0.4;
static const double local_jump_seconds = 0.1, remote_jump_seconds = 0.25;

static void count_loss(double *loss, int64_t missing, int samples) {
    for (int64_t i = 0; i < missing && i < LONGEST_COUNTED_GAP; i++) {
        *loss += (1 - *loss) / samples;
    }
    *loss = fmax(0, *loss - (missing < 0 ? 1 : *loss) / samples);
}

void fh_clock_count_loss(fh_clock *clock, int64_t missing) {
    clock->loss_samples += clock->loss_samples < LOSS_SAMPLES - RECENT_LOSS_SAMPLES;
    count_loss(&clock->loss, missing, clock->loss_samples + RECENT_LOSS_SAMPLES);
    count_loss(&clock->recent_loss, missing, RECENT_LOSS_SAMPLES);
}

double fh_clock_margin(const fh_clock *clock) {
    return 1 + 3 * fh_estimate_deviation(&clock->uplink) * clock->tick_rate;
}

/* One interval is needed to interpolate at all. On a lossy link, more bridges a lost snapshot. */
double fh_clock_delay(const fh_clock *clock) {
    return clock->snapshot_interval * (1 + fmin(16 * clock->loss, 1.5)) +
           2 * fh_estimate_deviation(&clock->downlink);
}

double fh_clock_target(const fh_clock *clock, double now) {
    return (now + clock->uplink.mean) * clock->tick_rate + fh_clock_margin(clock);
}

static double stretch(double error_seconds, double limit) {
    return 1 + fmax(-limit, fmin(error_seconds / settling_seconds, limit));
}

void fh_clock_advance(fh_clock *clock, double now, double seconds) {
    int rate = clock->tick_rate;
    /* A long frame is stretched no more than a short one, so that it cannot overshoot. */
    double steered = fmin(seconds, settling_seconds);
    clock->local += (seconds + (clock->speed - 1) * steered) * rate;
    double error = (fh_clock_target(clock, now) - clock->local) / rate;
    if (error > local_jump_seconds) {
        clock->local += error * rate;
        error = 0;
    }
    clock->speed = stretch(error, error < -braking_seconds ? hardest_braking : local_stretch);

    clock->remote += seconds * rate;
    error = now + clock->downlink.mean - fh_clock_delay(clock) - clock->remote / rate;
    bool jumps = fabs(error) > remote_jump_seconds;
    clock->remote += (jumps ? error : (stretch(error, remote_stretch) - 1) * steered) * rate;
}
