/* The sync test's rollbacks. After every tick, each pawn, object and body is restored from a short
 * history, through the wire encoding, and resimulated in a second simulation, which must agree with
 * the first. */
#ifndef FH_SYNCTEST_ROLLBACK_H
#define FH_SYNCTEST_ROLLBACK_H

#include "shared/sim/sim.h"
#include "tools/audit/audit.h"

enum { FH_ROLLBACK_CHECK_TICKS = 7 };

typedef struct fh_rollback_check fh_rollback_check;

/* For pawns with ids from 1. It starts at the world's tick. NULL if memory runs out. */
fh_rollback_check *fh_rollback_create(const fh_world *world, int pawn_count, cJSON *report);
void fh_rollback_destroy(fh_rollback_check *check);

void fh_rollback_record(fh_rollback_check *check, const fh_pawn_step *step);
/* After a tick whose steps were recorded, and which left `first` as it is. It rolls back by one
 * tick, and then by the whole history. False, with a failure in the report, at the first
 * difference. The world keeps its tick. */
bool fh_rollback_verify(fh_rollback_check *check, fh_world *world, const fh_sim *first);
uint64_t fh_rollback_resimulated(const fh_rollback_check *check);

#endif
