/* What a test sends to its own server, on the virtual network, to see that players do not suffer.
 */
#ifndef FH_TESTS_NUISANCE_H
#define FH_TESTS_NUISANCE_H

#include "shared/base/limits.h"
#include "tests/support/rig.h"

typedef struct fh_captured {
    fh_way way;
    size_t size;
    uint8_t bytes[FH_MAX_DATAGRAM_BYTES];
} fh_captured;

/* The first datagrams of a machine, in both directions. */
typedef struct fh_capture {
    fh_captured datagrams[256];
    int count;
    uint64_t bytes[2];          /* of all of them, by way */
    const char *const *secrets; /* a NULL ends them; may be NULL */
    int secrets_seen;
} fh_capture;

/* A watcher, whose user is a fh_capture. */
bool fh_capture_datagram(void *user, fh_way way, uint8_t *bytes, size_t *size);

/* A machine that asks to connect, again and again, and never goes on. */
typedef struct fh_knocker {
    fh_machine *machine;
    fh_captured request;
} fh_knocker;

fh_knocker fh_knocker_create(fh_rig *rig);
void fh_knock(fh_knocker *knocker);

/* A connection with no client behind it. */
typedef struct fh_loiterer {
    fh_machine *machine;
    void *host;
    bool is_connected;
    uint32_t reason; /* that it was last hung up on with */
} fh_loiterer;

fh_machine *fh_nearby_machine(fh_rig *rig);
/* Connects, or starts again. */
void fh_loiterer_dial(fh_loiterer *loiterer);
void fh_loiterer_poll(fh_loiterer *loiterer);
void fh_loiterer_close(fh_loiterer *loiterer);

/* In the whole process. */
size_t fh_allocated_bytes(void);

#endif
