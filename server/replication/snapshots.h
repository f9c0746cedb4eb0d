/* Snapshots: each is one datagram, with the player's own pawn exactly and the others coarsely, as
 * deltas from the last snapshot that the player acknowledged. None is ever resent, since the next
 * one says all that a lost one did.
 *
 * They cost more than the step, and come only every few ticks. So a large match divides its players
 * into phases, whose snapshots fall in different ticks. Each phase numbers its own. */
#ifndef FH_REPLICATION_SNAPSHOTS_H
#define FH_REPLICATION_SNAPSHOTS_H

#include "platform/thread_pool.h"
#include "server/replication/builder.h"

/* Each phase costs a copy of every pawn, which so few players would not repay. */
enum { FH_SNAPSHOT_PHASES = 3, FH_PLAYERS_BEFORE_PHASES = 64 };

typedef struct fh_snapshot_phase {
    fh_baselines baselines;
    int player_count;
    uint64_t turns_given;
    int credit;    /* a snapshot is due for each `tick_rate` of it */
    double due_at; /* the last, in the match's seconds */
    bool is_due;
    uint64_t relevant_pairs; /* of a player and a pawn in its view, in the last snapshot */
} fh_snapshot_phase;

typedef struct fh_snapshots {
    const fh_match *match;
    fh_state_history states;
    fh_snapshot_phase phases[FH_SNAPSHOT_PHASES];
    int phase_count;
    fh_viewer *viewers; /* by slot */
    fh_thread_pool *pool;
    fh_snapshot_builder *builders; /* by worker */

    /* The phase that is being sent. */
    const fh_baselines *baselines;
    bool *is_due; /* by slot: whether that player gets this snapshot */
    bool has_predicted_remotes;
    int *due_slots, due_count; /* those slots, by where their pawns stand */

    /* Told that the pawns after `at` are captured next, up to `end`; and likewise `due_slots`. */
    void (*capture_ahead)(const struct fh_snapshots *snapshots, int at, int end);
    void (*build_ahead)(const struct fh_snapshots *snapshots, int at, int end);
} fh_snapshots;

static inline fh_viewer *fh_viewer_of(const fh_snapshots *snapshots, const fh_match_pawn *pawn) {
    return &snapshots->viewers[fh_slot_of(pawn->sim.id)];
}

/* Start from zero, and free it even if this fails, for want of memory. */
bool fh_snapshots_init(fh_snapshots *snapshots, fh_match *match, fh_thread_pool *pool);
void fh_snapshots_free(fh_snapshots *snapshots);
/* The player's client has begun anew, and has no baseline. False if memory runs out. */
bool fh_snapshots_restart(fh_snapshots *snapshots, fh_player *player);
/* The pawn's slot is about to be vacant. */
void fh_snapshots_forget(fh_snapshots *snapshots, const fh_match_pawn *pawn);

/* As each tick commits. */
void fh_snapshots_observe(fh_snapshots *snapshots);
/* After each tick. True at the snapshot rate, when the first phase falls due. */
bool fh_snapshots_count_tick(fh_snapshots *snapshots);
/* Sends the match as it stands to the players of the phases that have fallen due. */
void fh_snapshots_send(fh_snapshots *snapshots);

#endif
