#include "client/clock.h"

#include "shared/base/limits.h"

static const double local_stretch = 0.05, remote_stretch = 0.1; /* at the most */
/* Further ahead than this, as after a server's hitch, the local one brakes harder. */
static const double braking_seconds = 0.04, hardest_braking = 0.15;
static const double settling_seconds = 0.4;
static const double local_jump_seconds = 0.1, remote_jump_seconds = 0.25;
static const double longest_automatic_delay_seconds = 0.1;
/* More than half a tick, so that a round trip between two delays does not swing between them. */
static const double delay_hysteresis_ticks = 0.75;
/* A stall of the server among the first samples leaves a large deviation for a long time. A margin
 * to match would not fit in the history, and the client could not start. */
static const double longest_margin_seconds = FH_HISTORY_SECONDS / 4.0;

static void choose_delay(fh_clock *clock) {
    if (clock->delay_setting >= 0) {
        clock->wanted_delay = clock->delay_setting;
        return;
    }
    double seconds = clock->link->rtt.mean * fh_time_scale(clock->link->dilation) / 2;
    double ticks = fmin(seconds, longest_automatic_delay_seconds) * clock->tick_rate;
    if (fabs(ticks - clock->wanted_delay) > delay_hysteresis_ticks) {
        clock->wanted_delay = (int)lround(ticks);
    }
}

void fh_clock_reset_delay(fh_clock *clock) {
    choose_delay(clock);
    clock->delay = clock->wanted_delay;
}

/* The commands keep their pace, and the local clock runs a little fast or slow. */
static void steer_delay(fh_clock *clock, double seconds) {
    choose_delay(clock);
    double most = local_stretch * seconds * clock->tick_rate;
    double delay = fmax(clock->delay - most, fmin(clock->wanted_delay, clock->delay + most));
    clock->local -= delay - clock->delay;
    clock->delay = delay;
}

double fh_clock_margin(const fh_clock *clock) {
    double seconds = 3 * fh_estimate_deviation(&clock->link->uplink);
    return 1 + fmin(seconds, longest_margin_seconds) * clock->tick_rate;
}

double fh_clock_local_target(const fh_clock *clock) {
    return (clock->now + clock->link->uplink.mean) * clock->tick_rate + fh_clock_margin(clock) -
           clock->delay;
}

/* One interval is needed to interpolate at all. On a lossy link, more bridges a lost snapshot. */
double fh_clock_remote_target(const fh_clock *clock) {
    const fh_link_estimate *link = clock->link;
    double delay = link->snapshot_interval * (1 + fmin(16 * link->loss, 1.5)) +
                   2 * fh_estimate_deviation(&link->downlink);
    return clock->now + link->downlink.mean - delay;
}

static double stretch(double error_seconds, double limit) {
    return 1 + fmax(-limit, fmin(error_seconds / settling_seconds, limit));
}

void fh_clock_advance(fh_clock *clock, double seconds) {
    int rate = clock->tick_rate;
    /* A long frame is stretched no more than a short one, so that it cannot overshoot. */
    double steered = fmin(seconds, settling_seconds);
    clock->local += (seconds + (clock->speed - 1) * steered) * rate;
    steer_delay(clock, steered);
    double error = (fh_clock_local_target(clock) - clock->local) / rate;
    if (error > local_jump_seconds) {
        clock->local += error * rate;
        error = 0;
    }
    clock->speed = stretch(error, error < -braking_seconds ? hardest_braking : local_stretch);

    clock->remote += seconds * rate;
    error = fh_clock_remote_target(clock) - clock->remote / rate;
    bool jumps = fabs(error) > remote_jump_seconds;
    clock->remote += (jumps ? error : (stretch(error, remote_stretch) - 1) * steered) * rate;

    clock->lag = (clock->now + clock->link->downlink.mean - clock->remote / rate) /
                 fh_time_scale(clock->link->dilation);
    clock->lag_mean.sum += clock->lag * seconds;
    clock->lag_mean.weight += seconds;
}
