#include "platform/thread_pool.h"

#include "platform/platform.h"
#include "shared/base/report.h"

#include <pthread.h>
#include <stdlib.h>

/* Large shares keep a task's prefetching useful, and small ones let the workers end together. */
enum { SMALLEST_SHARE = 16, LARGEST_SHARE = 64 };

struct fh_thread_pool {
    pthread_mutex_t lock; /* guards all but the threads */
    pthread_cond_t begun, done;
    fh_pool_task *task;
    void *user;
    int low, high;  /* the items that nobody has taken */
    int unfinished; /* taken or not */
    int workers_named;
    bool stopping;
    int thread_count;
    fh_thread *threads[];
};

/* With the lock held. The caller works up from the first item and the rest down from the last, so
 * that an item tends to stay in one core's cache from one loop to the next. */
static void take_shares(fh_thread_pool *pool, int worker) {
    while (pool->low < pool->high) {
        int left = pool->high - pool->low;
        int count = left / (2 * (pool->thread_count + 1));
        count = count < SMALLEST_SHARE ? SMALLEST_SHARE : count;
        count = count > LARGEST_SHARE ? LARGEST_SHARE : count;
        count = count > left ? left : count;
        int first = worker == 0 ? pool->low : pool->high - count;
        pool->low += worker == 0 ? count : 0;
        pool->high -= worker == 0 ? 0 : count;
        (void)pthread_mutex_unlock(&pool->lock);
        pool->task(pool->user, worker, first, first + count);
        (void)pthread_mutex_lock(&pool->lock);
        pool->unfinished -= count;
    }
}

static void serve(fh_thread *thread, void *user) {
    (void)thread;
    fh_thread_pool *pool = user;
    (void)pthread_mutex_lock(&pool->lock);
    int worker = ++pool->workers_named;
    while (!pool->stopping) {
        take_shares(pool, worker);
        (void)pthread_cond_signal(&pool->done);
        (void)pthread_cond_wait(&pool->begun, &pool->lock);
    }
    (void)pthread_mutex_unlock(&pool->lock);
}

fh_thread_pool *fh_thread_pool_create(int size, fh_error *error) {
    fh_thread_pool *pool = malloc(sizeof *pool + (size_t)size * sizeof(fh_thread *));
    if (!pool) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    *pool = (fh_thread_pool){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                             PTHREAD_COND_INITIALIZER};
    for (; pool->thread_count < size - 1; pool->thread_count++) {
        pool->threads[pool->thread_count] = fh_thread_start(serve, pool, error);
        if (!pool->threads[pool->thread_count]) {
            fh_thread_pool_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void fh_thread_pool_destroy(fh_thread_pool *pool) {
    if (!pool) {
        return;
    }
    (void)pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    (void)pthread_cond_broadcast(&pool->begun);
    (void)pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->thread_count; i++) {
        fh_thread_join(pool->threads[i]);
    }
    (void)pthread_cond_destroy(&pool->begun);
    (void)pthread_cond_destroy(&pool->done);
    (void)pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void fh_thread_pool_run(fh_thread_pool *pool, fh_pool_task *task, void *user, int count) {
    if (pool->thread_count == 0 || count <= SMALLEST_SHARE) {
        task(user, 0, 0, count);
        return;
    }
    (void)pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->user = user;
    pool->low = 0;
    pool->high = pool->unfinished = count;
    (void)pthread_cond_broadcast(&pool->begun);
    take_shares(pool, 0);
    while (pool->unfinished > 0) {
        (void)pthread_cond_wait(&pool->done, &pool->lock);
    }
    (void)pthread_mutex_unlock(&pool->lock);
}
