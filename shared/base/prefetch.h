/* Asking the CPU for memory ahead of its use. */
#ifndef FH_BASE_PREFETCH_H
#define FH_BASE_PREFETCH_H

#include <stddef.h>

enum { FH_CACHE_LINE = 64 };

static inline void fh_prefetch_line(const void *place) {
    __builtin_prefetch(place);
    __asm__ volatile(""); /* or gcc drops the calls to a function that only prefetches */
}

static inline void fh_prefetch(const void *start, size_t size) {
    const char *bytes = start;
    for (size_t at = 0; at < size; at += FH_CACHE_LINE) {
        fh_prefetch_line(bytes + at);
    }
    if (size > 0) {
        fh_prefetch_line(bytes + size - 1);
    }
}

#endif
