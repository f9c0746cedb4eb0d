/* What the client has measured of its link to the server. */
#ifndef FH_CLIENT_ESTIMATE_H
#define FH_CLIENT_ESTIMATE_H

#include <foothold/base.h>
#include <math.h>

/* The running mean and deviation, in seconds, of a time that jitters, and now and then jumps for
 * good. Start from zero. */
typedef struct fh_estimate {
    double mean, variance;
    int samples;
    int outliers;   /* in a row, far from the mean and near to... */
    double outlier; /* ...the first of them */
    int cooldown;   /* counts down the ordinary samples since an outlier */
} fh_estimate;

void fh_estimate_add(fh_estimate *estimate, double sample);
double fh_estimate_deviation(const fh_estimate *estimate);

typedef struct fh_mean {
    double sum, weight;
} fh_mean;

/* The first two, and the interval, are in game time, which an overloaded server slows. */
typedef struct fh_link_estimate {
    fh_estimate uplink;   /* the server's time when a message arrives, less ours when it was due */
    fh_estimate downlink; /* a snapshot's time, less ours when it arrives */
    fh_estimate rtt;
    double loss, recent_loss;
    int loss_samples;
    double snapshot_interval;
    fh_mean rtt_mean, input_wait_mean; /* since play began */
    int dilation;                      /* as the server last told */
    double dilated_seconds; /* by which that has put our game time behind our real time */
} fh_link_estimate;

/* Lets real seconds pass, and returns them in game time. */
double fh_link_dilate(fh_link_estimate *link, double seconds);
/* Our game time, `ago` real seconds before our real time `now`. */
double fh_link_game_time(const fh_link_estimate *link, double now, double ago);

/* A datagram has come, after `missing` that have not; -1 for one that was counted as missing. */
void fh_link_count_loss(fh_link_estimate *link, int64_t missing);

#endif
