/* The link model: decides, from a seed, whether and when each datagram arrives. */
#ifndef FH_LINK_LINK_H
#define FH_LINK_LINK_H

#include "proto/link/spec.h"
#include "shared/base/hash.h"

typedef enum fh_way { FH_UP /* toward the server */, FH_DOWN } fh_way;

typedef struct fh_link_counters {
    uint64_t datagrams, bytes; /* offered to the link */
    uint64_t dropped;
} fh_link_counters;

typedef struct fh_lane {
    fh_link_counters counters;
    double blocked_until; /* until then, everything is dropped */
    double held_until;    /* whatever would arrive sooner arrives then, together */
    fh_random random;
    bool losing;
    double busy_until;
} fh_lane;

/* `spec`, `start` and each lane's `blocked_until` and `held_until` may be changed at any time. */
typedef struct fh_link {
    fh_link_spec spec;
    double start;     /* what outages count from */
    fh_lane lanes[2]; /* by fh_way */
} fh_link;

/* Each `stream` of a seed is a link of its own. */
fh_link fh_link_from(const fh_link_spec *spec, uint64_t seed, uint64_t stream, double now);
/* Returns how many copies arrive, from 0 to 2, and stores when. */
int fh_link_carry(fh_link *link, fh_way way, double now, size_t size, double arrivals[2]);

#endif
