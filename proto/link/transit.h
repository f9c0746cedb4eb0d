/* Datagrams on their way, in the order in which they arrive. */
#ifndef FH_LINK_TRANSIT_H
#define FH_LINK_TRANSIT_H

#include "shared/base/arena.h"

typedef struct fh_transit_datagram {
    double arrival;
    uint64_t label; /* the owner's, such as an address */
    uint8_t *bytes;
    size_t size;
    uint64_t number; /* keeps those that arrive together in order */
} fh_transit_datagram;

/* Start from zero. */
typedef struct fh_transit {
    fh_list heap; /* of fh_transit_datagram */
    size_t held_bytes;
    uint64_t added;
} fh_transit;

/* Copies the bytes. Past FH_MAX_TRANSIT_BYTES the datagram is dropped, as by a full router. */
void fh_transit_add(fh_transit *transit, double arrival, uint64_t label, const void *bytes,
                    size_t size);
/* The next to arrive, or NULL. It lasts until the next change. */
const fh_transit_datagram *fh_transit_next(const fh_transit *transit);
void fh_transit_remove_next(fh_transit *transit);
void fh_transit_clear(fh_transit *transit);

#endif
