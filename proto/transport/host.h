/* An ENet host with its traps disarmed. enet.c turns it into the transport table. */
#ifndef FH_TRANSPORT_HOST_H
#define FH_TRANSPORT_HOST_H

#include "proto/transport/address.h"
#include "shared/base/limits.h"

enum { FH_NO_PEER = -1, FH_ENET_CHANNELS = 2 /* one for each fh_delivery */ };

/* What we keep beside each of ENet's peers. There are more of these than the caller has peers. */
typedef struct fh_slot {
    int peer; /* the caller's number for it, or FH_NO_PEER while it opens or closes */
    uint32_t reason;
    bool is_timed; /* it has been without a number since `since_ms` */
    uint32_t since_ms;
    bool has_asked_again; /* since it was last answered, while half open */
    bool is_confined;
    uint64_t bytes_sent, bytes_received;
    char address[16]; /* as text, which is too slow to make for every snapshot */
} fh_slot;

typedef struct fh_host {
    ENetHost *enet;
    fh_slot *slots;
    ENetPeer **peers; /* by the caller's number; NULL if that is free */
    int max_peers;
    bool is_listening;
    uint64_t datagrams_received, datagrams_dropped, half_open, turned_away;

    size_t meter_cursor;
    uint32_t tended_ms;

    /* ENet discards the messages that arrive just before a hang-up, so they are taken out first.
     * They are linked through `userData`. */
    ENetPacket *rescued;
    int rescued_peer;

    /* The poll in progress. */
    ENetEvent pending;
    ENetPacket *lent;
    int passes;
    uint64_t drain_limit;
    bool is_drained;
} fh_host;

fh_host *fh_host_create(ENetAddress address, int max_peers, int spare_slots, fh_error *error);
/* Tells the peers. */
void fh_host_destroy(fh_host *host);

static inline fh_slot *fh_host_slot(const fh_host *host, const ENetPeer *peer) {
    return &host->slots[peer->incomingPeerID];
}

/* One pass of ENet, which leaves any event in `pending`. False once the socket is empty. */
bool fh_host_service(fh_host *host);
void fh_host_flush(fh_host *host);
/* Hurries retransmissions, and frees the slots that take too long to open or close. */
void fh_host_tend(fh_host *host);

/* Gives a peer the lowest free number, and returns that or FH_NO_PEER. */
int fh_host_admit(fh_host *host, ENetPeer *peer);
void fh_host_release(fh_host *host, ENetPeer *peer);
/* ENet drops sends when the round trip rises, and the other end can ask it to. This stops both. */
void fh_peer_open_throttle(ENetPeer *peer);

/* datagram.c */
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

/* connect_filter.c */
/* For the datagram that ENet has just read: false if ENet must skip it. `peer` is whom it is from,
 * or NULL for a request to connect. */
bool fh_connect_filter_accepts(fh_host *host, ENetPeer **peer, bool *hangs_up);
/* For a slot that has no number, as it opens or closes. */
void fh_connect_filter_update(fh_host *host, ENetPeer *peer, uint32_t now_ms);

#endif
