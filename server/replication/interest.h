/* One player's interest in one entity, be it a pawn, a body or an object. The same three rules hold
 * for all:
 *
 * - Relevancy: it comes into view at one distance, and leaves a little beyond that.
 * - Priority: while it has news it gains priority with every snapshot, the more the nearer it is.
 *   The most urgent that fit are sent and start again from 0, so none starves.
 * - Acknowledgement: nothing is resent. Each update is a delta from the newest that the player has
 *   acknowledged, and repeats the events since then.
 *
 * relevancy.c and bodies.c apply them to what travels in snapshots, and objects.c to objects, which
 * have datagrams of their own. A sequence here counts whichever of those carries the entity. */
#ifndef FH_REPLICATION_INTEREST_H
#define FH_REPLICATION_INTEREST_H

#include "server/match/match.h"

#define FH_VIEW_MARGIN 1.1F
/* Priority grows by this much a snapshot at the least and at the most. */
#define FH_LEAST_WEIGHT 0.2F
#define FH_MOST_WEIGHT 4.0F

typedef struct fh_interest {
    float priority;
    uint64_t since;      /* the first sequence that can tell of its coming into view, or leaving */
    uint64_t acked;      /* the newest with an update of it that the player has, or 0 */
    fh_tick events_from; /* the player needs none of its events from before this */
} fh_interest;

static inline bool fh_is_in_view(float distance, float view_distance, bool was_in_view) {
    return distance <= view_distance * (was_in_view ? FH_VIEW_MARGIN : 1);
}

/* News of an entity's coming or going is ahead of any mere change. */
static inline fh_interest fh_interest_begin(uint64_t sequence, fh_tick events_from) {
    return (fh_interest){2 * FH_MOST_WEIGHT, sequence, .events_from = events_from};
}

static inline float fh_weight_at(const fh_match *match, float distance, float least) {
    return fh_clamp(match->def.near_distance / fh_max(distance, 0.01F), least, FH_MOST_WEIGHT);
}

static inline bool fh_interest_is_due(const fh_interest *interest) {
    return interest->priority >= 1;
}

static inline void fh_interest_sent(fh_interest *interest) {
    interest->priority = 0;
}

/* The player has the update that was sent with that sequence and tick. False, with nothing changed,
 * if that is stale: it is of an earlier time in view, or a later one has been acknowledged. */
static inline bool fh_interest_acknowledge(fh_interest *interest, uint64_t sequence, fh_tick tick) {
    if (sequence < interest->since || sequence < interest->acked) {
        return false;
    }
    interest->acked = sequence;
    interest->events_from = tick;
    return true;
}

/* ---- Choosing the most urgent, without sorting them all ---- */

/* Orders by a number that is not negative, whose bits sort as it does, and then by an index. */
static inline uint64_t fh_rank_of(float number, int index) {
    uint32_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return (uint64_t)bits << 16 | (uint64_t)index;
}

static inline int fh_index_of_rank(uint64_t rank) {
    return (uint16_t)rank;
}

/* The rank that would be at `place` if they were sorted. It is moved there, and the higher ones
 * after it. */
uint64_t fh_select_rank(uint64_t *ranks, int count, int place);
/* Moves the highest `wanted` to the end, in rising order. It suits a few dozen. */
void fh_sort_highest_ranks(uint64_t *ranks, int count, int wanted);

#endif
