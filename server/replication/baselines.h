/* Every pawn and body as it was in each recent snapshot. A delta is coded against whichever of
 * these its client has acknowledged, so all the players of a phase share them. */
#ifndef FH_REPLICATION_BASELINES_H
#define FH_REPLICATION_BASELINES_H

#include "server/replication/body_history.h"
#include "server/replication/grid.h"
#include "server/replication/state_history.h"

/* A slot in the newest snapshot. Relevancy reads these, which lie together, rather than pawns. */
typedef struct fh_slot_summary {
    fh_pawn_id pawn; /* 0 if it is out of play */
    fh_tick events_until;
    uint64_t only_moved_since; /* the last sequence that changed more than its position and yaw */
} fh_slot_summary;

typedef struct fh_baselines {
    const fh_match *match;
    uint64_t sequence; /* of the newest */
    int window;        /* how many are kept: a power of two */
    const fh_state_history *states;
    fh_state_mark *exact;
    int32_t *coarse;
    int32_t (*moves)[FH_MOVING_WORDS];
    fh_slot_summary *summaries;
    fh_pawn_grid grid;
    fh_body_history bodies;
} fh_baselines;

/* Of a snapshot in any ring that holds the recent ones. */
static inline size_t fh_baseline_place(const fh_baselines *baselines, uint64_t sequence) {
    return (size_t)(sequence & (uint64_t)(baselines->window - 1));
}

/* One snapshot's pawns lie together, since it reads many of them. */
static inline size_t fh_baseline_index(const fh_baselines *baselines, uint64_t sequence, int slot) {
    return fh_baseline_place(baselines, sequence) * (size_t)baselines->match->slot_count +
           (size_t)slot;
}

static inline fh_state_mark fh_baseline_exact(const fh_baselines *baselines, uint64_t sequence,
                                              int slot) {
    return baselines->exact[fh_baseline_index(baselines, sequence, slot)];
}

/* False if nobody could have been sent it, or if the ring that it was in has overflowed. */
static inline bool fh_baseline_has_exact(const fh_baselines *baselines, uint64_t sequence,
                                         int slot) {
    return fh_state_history_holds(baselines->states, slot,
                                  fh_baseline_exact(baselines, sequence, slot));
}

static inline int32_t *fh_baseline_coarse(const fh_baselines *baselines, uint64_t sequence,
                                          int slot) {
    return baselines->coarse + fh_baseline_index(baselines, sequence, slot) *
                                   (size_t)baselines->match->codecs.coarse.layout.count;
}

/* A copy of the first words of that. Most updates read no others, from three snapshots of one pawn,
 * so here it is a pawn's that lie together. */
static inline int32_t *fh_baseline_move(const fh_baselines *baselines, uint64_t sequence,
                                        int slot) {
    return baselines
        ->moves[(size_t)slot * (size_t)baselines->window + fh_baseline_place(baselines, sequence)];
}

/* Whether those words are all that differs in a slot between two snapshots. */
bool fh_has_only_moved(const fh_baselines *baselines, int slot, uint64_t from, uint64_t to);

/* Its memory is the match's, but for that of the bodies. False if that runs out. */
bool fh_baselines_init(fh_baselines *baselines, fh_match *match, const fh_state_history *states);
/* Keeps the pawn at that index of the match for the newest snapshot. Threads may share this. */
void fh_baselines_capture(const fh_baselines *baselines, int index, bool is_exact);

#endif
