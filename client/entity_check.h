/* The two replays of cause.h, for the objects and bodies that are predicted along with the own
 * pawn. Without them, a fault in the step of one would pass for its effect on the pawn.
 *
 * They can be made only for what was not disturbed: see shared/sim/object_step.h and bodies.h. Both
 * return false for a difference, and describe it in `correction` as unexplained. */
#ifndef FH_CLIENT_ENTITY_CHECK_H
#define FH_CLIENT_ENTITY_CHECK_H

#include "client/evidence.h"

/* The client's own replay, up to the state `until`. */
bool fh_check_predicted_entities(const fh_cause_check *check, fh_tick until,
                                 fh_correction *correction);
/* The replay with the server's inputs. It sets `*is_partial` if one that differs from its
 * prediction had to be left out. */
bool fh_check_server_entities(const fh_cause_check *check, const fh_kept_snapshot *snapshot,
                              bool *is_partial, fh_correction *correction);

#endif
