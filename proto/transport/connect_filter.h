/* What a host lets ENet spend on those who have shown nothing but an address, or not even that. */
#ifndef FH_TRANSPORT_CONNECT_FILTER_H
#define FH_TRANSPORT_CONNECT_FILTER_H

#include "proto/transport/host.h"

/* For the datagram that ENet has just read: false if ENet must skip it. `peer` is whom it is from,
 * or NULL for a request to connect. */
bool fh_connect_filter_accepts(fh_host *host, ENetPeer **peer, bool *hangs_up);
/* For a slot that has no number, as it opens or closes. */
void fh_connect_filter_update(fh_host *host, ENetPeer *peer, uint32_t now_ms);

#endif
