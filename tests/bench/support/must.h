/* A benchmark that cannot do its work has no figure to give, so it says why and ends. */
#ifndef FH_BENCH_MUST_H
#define FH_BENCH_MUST_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static inline void fh_must(bool condition, const char *complaint) {
    if (!condition) {
        (void)fprintf(stderr, "%s\n", complaint);
        exit(1);
    }
}

static inline void *fh_must_allocate(int count, size_t size) {
    void *memory = calloc((size_t)count, size);
    fh_must(memory != NULL, "out of memory");
    return memory;
}

#endif
