/* What the tools may see of a server and do to it, beyond what a game needs. */
#ifndef FH_SERVER_INSPECT_H
#define FH_SERVER_INSPECT_H

#include "server/match/match.h"

#include <foothold/recording.h>

/* Probes are called in the order that they were added. False past FH_MAX_PROBES. */
bool fh_server_add_probe(fh_server *server, const fh_server_probe *probe);
/* Of the tick and of every pawn's and body's id and state. */
uint64_t fh_server_hash(const fh_server *server);
/* With what their last step left, for a probe's `after_tick`. */
const fh_body_set *fh_server_bodies(const fh_server *server);
/* No more calls for ticks and events, so that a game's objects come to rest. */
void fh_server_stop_rules(fh_server *server);
/* The reliable messages that a player has yet to acknowledge. */
int fh_server_messages_waiting(const fh_server *server, fh_pawn_id pawn);
/* Finishes the file now, and the match goes on unrecorded. Not to be called from a callback. */
void fh_recording_stop(fh_recording *recording);

#endif
