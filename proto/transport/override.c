#include "proto/transport/override.h"

#include "platform/platform.h"

enum { CLOCK_TOLERANCE_MS = 2 };

#ifndef _WIN32
__attribute__((weak))
#endif
const fh_network_override *
fh_network_override_of_thread(void) {
    return NULL;
}

/* ENet's clock is the wall's, and one for the whole process. Pinning it to the steady clock, not to
 * a caller's, lets hosts on several threads agree. They share it unlocked, so it is seldom set. */
static void pin_clock(void) {
    uint32_t steady_ms = (uint32_t)(uint64_t)(fh_clock_now() * 1000);
    if (enet_time_get() - steady_ms + CLOCK_TOLERANCE_MS > 2 * CLOCK_TOLERANCE_MS) {
        /* Less the phase, or rounding could set it back by a millisecond. ENet ignores an ack that
         * seems to precede its message. */
        double phase = fh_millisecond_phase();
        enet_time_set((uint32_t)(uint64_t)(fh_clock_now() * 1000 - phase));
    }
}

void fh_enet_enter(void) {
    const fh_network_override *override = fh_network_override_of_thread();
    if (override) {
        override->set_in_enet(true);
    } else {
        pin_clock();
    }
}

void fh_enet_leave(void) {
    const fh_network_override *override = fh_network_override_of_thread();
    if (override) {
        override->set_in_enet(false);
    }
}
