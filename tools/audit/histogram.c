#include "tools/audit/histogram.h"

#include <math.h>
#include <stdio.h>

enum { LOWEST_OCTAVE = -10 };

void fh_histogram_add(fh_histogram *histogram, double value) {
    double bucket = value > 0 ? ceil((log2(value) - LOWEST_OCTAVE) * FH_HISTOGRAM_STEPS) : 0;
    histogram->buckets[(int)fmin(fmax(bucket, 0), FH_COUNT(histogram->buckets) - 1)]++;
    histogram->count++;
    histogram->max = fmax(histogram->max, value);
}

double fh_histogram_percentile(const fh_histogram *histogram, double share) {
    int bucket = 0;
    uint64_t within = histogram->buckets[0];
    while ((double)within < share * (double)histogram->count) {
        within += histogram->buckets[++bucket];
    }
    double top = exp2((double)bucket / FH_HISTOGRAM_STEPS + LOWEST_OCTAVE);
    return bucket == 0 ? 0 : fmin(top, histogram->max);
}

void fh_histogram_report(const fh_histogram *histogram, cJSON *report, const char *path) {
    static const char *const names[] = {"p50", "p99", "max"};
    double values[] = {fh_histogram_percentile(histogram, 0.5),
                       fh_histogram_percentile(histogram, 0.99), histogram->max};
    for (int i = 0; i < FH_COUNT(names); i++) {
        char member[96];
        (void)snprintf(member, sizeof member, "%s.%s", path, names[i]);
        fh_report_number(report, member, round(values[i] * 100) / 100);
    }
}
