/* An Agones sidecar on loopback, after sdk.swagger.json and beta.swagger.json of its API. Like the
 * real one, it keeps a counter's count within its capacity. */
#ifndef FH_HOST_MOCK_SIDECAR_H
#define FH_HOST_MOCK_SIDECAR_H

#include <stdatomic.h>
#include <stdbool.h>

typedef struct fh_mock_sidecar {
    int port, socket;
    struct MHD_Daemon *daemon;
    atomic_bool lacks_counter;
    atomic_int failures_left; /* requests to answer with 503 first */
    atomic_int readies, healths, shutdowns, counter_calls, counter_reads, malformed;
    atomic_int reserves_after_read; /* added to the count, once, just after it is read */
    atomic_bool loses_an_answer;    /* carries out the next change of the count, and hangs up */
    atomic_int count, capacity;
    _Atomic double health_times[8];
} fh_mock_sidecar;

/* It holds a port, but connections to that are refused. */
fh_mock_sidecar *fh_mock_sidecar_create(void);
/* Connections are now accepted by the system, and never answered. */
void fh_mock_sidecar_hang(fh_mock_sidecar *mock);
void fh_mock_sidecar_serve(fh_mock_sidecar *mock);
/* Asserts that no request was malformed. Its counts can still be read. */
void fh_mock_sidecar_stop(fh_mock_sidecar *mock);

#endif
