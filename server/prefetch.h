/* A thousand players outgrow the cache, and waiting for memory then costs more than the work. So
 * each loop over them asks early for what the next few will need. */
#ifndef FH_SERVER_PREFETCH_H
#define FH_SERVER_PREFETCH_H

#include <stddef.h>
#include <stdint.h>

enum { FH_CACHE_LINE = 64 };

static inline void fh_prefetch(const void *start, size_t size) {
    const char *bytes = start;
    for (size_t at = 0; at < size; at += FH_CACHE_LINE) {
        __builtin_prefetch(bytes + at);
    }
    if (size > 0) {
        __builtin_prefetch(bytes + size - 1);
    }
}

#endif
