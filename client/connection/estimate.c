#include "client/connection/estimate.h"

#include "proto/message/protocol.h"

enum { MEAN_SAMPLES = 32, VARIANCE_SAMPLES = 150, OUTLIERS_TO_JUMP = 5 };
enum { LOSS_SAMPLES = 256, RECENT_LOSS_SAMPLES = 32, LONGEST_COUNTED_GAP = 4 };

static const double first_deviation = 0.015;
static const double least_reach = 0.05;

double fh_estimate_deviation(const fh_estimate *estimate) {
    return sqrt(estimate->variance);
}

/* Several that agree with each other, but not with the mean, are the new truth. */
static bool has_jumped(fh_estimate *estimate, double sample, double reach) {
    if (fabs(sample - estimate->mean) <= reach) {
        estimate->outliers = 0;
    } else if (estimate->outliers > 0 && fabs(sample - estimate->outlier) <= reach) {
        estimate->outliers++;
    } else {
        estimate->outliers = 1;
        estimate->outlier = sample;
    }
    return estimate->outliers == OUTLIERS_TO_JUMP;
}

void fh_estimate_add(fh_estimate *estimate, double sample) {
    if (estimate->samples == 0) {
        *estimate = (fh_estimate){sample, first_deviation * first_deviation, 1};
        return;
    }
    double reach = least_reach + 3 * fh_estimate_deviation(estimate);
    if (has_jumped(estimate, sample, reach)) {
        estimate->mean = (sample + estimate->outlier) / 2;
        estimate->outliers = 0;
        return;
    }
    /* One hitch says nothing of the next, so it is left out. Frequent ones must widen the
     * deviation: each counts once, as the furthest ordinary sample. */
    if (estimate->outliers > 0) {
        bool counts = estimate->cooldown > 0 && estimate->cooldown < VARIANCE_SAMPLES - 1;
        estimate->cooldown = VARIANCE_SAMPLES;
        if (!counts) {
            return;
        }
    } else if (estimate->cooldown > 0) {
        estimate->cooldown--;
    }
    double error = fmax(-reach, fmin(sample - estimate->mean, reach));
    estimate->samples += estimate->samples < VARIANCE_SAMPLES;
    estimate->mean += error / fmin(estimate->samples, MEAN_SAMPLES);
    estimate->variance += (error * error - estimate->variance) / estimate->samples;
}

double fh_link_dilate(fh_link_estimate *link, double seconds) {
    double game_seconds = seconds * fh_time_scale(link->dilation);
    link->dilated_seconds += seconds - game_seconds;
    return game_seconds;
}

double fh_link_game_time(const fh_link_estimate *link, double now, double ago) {
    return now - link->dilated_seconds - ago * fh_time_scale(link->dilation);
}

static void count_loss(double *loss, int64_t missing, int samples) {
    for (int64_t i = 0; i < missing && i < LONGEST_COUNTED_GAP; i++) {
        *loss += (1 - *loss) / samples;
    }
    *loss = fmax(0, *loss - (missing < 0 ? 1 : *loss) / samples);
}

void fh_link_count_loss(fh_link_estimate *link, int64_t missing) {
    link->loss_samples += link->loss_samples < LOSS_SAMPLES - RECENT_LOSS_SAMPLES;
    count_loss(&link->loss, missing, link->loss_samples + RECENT_LOSS_SAMPLES);
    count_loss(&link->recent_loss, missing, RECENT_LOSS_SAMPLES);
}
