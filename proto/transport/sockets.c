#include "proto/transport/sockets.h"

#include <string.h>

bool fh_host_sockets_open(fh_host_sockets *sockets, ENetHost *enet, ENetAddress address,
                          fh_error *error) {
    enet_socket_destroy(enet->socket);
    enet->socket = fh_socket_open(&address, error);
    enet->address = address;
    *sockets = (fh_host_sockets){.count = 1, .handles = {enet->socket}};
    return enet->socket != ENET_SOCKET_NULL;
}

void fh_host_sockets_close(fh_host_sockets *sockets, ENetHost *enet) {
    for (int i = 0; i < sockets->count; i++) {
        fh_socket_close((ENetSocket)sockets->handles[i]);
    }
    enet->socket = ENET_SOCKET_NULL;
}

void fh_host_sockets_answer_as_dialled(fh_host_sockets *sockets, const ENetHost *enet) {
    sockets->is_wildcard =
        enet->address.host == ENET_HOST_ANY && fh_socket_report_ends(sockets->handles[0]);
}

void fh_host_sockets_wait(fh_host_sockets *sockets, const fh_socket *other, double seconds) {
    fh_socket handles[FH_MAX_HOST_SOCKETS + 1];
    memcpy(handles, sockets->handles, sizeof sockets->handles);
    handles[sockets->count] = other ? *other : 0;
    fh_sockets_wait(handles, sockets->count + (other != NULL), seconds, sockets->is_readable);
}

/* The socket that is bound to just that address, or else 0. */
static int place_of(const fh_host_sockets *sockets, uint32_t local_host) {
    int place = sockets->count - 1;
    while (place > 0 && sockets->local_hosts[place] != local_host) {
        place--;
    }
    return place;
}

void fh_host_sockets_expect(fh_host_sockets *sockets, uint32_t local_host) {
    int place = place_of(sockets, local_host);
    sockets->is_readable[place] = true;
    /* The last peek may have found the socket empty. */
    if (sockets->is_wildcard && place == 0 && sockets->next.remote_port == 0) {
        sockets->next = fh_socket_peek(sockets->handles[0]);
    }
}

void fh_host_sockets_send(const fh_host_sockets *sockets, fh_datagram_ends ends,
                          const uint8_t *bytes, size_t size) {
    if (ends.local_host) {
        fh_socket_send_between(sockets->handles[0], ends, bytes, size);
    } else {
        ENetBuffer buffer = {.data = (void *)bytes, .dataLength = size};
        (void)enet_socket_send((ENetSocket)sockets->handles[0],
                               &(ENetAddress){ends.remote_host, ends.remote_port}, &buffer, 1);
    }
}

/* They take turns, so that a flood at one address does not starve the others. */
static bool turn_to_readable(fh_host_sockets *sockets) {
    for (int tried = 0; tried < sockets->count; tried++) {
        sockets->reading = (sockets->reading + 1) % sockets->count;
        if (sockets->is_readable[sockets->reading]) {
            return true;
        }
    }
    return false;
}

void fh_host_sockets_begin_poll(fh_host_sockets *sockets) {
    if (sockets->count > 1) {
        fh_host_sockets_wait(sockets, NULL, 0);
        (void)turn_to_readable(sockets);
    }
}

void fh_host_sockets_begin_pass(fh_host_sockets *sockets, ENetHost *enet) {
    enet->socket = (ENetSocket)sockets->handles[sockets->reading];
    sockets->was_diverted = false;
    if (sockets->is_wildcard && sockets->reading == 0) {
        sockets->next = fh_socket_peek(sockets->handles[0]);
    }
}

/* ENet sends before it reads, so a pass that was diverted may not have read its socket at all. */
bool fh_host_sockets_end_pass(fh_host_sockets *sockets, bool is_drained) {
    bool *is_readable = &sockets->is_readable[sockets->reading];
    *is_readable = !is_drained || (sockets->was_diverted && *is_readable);
    return turn_to_readable(sockets);
}

static bool has_read_wildcard(const fh_host_sockets *sockets, const ENetHost *enet) {
    return sockets->is_wildcard && enet->socket == (ENetSocket)sockets->handles[0];
}

void fh_host_sockets_note_datagram(fh_host_sockets *sockets, const ENetHost *enet) {
    if (has_read_wildcard(sockets, enet)) {
        sockets->last = sockets->next;
        sockets->next = fh_socket_peek(sockets->handles[0]);
    }
}

static int place_of_socket(const fh_host_sockets *sockets, ENetSocket socket) {
    int place = 0;
    while ((ENetSocket)sockets->handles[place] != socket) {
        place++;
    }
    return place;
}

/* A datagram may have come after the peek, or behind one that ENet threw away. */
static bool was_peeked(const fh_host_sockets *sockets, const ENetHost *enet) {
    return fh_address_equal((ENetAddress){sockets->last.remote_host, sockets->last.remote_port},
                            enet->receivedAddress);
}

fh_datagram_ends fh_host_sockets_ends(const fh_host_sockets *sockets, const ENetHost *enet) {
    if (has_read_wildcard(sockets, enet) && was_peeked(sockets, enet)) {
        return sockets->last;
    }
    return (fh_datagram_ends){sockets->local_hosts[place_of_socket(sockets, enet->socket)],
                              enet->receivedAddress.host, enet->receivedAddress.port};
}

/* A new place, or else that of a socket with no peers, or else 0. */
static int spare_place(const fh_host_sockets *sockets, const ENetHost *enet) {
    if (sockets->count < FH_MAX_HOST_SOCKETS) {
        return sockets->count;
    }
    bool has_peers[FH_MAX_HOST_SOCKETS] = {false};
    for (const ENetPeer *peer = enet->peers; peer < enet->peers + enet->peerCount; peer++) {
        if (peer->state != ENET_PEER_STATE_DISCONNECTED) {
            has_peers[(const fh_socket *)peer->data - sockets->handles] = true;
        }
    }
    int place = sockets->count - 1;
    while (place > 0 && has_peers[place]) {
        place--;
    }
    return place;
}

/* Failing a socket of its own, the address gets the wildcard, which may well do. */
static int place_of_address(fh_host_sockets *sockets, const ENetHost *enet, uint32_t local_host) {
    int place = place_of(sockets, local_host);
    if (place > 0) {
        return place;
    }
    place = spare_place(sockets, enet);
    ENetAddress address = {local_host, enet->address.port};
    ENetSocket socket = place > 0 ? fh_socket_open_beside((ENetSocket)sockets->handles[0], address)
                                  : ENET_SOCKET_NULL;
    if (socket == ENET_SOCKET_NULL) {
        return 0;
    }
    if (place < sockets->count) {
        fh_socket_close((ENetSocket)sockets->handles[place]);
    } else {
        sockets->count++;
    }
    sockets->handles[place] = socket;
    sockets->local_hosts[place] = local_host;
    return place;
}

bool fh_host_sockets_take_request(fh_host_sockets *sockets, ENetHost *enet) {
    if (!sockets->is_wildcard) {
        return true;
    }
    int place = place_of_socket(sockets, enet->socket);
    if (place == 0) {
        if (!was_peeked(sockets, enet)) {
            return false;
        }
        place = place_of_address(sockets, enet, sockets->last.local_host);
    }
    /* ENet is about to take one of these. */
    for (ENetPeer *peer = enet->peers; peer < enet->peers + enet->peerCount; peer++) {
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            peer->data = &sockets->handles[place];
        }
    }
    return true;
}

fh_socket fh_host_sockets_of(const fh_host_sockets *sockets, const ENetPeer *peer) {
    return peer->data ? *(const fh_socket *)peer->data : sockets->handles[0];
}

void fh_host_sockets_aim(fh_host_sockets *sockets, const ENetPeer *peer) {
    const fh_socket *handle = peer->data;
    if (handle) {
        peer->host->socket = (ENetSocket)*handle;
        sockets->was_diverted |= handle != &sockets->handles[sockets->reading];
    }
}
