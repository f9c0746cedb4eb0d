/* Memory: one allocation, many with one lifetime, and arrays that grow. */
#ifndef FH_BASE_ARENA_H
#define FH_BASE_ARENA_H

#include <foothold/base.h>

/* Zeroed memory to give to free(), or NULL with an error. */
void *fh_allocate(size_t size, fh_error *error);

/* Lengthens an array from `had` items to `count`, of which the new ones are zero. Returns where it
 * now is; or NULL for want of memory, and leaves it as it was. */
void *fh_lengthen(void *items, size_t had, size_t count, size_t size);

/* Starts zeroed. */
typedef struct fh_arena {
    struct fh_arena_block *newest;
} fh_arena;

/* Zeroed memory. These are NULL only when memory runs out, even for a count of 0. */
void *fh_arena_take(fh_arena *arena, size_t count, size_t size);
void *fh_arena_copy(fh_arena *arena, const void *items, size_t count, size_t size);
/* NULL is copied as "". */
char *fh_arena_text(fh_arena *arena, const char *text);
void fh_arena_free(fh_arena *arena);

/* Starts zeroed; give `items` to free(). */
typedef struct fh_list {
    void *items;
    int count, capacity;
} fh_list;

/* Appends `count` items of `size` bytes. Earlier ones may move. */
bool fh_list_add(fh_list *list, const void *items, int count, size_t size, fh_error *error);
#define fh_list_push(list, item, error) fh_list_add(list, item, 1, sizeof *(item), error)
/* Makes room for that many items in all. False for want of memory. */
bool fh_list_reserve(fh_list *list, int capacity, size_t size);
/* Replaces the items, with no more room than the most that it has held. */
bool fh_list_assign(fh_list *list, const void *items, int count, size_t size);
/* Both keep the order of the rest. */
bool fh_list_insert(fh_list *list, int at, const void *item, size_t size, fh_error *error);
void fh_list_remove(fh_list *list, int at, size_t size);

#endif
