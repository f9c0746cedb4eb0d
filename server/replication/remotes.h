/* The other pawns' part of a snapshot. Each piece is written in the hope that it fits, and again
 * with fewer pawns if it does not. */
#ifndef FH_REPLICATION_REMOTES_H
#define FH_REPLICATION_REMOTES_H

#include "server/replication/viewer.h"

/* A snapshot in the making. Each thread has one, which writes only to itself and to its viewer. */
typedef struct fh_snapshot_builder {
    const fh_baselines *baselines;
    fh_viewer *viewer;
    fh_snapshot_past past;
    fh_snapshot snapshot;
    fh_state earlier; /* the baseline of the exact state that is being written */

    fh_relevancy_scratch scratch;
    fh_relevant_pawn *due[FH_MAX_PAWNS];
    uint64_t ranks[FH_MAX_PAWNS];
    fh_relevant_pawn *chosen[FH_MAX_REMOTE_UPDATES];
    fh_body_builder bodies;
} fh_snapshot_builder;

/* The nearest pawns, with all that it takes to step them: as many as end within `limit` bits of
 * the stream. */
void fh_write_predicted_remotes(fh_snapshot_builder *builder, fh_stream *stream, int limit);
/* Likewise the most urgent, coarsely. The first may go on to `hard_limit`, so that a large one
 * cannot starve. */
void fh_write_remote_updates(fh_snapshot_builder *builder, fh_stream *stream, int limit,
                             int hard_limit);

#endif
