/* The sync test's rollbacks: a short history of every pawn, resimulated at each tick. */
#ifndef FH_SYNCTEST_REWIND_H
#define FH_SYNCTEST_REWIND_H

#include "tools/audit/audit.h"

enum { FH_REWIND_TICKS = 7 };

typedef struct fh_rewind fh_rewind;

/* It starts at the world's tick. NULL if memory runs out. */
fh_rewind *fh_rewind_create(const fh_world *world, int pawn_count);
void fh_rewind_destroy(fh_rewind *rewind);

void fh_rewind_record(fh_rewind *rewind, int index, const fh_pawn_step *step);
/* Call it once every pawn's step from the world's tick is recorded. It rolls back by one tick, and
 * then by FH_REWIND_TICKS. False, with a failure in the report, at the first difference. The world
 * is left at an earlier tick. */
bool fh_rewind_check(fh_rewind *rewind, fh_world *world, cJSON *report);
uint64_t fh_rewind_resimulated(const fh_rewind *rewind);

#endif
