#include "proto/transport/host.h"

#include "shared/base/arena.h"
#include "shared/base/report.h"

#include <stdlib.h>
#include <string.h>

struct fh_tunnel {
    fh_host *host;
    fh_tunnel *previous, *next;
    ENetSocket socket;
    ENetAddress address, origin;
    fh_datagram_sink outlet;
    ENetPeer *peer; /* the last that it carried, whose slot may be another's by now */
    int unread;     /* datagrams that the host has sent to it */
};

struct fh_tunnels {
    fh_host_gateway gateway;
    fh_tunnel *first;
    bool may_substitute; /* for the datagram that is being shown to the gateway */
    uint8_t substitute[FH_MAX_DATAGRAM_BYTES];
    fh_tunnel *by_port[UINT16_MAX + 1];
};

bool fh_host_attach_gateway(fh_host *host, const fh_host_gateway *gateway, fh_error *error) {
    host->tunnels = fh_allocate(sizeof *host->tunnels, error);
    if (host->tunnels) {
        host->tunnels->gateway = *gateway;
    }
    return host->tunnels != NULL;
}

void fh_host_answer(const fh_host *host, fh_datagram_ends ends, const uint8_t *bytes, size_t size) {
    fh_host_sockets_send(&host->sockets, ends, bytes, size);
}

fh_tunnel *fh_tunnel_open(fh_host *host, ENetAddress origin, fh_datagram_sink outlet,
                          fh_error *error) {
    fh_tunnel *tunnel = fh_allocate(sizeof *tunnel, error);
    if (!tunnel) {
        return NULL;
    }
    fh_tunnels *tunnels = host->tunnels;
    *tunnel = (fh_tunnel){host, .next = tunnels->first, .origin = origin, .outlet = outlet,
                          .address = fh_address_to_self((ENetAddress){ENET_HOST_ANY})};
    tunnel->socket = fh_socket_open(&tunnel->address, error);
    ENetAddress to = fh_address_to_self(host->enet->address);
    if (tunnel->socket == ENET_SOCKET_NULL ||
        (enet_socket_connect(tunnel->socket, &to) != 0 &&
         !fh_fail(error, FH_ERROR_NETWORK, "cannot open a tunnel: %s", fh_socket_failure()))) {
        fh_socket_close(tunnel->socket);
        free(tunnel);
        return NULL;
    }
    if (tunnel->next) {
        tunnel->next->previous = tunnel;
    }
    tunnels->first = tunnels->by_port[tunnel->address.port] = tunnel;
    return tunnel;
}

static bool has_peer(const fh_tunnel *tunnel) {
    return tunnel->peer && fh_host_slot(tunnel->host, tunnel->peer)->peer != FH_NO_PEER &&
           fh_address_equal(tunnel->peer->address, tunnel->address);
}

bool fh_tunnel_is_trusted(const fh_tunnel *tunnel) {
    return has_peer(tunnel) && !fh_host_slot(tunnel->host, tunnel->peer)->is_confined;
}

void fh_tunnel_close(fh_tunnel *tunnel) {
    /* Not reset at once, since its hang-up may be waiting in the host's socket. */
    if (has_peer(tunnel)) {
        enet_peer_timeout(tunnel->peer, 1, 1, 1);
    }
    fh_tunnels *tunnels = tunnel->host->tunnels;
    *(tunnel->previous ? &tunnel->previous->next : &tunnels->first) = tunnel->next;
    if (tunnel->next) {
        tunnel->next->previous = tunnel->previous;
    }
    tunnels->by_port[tunnel->address.port] = NULL;
    fh_socket_close(tunnel->socket);
    free(tunnel);
}

/* What is unwrapped from a claimed datagram can take its place, which saves two system calls. A
 * request to connect cannot, since the socket that it comes to decides which one answers. */
void fh_tunnel_send(fh_tunnel *tunnel, const uint8_t *bytes, size_t size) {
    fh_host *host = tunnel->host;
    fh_tunnels *tunnels = host->tunnels;
    if (tunnels->may_substitute && size <= sizeof tunnels->substitute &&
        fh_datagram_slot(bytes, size) >= 0) {
        tunnels->may_substitute = false;
        host->enet->receivedData = memcpy(tunnels->substitute, bytes, size);
        host->enet->receivedDataLength = size;
        host->enet->receivedAddress = tunnel->address;
        return;
    }
    ENetBuffer buffer = {.data = (void *)bytes, .dataLength = size};
    (void)enet_socket_send(tunnel->socket, NULL, &buffer, 1);
    fh_host_sockets_expect(&host->sockets, fh_address_to_self(host->enet->address).host);
}

static fh_tunnel *tunnel_at(const fh_host *host, ENetAddress address) {
    fh_tunnel *tunnel = host->tunnels ? host->tunnels->by_port[address.port] : NULL;
    return tunnel && tunnel->address.host == address.host ? tunnel : NULL;
}

ENetAddress fh_host_origin(const fh_host *host, ENetAddress address) {
    const fh_tunnel *tunnel = tunnel_at(host, address);
    return tunnel ? tunnel->origin : address;
}

const fh_host_gateway *fh_host_gateway_of(const fh_host *host) {
    return host->tunnels ? &host->tunnels->gateway : NULL;
}

bool fh_tunnels_screen(fh_host *host) {
    fh_tunnels *tunnels = host->tunnels;
    const ENetHost *enet = host->enet;
    if (!tunnels || tunnel_at(host, enet->receivedAddress)) {
        return true;
    }
    tunnels->may_substitute = true;
    bool is_claimed =
        tunnels->gateway.claim(tunnels->gateway.user, fh_host_sockets_ends(&host->sockets, enet),
                               enet->receivedData, enet->receivedDataLength);
    bool was_substituted = !tunnels->may_substitute;
    tunnels->may_substitute = false;
    return !is_claimed || was_substituted;
}

void fh_tunnels_note_peer(fh_host *host, ENetPeer *peer) {
    fh_tunnel *tunnel = tunnel_at(host, peer->address);
    if (tunnel) {
        tunnel->peer = peer;
    }
}

void fh_tunnels_note_datagram(fh_host *host, const ENetPeer *addressee) {
    fh_tunnel *tunnel = tunnel_at(host, addressee->address);
    if (tunnel) {
        tunnel->unread++;
    }
}

void fh_tunnels_flush(fh_host *host) {
    if (!host->tunnels) {
        return;
    }
    uint8_t bytes[FH_MAX_DATAGRAM_BYTES];
    ENetBuffer buffer = {.data = bytes, .dataLength = sizeof bytes};
    for (fh_tunnel *tunnel = host->tunnels->first; tunnel; tunnel = tunnel->next) {
        while (tunnel->unread > 0) {
            int size = enet_socket_receive(tunnel->socket, NULL, &buffer, 1);
            if (size <= 0) {
                break;
            }
            tunnel->unread--;
            tunnel->outlet.take(tunnel->outlet.user, bytes, (size_t)size);
        }
    }
    host->tunnels->gateway.tend(host->tunnels->gateway.user);
}

void fh_tunnels_free(fh_host *host) {
    if (host->tunnels) {
        host->tunnels->gateway.detach(host->tunnels->gateway.user);
        free(host->tunnels);
    }
}
