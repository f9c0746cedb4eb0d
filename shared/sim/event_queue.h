/* What a back end passes on to the game from its steps: events to read, and faults to log. */
#ifndef FH_SIM_EVENT_QUEUE_H
#define FH_SIM_EVENT_QUEUE_H

#include "shared/base/ring.h"
#include "shared/sim/sim.h"

/* Start from zero, and set the logger. */
typedef struct fh_event_queue {
    fh_logger logger;
    /* If set, the ring takes only the room that the slower of two readers needs. It points to the
     * second's place, or to `read` if there is no second. */
    const uint64_t *second_place;
    fh_ring unread; /* of fh_event, FH_MAX_UNREAD_EVENTS at most */
    uint64_t pushed, read;
    fh_tick quiet_until;
} fh_event_queue;

void fh_event_queue_free(fh_event_queue *queue);
/* When it is full, the oldest event is dropped. */
void fh_event_queue_push(fh_event_queue *queue, fh_event event);
/* Pushes the events of the pawn's last step, as final, and logs its fault. */
void fh_event_queue_push_step(fh_event_queue *queue, const fh_world *world,
                              const fh_sim_pawn *pawn);
/* Likewise for an object. */
void fh_event_queue_push_object(fh_event_queue *queue, const fh_world *world,
                                const fh_sim_object *object);
/* Likewise the impacts of the bodies' last step. */
void fh_event_queue_push_bodies(fh_event_queue *queue, const fh_world *world,
                                const fh_body_set *bodies);
bool fh_event_queue_next(fh_event_queue *queue, fh_event *event);
/* For a second reader, which keeps its own place, from 0, and takes nothing from the first. */
bool fh_event_queue_peek(const fh_event_queue *queue, uint64_t *place, fh_event *event);
/* Call before destroying the world that the unread events' details point into. */
void fh_event_queue_forget_details(fh_event_queue *queue);
/* Logs the step's fault, if it has one and none was logged in the last ticks. */
void fh_event_queue_fault(fh_event_queue *queue, fh_pawn_id pawn, fh_tick tick,
                          const fh_step_result *result);
void fh_event_queue_object_fault(fh_event_queue *queue, fh_tick tick, const fh_sim_object *object);

#endif
