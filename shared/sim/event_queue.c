#include "shared/sim/event_queue.h"

#include "shared/base/report.h"

#include <inttypes.h>

void fh_event_queue_push(fh_event_queue *event_queue, fh_event event) {
    event_queue->read += event_queue->pushed - event_queue->read == FH_MAX_UNREAD_EVENTS;
    event_queue->unread[event_queue->pushed++ % FH_MAX_UNREAD_EVENTS] = event;
}

bool fh_event_queue_next(fh_event_queue *event_queue, fh_event *event) {
    if (event_queue->read == event_queue->pushed) {
        return false;
    }
    *event = event_queue->unread[event_queue->read++ % FH_MAX_UNREAD_EVENTS];
    return true;
}

void fh_event_queue_forget_details(fh_event_queue *event_queue) {
    for (uint64_t i = event_queue->read; i < event_queue->pushed; i++) {
        event_queue->unread[i % FH_MAX_UNREAD_EVENTS].detail = "";
    }
}

void fh_event_queue_fault(fh_event_queue *event_queue, fh_pawn_id pawn, fh_tick tick,
                          const fh_step_result *result) {
    if (result->fault && tick >= event_queue->quiet_until) {
        event_queue->quiet_until = tick + FH_DEFAULT_TICK_RATE;
        fh_log(event_queue->logger, FH_LOG_WARNING, "pawn %u, tick %" PRIu64 ": %s: %s", pawn, tick,
               result->fault_subject ? result->fault_subject : "the step", result->fault);
    }
}
