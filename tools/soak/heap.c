#include "tools/soak/heap.h"

#include <malloc.h>
#include <math.h>

enum { SAMPLES = 300 };

static double heap_in_use(void) {
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
#else
    return 0;
#endif
}

void fh_heap_watch_update(fh_heap_watch *watch, double share) {
    if (share * SAMPLES >= watch->samples) {
        double *peak = share < 2.0 / 3 ? &watch->earlier_peak : &watch->late_peak;
        *peak = fmax(*peak, heap_in_use());
        watch->samples++;
    }
}

double fh_heap_growth(const fh_heap_watch *watch) {
    return fmax(watch->late_peak - watch->earlier_peak, 0);
}
