#include "tools/soak/heap.h"

#include <malloc.h>
#include <math.h>

enum { SAMPLES = 300 };

double fh_heap_in_use(void) {
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
#else
    return 0;
#endif
}

/* One that is reconnecting holds two worlds for a while. */
static bool is_everyone_playing(const fh_harness *harness) {
    for (int i = 0; i < harness->def.client_count; i++) {
        const fh_client *client = harness->clients[i].client;
        if (!client || fh_client_state(client).phase != FH_CLIENT_PLAYING) {
            return false;
        }
    }
    return true;
}

void fh_heap_watch_update(fh_heap_watch *watch, const fh_harness *harness, double share) {
    if (share * SAMPLES < watch->samples) {
        return;
    }
    watch->samples++;
    if (is_everyone_playing(harness)) {
        double *peak = share < 2.0 / 3 ? &watch->earlier_peak : &watch->late_peak;
        double bytes = fh_heap_in_use();
        for (int i = 0; bytes > 0 && i < harness->def.client_count; i++) {
            bytes -= (double)fh_client_buffer_bytes(harness->clients[i].client);
        }
        *peak = fmax(*peak, bytes);
    }
}

double fh_heap_growth(const fh_heap_watch *watch) {
    return watch->earlier_peak > 0 ? fmax(watch->late_peak - watch->earlier_peak, 0) : 0;
}
