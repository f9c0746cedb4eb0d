/* What the authority has in store for one pawn: orders waiting for their tick, and its target. */
#ifndef FH_SIM_SCHEDULE_H
#define FH_SIM_SCHEDULE_H

#include "shared/mover/step.h"

typedef struct fh_scheduled_order {
    fh_tick tick;
    fh_packed_order order;
} fh_scheduled_order;

/* Start from zero. */
typedef struct fh_schedule {
    fh_scheduled_order waiting[FH_MAX_SCHEDULED_ORDERS]; /* by tick, then as they were given */
    int count;
    bool has_target;
    fh_point target;
    uint32_t handles_given;
} fh_schedule;

/* Checks and packs an order for `tick`, or for the first with room if that is not ahead. It refuses
 * one that `state` has no room for, or that cancels a stale handle. */
fh_handle fh_schedule_add(fh_schedule *schedule, const fh_world *world, const fh_state *state,
                          fh_tick tick, const fh_order *order, fh_error *error);
/* Where the moving target is from now on; NULL for nowhere. */
void fh_schedule_target(fh_schedule *schedule, const fh_point *target);
/* Adds to `external` the target and the orders of a tick, and forgets those orders. Any that the
 * objects' orders have left no room for wait for the next tick. */
void fh_schedule_take(fh_schedule *schedule, fh_tick tick, fh_external_input *external);

#endif
