#include "proto/transport/host.h"

#include "proto/transport/override.h"
#include "shared/base/hash.h"
#include "shared/base/report.h"

#include <stdlib.h>
#include <string.h>

enum {
    READS_A_PASS = 256, /* ENet's own limit */
    TEND_INTERVAL_MS = 100,
    LONGEST_RETRY_MS = 500, /* unless the round trip is longer */
    URGENT_RETRY_MS = 200,
    URGENT_BYTES = 600,
    LONGEST_ROUND_TRIP_MS = 3000,
    SILENCE_MS = 30000,
    LEAST_PING_INTERVAL_MS = 2000,
    DISCONNECT_REPEATS = 3
};

/* ENet counts whole datagrams only for the host. Called between every two, this charges a peer. */
static void meter_sent_bytes(fh_host *host) {
    fh_host_slot(host, host->addressee)->bytes_sent += host->enet->totalSentData;
    host->enet->totalSentData = 0;
}

/* ENet does not say whom a datagram is for. But it has just set that peer's `packetLossEpoch`, if
 * that was 0, for statistics that we do not use. It goes through the peers in order. */
static void find_addressee(fh_host *host) {
    ENetHost *enet = host->enet;
    ENetPeer *peer = host->addressee;
    for (size_t tried = 0; peer->packetLossEpoch == 0 && tried < enet->peerCount; tried++) {
        peer = peer + 1 < enet->peers + enet->peerCount ? peer + 1 : enet->peers;
    }
    peer->packetLossEpoch = 0;
    host->addressee = peer;
}

/* A compressor that declines, as the only call that ENet makes before each datagram. */
static size_t before_datagram(void *context, const ENetBuffer *buffers, size_t count, size_t size,
                              enet_uint8 *out, /* NOLINT(readability-non-const-parameter) */
                              size_t room) {
    (void)buffers;
    (void)count;
    (void)size;
    (void)out;
    (void)room;
    fh_host *host = context;
    meter_sent_bytes(host);
    find_addressee(host);
    fh_host_sockets_aim(&host->sockets, host->addressee);
    fh_tunnels_note_datagram(host, host->addressee);
    return 0;
}

static void rescue_messages(fh_host *host, ENetPeer *peer) {
    host->rescued_peer = fh_host_slot(host, peer)->peer;
    ENetPacket *last = NULL;
    uint8_t channel = 0;
    for (ENetPacket *packet; (packet = enet_peer_receive(peer, &channel));) {
        if (fh_is_half(packet, channel)) {
            enet_packet_destroy(packet);
            continue;
        }
        packet->userData = NULL;
        if (last) {
            last->userData = packet;
        } else {
            host->rescued = packet;
        }
        last = packet;
    }
}

ENetPeer *fh_host_sender(const fh_host *host, int slot) {
    const ENetHost *enet = host->enet;
    if (slot < 0 || (size_t)slot >= enet->peerCount) {
        return NULL;
    }
    ENetPeer *peer = &enet->peers[slot];
    bool is_theirs = peer->state != ENET_PEER_STATE_DISCONNECTED &&
                     fh_address_equal(peer->address, enet->receivedAddress);
    return is_theirs ? peer : NULL;
}

/* A datagram for ENet to skip makes this return 1. */
static int filter_datagram(ENetHost *enet, ENetEvent *event) {
    (void)event;
    fh_host *host = enet->compressor.context;
    host->datagrams_received++;
    fh_host_sockets_note_datagram(&host->sockets, enet);
    ENetPeer *peer = NULL;
    bool hangs_up = false;
    if (!fh_tunnels_screen(host) || fh_fast_path_take(host) ||
        !fh_connect_filter_accepts(host, &peer, &hangs_up)) {
        return 1;
    }
    if (peer) {
        meter_sent_bytes(host);
        fh_host_slot(host, peer)->bytes_received += enet->receivedDataLength;
        if (hangs_up && !host->rescued && fh_host_slot(host, peer)->peer != FH_NO_PEER) {
            rescue_messages(host, peer);
        }
    }
    return 0;
}

static void configure(fh_host *host) {
    ENetHost *enet = host->enet;
    enet->mtu = FH_MAX_DATAGRAM_BYTES;
    enet->maximumPacketSize = FH_MAX_RELIABLE_BYTES;
    /* ENet's own seed includes a pointer, which would keep a run from repeating. */
    fh_enet_enter();
    enet->randomSeed = (uint32_t)fh_scramble(fh_hash_add(enet_time_get(), enet->address.port));
    fh_enet_leave();
    enet->intercept = filter_datagram;
    enet_host_compress(enet, &(ENetCompressor){.context = host, .compress = before_datagram});
    for (size_t i = 0; i < enet->peerCount; i++) {
        enet->peers[i].mtu = enet->mtu;
        host->slots[i].peer = FH_NO_PEER;
    }
}

static bool open_host(fh_host *host, ENetAddress address, size_t slot_count, fh_error *error) {
    host->slots = calloc(slot_count, sizeof *host->slots);
    host->peers = calloc((size_t)host->max_peers, sizeof(ENetPeer *));
    if (!host->slots || !host->peers) {
        return fh_fail_memory(error);
    }
    host->enet = enet_host_create(NULL, slot_count, FH_ENET_CHANNELS, 0, 0);
    if (!host->enet) {
        return fh_fail(error, FH_ERROR_NETWORK, "cannot open a socket: %s", fh_socket_failure());
    }
    host->addressee = host->enet->peers;
    if (!fh_host_sockets_open(&host->sockets, host->enet, address, error)) {
        return false;
    }
    configure(host);
    return true;
}

fh_host *fh_host_create(ENetAddress address, int max_peers, int spare_slots, fh_error *error) {
    fh_host *host = calloc(1, sizeof *host);
    if (!host || enet_initialize() != 0) {
        free(host);
        (void)fh_fail_memory(error);
        return NULL;
    }
    host->max_peers = max_peers;
    int slots = max_peers + spare_slots;
    slots = slots < ENET_PROTOCOL_MAXIMUM_PEER_ID ? slots : ENET_PROTOCOL_MAXIMUM_PEER_ID;
    if (!open_host(host, address, (size_t)slots, error)) {
        fh_host_destroy(host);
        return NULL;
    }
    return host;
}

/* Queues a hang-up that needs no answer. */
static void queue_disconnect(fh_host *host, ENetPeer *peer) {
    ENetProtocol command = {0};
    command.header.command =
        ENET_PROTOCOL_COMMAND_DISCONNECT | ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED;
    command.header.channelID = 0xFF;
    command.disconnect.data = ENET_HOST_TO_NET_32(fh_host_slot(host, peer)->reason);
    (void)enet_peer_queue_outgoing_command(peer, &command, NULL, 0, 0);
}

/* Several times over, since nobody will be here to repeat a lost one. */
static void disconnect_all(fh_host *host) {
    fh_host_flush(host);
    for (int round = 0; round < DISCONNECT_REPEATS; round++) {
        for (size_t i = 0; i < host->enet->peerCount; i++) {
            ENetPeer *peer = &host->enet->peers[i];
            if (peer->state >= ENET_PEER_STATE_CONNECTED &&
                peer->state <= ENET_PEER_STATE_DISCONNECTING) {
                queue_disconnect(host, peer);
            }
        }
        fh_host_flush(host);
    }
}

void fh_host_destroy(fh_host *host) {
    if (host->enet) {
        disconnect_all(host);
        fh_tunnels_free(host);
        for (size_t i = 0; i < host->enet->peerCount; i++) {
            fh_halves_free(&host->slots[i]);
        }
        fh_host_sockets_close(&host->sockets, host->enet);
        enet_host_destroy(host->enet);
    }
    while (host->rescued) {
        ENetPacket *next = host->rescued->userData;
        enet_packet_destroy(host->rescued);
        host->rescued = next;
    }
    enet_packet_destroy(host->pending.packet);
    enet_packet_destroy(host->lent);
    free(host->fast_path);
    free(host->outbox);
    free(host->slots);
    free(host->peers);
    free(host);
    enet_deinitialize();
}

/* ENet 1.3.17 fails at an oversized datagram, but 1.3.18 skips it without a word. Either way it has
 * overwritten the end of ENet's buffer, where this mark is kept. Senders cannot know its value. */
static uint8_t *mark_of(const fh_host *host) {
    return host->enet->packetData[0] + sizeof host->enet->packetData[0] - sizeof(uintptr_t);
}

bool fh_host_service(fh_host *host) {
    uintptr_t mark = (uintptr_t)host;
    memcpy(mark_of(host), &mark, sizeof mark);
    uint64_t before = host->datagrams_received;
    fh_host_sockets_begin_pass(&host->sockets, host->enet);
    fh_enet_enter();
    fh_outbox_flush(host);
    int result = enet_host_service(host->enet, &host->pending, 0);
    fh_enet_leave();
    meter_sent_bytes(host);
    bool is_at_limit = host->datagrams_received - before >= READS_A_PASS;
    bool was_oversized = memcmp(mark_of(host), &mark, sizeof mark) != 0;
    host->datagrams_received += was_oversized;
    host->datagrams_dropped += was_oversized;
    /* No failure is a reason to stop. ENet also stops reading at any event but a message. */
    bool has_more = result < 0 || is_at_limit || was_oversized ||
                    (result > 0 && host->pending.type != ENET_EVENT_TYPE_RECEIVE);
    return fh_host_sockets_end_pass(&host->sockets, !has_more);
}

void fh_host_flush(fh_host *host) {
    fh_enet_enter();
    fh_outbox_flush(host);
    enet_host_flush(host->enet);
    fh_enet_leave();
    meter_sent_bytes(host);
    fh_tunnels_flush(host);
}

/* ENet doubles its wait with each loss, which on a lossy link stalls a stream for many seconds. */
static uint32_t longest_wait(const ENetPeer *peer, const ENetOutgoingCommand *command) {
    uint32_t round_trip = peer->roundTripTime + 4 * peer->roundTripTimeVariance;
    round_trip = round_trip < LONGEST_ROUND_TRIP_MS ? round_trip : LONGEST_ROUND_TRIP_MS;
    /* A handshake or a change to the world is small, and all else waits for it. So it is repeated
     * before its answer could have come. */
    bool is_urgent = (command->packet || peer->state == ENET_PEER_STATE_CONNECTING) &&
                     peer->reliableDataInTransit <= URGENT_BYTES;
    uint32_t wait = is_urgent ? round_trip / 4 : round_trip;
    uint32_t least = is_urgent ? URGENT_RETRY_MS : LONGEST_RETRY_MS;
    return wait > least ? wait : least;
}

static void hurry_retries(ENetPeer *peer, uint32_t now_ms) {
    for (ENetListIterator node = enet_list_begin(&peer->sentReliableCommands);
         node != enet_list_end(&peer->sentReliableCommands); node = enet_list_next(node)) {
        ENetOutgoingCommand *command = (ENetOutgoingCommand *)node;
        uint32_t longest = longest_wait(peer, command);
        if (command->roundTripTimeout > longest) {
            command->roundTripTimeout = longest;
            peer->nextTimeout = now_ms;
        }
    }
}

void fh_host_tend(fh_host *host) {
    ENetHost *enet = host->enet;
    uint32_t now_ms = enet->serviceTime;
    if (now_ms - host->tended_ms < TEND_INTERVAL_MS) {
        return;
    }
    host->tended_ms = now_ms;
    for (size_t i = 0; i < enet->peerCount; i++) {
        ENetPeer *peer = &enet->peers[i];
        bool is_numbered = host->slots[i].peer != FH_NO_PEER;
        if (peer->state == ENET_PEER_STATE_DISCONNECTED && !is_numbered) {
            host->slots[i] = (fh_slot){.peer = FH_NO_PEER};
            continue;
        }
        hurry_retries(peer, now_ms);
        if (!is_numbered) {
            fh_connect_filter_update(host, peer, now_ms);
        }
    }
}

/* ENet's pings only time its retries, and each costs both ends a datagram. At its own 500 ms, any
 * pause of the server's would put all of them into one tick, and keep them together from then on.
 */
static uint32_t ping_interval_ms(const ENetPeer *peer) {
    return LEAST_PING_INTERVAL_MS +
           (uint32_t)(fh_scramble(peer->connectID) % LEAST_PING_INTERVAL_MS);
}

int fh_host_admit(fh_host *host, ENetPeer *peer) {
    peer->mtu = peer->mtu < FH_MAX_DATAGRAM_BYTES ? FH_SMALL_DATAGRAM_BYTES : FH_MAX_DATAGRAM_BYTES;
    enet_peer_timeout(peer, 0, SILENCE_MS, SILENCE_MS);
    enet_peer_ping_interval(peer, ping_interval_ms(peer));
    fh_slot *slot = fh_host_slot(host, peer);
    for (int number = 0; number < host->max_peers && slot->peer == FH_NO_PEER; number++) {
        if (!host->peers[number]) {
            host->peers[number] = peer;
            *slot = (fh_slot){.peer = number};
            ENetAddress origin = fh_host_origin(host, peer->address);
            (void)enet_address_get_host_ip(&origin, slot->address, sizeof slot->address);
            slot->port = origin.port;
            fh_tunnels_note_peer(host, peer);
        }
    }
    return slot->peer;
}

void fh_host_release(fh_host *host, ENetPeer *peer) {
    fh_outbox_release(host, peer);
    fh_slot *slot = fh_host_slot(host, peer);
    if (slot->peer != FH_NO_PEER) {
        host->peers[slot->peer] = NULL;
    }
    if (host->rescued_peer == slot->peer) {
        host->rescued_peer = FH_NO_PEER;
    }
    fh_halves_free(slot);
    *slot = (fh_slot){.peer = FH_NO_PEER};
}

bool fh_peer_send(ENetPeer *peer, uint8_t channel, fh_delivery delivery, const uint8_t *bytes,
                  size_t size) {
    ENetPacket *packet = enet_packet_create(bytes, size,
                                            delivery == FH_RELIABLE ? ENET_PACKET_FLAG_RELIABLE
                                                                    : ENET_PACKET_FLAG_UNSEQUENCED);
    if (!packet || enet_peer_send(peer, channel, packet) != 0) {
        enet_packet_destroy(packet);
        return false;
    }
    return true;
}

void fh_peer_disconnect(ENetPeer *peer, void (*how)(ENetPeer *, enet_uint32), uint32_t reason) {
    fh_enet_enter();
    how(peer, reason);
    fh_enet_leave();
}

void fh_peer_open_throttle(ENetPeer *peer) {
    peer->packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
    peer->packetThrottleLimit = ENET_PEER_PACKET_THROTTLE_SCALE;
    peer->packetThrottleDeceleration = 0;
    if (peer->incomingBandwidth != 0) {
        peer->incomingBandwidth = 0;
        peer->host->bandwidthLimitedPeers--;
    }
}
