/* Percentiles of any number of samples, to about 2%, in fixed memory. */
#ifndef FH_AUDIT_HISTOGRAM_H
#define FH_AUDIT_HISTOGRAM_H

#include "platform/cli/report.h"

enum { FH_HISTOGRAM_OCTAVES = 40, FH_HISTOGRAM_STEPS = 32 };

/* Start from zero. It tells apart values from a thousandth to a thousand million. */
typedef struct fh_histogram {
    uint64_t buckets[FH_HISTOGRAM_OCTAVES * FH_HISTOGRAM_STEPS];
    uint64_t count;
    double max;
} fh_histogram;

void fh_histogram_add(fh_histogram *histogram, double value);
/* The value that this share of the samples does not exceed. 0 if there are none. */
double fh_histogram_percentile(const fh_histogram *histogram, double share);
/* As the members p50, p99 and max of `path`. */
void fh_histogram_report(const fh_histogram *histogram, cJSON *report, const char *path);

#endif
