/* A thread beside the one that ticks, with a lock for what the two share. It gets no signals. */
#ifndef FH_HOST_WORKER_H
#define FH_HOST_WORKER_H

#include <foothold/base.h>
#include <pthread.h>

typedef struct fh_worker {
    bool is_stopping, has_ended; /* under the lock */
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    void (*run)(void *user);
    void *user;
} fh_worker;

bool fh_worker_start(fh_worker *worker, void (*run)(void *user), void *user, fh_error *error);
/* Sets `is_stopping`, and waits for `run` to return. False if it has not after `seconds`: it is
 * then left to end with the process, and what it uses must not be freed. */
bool fh_worker_stop(fh_worker *worker, double seconds);

void fh_worker_lock(fh_worker *worker);
void fh_worker_unlock(fh_worker *worker);
/* Both with the lock held. `until` is on fh_clock_now, and may be infinite. It may wake early. */
void fh_worker_wait(fh_worker *worker, double until);
void fh_worker_wake(fh_worker *worker);

#endif
