#include "server/host/worker.h"

#include "platform/platform.h"
#include "shared/base/report.h"

#include <math.h>
#include <signal.h>
#include <string.h>

static void *enter(void *argument) {
    fh_worker *worker = argument;
    worker->run(worker->user);
    fh_worker_lock(worker);
    worker->has_ended = true;
    fh_worker_wake(worker);
    fh_worker_unlock(worker);
    return NULL;
}

bool fh_worker_start(fh_worker *worker, void (*run)(void *user), void *user, fh_error *error) {
    *worker = (fh_worker){.lock = PTHREAD_MUTEX_INITIALIZER, .run = run, .user = user};
    pthread_condattr_t steady;
    (void)pthread_condattr_init(&steady);
    (void)pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    (void)pthread_cond_init(&worker->changed, &steady);
    (void)pthread_condattr_destroy(&steady);
    sigset_t all, before;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&worker->thread, NULL, enter, worker);
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !failure ||
           fh_fail(error, FH_ERROR_MEMORY, "cannot start a thread: %s", strerror(failure));
}

bool fh_worker_stop(fh_worker *worker, double seconds) {
    double deadline = fh_clock_now() + seconds;
    fh_worker_lock(worker);
    worker->is_stopping = true;
    fh_worker_wake(worker);
    while (!worker->has_ended && fh_clock_now() < deadline) {
        fh_worker_wait(worker, deadline);
    }
    bool has_ended = worker->has_ended;
    fh_worker_unlock(worker);
    if (!has_ended) {
        (void)pthread_detach(worker->thread);
        return false;
    }
    (void)pthread_join(worker->thread, NULL);
    (void)pthread_cond_destroy(&worker->changed);
    (void)pthread_mutex_destroy(&worker->lock);
    return true;
}

void fh_worker_lock(fh_worker *worker) {
    (void)pthread_mutex_lock(&worker->lock);
}

void fh_worker_unlock(fh_worker *worker) {
    (void)pthread_mutex_unlock(&worker->lock);
}

void fh_worker_wait(fh_worker *worker, double until) {
    double bounded = fmin(until, fh_clock_now() + 3600);
    struct timespec time = {(time_t)bounded, (long)((bounded - floor(bounded)) * 1e9)};
    (void)pthread_cond_timedwait(&worker->changed, &worker->lock, &time);
}

void fh_worker_wake(fh_worker *worker) {
    (void)pthread_cond_broadcast(&worker->changed);
}
