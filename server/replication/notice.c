#include "server/replication/notice.h"

#include "shared/base/limits.h"

#include <math.h>

enum { MEAN_SAMPLES = 32, VARIANCE_SAMPLES = 512, FIRST_GUESS_SAMPLES = 16 };

/* Losses come in bursts, so the tail is far longer than a normal distribution's. */
static const double deviations = 7;
static const double longest_margin_seconds = 1;
/* Under heavy loss the longest runs are too rare for the samples to show. This, times the square
 * of the share that is lost, allows for them: 0.54 s at 30%, and 5 ms at 3%. */
static const double long_run_seconds = 6;
/* Until the samples tell, a longer link is taken for a less steady one. */
static const double first_deviation_share = 0.1;
/* One hitch says little of the next, so a sample counts as at most this far beyond the margin. */
static const double reach_seconds = 0.05;

static double margin_of(const fh_notice *notice, int tick_rate) {
    return fmin(deviations * sqrt(notice->variance), longest_margin_seconds * tick_rate);
}

void fh_notice_sample(fh_notice *notice, double delay, int tick_rate) {
    delay = fmin(fmax(delay, 0), FH_HISTORY_SECONDS * tick_rate);
    if (notice->samples == 0) {
        double deviation = first_deviation_share * delay;
        *notice = (fh_notice){.mean = delay, .variance = deviation * deviation};
    }
    notice->samples += notice->samples < VARIANCE_SAMPLES;
    notice->latest = delay;
    double error =
        fmin(delay - notice->mean, margin_of(notice, tick_rate) + reach_seconds * tick_rate);
    notice->mean += error / fmin(notice->samples, MEAN_SAMPLES);
    double late = fmax(error, 0);
    notice->variance += (late * late - notice->variance) / (notice->samples + FIRST_GUESS_SAMPLES);
}

/* The news waits for the next snapshot. And however clean the link has been, that one may be the
 * first to be lost. */
int fh_notice_ticks(const fh_notice *notice, double interval, double loss, int tick_rate) {
    if (notice->samples == 0) {
        return 0;
    }
    double margin = fmin(margin_of(notice, tick_rate) + long_run_seconds * loss * loss * tick_rate,
                         longest_margin_seconds * tick_rate);
    return (int)lround(fmax(notice->mean + margin, notice->latest) + 2 * interval);
}
