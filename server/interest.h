/* The pawns that one player is told about, and how urgently. */
#ifndef FH_SERVER_INTEREST_H
#define FH_SERVER_INTEREST_H

#include "proto/message/snapshot.h"
#include "shared/base/arena.h"

typedef struct fh_watch {
    fh_pawn_id pawn;
    uint16_t slot;
    bool told : 1;     /* the client may know of it */
    bool leaving : 1;  /* it is out of view, and the client has to be told so */
    uint8_t acked_age; /* of its sighting in `acked` */
    float distance;
    float priority;      /* grows with each frame; at 1 an update is due */
    uint64_t since;      /* the frame in which it came into view, or left it */
    uint64_t acked;      /* the newest frame with it that the client has, or 0 */
    fh_tick events_from; /* the client has its events before this */
} fh_watch;

/* Start from zero. */
typedef struct fh_interest {
    fh_list watches; /* by rising slot */
} fh_interest;

/* What the server remembers of a snapshot, until it is too old to be a baseline. */
typedef struct fh_sent_snapshot {
    double at;
    bool acked;
    int gone_count;
    uint16_t gone[FH_MAX_GONE];
    fh_snapshot_summary summary;
} fh_sent_snapshot;

void fh_interest_free(fh_interest *interest);
/* For a pawn that comes into view in this frame. */
fh_watch fh_watch_begin(fh_pawn_id pawn, uint64_t frame, fh_tick tick);
/* Sorts `watches`, whose slots must be new, and adds them. False if memory ran out. */
bool fh_interest_add(fh_interest *interest, fh_watch *watches, int count);
/* The client has this snapshot. Call it in order of frames. */
void fh_interest_acknowledge(fh_interest *interest, const fh_sent_snapshot *sent);

#endif
