/* A look at a raw ENet datagram, before ENet acts on it. */
#ifndef FH_TRANSPORT_DATAGRAM_H
#define FH_TRANSPORT_DATAGRAM_H

#include <foothold/base.h>

typedef struct fh_datagram_summary {
    int slot; /* the ENet peer that it is for, or -1 if it asks to connect */
    bool hangs_up;
} fh_datagram_summary;

/* False if it is malformed, or uses a feature of ENet that we never send and cannot afford. */
bool fh_datagram_inspect(const uint8_t *bytes, size_t size, fh_datagram_summary *summary);

#endif
