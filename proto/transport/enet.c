#include "platform/platform.h"
#include "proto/transport/host.h"
#include "shared/base/report.h"

#include <stdlib.h>
#include <string.h>

enum {
    PASSES_A_POLL = 256,
    DATAGRAMS_A_POLL = 2048,
    DATAGRAMS_A_POLL_FOR_A_PEER = 32,
    BUFFER_BYTES_FOR_A_PEER = 2048
};

static void check_receive_buffer(const fh_host *host, fh_logger logger) {
    int given = fh_socket_receive_buffer_bytes(host->sockets.handles[0]);
    if (given >= 0 && given < FH_SOCKET_BUFFER_BYTES &&
        given < host->max_peers * BUFFER_BYTES_FOR_A_PEER) {
        fh_log(logger, FH_LOG_WARNING,
               "the system gave a receive buffer of only %d KiB, so a full server may lose inputs; "
               "on Linux, run: sysctl -w net.core.rmem_max=%d",
               given / 1024, FH_SOCKET_BUFFER_BYTES);
    }
}

static void *open_listening(void *user, const fh_host_def *def, fh_error *error) {
    (void)user;
    if (def->max_peers < 1 || def->max_peers > ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        fh_error_set(error, FH_ERROR_LIMIT, "a host has 1 to %d peers, not %d",
                     ENET_PROTOCOL_MAXIMUM_PEER_ID, def->max_peers);
        return NULL;
    }
    ENetAddress address;
    if (!fh_address_parse(def->address ? def->address : "", def->port, &address, error)) {
        return NULL;
    }
    fh_host *host = fh_host_create(address, def->max_peers,
                                   FH_HALF_OPEN_CONNECTIONS + def->max_peers / 4, error);
    if (host) {
        host->is_listening = true;
        /* It can do without these two. */
        host->fast_path = calloc(1, sizeof *host->fast_path);
        host->outbox = fh_outbox_create(def->max_peers);
        fh_host_sockets_answer_as_dialled(&host->sockets, host->enet);
        host->enet->maximumWaitingData = FH_MAX_WAITING_BYTES_FROM_A_CLIENT;
        /* ENet's own limit would take all tunnels for one address. */
        host->max_peers_per_address =
            def->max_peers_per_address > 0 ? (size_t)def->max_peers_per_address : SIZE_MAX;
        check_receive_buffer(host, def->logger);
    }
    return host;
}

static void *open_connecting(void *user, const fh_host_def *def, fh_error *error) {
    (void)user;
    ENetAddress server;
    if (!fh_address_of_server(def->address ? def->address : "", &server, error)) {
        return NULL;
    }
    fh_host *host = fh_host_create(fh_address_toward(server), 1, 0, error);
    if (!host) {
        return NULL;
    }
    host->enet->maximumWaitingData = FH_MAX_WAITING_BYTES_FROM_A_SERVER;
    host->max_peers_per_address = 0; /* nobody may connect to a client */
    if (def->small_datagrams) {
        host->enet->mtu = host->enet->peers[0].mtu = FH_SMALL_DATAGRAM_BYTES;
    }
    ENetPeer *peer = enet_host_connect(host->enet, &server, FH_ENET_CHANNELS, 0);
    if (!peer) {
        fh_host_destroy(host);
        (void)fh_fail_memory(error);
        return NULL;
    }
    (void)fh_host_admit(host, peer);
    return host;
}

static void close_host(void *host) {
    if (host) {
        fh_host_destroy(host);
    }
}

static bool lend(fh_host *host, int peer, ENetPacket *packet, fh_net_event *event) {
    if (peer == FH_NO_PEER) {
        enet_packet_destroy(packet);
        return false;
    }
    host->lent = packet;
    bool is_reliable = packet->flags & ENET_PACKET_FLAG_RELIABLE;
    *event = (fh_net_event){FH_NET_MESSAGE, peer, is_reliable ? FH_RELIABLE : FH_UNSEQUENCED,
                            packet->data, packet->dataLength};
    return true;
}

/* False if the caller has no need to hear of it. */
static bool translate(fh_host *host, ENetEvent from, fh_net_event *event) {
    fh_slot *slot = fh_host_slot(host, from.peer);
    int peer = slot->peer;
    if (from.type == ENET_EVENT_TYPE_RECEIVE) {
        bool is_half = peer != FH_NO_PEER && fh_is_half(from.packet, from.channelID);
        ENetPacket *packet = is_half ? fh_halves_join(slot, from.packet) : from.packet;
        return packet && lend(host, peer, packet, event);
    }
    if (from.type == ENET_EVENT_TYPE_DISCONNECT) {
        fh_host_release(host, from.peer);
        *event = (fh_net_event){FH_NET_DISCONNECTED, peer, .reason = from.data};
        return peer != FH_NO_PEER;
    }
    peer =
        from.peer->channelCount == FH_ENET_CHANNELS ? fh_host_admit(host, from.peer) : FH_NO_PEER;
    if (peer == FH_NO_PEER) {
        fh_peer_disconnect(from.peer, enet_peer_disconnect, 0);
        return false;
    }
    enet_peer_throttle_configure(from.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    *event = (fh_net_event){FH_NET_CONNECTED, peer};
    return true;
}

/* Reads more from the sockets. False when this poll has had all that it gets. */
static bool drain(fh_host *host) {
    if (host->passes == 0) {
        const fh_host_gateway *gateway = fh_host_gateway_of(host);
        if (gateway) {
            gateway->receive(gateway->user);
        }
        fh_host_sockets_begin_poll(&host->sockets);
        host->drain_limit = host->datagrams_received + DATAGRAMS_A_POLL +
                            (uint64_t)host->max_peers * DATAGRAMS_A_POLL_FOR_A_PEER;
    } else if (host->is_drained || host->passes == PASSES_A_POLL ||
               host->datagrams_received >= host->drain_limit) {
        host->passes = 0;
        fh_host_tend(host);
        return false;
    }
    host->passes++;
    host->is_drained = !fh_host_service(host);
    return true;
}

static bool poll_host(void *self, double now, fh_net_event *event) {
    (void)now;
    fh_host *host = self;
    enet_packet_destroy(host->lent);
    host->lent = NULL;
    for (;;) {
        if (fh_fast_path_next(host, event)) {
            return true;
        }
        if (host->rescued) {
            ENetPacket *packet = host->rescued;
            host->rescued = packet->userData;
            if (lend(host, host->rescued_peer, packet, event)) {
                return true;
            }
        } else if (host->pending.type != ENET_EVENT_TYPE_NONE) {
            ENetEvent next = host->pending;
            host->pending = (ENetEvent){0};
            if (translate(host, next, event)) {
                return true;
            }
        } else if (enet_host_check_events(host->enet, &host->pending) <= 0 && !drain(host)) {
            return false;
        }
    }
}

static ENetPeer *peer_numbered(const fh_host *host, int peer) {
    return peer >= 0 && peer < host->max_peers ? host->peers[peer] : NULL;
}

static bool send_message(void *self, int number, fh_delivery delivery, const uint8_t *bytes,
                         size_t size) {
    ENetPeer *peer = peer_numbered(self, number);
    bool is_reliable = delivery == FH_RELIABLE;
    if (!peer || size > (is_reliable ? FH_MAX_RELIABLE_BYTES : FH_MAX_UNSEQUENCED_BYTES)) {
        return false;
    }
    if (!is_reliable && fh_outbox_hold(self, peer, bytes, size)) {
        return true;
    }
    fh_outbox_release(self, peer);
    if (!(is_reliable ? fh_peer_send(peer, FH_RELIABLE, FH_RELIABLE, bytes, size)
                      : fh_halves_send(fh_host_slot(self, peer), peer, bytes, size))) {
        return false;
    }
    fh_peer_open_throttle(peer);
    return true;
}

static void flush_host(void *host) {
    fh_host_flush(host);
}

static void disconnect_peer(void *host, int number, uint32_t reason) {
    ENetPeer *peer = peer_numbered(host, number);
    if (peer) {
        fh_host_release(host, peer);
        fh_host_slot(host, peer)->reason = reason;
        fh_peer_disconnect(peer, enet_peer_disconnect_later, reason);
    }
}

static void confine_peer(void *host, int number, bool confined) {
    ENetPeer *peer = peer_numbered(host, number);
    if (peer) {
        fh_host_slot(host, peer)->is_confined = confined;
    }
}

static size_t reliable_bytes_in(ENetList *commands) {
    size_t bytes = 0;
    for (ENetListIterator node = enet_list_begin(commands); node != enet_list_end(commands);
         node = enet_list_next(node)) {
        const ENetOutgoingCommand *command = (const ENetOutgoingCommand *)node;
        if (command->command.header.command & ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE) {
            bytes += command->fragmentLength;
        }
    }
    return bytes;
}

static void describe_peer(void *host, int number, fh_peer_info *info) {
    *info = (fh_peer_info){0};
    ENetPeer *peer = peer_numbered(host, number);
    if (peer) {
        const fh_slot *slot = fh_host_slot(host, peer);
        memcpy(info->host, slot->address, sizeof slot->address);
        info->port = slot->port;
        info->bytes_sent = slot->bytes_sent;
        info->bytes_received = slot->bytes_received;
        info->reliable_backlog_bytes = reliable_bytes_in(&peer->outgoingCommands) +
                                       reliable_bytes_in(&peer->sentReliableCommands);
#if ENET_VERSION >= ENET_VERSION_CREATE(1, 3, 18)
        info->reliable_backlog_bytes += reliable_bytes_in(&peer->outgoingSendReliableCommands);
#endif
    }
}

static void describe_host(void *self, fh_host_info *info) {
    const fh_host *host = self;
    *info = (fh_host_info){.port = host->enet->address.port,
                           .datagrams_received = host->datagrams_received,
                           .datagrams_dropped = host->datagrams_dropped,
                           .half_open = host->half_open,
                           .turned_away = host->turned_away};
    (void)enet_address_get_host_ip(&host->enet->address, info->host, sizeof info->host);
}

static void wait_for_traffic(void *self, double seconds) {
    fh_host *host = self;
    const fh_host_gateway *gateway = fh_host_gateway_of(host);
    fh_host_sockets_wait(&host->sockets, gateway ? &gateway->waitable : NULL, seconds);
}

const fh_transport *fh_enet_transport(void) {
    static const fh_transport table = {
        .listen = open_listening,
        .connect = open_connecting,
        .close = close_host,
        .poll = poll_host,
        .send = send_message,
        .flush = flush_host,
        .disconnect = disconnect_peer,
        .peer_info = describe_peer,
        .host_info = describe_host,
        .wait = wait_for_traffic,
        .confine = confine_peer,
    };
    return &table;
}
