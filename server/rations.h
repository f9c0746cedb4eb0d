/* Limits on how often something may happen, and the addresses that they are kept for. */
#ifndef FH_SERVER_RATIONS_H
#define FH_SERVER_RATIONS_H

#include "shared/base/limits.h"

#include <foothold/base.h>

/* `burst` at once, and then so many a second. */
typedef struct fh_rate {
    double a_second, burst;
} fh_rate;

/* Zeroed, it is full. Times are seconds from 0. */
typedef struct fh_ration {
    double full_at;
} fh_ration;

bool fh_ration_has(const fh_ration *ration, fh_rate rate, double now);
/* False, taking nothing, if none is left. */
bool fh_ration_take(fh_ration *ration, fh_rate rate, double now);

typedef struct fh_caller {
    uint64_t address; /* a hash of its text */
    fh_ration connections, guesses;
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
