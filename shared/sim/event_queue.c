#include "shared/sim/event_queue.h"

#include "shared/base/report.h"

#include <inttypes.h>

void fh_event_queue_push(fh_event_queue *queue, fh_event event) {
    queue->read += queue->pushed - queue->read == FH_MAX_UNREAD_EVENTS;
    queue->unread[queue->pushed++ % FH_MAX_UNREAD_EVENTS] = event;
}

void fh_event_queue_push_step(fh_event_queue *queue, const fh_world *world,
                              const fh_sim_pawn *pawn) {
    fh_tick tick = fh_world_tick(world);
    for (int i = 0; i < pawn->result.event_count; i++) {
        fh_event_queue_push(queue,
                            fh_event_from_step(world, pawn->id, tick, pawn->result.events[i]));
    }
    fh_event_queue_fault(queue, pawn->id, tick, &pawn->result);
}

bool fh_event_queue_next(fh_event_queue *queue, fh_event *event) {
    if (queue->read == queue->pushed) {
        return false;
    }
    *event = queue->unread[queue->read++ % FH_MAX_UNREAD_EVENTS];
    return true;
}

void fh_event_queue_forget_details(fh_event_queue *queue) {
    for (uint64_t i = queue->read; i < queue->pushed; i++) {
        queue->unread[i % FH_MAX_UNREAD_EVENTS].detail = "";
    }
}

void fh_event_queue_fault(fh_event_queue *queue, fh_pawn_id pawn, fh_tick tick,
                          const fh_step_result *result) {
    if (result->fault && tick >= queue->quiet_until) {
        queue->quiet_until = tick + FH_DEFAULT_TICK_RATE;
        fh_log(queue->logger, FH_LOG_WARNING, "pawn %u, tick %" PRIu64 ": %s: %s", pawn, tick,
               result->fault_subject ? result->fault_subject : "the step", result->fault);
    }
}
