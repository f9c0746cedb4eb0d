/* Nearly every datagram that a server reads is one unsequenced message and nothing else. ENet would
 * make three allocations to queue it, and has nothing to do for it, so it is only copied here. */
#include "proto/transport/host.h"

#include <string.h>

typedef struct entry_head {
    uint16_t peer, size;
} entry_head;

bool fh_fast_path_take(fh_host *host) {
    fh_fast_path *path = host->fast_path;
    ENetHost *enet = host->enet;
    fh_lone_message message;
    if (!path ||
        !fh_datagram_is_lone_message(enet->receivedData, enet->receivedDataLength, &message)) {
        return false;
    }
    ENetPeer *peer = fh_host_sender(host, message.slot);
    /* It must not overtake what ENet has already queued from that peer. */
    if (!peer || peer->state != ENET_PEER_STATE_CONNECTED ||
        peer->incomingSessionID != message.session || !enet_list_empty(&peer->dispatchedCommands)) {
        return false;
    }
    fh_slot *slot = fh_host_slot(host, peer);
    entry_head head = {(uint16_t)slot->peer, (uint16_t)message.size};
    if (slot->peer == FH_NO_PEER || sizeof head + message.size > sizeof path->bytes - path->end) {
        return false;
    }
    memcpy(path->bytes + path->end, &head, sizeof head);
    memcpy(path->bytes + path->end + sizeof head, message.bytes, message.size);
    path->end += sizeof head + message.size;
    slot->bytes_received += enet->receivedDataLength;
    return true;
}

bool fh_fast_path_next(fh_host *host, fh_net_event *event) {
    fh_fast_path *path = host->fast_path;
    while (path && path->at < path->end) {
        entry_head head;
        memcpy(&head, path->bytes + path->at, sizeof head);
        *event = (fh_net_event){FH_NET_MESSAGE, head.peer, FH_UNSEQUENCED,
                                path->bytes + path->at + sizeof head, head.size};
        path->at += sizeof head + head.size;
        if (path->at == path->end) {
            path->at = path->end = 0;
        }
        if (host->peers[head.peer]) {
            return true;
        }
    }
    return false;
}
