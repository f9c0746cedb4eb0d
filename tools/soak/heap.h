/* Whether a soak's memory grows. Buffers find their size early, and players come and go, so it
 * compares the most that was in use in the last third of the run with the most before then.
 * It leaves out a client's bounded buffers, which may first fill at any time, as in an outage. */
#ifndef FH_SOAK_HEAP_H
#define FH_SOAK_HEAP_H

#include "tools/harness/harness.h"

/* Start from zero. */
typedef struct fh_heap_watch {
    int samples;
    double earlier_peak, late_peak;
} fh_heap_watch;

/* In bytes, or 0 where the C library does not say. */
double fh_heap_in_use(void);
/* `share` is how much of the run is done. */
void fh_heap_watch_update(fh_heap_watch *watch, const fh_harness *harness, double share);
/* In bytes. 0 where the C library does not say, as under a sanitiser. */
double fh_heap_growth(const fh_heap_watch *watch);

#endif
