#include "shared/base/arena.h"

#include "shared/base/assert.h"
#include "shared/base/report.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct fh_arena_block {
    struct fh_arena_block *older;
    max_align_t data[];
};

void *fh_allocate(size_t size, fh_error *error) {
    void *memory = calloc(1, size);
    return memory || fh_fail_memory(error) ? memory : NULL;
}

void *fh_lengthen(void *items, size_t had, size_t count, size_t size) {
    FH_ASSERT(count >= had && count > 0);
    char *longer = count <= SIZE_MAX / size ? realloc(items, count * size) : NULL;
    if (longer) {
        memset(longer + had * size, 0, (count - had) * size);
    }
    return longer;
}

void *fh_arena_take(fh_arena *arena, size_t count, size_t size) {
    if (size != 0 && count > (SIZE_MAX / 2) / size) {
        return NULL;
    }
    struct fh_arena_block *block = calloc(1, sizeof *block + count * size);
    if (!block) {
        return NULL;
    }
    block->older = arena->newest;
    arena->newest = block;
    return block->data;
}

void *fh_arena_copy(fh_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = fh_arena_take(arena, count, size);
    if (copy && count > 0) {
        memcpy(copy, items, count * size);
    }
    return copy;
}

char *fh_arena_text(fh_arena *arena, const char *text) {
    text = text ? text : "";
    return fh_arena_copy(arena, text, strlen(text) + 1, 1);
}

void fh_arena_free(fh_arena *arena) {
    while (arena->newest) {
        struct fh_arena_block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}

bool fh_list_reserve(fh_list *list, int capacity, size_t size) {
    if (list->items && capacity <= list->capacity) {
        return true;
    }
    bool fits = capacity > 0 && (size_t)capacity <= SIZE_MAX / size;
    void *grown = fits ? realloc(list->items, (size_t)capacity * size) : NULL;
    if (grown) {
        list->items = grown;
        list->capacity = capacity;
    }
    return grown != NULL;
}

bool fh_list_add(fh_list *list, const void *items, int count, size_t size, fh_error *error) {
    if (count == 0) {
        return true;
    }
    if (count > INT_MAX / 2 - list->count) {
        return fh_fail_memory(error);
    }
    int needed = list->count + count;
    if ((needed > list->capacity || !list->items) &&
        !fh_list_reserve(list, needed + needed / 2 + 8, size)) {
        return fh_fail_memory(error);
    }
    memcpy((char *)list->items + (size_t)list->count * size, items, (size_t)count * size);
    list->count = needed;
    return true;
}

bool fh_list_assign(fh_list *list, const void *items, int count, size_t size) {
    list->count = 0;
    return count == 0 ||
           (fh_list_reserve(list, count, size) && fh_list_add(list, items, count, size, NULL));
}

bool fh_list_insert(fh_list *list, int at, const void *item, size_t size, fh_error *error) {
    FH_ASSERT(at >= 0 && at <= list->count);
    if (!fh_list_add(list, item, 1, size, error)) {
        return false;
    }
    char *place = (char *)list->items + (size_t)at * size;
    memmove(place + size, place, (size_t)(list->count - 1 - at) * size);
    memcpy(place, item, size);
    return true;
}

void fh_list_remove(fh_list *list, int at, size_t size) {
    FH_ASSERT(at >= 0 && at < list->count);
    char *place = (char *)list->items + (size_t)at * size;
    memmove(place, place + size, (size_t)(--list->count - at) * size);
}
