/* Limits on how often something may happen, and the addresses that they are kept for. */
#ifndef FH_SERVER_RATIONS_H
#define FH_SERVER_RATIONS_H

#include "shared/base/limits.h"
#include "shared/base/token_bucket.h"

#include <foothold/base.h>

typedef struct fh_caller {
    uint64_t address; /* a hash of its text */
    fh_token_bucket connections, guesses;
} fh_caller;

typedef struct fh_callers {
    fh_caller recent[FH_MAX_REMEMBERED_ADDRESSES];
    int count;
} fh_callers;

/* Whether it is an IPv4 address outside the ranges kept for loopback and private networks. */
bool fh_host_is_public(const char *host);
uint64_t fh_caller_address(const char *host);
/* A new one takes the place of the one that owes least. Valid until the next call. */
fh_caller *fh_caller_at(fh_callers *callers, uint64_t address);

#endif
