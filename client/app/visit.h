/* One stay on a server: the client, the bad link in front of it, and what goes in the report. */
#ifndef FH_APP_VISIT_H
#define FH_APP_VISIT_H

#include "client/app/options.h"
#include "client/app/tally.h"
#include "proto/link/relay.h"

#include <foothold/desync.h>

typedef struct fh_visit {
    fh_client *client;
    fh_relay *relay; /* NULL for a headless client with no --link */
    fh_desync_saver *saver;
    fh_tally *tally;
    fh_client_phase announced;
} fh_visit;

fh_visit *fh_visit_create(const fh_client_options *options, fh_tally *tally, fh_error *error);
/* Leaves the server. */
void fh_visit_destroy(fh_visit *visit);
/* Updates the client, and logs a change of phase. */
void fh_visit_update(fh_visit *visit, double now);
/* Adds the visit's figures to the tally, and a failure if the player did not choose its end. */
void fh_visit_report(const fh_visit *visit);

#endif
