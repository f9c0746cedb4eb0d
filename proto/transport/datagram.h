/* A look at a raw ENet datagram, before ENet acts on it. */
#ifndef FH_TRANSPORT_DATAGRAM_H
#define FH_TRANSPORT_DATAGRAM_H

#include <foothold/base.h>

typedef struct fh_datagram_summary {
    bool hangs_up;
    uint32_t connect_id;
    bool has_fragment;
    int reliable_lead; /* how far its furthest reliable message is past the last one delivered */
    bool has_unsequenced;
    uint16_t unsequenced_group; /* ENet's number for the first of those */
} fh_datagram_summary;

/* The ENet peer that it is for, or -1 if it may only ask to connect. */
int fh_datagram_slot(const uint8_t *bytes, size_t size);
/* False if it is malformed, or uses a feature of ENet that we never send and cannot afford. */
bool fh_datagram_inspect(const uint8_t *bytes, size_t size, uint16_t last_delivered,
                         fh_datagram_summary *summary);

#endif
