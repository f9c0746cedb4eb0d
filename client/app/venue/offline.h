/* Play with no server. */
#ifndef FH_APP_OFFLINE_H
#define FH_APP_OFFLINE_H

#include "client/app/venue/venue.h"

typedef struct fh_offline fh_offline;

fh_venue *fh_offline_open(const fh_client_options *options, fh_tally *tally, fh_error *error);
/* NULL for another kind of venue, or none. */
fh_offline *fh_venue_offline(fh_venue *venue);

/* Returns whether the pawn is about to fly. */
bool fh_offline_toggle_flight(fh_offline *offline);
/* Teleports to the level's next marker, or with none to its next spawn. */
fh_place fh_offline_tour(fh_offline *offline);

#endif
