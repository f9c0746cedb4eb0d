/* A thousand players outgrow the cache, and waiting for memory then costs more than the work. So
 * each loop over them asks early for what the next few will need. None of this changes a result,
 * and the rest of the server can be read without it. */
#ifndef FH_SERVER_PREFETCH_H
#define FH_SERVER_PREFETCH_H

#include "server/server.h"

/* The `look_ahead` of the simulation, and those of the snapshots. */
void fh_prefetch_for_steps(void *server, int at, int end);
void fh_prefetch_for_capture(const fh_snapshots *snapshots, int at, int end);
void fh_prefetch_for_snapshots(const fh_snapshots *snapshots, int at, int end);
/* The datagrams after `at` in the server's batch are read next. */
void fh_prefetch_for_datagrams(const fh_server *server, int at);
/* A game mostly gives its pawns their input in the order that it spawned them. */
void fh_prefetch_for_game_input(const fh_match *match, fh_pawn_id pawn);

#endif
