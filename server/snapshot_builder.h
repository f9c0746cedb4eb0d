/* The making of snapshots. Each thread has a snapshot builder, which writes only to itself and to
 * the player that it is working for. */
#ifndef FH_SERVER_SNAPSHOT_BUILDER_H
#define FH_SERVER_SNAPSHOT_BUILDER_H

#include "server/internal.h"

struct fh_snapshot_builder {
    const fh_server *server;
    fh_player *player;
    fh_snapshot_past past;
    fh_snapshot snapshot;

    fh_neighbour neighbours[FH_MAX_PAWNS];
    float nearness[FH_MAX_PAWNS]; /* by slot: a neighbour's distance plus one; 0 between uses */
    fh_relevant_pawn newcomers[FH_MAX_PAWNS];
    fh_relevant_pawn *due[FH_MAX_PAWNS];
    uint64_t ranks[FH_MAX_PAWNS];
    fh_relevant_pawn *chosen[FH_MAX_REMOTE_UPDATES];
};

/* A slot's coarse words in one of the snapshots that are kept. */
static inline int32_t *fh_coarse_at(const fh_server *server, uint64_t sequence, int slot) {
    size_t row = fh_sequence_place(server, sequence) * (size_t)server->slot_count;
    return server->coarse + (row + (size_t)slot) * (size_t)server->codecs.coarse.layout.count;
}

/* snapshots.c. Adds to the snapshot at most `limit` of the server pawn's newest events from a tick
 * on. */
fh_event_span fh_build_events(fh_snapshot_builder *builder, const fh_match_pawn *server_pawn,
                              fh_tick from, int limit, bool for_owner);

/* looking.c. Brings the player's relevancy entries up to this snapshot. */
void fh_relevancy_update(fh_snapshot_builder *builder);

/* others.c. Each writes its part, with as many pawns as end within `limit` bits of the stream. */
void fh_build_predicted_remotes(fh_snapshot_builder *builder, fh_stream *stream, int limit);
/* The most urgent pawn may go on to `hard_limit`, so that a large one cannot starve. */
void fh_build_remote_updates(fh_snapshot_builder *builder, fh_stream *stream, int limit,
                             int hard_limit);

#endif
