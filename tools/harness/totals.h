/* The running sums of a harness. */
#ifndef FH_HARNESS_TOTALS_H
#define FH_HARNESS_TOTALS_H

#include <foothold/client.h>

typedef enum fh_total {
    FH_TOTAL_SECONDS,
    FH_TOTAL_SERVER_TICKS,
    FH_TOTAL_CLIENT_TICKS,
    FH_TOTAL_RESIMULATED,
    FH_TOTAL_MISSED_INPUTS,
    FH_TOTAL_PRESSES,
    FH_TOTAL_RECONNECTS,
    FH_TOTAL_JOINING_MISMATCHES,
    FH_TOTAL_VISIBLE_CORRECTIONS,
    FH_TOTAL_UNCHECKED_ROLLBACKS,
    FH_TOTAL_SNAPSHOTS,
    FH_TOTAL_SNAPSHOTS_LOST,
    FH_TOTAL_SNAPSHOTS_SENT, /* 0 if the server is somebody else's */
    FH_TOTAL_BYTES_UP,
    FH_TOTAL_BYTES_DOWN,
    FH_TOTAL_REMOTE_UPDATES,
    FH_TOTAL_REMOTE_UPDATE_BITS,
    FH_TOTAL_EXACT_BODIES,
    FH_TOTAL_EXACT_BODY_BITS,
    FH_TOTAL_COARSE_BODIES,
    FH_TOTAL_COARSE_BODY_BITS,
    FH_TOTAL_INPUTS,
    FH_TOTAL_INPUT_WAIT, /* over the inputs */
    FH_TOTAL_PREDICTED_TICKS,
    FH_TOTAL_RTT_MS, /* this and the next two are summed over the predicted ticks */
    FH_TOTAL_INTERPOLATION_MS,
    FH_TOTAL_INPUT_DELAY,
    FH_TOTAL_CORRECTIONS, /* one for each cause */
    FH_TOTAL_COUNT = FH_TOTAL_CORRECTIONS + FH_CAUSE_COUNT
} fh_total;

typedef struct fh_totals {
    double of[FH_TOTAL_COUNT];
} fh_totals;

/* Adds what a client did between two readings. */
void fh_totals_add_client(fh_totals *totals, const fh_client_stats *earlier,
                          const fh_client_stats *later);
fh_totals fh_totals_since(fh_totals later, const fh_totals *earlier);
/* 0 if `per` is. */
double fh_totals_ratio(const fh_totals *totals, fh_total sum, fh_total per);
double fh_totals_loss_percent(const fh_totals *totals);

#endif
