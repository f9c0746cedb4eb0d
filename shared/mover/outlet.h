/* What a back end passes on to the game from its steps: events to read, and faults to log. */
#ifndef FH_MOVER_OUTLET_H
#define FH_MOVER_OUTLET_H

#include "shared/mover/step.h"

/* Start from zero, and set the logger. */
typedef struct fh_outlet {
    fh_logger logger;
    fh_event unread[FH_MAX_UNREAD_EVENTS]; /* a ring */
    uint64_t pushed, read;
    fh_tick quiet_until;
} fh_outlet;

/* When it is full, the oldest event is dropped. */
void fh_outlet_push(fh_outlet *outlet, fh_event event);
bool fh_outlet_next(fh_outlet *outlet, fh_event *event);
/* Call before destroying the world that the unread events' details point into. */
void fh_outlet_forget_details(fh_outlet *outlet);
/* Logs the step's fault, if it has one and none was logged in the last ticks. */
void fh_outlet_fault(fh_outlet *outlet, fh_pawn_id pawn, fh_tick tick,
                     const fh_step_result *result);

#endif
