/* An ENet host with its traps disarmed. enet.c turns it into the transport table. */
#ifndef FH_TRANSPORT_HOST_H
#define FH_TRANSPORT_HOST_H

#include "proto/transport/sockets.h"
#include "proto/transport/tunnel.h"

enum { FH_NO_PEER = -1, FH_ENET_CHANNELS = 2 /* one for each fh_delivery */ };
/* No other unsequenced message uses the reliable ones' channel. */
enum { FH_HALVES_CHANNEL = FH_RELIABLE, FH_WAITING_HALVES = 8 };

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
    uint16_t port;    /* like the address, the real one of a peer in a tunnel */
    uint16_t messages_halved;
    uint16_t held;                         /* its message's place in the outbox plus one, or 0 */
    ENetPacket *halves[FH_WAITING_HALVES]; /* each waits for its other half */
} fh_slot;

/* The messages that one pass has taken past ENet. */
typedef struct fh_fast_path {
    size_t at, end;
    uint8_t bytes[32 * 1024];
} fh_fast_path;

typedef struct fh_outbox fh_outbox;
typedef struct fh_tunnels fh_tunnels;

struct fh_host {
    ENetHost *enet;
    fh_host_sockets sockets;
    fh_slot *slots;
    ENetPeer **peers; /* by the caller's number; NULL if that is free */
    int max_peers;
    size_t max_peers_per_address;
    fh_outbox *outbox;   /* NULL unless it listens */
    fh_tunnels *tunnels; /* NULL without a gateway */
    bool is_listening;
    uint64_t datagrams_received, datagrams_dropped, half_open, turned_away;

    ENetPeer *addressee; /* of the last datagram that was sent */
    uint32_t tended_ms;

    /* ENet discards the messages that arrive just before a hang-up, so they are taken out first.
     * They are linked through `userData`. */
    ENetPacket *rescued;
    int rescued_peer;

    /* The poll in progress. */
    fh_fast_path *fast_path; /* NULL unless it listens */
    ENetEvent pending;
    ENetPacket *lent;
    int passes;
    uint64_t drain_limit;
    bool is_drained;
};

fh_host *fh_host_create(ENetAddress address, int max_peers, int spare_slots, fh_error *error);
/* Tells the peers. */
void fh_host_destroy(fh_host *host);

static inline fh_slot *fh_host_slot(const fh_host *host, const ENetPeer *peer) {
    return &host->slots[peer->incomingPeerID];
}

/* The peer in that slot, if the datagram that ENet has just read came from its address. */
ENetPeer *fh_host_sender(const fh_host *host, int slot);

/* One pass of ENet, which leaves any event in `pending`. False once the sockets are empty. */
bool fh_host_service(fh_host *host);
void fh_host_flush(fh_host *host);
/* Hurries retransmissions, and frees the slots that take too long to open or close. */
void fh_host_tend(fh_host *host);

/* Gives a peer the lowest free number, and returns that or FH_NO_PEER. */
int fh_host_admit(fh_host *host, ENetPeer *peer);
void fh_host_release(fh_host *host, ENetPeer *peer);
bool fh_peer_send(ENetPeer *peer, uint8_t channel, fh_delivery delivery, const uint8_t *bytes,
                  size_t size);
/* `how` is one of ENet's three ways, each of which may send at once. */
void fh_peer_disconnect(ENetPeer *peer, void (*how)(ENetPeer *, enet_uint32), uint32_t reason);
/* ENet drops sends when the round trip rises, and the other end can ask it to. This stops both. */
void fh_peer_open_throttle(ENetPeer *peer);

/* halves.c */
bool fh_fits_whole(const ENetPeer *peer, size_t size);
/* An unsequenced message, whole if the peer's datagrams have room for it. */
bool fh_halves_send(fh_slot *slot, ENetPeer *peer, const uint8_t *bytes, size_t size);
/* Takes over the half. Returns the message if that completes it, or else NULL. */
ENetPacket *fh_halves_join(fh_slot *slot, ENetPacket *half);
void fh_halves_free(fh_slot *slot);

static inline bool fh_is_half(const ENetPacket *packet, uint8_t channel) {
    return channel == FH_HALVES_CHANNEL && !(packet->flags & ENET_PACKET_FLAG_RELIABLE);
}

/* datagram.c */
typedef struct fh_datagram_summary {
    bool hangs_up;
    uint32_t connect_id;
    bool has_large_message; /* a fragment of one that would not fit the largest datagram */
    int reliable_lead; /* how far its furthest reliable message is past the last one delivered */
    bool has_unsequenced;
    uint16_t unsequenced_group; /* ENet's number for the first of those */
} fh_datagram_summary;

/* The ENet peer that it is for, or -1 if it may only ask to connect. */
int fh_datagram_slot(const uint8_t *bytes, size_t size);
/* False if it is malformed, or uses a feature of ENet that we never send and cannot afford. */
bool fh_datagram_inspect(const uint8_t *bytes, size_t size, uint16_t last_delivered,
                         fh_datagram_summary *summary);

enum {
    FH_LONE_HEAD_BYTES =
        offsetof(ENetProtocolHeader, sentTime) + sizeof(ENetProtocolSendUnsequenced)
};

typedef struct fh_lone_message {
    int slot, session;
    const uint8_t *bytes;
    size_t size;
} fh_lone_message;

/* Whether it holds one whole unsequenced message, and nothing else. */
bool fh_datagram_is_lone_message(const uint8_t *bytes, size_t size, fh_lone_message *message);
/* Writes what comes before such a message of that size, as the next that the peer is sent. */
void fh_datagram_begin_lone_message(ENetPeer *peer, uint8_t *head, size_t size);

/* outbox.c */
/* NULL for want of memory. Free it with free(). */
fh_outbox *fh_outbox_create(int max_peers);
/* An unsequenced message. False if it is not taken, and ENet has to send it. */
bool fh_outbox_hold(fh_host *host, ENetPeer *peer, const uint8_t *bytes, size_t size);
/* Before anything else is queued for the peer: hands ENet what is held for it. */
void fh_outbox_release(fh_host *host, ENetPeer *peer);
/* Before ENet sends. */
void fh_outbox_flush(fh_host *host);

/* fast_path.c */
/* For the datagram that ENet has just read: true if it is kept, and ENet must skip it. */
bool fh_fast_path_take(fh_host *host);
/* The oldest of those. They all came before whatever ENet has from the same peers. */
bool fh_fast_path_next(fh_host *host, fh_net_event *event);

/* tunnel.c */
/* Whom a datagram from `address` is really from. */
ENetAddress fh_host_origin(const fh_host *host, ENetAddress address);
const fh_host_gateway *fh_host_gateway_of(const fh_host *host);
/* Shows the gateway the datagram that ENet has just read. False if that leaves nothing for ENet. */
bool fh_tunnels_screen(fh_host *host);
/* When a peer gets its number, and before each datagram that ENet sends. */
void fh_tunnels_note_peer(fh_host *host, ENetPeer *peer);
void fh_tunnels_note_datagram(fh_host *host, const ENetPeer *addressee);
void fh_tunnels_flush(fh_host *host);
void fh_tunnels_free(fh_host *host);

/* connect_filter.c */
/* For the datagram that ENet has just read: false if ENet must skip it. `peer` is whom it is from,
 * or NULL for a request to connect. */
bool fh_connect_filter_accepts(fh_host *host, ENetPeer **peer, bool *hangs_up);
/* For a slot that has no number, as it opens or closes. */
void fh_connect_filter_update(fh_host *host, ENetPeer *peer, uint32_t now_ms);

#endif
