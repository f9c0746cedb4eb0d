/* What a link does to datagrams, as a person writes it: "wifi,loss=10,outage=2@30". */
#ifndef FH_LINK_SPEC_H
#define FH_LINK_SPEC_H

#include "shared/base/limits.h"

#include <foothold/base.h>

typedef struct fh_outage {
    double seconds, start;
} fh_outage;

/* Zeroed, a perfect link. */
typedef struct fh_link_spec {
    double rtt_ms;
    double jitter_ms;    /* either way, for each datagram in each direction */
    double loss_percent; /* in each direction, like the next three */
    double dup_percent;
    double burst;     /* the mean length of a run of losses; 0 makes each loss independent */
    double rate_kbps; /* 0 has no cap */
    fh_outage outages[FH_MAX_LINK_OUTAGES];
    int outage_count;
    double mtu_bytes; /* a longer UDP payload vanishes; 0 has no limit */
} fh_link_spec;

bool fh_link_parse(const char *text, fh_link_spec *spec, fh_error *error);
/* The name of a preset, from the best to the worst; NULL past the last. */
const char *fh_link_preset(int index);

typedef struct fh_link_text {
    char text[FH_MAX_LINK_SPEC_BYTES + 1];
} fh_link_text;

/* Text that parses to the same spec. */
fh_link_text fh_link_describe(const fh_link_spec *spec);

#endif
