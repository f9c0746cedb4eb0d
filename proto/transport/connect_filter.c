/* What a host lets ENet spend on those who have shown nothing but an address, or not even that. */
#include "proto/transport/host.h"

#include <string.h>

enum { OPENING_MS = 10000, CLOSING_MS = 5000, GRACE_MS = 500, ANSWER_AGAIN_MS = 500 };

static bool is_half_open(const ENetPeer *peer) {
    return peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT;
}

/* A half-open one is told nothing, since its address may be a bystander's. */
static void reap(fh_host *host, ENetPeer *peer) {
    fh_slot *slot = fh_host_slot(host, peer);
    if (is_half_open(peer)) {
        host->half_open++;
        enet_peer_reset(peer);
    } else {
        fh_peer_disconnect(peer, enet_peer_disconnect_now, slot->reason);
    }
    *slot = (fh_slot){.peer = FH_NO_PEER};
}

/* ENet would repeat its answer unasked, and so multiply what a forged request sends to a bystander.
 * This lets it repeat once for each time that the peer is heard. */
static void answer_only_when_asked(fh_slot *slot, ENetPeer *peer, uint32_t now_ms) {
    if (!enet_list_empty(&peer->sentReliableCommands)) {
        ENetOutgoingCommand *answer = enet_list_front(&peer->sentReliableCommands);
        answer->roundTripTimeout = ANSWER_AGAIN_MS;
        answer->sentTime = slot->has_asked_again ? now_ms - ANSWER_AGAIN_MS : now_ms;
        peer->nextTimeout = answer->sentTime + ANSWER_AGAIN_MS;
        slot->has_asked_again = false;
    }
}

void fh_connect_filter_update(fh_host *host, ENetPeer *peer, uint32_t now_ms) {
    fh_slot *slot = fh_host_slot(host, peer);
    if (!slot->is_timed) {
        slot->is_timed = true;
        slot->since_ms = now_ms;
    }
    if (now_ms - slot->since_ms > (is_half_open(peer) ? OPENING_MS : CLOSING_MS)) {
        reap(host, peer);
    } else if (is_half_open(peer)) {
        answer_only_when_asked(slot, peer, now_ms);
    }
}

/* Of the slots that might make way for a newcomer, the one that has lingered longest. */
typedef struct lingerer {
    ENetPeer *peer;
    uint32_t age_ms;
} lingerer;

static void consider(const fh_host *host, ENetPeer *peer, lingerer *oldest) {
    const fh_slot *slot = fh_host_slot(host, peer);
    uint32_t age_ms = host->enet->serviceTime - slot->since_ms;
    bool lingers = is_half_open(peer) || peer->state == ENET_PEER_STATE_DISCONNECT_LATER ||
                   peer->state == ENET_PEER_STATE_DISCONNECTING;
    if (lingers && slot->is_timed && age_ms >= GRACE_MS && age_ms > oldest->age_ms) {
        *oldest = (lingerer){peer, age_ms};
    }
}

static bool make_room(fh_host *host, uint32_t connect_id) {
    ENetHost *enet = host->enet;
    lingerer of_all = {0}, of_address = {0};
    uint32_t origin = fh_host_origin(host, enet->receivedAddress).host;
    size_t from_address = 0;
    bool has_room = false;
    for (ENetPeer *peer = enet->peers; peer < enet->peers + enet->peerCount; peer++) {
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            has_room = true;
            continue;
        }
        if (fh_address_equal(peer->address, enet->receivedAddress) &&
            peer->connectID == connect_id) {
            fh_host_slot(host, peer)->has_asked_again = true;
            return false;
        }
        consider(host, peer, &of_all);
        if (fh_host_origin(host, peer->address).host == origin) {
            from_address++;
            consider(host, peer, &of_address);
        }
    }
    bool is_capped = from_address >= host->max_peers_per_address;
    if (has_room && !is_capped) {
        return true;
    }
    ENetPeer *victim = is_capped ? of_address.peer : of_all.peer;
    if (!victim) {
        host->turned_away++;
        return false;
    }
    host->half_open += is_half_open(victim);
    enet_peer_reset(victim);
    *fh_host_slot(host, victim) = (fh_slot){.peer = FH_NO_PEER};
    return true;
}

/* ENet keeps every reliable message that comes early, and a fragment's whole claimed size. */
static bool is_affordable(const fh_host *host, const ENetPeer *peer,
                          const fh_datagram_summary *summary) {
    if (!host->is_listening) {
        return true;
    }
    if (fh_host_slot(host, peer)->is_confined) {
        return !summary->has_large_message && summary->reliable_lead <= FH_MAX_STRANGER_MESSAGES;
    }
    return summary->reliable_lead <= FH_MAX_EARLY_MESSAGES;
}

/* ENet has a window of its own against duplicates, and nothing vouches for the numbers that move
 * it. One datagram replayed from ten minutes ago would shut out all that follow. So the window is
 * kept open, and the seal's does the work. */
static void open_window(ENetPeer *peer, uint16_t group) {
    peer->incomingUnsequencedGroup = (uint16_t)(group - group % ENET_PEER_UNSEQUENCED_WINDOW_SIZE);
    memset(peer->unsequencedWindow, 0, sizeof peer->unsequencedWindow);
}

bool fh_connect_filter_accepts(fh_host *host, ENetPeer **peer, bool *hangs_up) {
    const ENetHost *enet = host->enet;
    int slot = fh_datagram_slot(enet->receivedData, enet->receivedDataLength);
    ENetPeer *from = fh_host_sender(host, slot);
    uint16_t delivered =
        from && from->channels ? from->channels->incomingReliableSequenceNumber : 0;
    fh_datagram_summary summary;
    if (enet->receivedAddress.port == 0 || (slot >= 0 && !from) ||
        !fh_datagram_inspect(enet->receivedData, enet->receivedDataLength, delivered, &summary) ||
        (from && !is_affordable(host, from, &summary))) {
        host->datagrams_dropped++;
        return false;
    }
    *peer = from;
    *hangs_up = summary.hangs_up;
    if (!from) {
        return make_room(host, summary.connect_id) &&
               fh_host_sockets_take_request(&host->sockets, host->enet);
    }
    fh_host_slot(host, from)->has_asked_again = true;
    if (summary.has_unsequenced) {
        open_window(from, summary.unsequenced_group);
    }
    return true;
}
