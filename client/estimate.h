/* The running mean and deviation of a time that jitters, and now and then jumps for good. */
#ifndef FH_CLIENT_ESTIMATE_H
#define FH_CLIENT_ESTIMATE_H

#include <foothold/base.h>

/* In seconds. Start from zero. */
typedef struct fh_estimate {
    double mean, variance;
    int samples;
    int strays;   /* in a row, far from the mean and near to... */
    double stray; /* ...the first of them */
    int wary;     /* counts down the ordinary samples since a stray */
} fh_estimate;

void fh_estimate_add(fh_estimate *estimate, double sample);
double fh_estimate_deviation(const fh_estimate *estimate);

#endif
