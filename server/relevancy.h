/* The pawns that one player is told about, and how urgently. */
#ifndef FH_SERVER_RELEVANCY_H
#define FH_SERVER_RELEVANCY_H

#include "proto/message/snapshot.h"
#include "shared/base/arena.h"

typedef struct fh_relevant_pawn {
    fh_pawn_id pawn;
    uint16_t slot;
    bool told : 1;     /* the client may know of it */
    bool leaving : 1;  /* it is out of view, and the client has to be told so */
    uint8_t acked_age; /* of its remote update in `acked` */
    float distance;
    float priority;      /* grows with each snapshot; at 1 an update is due */
    uint64_t since;      /* the snapshot in which it came into view, or left it */
    uint64_t acked;      /* the newest snapshot with it that the client has, or 0 */
    fh_tick events_from; /* the client has its events before this */
} fh_relevant_pawn;

/* Start from zero. */
typedef struct fh_relevancy {
    fh_list relevant; /* by rising slot */
} fh_relevancy;

/* What the server remembers of a snapshot, until it is too old to be a baseline. */
typedef struct fh_sent_snapshot {
    double at;
    bool acked;
    int gone_count;
    uint16_t gone[FH_MAX_GONE];
    fh_snapshot_summary summary;
} fh_sent_snapshot;

void fh_relevancy_free(fh_relevancy *relevancy);
/* For a pawn that comes into view in this snapshot. */
fh_relevant_pawn fh_relevant_pawn_begin(fh_pawn_id pawn, uint64_t sequence, fh_tick tick);
/* Sorts `relevant`, whose slots must be new, and adds them. False if memory ran out. */
bool fh_relevancy_add(fh_relevancy *relevancy, fh_relevant_pawn *relevant, int count);
/* The client has this snapshot. Call it in order of snapshots. */
void fh_relevancy_acknowledge(fh_relevancy *relevancy, const fh_sent_snapshot *sent);

#endif
