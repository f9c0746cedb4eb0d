/* A cause is named only if two replays bear it out. Stepping the last confirmed state with what the
 * server fed it must give the server's state, and stepping with what the client assumed must give
 * the prediction. The cause is then what the two were fed differently where they part. */
#ifndef FH_CLIENT_CAUSE_H
#define FH_CLIENT_CAUSE_H

#include "client/connection/replication.h"
#include "client/history.h"
#include "client/inspect.h"

/* A snapshot whose state is not the one predicted for its tick. */
typedef struct fh_misprediction {
    const fh_kept_snapshot *snapshot;
    const fh_history *history;
    const fh_replication *replication;
    fh_workspace *workspace;
} fh_misprediction;

/* It leaves the world at another tick. */
fh_cause fh_prove_cause(const fh_misprediction *miss);
/* Hands the probes all that led to an unexplained one. */
void fh_report_desync(const fh_misprediction *miss, const fh_correction *correction,
                      const fh_client_probes *probes);

#endif
