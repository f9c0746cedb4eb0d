/* A cause is named only if two replays bear it out. Stepping the last confirmed state with what the
 * client assumed, in the world as it then knew it, must give the prediction, and stepping with what
 * the server fed it must give the server's state. At the tick where the two part, one kind of the
 * server's input at a time is put in place of the client's, and the kind that matters is blamed. */
#ifndef FH_CLIENT_CAUSE_H
#define FH_CLIENT_CAUSE_H

#include "client/evidence.h"

/* The first replay, up to the state `until`. If that is not what was predicted, it returns false
 * and describes the first difference in `correction`, as unexplained. */
bool fh_check_prediction(const fh_cause_check *check, fh_tick until, fh_correction *correction);
/* The rest, for a snapshot whose state is not the one predicted, once the first replay has reached
 * it. Gives `correction` its cause and the first field that differs. */
void fh_prove_cause(const fh_cause_check *check, const fh_kept_snapshot *snapshot,
                    fh_correction *correction);

#endif
