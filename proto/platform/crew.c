#include "proto/platform/crew.h"

#include "proto/platform/platform.h"
#include "shared/base/report.h"

#include <pthread.h>
#include <stdlib.h>

/* Large shares keep a task's prefetching useful, and small ones let the hands end together. */
enum { SMALLEST_SHARE = 16, LARGEST_SHARE = 64 };

struct fh_crew {
    pthread_mutex_t lock; /* guards all but the threads */
    pthread_cond_t begun, done;
    fh_pool_task *task;
    void *user;
    int low, high;  /* the items that nobody has taken */
    int unfinished; /* taken or not */
    int hands_named;
    bool dismissed;
    int thread_count;
    fh_thread *threads[];
};

/* With the lock held. The caller works up from the first item and the rest down from the last, so
 * that an item tends to stay in one core's cache from one loop to the next. */
static void take_shares(fh_crew *crew, int hand) {
    while (crew->low < crew->high) {
        int left = crew->high - crew->low;
        int count = left / (2 * (crew->thread_count + 1));
        count = count < SMALLEST_SHARE ? SMALLEST_SHARE : count;
        count = count > LARGEST_SHARE ? LARGEST_SHARE : count;
        count = count > left ? left : count;
        int first = hand == 0 ? crew->low : crew->high - count;
        crew->low += hand == 0 ? count : 0;
        crew->high -= hand == 0 ? 0 : count;
        (void)pthread_mutex_unlock(&crew->lock);
        crew->task(crew->user, hand, first, first + count);
        (void)pthread_mutex_lock(&crew->lock);
        crew->unfinished -= count;
    }
}

static void serve(fh_thread *thread, void *user) {
    (void)thread;
    fh_crew *crew = user;
    (void)pthread_mutex_lock(&crew->lock);
    int hand = ++crew->hands_named;
    while (!crew->dismissed) {
        take_shares(crew, hand);
        (void)pthread_cond_signal(&crew->done);
        (void)pthread_cond_wait(&crew->begun, &crew->lock);
    }
    (void)pthread_mutex_unlock(&crew->lock);
}

fh_crew *fh_crew_create(int size, fh_error *error) {
    fh_crew *crew = malloc(sizeof *crew + (size_t)size * sizeof(fh_thread *));
    if (!crew) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    *crew =
        (fh_crew){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};
    for (; crew->thread_count < size - 1; crew->thread_count++) {
        crew->threads[crew->thread_count] = fh_thread_start(serve, crew, error);
        if (!crew->threads[crew->thread_count]) {
            fh_crew_destroy(crew);
            return NULL;
        }
    }
    return crew;
}

void fh_crew_destroy(fh_crew *crew) {
    if (!crew) {
        return;
    }
    (void)pthread_mutex_lock(&crew->lock);
    crew->dismissed = true;
    (void)pthread_cond_broadcast(&crew->begun);
    (void)pthread_mutex_unlock(&crew->lock);
    for (int i = 0; i < crew->thread_count; i++) {
        fh_thread_join(crew->threads[i]);
    }
    (void)pthread_cond_destroy(&crew->begun);
    (void)pthread_cond_destroy(&crew->done);
    (void)pthread_mutex_destroy(&crew->lock);
    free(crew);
}

void fh_crew_run(fh_crew *crew, fh_pool_task *task, void *user, int count) {
    if (crew->thread_count == 0 || count <= SMALLEST_SHARE) {
        task(user, 0, 0, count);
        return;
    }
    (void)pthread_mutex_lock(&crew->lock);
    crew->task = task;
    crew->user = user;
    crew->low = 0;
    crew->high = crew->unfinished = count;
    (void)pthread_cond_broadcast(&crew->begun);
    take_shares(crew, 0);
    while (crew->unfinished > 0) {
        (void)pthread_cond_wait(&crew->done, &crew->lock);
    }
    (void)pthread_mutex_unlock(&crew->lock);
}
