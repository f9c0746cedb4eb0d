/* Telling one player about rigid bodies, by the rules of interest.h, and choosing those that it
 * predicts: the group that it rides, then the nearest groups, then the sleepers within reach. */
#ifndef FH_REPLICATION_BODIES_H
#define FH_REPLICATION_BODIES_H

#include "server/replication/baselines.h"
#include "server/replication/interest.h"

/* What a player has been told. Start from zero. */
typedef struct fh_body_viewer {
    fh_list entries;             /* by id, from 1 */
    struct fh_sent_bodies *sent; /* a ring, by sequence; NULL until there is a body */
    uint64_t sent_sequence;
} fh_body_viewer;

/* One snapshot's bodies in the making. Each thread has one. */
typedef struct fh_body_builder {
    const fh_baselines *baselines;
    fh_body_viewer *viewer;
    const fh_match_pawn *own;
    fh_snapshot_bodies *out;

    int near_count, due_count;
    uint64_t near[FH_MAX_BODIES], due[FH_MAX_BODIES]; /* ranks */
    bool is_chosen[FH_MAX_BODIES + 1];                /* by id; false between uses */
} fh_body_builder;

void fh_body_viewer_free(fh_body_viewer *viewer);
/* The client has this snapshot. Call it in order of sequence. */
void fh_body_viewer_acknowledge(fh_body_viewer *viewer, const fh_baselines *baselines,
                                uint64_t sequence);

/* With the builder's first four members set: ranks the bodies, for a player who was last sent a
 * snapshot `elapsed` ago. `baseline` is the snapshot's own, or 0. */
fh_bodies_past fh_body_builder_begin(fh_body_builder *builder, uint64_t baseline, float elapsed);
/* Chooses the predicted ones, so that at most `most_awake` are awake. It may be called again. */
void fh_body_builder_choose(fh_body_builder *builder, int most_awake);
/* Chooses the most urgent of the others, as many as fit in `room` bits. Returns how many bits they
 * take. */
int fh_body_builder_add_others(fh_body_builder *builder, const fh_bodies_context *context,
                               int room);
/* Once the snapshot is final. */
void fh_body_builder_end(fh_body_builder *builder, const fh_bodies_context *context,
                         fh_player_counts *counts);

#endif
