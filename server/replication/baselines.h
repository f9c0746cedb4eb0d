/* Every pawn and body as it was in each recent snapshot. A delta is coded against whichever of
 * these its client has acknowledged, so all players share them and none needs a copy of its own. */
#ifndef FH_REPLICATION_BASELINES_H
#define FH_REPLICATION_BASELINES_H

#include "server/replication/body_history.h"
#include "server/replication/grid.h"

/* A slot in the newest snapshot. Relevancy reads these, which lie together, rather than pawns. */
typedef struct fh_slot_summary {
    fh_pawn_id pawn; /* 0 if it is out of play */
    fh_tick events_until;
} fh_slot_summary;

typedef struct fh_baselines {
    const fh_match *match;
    uint64_t sequence; /* of the newest */
    int window;        /* how many are kept: a power of two */
    int32_t *exact, *coarse;
    fh_slot_summary *summaries;
    fh_pawn_grid grid;
    fh_body_history bodies;
} fh_baselines;

/* Of a snapshot in any ring that holds the recent ones. */
static inline size_t fh_baseline_place(const fh_baselines *baselines, uint64_t sequence) {
    return (size_t)(sequence & (uint64_t)(baselines->window - 1));
}

/* One pawn's exact states lie together, since one snapshot reads two of them... */
static inline int32_t *fh_baseline_exact(const fh_baselines *baselines, uint64_t sequence,
                                         int slot) {
    size_t at = (size_t)slot * (size_t)baselines->window + fh_baseline_place(baselines, sequence);
    return baselines->exact + at * (size_t)baselines->match->codecs.state.layout.count;
}

/* ...and one snapshot's coarse states do, since it reads many pawns'. */
static inline int32_t *fh_baseline_coarse(const fh_baselines *baselines, uint64_t sequence,
                                          int slot) {
    const fh_match *match = baselines->match;
    size_t at = fh_baseline_place(baselines, sequence) * (size_t)match->slot_count + (size_t)slot;
    return baselines->coarse + at * (size_t)match->codecs.coarse.layout.count;
}

#endif
