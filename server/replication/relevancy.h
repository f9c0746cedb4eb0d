/* Which pawns a player is told about, and how urgently, by the rules of interest.h. */
#ifndef FH_REPLICATION_RELEVANCY_H
#define FH_REPLICATION_RELEVANCY_H

#include "server/replication/baselines.h"
#include "server/replication/interest.h"

typedef struct fh_relevant_pawn {
    fh_pawn_id pawn;
    uint16_t slot;
    bool told : 1;     /* the client may know of it */
    bool leaving : 1;  /* it is out of view, and the client has to be told so */
    uint8_t acked_age; /* of its remote update that was last acknowledged */
    float distance;
    fh_interest interest;
} fh_relevant_pawn;

/* Start from zero. */
typedef struct fh_relevancy {
    fh_list pawns;      /* of fh_relevant_pawn, by rising slot */
    fh_pawn_id *hidden; /* by slot, the pawns that the game hides; NULL until there is one */
} fh_relevancy;

/* One thread's room to work in. Start from zero. */
typedef struct fh_relevancy_scratch {
    fh_neighbour neighbours[FH_MAX_PAWNS];
    float nearness[FH_MAX_PAWNS]; /* by slot: a neighbour's distance plus one; 0 between uses */
    fh_relevant_pawn newcomers[FH_MAX_PAWNS];
} fh_relevancy_scratch;

/* What the server remembers of a snapshot, until it is too old to be a baseline. */
typedef struct fh_sent_snapshot {
    double at;
    bool acked;
    int gone_count;
    uint16_t gone[FH_MAX_GONE];
    fh_snapshot_summary summary;
} fh_sent_snapshot;

void fh_relevancy_free(fh_relevancy *relevancy);
/* False if memory runs out. */
bool fh_relevancy_hide(fh_relevancy *relevancy, const fh_match *match, fh_pawn_id pawn,
                       bool hidden);
/* Brings it up to the newest snapshot, for the player of `own`, who was last sent one `elapsed`
 * snapshots ago. */
void fh_relevancy_update(fh_relevancy *relevancy, const fh_baselines *baselines,
                         const fh_match_pawn *own, float elapsed, fh_relevancy_scratch *scratch);
/* The client has this snapshot. Call it in order of sequence. */
void fh_relevancy_acknowledge(fh_relevancy *relevancy, const fh_sent_snapshot *sent);

#endif
