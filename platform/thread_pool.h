/* Threads that share out a loop with the thread that calls. */
#ifndef FH_PLATFORM_THREAD_POOL_H
#define FH_PLATFORM_THREAD_POOL_H

#include <foothold/base.h>

typedef struct fh_thread_pool fh_thread_pool;

/* Does the items from `first` up to `end`. No two calls at once have the same `worker`, which is 0
 * for the caller and below the pool's size for the rest. */
typedef void fh_pool_task(void *user, int worker, int first, int end);

/* `size` counts the caller, so a pool of one starts no thread. */
fh_thread_pool *fh_thread_pool_create(int size, fh_error *error);
void fh_thread_pool_destroy(fh_thread_pool *pool);
/* Returns when all `count` items are done. */
void fh_thread_pool_run(fh_thread_pool *pool, fh_pool_task *task, void *user, int count);

#endif
