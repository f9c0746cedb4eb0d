/* The stepped objects of a simulation. */
#ifndef FH_SIM_OBJECTS_H
#define FH_SIM_OBJECTS_H

#include "shared/sim/sim.h"

/* For fh_sim_tick. The first starts each pawn's external input, with the objects' orders. The
 * second hands on what came of their steps, adds the pawns' spawns, and brings each pawn's set up
 * to date.
 */
void fh_sim_step_objects(fh_sim *sim, const fh_world *world);
void fh_sim_commit_objects(fh_sim *sim, const fh_world *world);

/* For a rollback: the set becomes the owner's, and all the objects that there are. */
void fh_sim_restore_objects(fh_sim *sim, fh_sim_pawn *owner, const fh_stepped_set *set);

#endif
