/* On a path that takes only small datagrams, a large unsequenced message travels as two. ENet's own
 * unreliable fragments are no use, since it never frees an unfinished one. */
#include "proto/transport/host.h"

#include <string.h>

enum {
    /* What ENet keeps for its headers, before it fragments a message. */
    ENET_BYTES = FH_MAX_DATAGRAM_BYTES - FH_MAX_UNSEQUENCED_BYTES,
    /* Twice the message's number, plus 1 for its second half. */
    LABEL_BYTES = 2,
    MAX_HALF_BYTES = FH_SMALL_DATAGRAM_BYTES - ENET_BYTES
};

_Static_assert(2 * (MAX_HALF_BYTES - LABEL_BYTES) >= FH_MAX_UNSEQUENCED_BYTES, "two are enough");

static bool send_half(fh_slot *slot, ENetPeer *peer, int which, const uint8_t *bytes, size_t size) {
    uint16_t label = (uint16_t)(2 * slot->messages_halved + which);
    uint8_t half[MAX_HALF_BYTES] = {(uint8_t)label, (uint8_t)(label >> 8)};
    memcpy(half + LABEL_BYTES, bytes, size);
    return fh_peer_send(peer, FH_HALVES_CHANNEL, FH_UNSEQUENCED, half, LABEL_BYTES + size);
}

bool fh_fits_whole(const ENetPeer *peer, size_t size) {
    return size + ENET_BYTES <= peer->mtu;
}

bool fh_halves_send(fh_slot *slot, ENetPeer *peer, const uint8_t *bytes, size_t size) {
    if (fh_fits_whole(peer, size)) {
        return fh_peer_send(peer, FH_UNSEQUENCED, FH_UNSEQUENCED, bytes, size);
    }
    slot->messages_halved++;
    /* The first fills its datagram, so that an earlier small message does not share its fate. */
    size_t first = MAX_HALF_BYTES - LABEL_BYTES;
    return send_half(slot, peer, 0, bytes, first) &&
           send_half(slot, peer, 1, bytes + first, size - first);
}

static int label_of(const ENetPacket *half) {
    return half->data[0] | half->data[1] << 8;
}

static ENetPacket *concatenate(const ENetPacket *first, const ENetPacket *second) {
    size_t head = first->dataLength - LABEL_BYTES, tail = second->dataLength - LABEL_BYTES;
    ENetPacket *whole = enet_packet_create(NULL, head + tail, ENET_PACKET_FLAG_UNSEQUENCED);
    if (whole) {
        memcpy(whole->data, first->data + LABEL_BYTES, head);
        memcpy(whole->data + head, second->data + LABEL_BYTES, tail);
    }
    return whole;
}

ENetPacket *fh_halves_join(fh_slot *slot, ENetPacket *half) {
    if (half->dataLength <= LABEL_BYTES || half->dataLength > MAX_HALF_BYTES) {
        enet_packet_destroy(half);
        return NULL;
    }
    int label = label_of(half);
    ENetPacket **place = &slot->halves[label / 2 % FH_WAITING_HALVES];
    ENetPacket *other = *place, *whole = NULL;
    *place = half;
    if (other && label_of(other) == (label ^ 1)) {
        whole = label % 2 ? concatenate(other, half) : concatenate(half, other);
        enet_packet_destroy(half);
        *place = NULL;
    }
    enet_packet_destroy(other);
    return whole;
}

void fh_halves_free(fh_slot *slot) {
    for (int i = 0; i < FH_WAITING_HALVES; i++) {
        enet_packet_destroy(slot->halves[i]);
        slot->halves[i] = NULL;
    }
}
