/* On every platform: MinGW comes with POSIX threads. */
#include "platform/platform.h"

#include "shared/base/report.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

struct fh_thread {
    pthread_t id;
    pthread_mutex_t lock;
    void (*run)(fh_thread *thread, void *user);
    void *user;
};

static void *enter(void *argument) {
    fh_thread *thread = argument;
    thread->run(thread, thread->user);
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
    fh_thread *thread = malloc(sizeof *thread);
    if (!thread) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    *thread = (fh_thread){.lock = PTHREAD_MUTEX_INITIALIZER, .run = run, .user = user};
    int failure = start(thread);
    if (failure) {
        fh_error_set(error, FH_ERROR_LIMIT, "cannot start a thread: %s", strerror(failure));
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

void fh_thread_join(fh_thread *thread) {
    (void)pthread_join(thread->id, NULL);
    (void)pthread_mutex_destroy(&thread->lock);
    free(thread);
}
