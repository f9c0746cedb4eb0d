/* Keeping a client's set of bodies to the one that the server names in each snapshot.
 *
 * Sleepers come and go all the time as a player walks, far from it. They join and leave the set at
 * the newest tick, with no rollback. Bodies outside the set are still in the pawn's way: it meets
 * them as they were last seen to move, and cannot move them. */
#ifndef FH_CLIENT_PREDICTED_BODIES_H
#define FH_CLIENT_PREDICTED_BODIES_H

#include "client/body_view.h"
#include "client/connection/replication.h"

/* Whether the snapshot's bodies call for no rollback. */
bool fh_bodies_match(fh_saved_bodies predicted, fh_saved_bodies actual);
/* If they do: brings the sleepers of the present set into line. True if that changed it. */
bool fh_bodies_take_sleepers(fh_body_set *set, fh_saved_bodies predicted, fh_saved_bodies actual);
/* Whether anything but the pawn had a part in their last step. */
bool fh_bodies_were_disturbed(const fh_body_set *set, fh_pawn_id pawn);
/* Adds to the own pawn's input the near bodies that are not predicted. */
void fh_bodies_add_unpredicted(const fh_body_view *bodies, const fh_replication *replication,
                               fh_tick tick, fh_sim_pawn *own);

#endif
