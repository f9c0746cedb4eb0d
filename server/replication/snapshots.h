/* Snapshots: each is one datagram, with the player's own pawn exactly and the others coarsely, as
 * deltas from the last snapshot that the player acknowledged. None is ever resent, since the next
 * one says all that a lost one did. */
#ifndef FH_REPLICATION_SNAPSHOTS_H
#define FH_REPLICATION_SNAPSHOTS_H

#include "platform/thread_pool.h"
#include "server/replication/remotes.h"

typedef struct fh_snapshots {
    fh_baselines baselines;
    fh_viewer *viewers; /* by slot */
    fh_thread_pool *pool;
    fh_snapshot_builder *builders; /* by worker */
    uint64_t relevant_pairs;       /* of a player and a pawn in its view, in the last snapshot */
    uint64_t crowded_interval;     /* sequences between the snapshots of a player in a crowd */
    /* Told that the pawns after `at` in the grid's order are next, up to `end`. */
    void (*look_ahead)(const struct fh_snapshots *snapshots, int at, int end);
} fh_snapshots;

static inline fh_viewer *fh_viewer_of(const fh_snapshots *snapshots, const fh_match_pawn *pawn) {
    return &snapshots->viewers[fh_slot_of(pawn->sim.id)];
}

/* Players in a crowd take turns, so that each snapshot costs an equal share. */
static inline bool fh_viewer_is_due(const fh_snapshots *snapshots, const fh_viewer *viewer) {
    const fh_player *player = viewer->player;
    return player && player->session &&
           (viewer->relevancy.pawns.count <= FH_MAX_REMOTE_UPDATES ||
            (snapshots->baselines.sequence + player->pawn->sim.id) % snapshots->crowded_interval ==
                0);
}

/* Its memory is the match's. False if that runs out. */
bool fh_snapshots_init(fh_snapshots *snapshots, fh_match *match, fh_thread_pool *pool);
/* The player's client has begun anew, and has no baseline. False if memory runs out. */
bool fh_snapshots_restart(fh_snapshots *snapshots, fh_player *player);
/* The pawn's slot is about to be vacant. */
void fh_snapshots_forget(fh_snapshots *snapshots, const fh_match_pawn *pawn);

/* Sends every player the match as it stands. */
void fh_snapshots_send(fh_snapshots *snapshots);
/* Takes the word on snapshots from one of the player's inputs messages. */
void fh_snapshots_acknowledge(fh_snapshots *snapshots, fh_player *player, const fh_inputs *inputs,
                              bool is_newest);
/* How many ticks ahead something must be announced to reach the player in time. */
int fh_snapshots_notice_ticks(const fh_snapshots *snapshots, const fh_player *player);

#endif
