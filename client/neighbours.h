/* The predicted remotes: near pawns that the client steps along with its own, so that it foresees
 * their pushes. A snapshot gives each one's state, and the commands that the server already holds
 * for it. Beyond those it repeats the last.
 *
 * All this is a guess, and no proof of a cause rests on it. What the guess did to the own pawn is
 * kept as that pawn's external input, and is what the proof replays. */
#ifndef FH_CLIENT_NEIGHBOURS_H
#define FH_CLIENT_NEIGHBOURS_H

#include "client/connection/replication.h"
#include "shared/sim/sim.h"

/* Set `codecs`, and the rest to zero. */
typedef struct fh_neighbours {
    const fh_codecs *codecs;
    /* As of the snapshot that was last restored. */
    fh_tick tick;
    bool are_redacted;
    int count;
    /* NULL until a snapshot has any. An index below is into these. */
    fh_predicted_remote *told;
    fh_sim_pawn *pawns;
} fh_neighbours;

/* Before the snapshot is restored. False for want of memory. */
bool fh_neighbours_make_room(fh_neighbours *neighbours, const fh_kept_snapshot *snapshot,
                             fh_arena *arena);
size_t fh_neighbours_bytes(const fh_neighbours *neighbours);
void fh_neighbours_restore(fh_neighbours *neighbours, const fh_kept_snapshot *snapshot);
/* Before and after a step. */
void fh_neighbour_supply(const fh_neighbours *neighbours, int index, fh_tick tick,
                         fh_sim_pawn *pawn);
void fh_neighbour_stepped(const fh_neighbours *neighbours, int index, fh_sim_pawn *pawn);

/* Of their states, in any order. */
uint64_t fh_neighbours_hash(const fh_neighbours *neighbours);
/* Whether restoring a later snapshot would change nothing, given the hash at its tick. */
bool fh_neighbours_match(const fh_neighbours *neighbours, const fh_kept_snapshot *snapshot,
                         uint64_t hash);

#endif
