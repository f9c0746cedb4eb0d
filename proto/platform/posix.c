#include "proto/platform/platform.h"

#include "shared/base/report.h"

#include <assert.h>
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

static struct timespec timespec_of(double seconds) {
    double bounded = seconds > 0 ? fmin(seconds, 1e6) : 0;
    return (struct timespec){(time_t)bounded, (long)((bounded - floor(bounded)) * 1e9)};
}

double fh_clock_now(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int64_t fh_calendar_now(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec;
}

void fh_sleep(double seconds) {
    struct timespec span = timespec_of(seconds);
    (void)nanosleep(&span, NULL);
}

void fh_sockets_wait(const fh_socket *sockets, int count, double seconds, bool *readable) {
    assert(count <= FH_MAX_WAITED_SOCKETS);
    struct pollfd waits[FH_MAX_WAITED_SOCKETS];
    for (int i = 0; i < count; i++) {
        waits[i] = (struct pollfd){.fd = (int)sockets[i], .events = POLLIN};
    }
    struct timespec span = timespec_of(seconds);
#ifdef __linux__
    int ready = ppoll(waits, (nfds_t)count, &span, NULL);
#else
    int ready = poll(waits, (nfds_t)count, (int)(span.tv_sec * 1000 + span.tv_nsec / 1000000 + 1));
#endif
    for (int i = 0; i < count; i++) {
        readable[i] = ready > 0 && waits[i].revents != 0;
    }
}

int fh_socket_receive_buffer_bytes(fh_socket socket) {
    int bytes = 0;
    socklen_t size = sizeof bytes;
    if (getsockopt((int)socket, SOL_SOCKET, SO_RCVBUF, &bytes, &size) != 0) {
        return -1;
    }
#ifdef __linux__
    bytes /= 2; /* Linux reports twice what it granted. */
#endif
    return bytes;
}

const char *fh_socket_failure(void) {
    switch (errno) {
    case EADDRINUSE:
        return "the port is in use";
    case EADDRNOTAVAIL:
        return "this machine has no such address";
    case EACCES:
        return "this user may not open that port";
    default:
        return strerror(errno);
    }
}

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

fh_thread *fh_thread_start(void (*run)(fh_thread *thread, void *user), void *user,
                           fh_error *error) {
    fh_thread *thread = malloc(sizeof *thread);
    if (!thread) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    *thread = (fh_thread){.lock = PTHREAD_MUTEX_INITIALIZER, .run = run, .user = user};
    /* The thread inherits this mask, which leaves signals to the program's own threads. */
    sigset_t all, before;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&thread->id, NULL, enter, thread);
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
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
