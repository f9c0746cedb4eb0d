#include "client/estimate.h"

#include <math.h>

enum { MEAN_SAMPLES = 32, VARIANCE_SAMPLES = 150, STRAYS_TO_JUMP = 5 };

static const double first_deviation = 0.015;
static const double least_reach = 0.05;

double fh_estimate_deviation(const fh_estimate *estimate) {
    return sqrt(estimate->variance);
}

/* Several that agree with each other, but not with the mean, are the new truth. */
static bool has_jumped(fh_estimate *estimate, double sample, double reach) {
    if (fabs(sample - estimate->mean) <= reach) {
        estimate->strays = 0;
    } else if (estimate->strays > 0 && fabs(sample - estimate->stray) <= reach) {
        estimate->strays++;
    } else {
        estimate->strays = 1;
        estimate->stray = sample;
    }
    return estimate->strays == STRAYS_TO_JUMP;
}

void fh_estimate_add(fh_estimate *estimate, double sample) {
    if (estimate->samples == 0) {
        *estimate = (fh_estimate){sample, first_deviation * first_deviation, 1};
        return;
    }
    double reach = least_reach + 3 * fh_estimate_deviation(estimate);
    if (has_jumped(estimate, sample, reach)) {
        estimate->mean = (sample + estimate->stray) / 2;
        estimate->strays = 0;
        return;
    }
    /* One hitch says nothing of the next, so it is left out. Frequent ones must widen the
     * deviation: each counts once, as the furthest ordinary sample. */
    if (estimate->strays > 0) {
        bool counts = estimate->wary > 0 && estimate->wary < VARIANCE_SAMPLES - 1;
        estimate->wary = VARIANCE_SAMPLES;
        if (!counts) {
            return;
        }
    } else if (estimate->wary > 0) {
        estimate->wary--;
    }
    double error = fmax(-reach, fmin(sample - estimate->mean, reach));
    estimate->samples += estimate->samples < VARIANCE_SAMPLES;
    estimate->mean += error / fmin(estimate->samples, MEAN_SAMPLES);
    estimate->variance += (error * error - estimate->variance) / estimate->samples;
}
