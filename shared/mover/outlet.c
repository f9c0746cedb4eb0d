#include "shared/mover/outlet.h"

#include "shared/base/report.h"

#include <inttypes.h>

void fh_outlet_push(fh_outlet *outlet, fh_event event) {
    outlet->read += outlet->pushed - outlet->read == FH_MAX_UNREAD_EVENTS;
    outlet->unread[outlet->pushed++ % FH_MAX_UNREAD_EVENTS] = event;
}

bool fh_outlet_next(fh_outlet *outlet, fh_event *event) {
    if (outlet->read == outlet->pushed) {
        return false;
    }
    *event = outlet->unread[outlet->read++ % FH_MAX_UNREAD_EVENTS];
    return true;
}

void fh_outlet_forget_details(fh_outlet *outlet) {
    for (uint64_t i = outlet->read; i < outlet->pushed; i++) {
        outlet->unread[i % FH_MAX_UNREAD_EVENTS].detail = "";
    }
}

void fh_outlet_fault(fh_outlet *outlet, fh_pawn_id pawn, fh_tick tick,
                     const fh_step_result *result) {
    if (result->fault && tick >= outlet->quiet_until) {
        outlet->quiet_until = tick + FH_DEFAULT_TICK_RATE;
        fh_log(outlet->logger, FH_LOG_WARNING, "pawn %u, tick %" PRIu64 ": %s: %s", pawn, tick,
               result->fault_subject ? result->fault_subject : "the step", result->fault);
    }
}
