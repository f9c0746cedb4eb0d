/* The making of snapshots. Each thread has a composer, which writes only to itself and to the
 * player that it is working for. */
#ifndef FH_SERVER_COMPOSER_H
#define FH_SERVER_COMPOSER_H

#include "server/internal.h"

struct fh_composer {
    const fh_server *server;
    fh_player *player;
    fh_snapshot_past past;
    fh_snapshot snapshot;

    fh_neighbour neighbours[FH_MAX_PAWNS];
    float nearness[FH_MAX_PAWNS]; /* by slot: a neighbour's distance plus one; 0 between uses */
    fh_watch newcomers[FH_MAX_PAWNS];
    fh_watch *due[FH_MAX_PAWNS];
    uint64_t ranks[FH_MAX_PAWNS];
    fh_watch *chosen[FH_MAX_SIGHTINGS];
};

/* A slot's coarse words in one of the frames that are kept. */
static inline int32_t *fh_coarse_at(const fh_server *server, uint64_t frame, int slot) {
    size_t row = fh_frame_place(server, frame) * (size_t)server->slot_count;
    return server->coarse + (row + (size_t)slot) * (size_t)server->codecs.coarse.layout.count;
}

/* snapshots.c. Adds to the snapshot at most `limit` of the actor's newest events from a tick on. */
fh_event_span fh_compose_events(fh_composer *composer, const fh_actor *actor, fh_tick from,
                                int limit, bool for_owner);

/* looking.c. Brings the player's watches up to this frame. */
void fh_compose_look(fh_composer *composer);

/* others.c. Each writes its part, with as many pawns as end within `limit` bits of the stream. */
void fh_compose_companions(fh_composer *composer, fh_stream *stream, int limit);
/* The most urgent pawn may go on to `hard_limit`, so that a large one cannot starve. */
void fh_compose_sightings(fh_composer *composer, fh_stream *stream, int limit, int hard_limit);

#endif
