#include "proto/transport/sockets.h"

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

void fh_host_sockets_wait(fh_host_sockets *sockets, double seconds) {
    fh_sockets_wait(sockets->handles, sockets->count, seconds, sockets->is_readable);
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
        fh_host_sockets_wait(sockets, 0);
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
    for (int i = 1; i < sockets->count; i++) {
        if (sockets->local_hosts[i] == local_host) {
            return i;
        }
    }
    int place = spare_place(sockets, enet);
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
    int place = 0;
    if (has_read_wildcard(sockets, enet)) {
        /* It may have come after the peek, or behind one that ENet threw away. */
        ENetAddress peeked = {sockets->last.remote_host, sockets->last.remote_port};
        if (!fh_address_equal(peeked, enet->receivedAddress)) {
            return false;
        }
        place = place_of_address(sockets, enet, sockets->last.local_host);
    } else {
        while ((ENetSocket)sockets->handles[place] != enet->socket) {
            place++;
        }
    }
    /* ENet is about to take one of these. */
    for (ENetPeer *peer = enet->peers; peer < enet->peers + enet->peerCount; peer++) {
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            peer->data = &sockets->handles[place];
        }
    }
    return true;
}

void fh_host_sockets_aim(fh_host_sockets *sockets, const ENetPeer *peer) {
    const fh_socket *handle = peer->data;
    if (handle) {
        peer->host->socket = (ENetSocket)*handle;
        sockets->was_diverted |= handle != &sockets->handles[sockets->reading];
    }
}
