/* What happened to the player's pawn, for the summary, the report and the exit status. */
#ifndef FH_SOURCE_REPORT_H
#define FH_SOURCE_REPORT_H

#include "platform/cli/report.h"

#include <foothold/client.h>

/* Start with no `json`. */
typedef struct fh_client_report {
    fh_logger logger; /* hears of events and corrections, as FH_LOG_DEBUG */
    cJSON *json;
} fh_client_report;

/* Drops what was counted, and starts a new report. */
void fh_client_report_restart(fh_client_report *report, uint64_t seed);
void fh_client_report_correction(fh_client_report *report, const fh_correction *correction);
/* Counts an event of the player's own pawn once it is certain. */
void fh_client_report_event(fh_client_report *report, const fh_event *event, const fh_pawn *pawn);
/* Where the pawn is now. */
void fh_client_report_pawn(fh_client_report *report, const fh_pawn *pawn);
void fh_client_report_network(fh_client_report *report, const fh_client_stats *stats,
                              double seconds);
void fh_client_report_disconnect(fh_client_report *report, const fh_client_status *status);
/* Prints the summary, writes the report if there is a `path`, and returns the exit status. */
int fh_client_report_finish(const fh_client_report *report, const char *path);

#endif
