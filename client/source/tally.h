/* What happened to the player's pawn, for the summary, the report and the exit status. */
#ifndef FH_SOURCE_TALLY_H
#define FH_SOURCE_TALLY_H

#include "platform/cli/report.h"

#include <foothold/client.h>

/* Start with no report. */
typedef struct fh_tally {
    fh_logger logger; /* hears of events and corrections, as FH_LOG_DEBUG */
    cJSON *report;
} fh_tally;

/* Drops what was counted, and starts a new report. */
void fh_tally_restart(fh_tally *tally, uint64_t seed);
void fh_tally_correction(fh_tally *tally, const fh_correction *correction);
/* Counts an event of the player's own pawn once it is certain. */
void fh_tally_event(fh_tally *tally, const fh_event *event, const fh_pawn *pawn);
/* Where the pawn is now. */
void fh_tally_pawn(fh_tally *tally, const fh_pawn *pawn);
void fh_tally_network(fh_tally *tally, const fh_client_stats *stats, double seconds);
void fh_tally_disconnect(fh_tally *tally, const fh_client_status *status);
/* Prints the summary, writes the report if there is a `path`, and returns the exit status. */
int fh_tally_finish(const fh_tally *tally, const char *path);

#endif
