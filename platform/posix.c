#include "platform/platform.h"
#include "shared/base/assert.h"

#ifndef _WIN32
#include <errno.h>
#include <math.h>
#include <poll.h>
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

double fh_millisecond_phase(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_REALTIME, &now);
    return (double)(now.tv_nsec % 1000000) / 1e6;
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

FILE *fh_file_create_new(const char *path) {
    return fopen(path, "wbx");
}

void fh_sockets_wait(const fh_socket *sockets, int count, double seconds, bool *readable) {
    FH_ASSERT(count <= FH_MAX_WAITED_SOCKETS);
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
#endif
