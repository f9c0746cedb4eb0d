/* Every call of the library to the operating system, apart from those that ENet makes. */
#ifndef FH_PLATFORM_PLATFORM_H
#define FH_PLATFORM_PLATFORM_H

#include <foothold/base.h>
#include <stdio.h>

/* Seconds on a steady clock. */
double fh_clock_now(void);
/* Seconds since 1970. */
int64_t fh_calendar_now(void);
/* How far the clock that ENet reads is into its millisecond, from 0 to 1; 0 where unknown. */
double fh_millisecond_phase(void);
/* May end early, on a signal. */
void fh_sleep(double seconds);

/* Opens a file for writing bytes, unless it exists. NULL, with errno set, on failure. */
FILE *fh_file_create_new(const char *path);

#ifdef _WIN32
typedef uintptr_t fh_socket;
#else
typedef intptr_t fh_socket;
#endif
enum { FH_MAX_WAITED_SOCKETS = 1024 };

/* Blocks until one of the sockets has a datagram, or `seconds` pass, or a signal arrives. */
void fh_sockets_wait(const fh_socket *sockets, int count, double seconds, bool *readable);
/* What the system really gave, or -1 if it does not say. */
int fh_socket_receive_buffer_bytes(fh_socket socket);

/* The ends of a datagram on a socket that is bound to 0.0.0.0. Hosts are in network byte order. */
typedef struct fh_datagram_ends {
    uint32_t local_host; /* what the other end dialled, or 0 if that is not known */
    uint32_t remote_host;
    uint16_t remote_port;
} fh_datagram_ends;

/* Makes fh_socket_peek work. False where the system cannot, which is everywhere but on Linux. */
bool fh_socket_report_ends(fh_socket socket);
/* Of the next datagram, which stays unread. All zero if there is none. */
fh_datagram_ends fh_socket_peek(fh_socket socket);
/* Sends from `local_host`, which fh_socket_peek gave. */
void fh_socket_send_between(fh_socket socket, fh_datagram_ends ends, const void *bytes,
                            size_t size);

typedef struct fh_outgoing_datagram {
    const void *bytes;
    size_t size;
    uint32_t host;
    uint16_t port;
} fh_outgoing_datagram;

enum { FH_DATAGRAMS_A_CALL = 64 };

/* Sends up to that many with one system call, and returns how many. That is 0 if the first fails,
 * and everywhere but on Linux. */
int fh_socket_send_many(fh_socket socket, const fh_outgoing_datagram *datagrams, int count);

/* Why the last socket call failed, for a person. */
const char *fh_socket_failure(void);

/* A thread, and one lock for what it shares with its creator. It gets no signals. */
typedef struct fh_thread fh_thread;

fh_thread *fh_thread_start(void (*run)(fh_thread *thread, void *user), void *user, fh_error *error);
/* Asks it to stop, waits for `run` to return, and frees the thread. False if `run` has not returned
 * after `seconds`: it is then left to end with the process, and what it uses must not be freed. */
bool fh_thread_stop(fh_thread *thread, double seconds);
/* The same, however long it takes. */
void fh_thread_join(fh_thread *thread);
bool fh_thread_is_stopping(const fh_thread *thread);
bool fh_thread_has_ended(const fh_thread *thread);

void fh_thread_lock(fh_thread *thread);
void fh_thread_unlock(fh_thread *thread);
/* Both with the lock held. `until` is on fh_clock_now, and may be infinite. It may wake early. */
void fh_thread_wait(fh_thread *thread, double until);
void fh_thread_wake(fh_thread *thread);

#endif
