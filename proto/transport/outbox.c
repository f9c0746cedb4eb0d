/* Nearly every datagram that a server sends is one snapshot and nothing else. ENet would make three
 * allocations and a system call for each, so these go past it, many to a call. A peer that has more
 * coming is left to ENet, which packs its messages together. */
#include "proto/transport/host.h"

#include "proto/transport/override.h"

#include <stdlib.h>
#include <string.h>

typedef struct held_message {
    ENetPeer *peer; /* NULL once it is ENet's */
    uint8_t *head;  /* room for one, which the message follows */
    size_t size;
} held_message;

struct fh_outbox {
    int count, capacity;
    size_t used; /* of the bytes, which follow the messages */
    held_message messages[];
};

fh_outbox *fh_outbox_create(int max_peers) {
    fh_outbox *outbox = calloc(
        1, sizeof *outbox + (size_t)max_peers * (sizeof(held_message) + FH_MAX_DATAGRAM_BYTES));
    if (outbox) {
        outbox->capacity = max_peers;
    }
    return outbox;
}

static bool has_nothing_queued(const ENetPeer *peer) {
#if ENET_VERSION >= ENET_VERSION_CREATE(1, 3, 18)
    if (!enet_list_empty(&peer->outgoingSendReliableCommands)) {
        return false;
    }
#endif
    return enet_list_empty(&peer->outgoingCommands) && enet_list_empty(&peer->acknowledgements);
}

bool fh_outbox_hold(fh_host *host, ENetPeer *peer, const uint8_t *bytes, size_t size) {
    fh_outbox *outbox = host->outbox;
    fh_slot *slot = fh_host_slot(host, peer);
    if (!outbox || slot->held || outbox->count == outbox->capacity ||
        peer->state != ENET_PEER_STATE_CONNECTED || !fh_fits_whole(peer, size) ||
        !has_nothing_queued(peer)) {
        return false;
    }
    uint8_t *head = (uint8_t *)(outbox->messages + outbox->capacity) + outbox->used;
    memcpy(head + FH_LONE_HEAD_BYTES, bytes, size);
    outbox->used += FH_LONE_HEAD_BYTES + size;
    outbox->messages[outbox->count++] = (held_message){peer, head, size};
    slot->held = (uint16_t)outbox->count;
    return true;
}

void fh_outbox_release(fh_host *host, ENetPeer *peer) {
    fh_slot *slot = fh_host_slot(host, peer);
    if (slot->held) {
        held_message *held = &host->outbox->messages[slot->held - 1];
        (void)fh_peer_send(peer, FH_UNSEQUENCED, FH_UNSEQUENCED, held->head + FH_LONE_HEAD_BYTES,
                           held->size);
        fh_peer_open_throttle(peer);
        held->peer = NULL;
        slot->held = 0;
    }
}

/* One that cannot be sent is lost, and the rest still go. */
static void send_all(fh_socket socket, const fh_outgoing_datagram *datagrams, int count) {
    bool is_real = !fh_network_override_of_thread();
    for (int at = 0; at < count;) {
        const fh_outgoing_datagram *next = &datagrams[at];
        int sent = is_real ? fh_socket_send_many(socket, next, count - at) : 0;
        if (sent == 0) {
            ENetBuffer buffer = {.data = (void *)next->bytes, .dataLength = next->size};
            (void)enet_socket_send((ENetSocket)socket, &(ENetAddress){next->host, next->port},
                                   &buffer, 1);
        }
        at += sent > 0 ? sent : 1;
    }
}

static fh_outgoing_datagram dispatch(fh_host *host, const held_message *held) {
    ENetPeer *peer = held->peer;
    fh_slot *slot = fh_host_slot(host, peer);
    size_t size = FH_LONE_HEAD_BYTES + held->size;
    fh_datagram_begin_lone_message(peer, held->head, held->size);
    slot->held = 0;
    slot->bytes_sent += size;
    fh_tunnels_note_datagram(host, peer);
    return (fh_outgoing_datagram){held->head, size, peer->address.host, peer->address.port};
}

void fh_outbox_flush(fh_host *host) {
    fh_outbox *outbox = host->outbox;
    if (!outbox) {
        return;
    }
    fh_outgoing_datagram batch[FH_DATAGRAMS_A_CALL];
    fh_socket socket = 0;
    int count = 0;
    for (int i = 0; i < outbox->count; i++) {
        const held_message *held = &outbox->messages[i];
        if (!held->peer) {
            continue;
        }
        fh_socket own = fh_host_sockets_of(&host->sockets, held->peer);
        if (own != socket || count == FH_DATAGRAMS_A_CALL) {
            send_all(socket, batch, count);
            socket = own;
            count = 0;
        }
        batch[count++] = dispatch(host, held);
    }
    send_all(socket, batch, count);
    outbox->count = 0;
    outbox->used = 0;
}
