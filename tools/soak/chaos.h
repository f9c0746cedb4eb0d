/* Faults at seeded times: players who leave and join, stalled loops, and outages. */
#ifndef FH_SOAK_CHAOS_H
#define FH_SOAK_CHAOS_H

#include "tools/harness/harness.h"

enum { FH_CHAOS_SPARE_PLACES = 16 };

typedef struct fh_chaos {
    unsigned kinds;
    fh_random random;
    double next_fault;
    fh_test_client *vacant; /* the test client that was left, if any */
    double rejoin_at;
    int leaves, stalls, outages;
} fh_chaos;

fh_chaos fh_chaos_from(unsigned kinds, const fh_harness *harness);
/* Call it between advances. No fault lasts beyond `seconds_left`. False if a join fails. */
bool fh_chaos_update(fh_chaos *chaos, fh_harness *harness, double seconds_left, fh_error *error);

#endif
