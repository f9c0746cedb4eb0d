/* What happened to the player's pawn, for the summary, the report and the exit status. */
#ifndef FH_APP_TALLY_H
#define FH_APP_TALLY_H

#include "proto/cli/report.h"

#include <foothold/client.h>

enum { FH_RECENT_CORRECTIONS = 6 };

/* Start from zero, with a report. */
typedef struct fh_tally {
    cJSON *report;
    fh_correction recent[FH_RECENT_CORRECTIONS]; /* the newest first; `field` is left out */
    int recent_count;
} fh_tally;

void fh_tally_correction(fh_tally *tally, const fh_correction *correction);
/* Counts an event of the player's own pawn once it is certain. */
void fh_tally_event(fh_tally *tally, const fh_event *event);
/* Where the pawn is now. */
void fh_tally_pawn(fh_tally *tally, const fh_pawn *pawn);
void fh_tally_network(fh_tally *tally, const fh_client_stats *stats, int tick_rate);
void fh_tally_disconnect(fh_tally *tally, const fh_client_status *status);
/* Prints the summary, writes the report if there is a `path`, and returns the exit status. */
int fh_tally_finish(const fh_tally *tally, const char *path);

#endif
