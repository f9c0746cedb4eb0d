/* The link model over another transport, for a client whose server is in the same process. It works
 * on messages, and keeps time by the `now` of each poll. */
#ifndef FH_LINK_LINK_TRANSPORT_H
#define FH_LINK_LINK_TRANSPORT_H

#include "proto/link/link.h"

#include <foothold/transport.h>

typedef struct fh_link_transport {
    fh_transport transport; /* it connects, but cannot listen */
    const fh_transport *inner;
    fh_link link; /* of all its connections, so that an outage outlasts a reconnection */
    double now;
} fh_link_transport;

/* It must stay where it is while it has connections. The link's clock starts at 0. */
void fh_link_transport_init(fh_link_transport *self, const fh_transport *inner,
                            const fh_link_spec *spec, uint64_t seed);

#endif
