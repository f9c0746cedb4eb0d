/* What a client knows of the steps since the last confirmed state: what it assumed, and what the
 * server says that it used. cause.c and entity_check.c replay them, and report here what does not
 * come out as it should. */
#ifndef FH_CLIENT_EVIDENCE_H
#define FH_CLIENT_EVIDENCE_H

#include "client/connection/replication.h"
#include "client/history.h"
#include "client/inspect.h"
#include "shared/sim/bodies.h"

/* Whatever takes one leaves the world at another tick and revision, and with other door guesses. */
typedef struct fh_cause_check {
    const fh_history *history;
    const fh_replication *replication;
    fh_workspace *workspace;
    fh_body_set *spare_bodies;
    /* These hear of whatever is unexplained. */
    const fh_client_probes *probes;
    fh_logger logger;
} fh_cause_check;

/* For a step that the server has told of. */
fh_step_inputs fh_server_inputs(const fh_cause_check *check, fh_tick tick);
/* The first step since the confirmed state that the server has not told of, or else `end`. */
fh_tick fh_first_untold(const fh_cause_check *check, fh_tick end);

/* The first value of `found` is the predicted one. */
void fh_describe_difference(fh_tick tick, fh_difference found, fh_correction *correction);
/* Both make the correction unexplained, and log it. `desync` has only its objects or bodies, if it
 * was they that differed. The first is for the client's own replay of the step into `tick`. */
void fh_report_own_desync(const fh_cause_check *check, fh_tick tick, const fh_state *replayed,
                          fh_desync desync, fh_correction *correction);
void fh_report_server_desync(const fh_cause_check *check, const fh_kept_snapshot *snapshot,
                             fh_desync desync, fh_correction *correction);

#endif
