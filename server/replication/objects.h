/* Telling players about objects, by the rules of interest.h. Each is sent until an ack shows that
 * the player has its present state; after that it costs nothing. Those that a player predicts are
 * left out, since they are in its snapshots.
 *
 * Each player has one turn in a round, which begins with a snapshot. The turns are spread over the
 * ticks up to the next, so that no tick has the work of them all. */
#ifndef FH_REPLICATION_OBJECTS_H
#define FH_REPLICATION_OBJECTS_H

#include "server/connection/player.h"
#include "server/match/objects.h"

/* Of a player's allowance of bytes, at the most. */
#define FH_OBJECTS_SHARE 0.4

typedef struct fh_object_replication {
    fh_object_store *store;
    struct fh_object_sender **senders;   /* by pawn slot; NULL until its player needs one */
    struct fh_object_summary *summaries; /* of the objects that are considered in this snapshot */
    int summary_count;
    uint64_t *due; /* the ranks of those due to the player that is being served */
    int due_count;
    uint64_t round;
    fh_tick round_tick, last_round_tick;
    uint64_t turns; /* a bit for each that falls in this update */
    int turn_count, turns_taken;
} fh_object_replication;

/* Its memory is the match's. False if that runs out. */
bool fh_object_replication_init(fh_object_replication *replication, fh_object_store *store);
/* The player's client has begun anew, and knows of no objects. */
void fh_object_replication_restart(fh_object_replication *replication, const fh_player *player);
/* The pawn's slot is about to be vacant. */
void fh_object_replication_forget(fh_object_replication *replication, const fh_match_pawn *pawn);

/* After each update's ticks: chooses the objects to consider, among which those at rest take
 * turns. False if it is no player's turn. */
bool fh_object_replication_prepare(fh_object_replication *replication, bool begins_round);
/* Then, if it is this player's, sends it those that are due. */
void fh_object_replication_send(fh_object_replication *replication, fh_player *player);
/* False if it is malformed. */
bool fh_object_replication_read_ack(fh_object_replication *replication, const fh_player *player,
                                    fh_stream *stream);

#endif
