/* What one player has been sent in snapshots, and which of that it has acknowledged. */
#ifndef FH_REPLICATION_VIEWER_H
#define FH_REPLICATION_VIEWER_H

#include "server/connection/player.h"
#include "server/replication/bodies.h"
#include "server/replication/notice.h"
#include "server/replication/relevancy.h"

typedef struct fh_viewer {
    fh_player *player;             /* NULL until it first plays, like the next */
    const fh_baselines *baselines; /* those of its phase */
    uint64_t turn;                 /* its number in that phase */
    fh_relevancy relevancy;
    fh_body_viewer bodies;
    int predicted_wanted; /* how many neighbours its client would like to predict */

    fh_sent_snapshot *sent; /* a ring, by sequence */
    uint64_t first_sequence, sent_sequence, acked_sequence;
    uint64_t
        absorbed_sequence; /* `relevancy` and `bodies` reflect the acknowledgements up to here */
    fh_tick acked_tick;
    fh_notice notice;
    double interval;      /* sequences between its snapshots, lately */
    float bits_an_update; /* in its last one */
    size_t outgoing_size; /* 0 unless one has been sealed and not yet sent */
    fh_datagram outgoing;
} fh_viewer;

/* NULL if that snapshot was not sent to the player, or is too old to be a baseline. */
static inline fh_sent_snapshot *fh_viewer_sent(const fh_viewer *viewer, uint64_t sequence) {
    const fh_baselines *baselines = viewer->baselines;
    fh_sent_snapshot *sent = &viewer->sent[fh_baseline_place(baselines, sequence)];
    bool held = sequence >= viewer->first_sequence && sent->summary.sequence == sequence &&
                baselines->sequence - sequence < (uint64_t)baselines->window;
    return held ? sent : NULL;
}

/* The player's client has begun anew, and has no baseline. False if memory runs out. */
bool fh_viewer_restart(fh_viewer *viewer);
/* Leaves it zeroed. */
void fh_viewer_free(fh_viewer *viewer);
/* Takes the word on snapshots from one of the player's inputs messages. */
void fh_viewer_acknowledge(fh_viewer *viewer, const fh_inputs *inputs, bool is_newest);
/* The rest of that work, put off until the relevant pawns are about to be read anyway. */
void fh_viewer_absorb_acknowledgements(fh_viewer *viewer);
/* How many ticks ahead something must be announced to reach the player in time. */
int fh_viewer_notice_ticks(const fh_viewer *viewer);

#endif
