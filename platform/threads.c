/* On every platform: MinGW comes with POSIX threads. */
#include "platform/platform.h"

#include "shared/base/arena.h"
#include "shared/base/report.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Not every platform lets a wait use the steady clock. */
#ifdef __linux__
#define WAIT_CLOCK CLOCK_MONOTONIC
#else
#define WAIT_CLOCK CLOCK_REALTIME
#endif

struct fh_thread {
    pthread_t id;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_bool is_stopping, has_ended; /* set under the lock */
    void (*run)(fh_thread *thread, void *user);
    void *user;
};

static void *enter(void *argument) {
    fh_thread *thread = argument;
    thread->run(thread, thread->user);
    fh_thread_lock(thread);
    thread->has_ended = true;
    fh_thread_wake(thread);
    fh_thread_unlock(thread);
    return NULL;
}

static int start(fh_thread *thread) {
#ifdef _WIN32
    return pthread_create(&thread->id, NULL, enter, thread);
#else
    /* The thread inherits this mask, which leaves signals to the program's own threads. */
    sigset_t all, before;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&thread->id, NULL, enter, thread);
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
#endif
}

fh_thread *fh_thread_start(void (*run)(fh_thread *thread, void *user), void *user,
                           fh_error *error) {
    fh_thread *thread = fh_allocate(sizeof *thread, error);
    if (!thread) {
        return NULL;
    }
    *thread = (fh_thread){.lock = PTHREAD_MUTEX_INITIALIZER, .run = run, .user = user};
    pthread_condattr_t clock;
    (void)pthread_condattr_init(&clock);
#ifdef __linux__
    (void)pthread_condattr_setclock(&clock, WAIT_CLOCK);
#endif
    (void)pthread_cond_init(&thread->changed, &clock);
    (void)pthread_condattr_destroy(&clock);
    int failure = start(thread);
    if (failure) {
        fh_error_set(error, FH_ERROR_MEMORY, "cannot start a thread: %s", strerror(failure));
        free(thread);
        return NULL;
    }
    return thread;
}

void fh_thread_lock(fh_thread *thread) {
    (void)pthread_mutex_lock(&thread->lock);
}

void fh_thread_unlock(fh_thread *thread) {
    (void)pthread_mutex_unlock(&thread->lock);
}

void fh_thread_wait(fh_thread *thread, double until) {
    struct timespec now;
    (void)clock_gettime(WAIT_CLOCK, &now);
    double seconds = (double)now.tv_nsec * 1e-9 + fmin(fmax(until - fh_clock_now(), 0), 3600);
    struct timespec end = {now.tv_sec + (time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    (void)pthread_cond_timedwait(&thread->changed, &thread->lock, &end);
}

void fh_thread_wake(fh_thread *thread) {
    (void)pthread_cond_broadcast(&thread->changed);
}

bool fh_thread_is_stopping(const fh_thread *thread) {
    return thread->is_stopping;
}

bool fh_thread_has_ended(const fh_thread *thread) {
    return thread->has_ended;
}

bool fh_thread_stop(fh_thread *thread, double seconds) {
    double deadline = fh_clock_now() + seconds;
    fh_thread_lock(thread);
    thread->is_stopping = true;
    fh_thread_wake(thread);
    while (!thread->has_ended && fh_clock_now() < deadline) {
        fh_thread_wait(thread, deadline);
    }
    fh_thread_unlock(thread);
    if (!thread->has_ended) {
        (void)pthread_detach(thread->id);
        return false;
    }
    (void)pthread_join(thread->id, NULL);
    (void)pthread_cond_destroy(&thread->changed);
    (void)pthread_mutex_destroy(&thread->lock);
    free(thread);
    return true;
}

void fh_thread_join(fh_thread *thread) {
    (void)fh_thread_stop(thread, INFINITY);
}
