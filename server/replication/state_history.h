/* Each pawn's exact states in the recent snapshots. Most of a state is zero, since a pawn uses few
 * of its parts at once, so only the rest is kept. That is less to fetch from memory, and lets all
 * the phases of snapshots share a ring that would hold the whole states of one. */
#ifndef FH_REPLICATION_STATE_HISTORY_H
#define FH_REPLICATION_STATE_HISTORY_H

#include "shared/base/arena.h"
#include "shared/schema/state.h"

/* Where a state was put in its slot's ring. 0 is no state. */
typedef uint64_t fh_state_mark;

typedef struct fh_state_history {
    int blocks;              /* in a whole state */
    size_t capacity, stride; /* of one slot's ring, in blocks */
    struct fh_state_block *rings;
    uint64_t *ends; /* by slot, the blocks ever added */
} fh_state_history;

/* It holds a slot's last `states` whatever they are. False if the arena runs out. */
bool fh_state_history_init(fh_state_history *history, fh_arena *arena, int slots, int words,
                           int states);
/* Threads may add to different slots at once. */
fh_state_mark fh_state_history_add(const fh_state_history *history, int slot,
                                   const fh_state *state);
/* Whether later states have left that one whole. */
bool fh_state_history_holds(const fh_state_history *history, int slot, fh_state_mark mark);
/* It must be held. */
void fh_state_history_read(const fh_state_history *history, int slot, fh_state_mark mark,
                           fh_state *state);
/* The memory that reading that state will need, or with 0 that adding one will. */
void fh_state_history_prefetch(const fh_state_history *history, int slot, fh_state_mark mark);

#endif
