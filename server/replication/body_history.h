/* What all players' snapshots share of the rigid bodies: each as it was in the recent ones, and the
 * groups that they have formed since the last. A group is the islands of those ticks, joined where
 * they share a body. It is predicted whole or not at all. */
#ifndef FH_REPLICATION_BODY_HISTORY_H
#define FH_REPLICATION_BODY_HISTORY_H

#include "server/match/match.h"

typedef struct fh_body_record {
    bool exists;
    float reach;
    fh_pawn_id driver;
    uint64_t changed; /* the first snapshot in which it was as it is */
    fh_body_state state;
    fh_body_state *earlier; /* a ring, by sequence; NULL until it has changed */

    fh_body_id parent; /* toward the first of its group; 0 if it has not been stepped */
    fh_body_id next;   /* in its group, once a snapshot has been captured */
    bool is_disturbed; /* in the first: the group has been, or has met several pawns */
    fh_pawn_id pawn;   /* likewise, the one pawn that it has met, or 0 */
} fh_body_record;

/* Start from zero, and set `window`. */
typedef struct fh_body_history {
    int window;
    fh_list records; /* by id, from 1 */
} fh_body_history;

static inline fh_body_record *fh_body_record_of(const fh_body_history *history, fh_body_id body) {
    return (fh_body_record *)history->records.items + body - 1;
}

void fh_body_history_free(fh_body_history *history);
/* After each tick. */
void fh_body_history_observe(fh_body_history *history, const fh_match *match);
/* Before the snapshots of a sequence, and after them. */
void fh_body_history_capture(fh_body_history *history, const fh_match *match, uint64_t sequence);
void fh_body_history_reset_groups(fh_body_history *history);
/* As it was in a snapshot within the window; NULL if there was no memory to keep that. */
const fh_body_state *fh_body_history_at(const fh_body_history *history, uint64_t sequence,
                                        fh_body_id body);

#endif
