#include "tests/fuzz/main/recycle.h"

#include "tests/fuzz/targets.h"

#include <malloc.h>
#include <sanitizer/asan_interface.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_KEPT = 64, LARGE_BYTES = 128 << 10, SPARSE_BYTES = 1 << 20 };

void *system_calloc(size_t count, size_t size) __asm__("__real_calloc");
void system_free(void *bytes) __asm__("__real_free");
void *recycling_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void recycling_free(void *bytes) __asm__("__wrap_free");

typedef struct kept_block {
    char *bytes; /* NULL if the place is empty */
    size_t size;
    bool is_spare; /* an earlier execution freed it */
} kept_block;

static kept_block kept[MOST_KEPT];
static _Thread_local bool is_recycling;

/* The largest blocks are scratch space, of which few pages are ever touched. */
static void clear(char *bytes, size_t size) {
    if (size < SPARSE_BYTES) {
        memset(bytes, 0, size);
        return;
    }
    size_t page = (size_t)getpagesize();
    size_t head = page - (uintptr_t)bytes % page, tail = (size - head) % page;
    memset(bytes, 0, head);
    fh_fuzz_require(madvise(bytes + head, size - head - tail, MADV_DONTNEED) == 0);
    memset(bytes + size - tail, 0, tail);
}

static char *take(kept_block *block) {
    char *bytes = block->bytes;
    __asan_unpoison_memory_region(bytes, block->size);
    *block = (kept_block){0};
    return bytes;
}

void *recycling_calloc(size_t count, size_t size) {
    size_t total = 0;
    if (is_recycling && !__builtin_mul_overflow(count, size, &total) && total >= LARGE_BYTES) {
        for (int i = 0; i < MOST_KEPT; i++) {
            if (kept[i].is_spare && kept[i].size == total) {
                char *bytes = take(&kept[i]);
                clear(bytes, total);
                return bytes;
            }
        }
    }
    return system_calloc(count, size);
}

void recycling_free(void *bytes) {
    size_t size = is_recycling ? malloc_usable_size(bytes) : 0;
    for (int i = 0; size >= LARGE_BYTES && i < MOST_KEPT; i++) {
        if (!kept[i].bytes) {
            bool is_freed_twice = __asan_address_is_poisoned(bytes);
            fh_fuzz_require(!is_freed_twice);
            __asan_poison_memory_region(bytes, size);
            kept[i] = (kept_block){bytes, size};
            return;
        }
    }
    system_free(bytes);
}

void fh_recycle_begin(void) {
    is_recycling = true;
}

/* Sizes that are no longer asked for must not fill every place. */
void fh_recycle_end(void) {
    is_recycling = false;
    bool is_full = kept[MOST_KEPT - 1].bytes != NULL;
    for (int i = 0; i < MOST_KEPT; i++) {
        if (is_full && kept[i].bytes) {
            system_free(take(&kept[i]));
        }
        kept[i].is_spare = kept[i].bytes != NULL;
    }
}
