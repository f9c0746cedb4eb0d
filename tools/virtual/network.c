#include "tools/virtual/sockets.h"

#include "proto/link/transit.h"
#include "proto/transport/address.h"
#include "shared/base/report.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    PORTS = 65536,
    FIRST_FREE_PORT = 20000,
    MOST_SOCKETS = 16384,
    FIRST_MACHINE_HOST = 0x7F010001, /* 127.1.0.1 */
    LARGEST_DATAGRAM = 65507
};

struct fh_virtual_socket {
    fh_virtual *network;
    fh_machine *machine; /* NULL for a server's */
    int index;
    ENetAddress address; /* port 0 until it is bound; no two sockets share a port */
    fh_transit arriving; /* labelled with the sender's address */
};

struct fh_machine {
    fh_virtual *network;
    fh_machine *older;
    uint32_t host;
    fh_link link;
    fh_transport transport;
    fh_watcher *watcher;
    void *watcher_user;
    uint16_t port; /* of the socket that last wrote, and of the server that it wrote to */
    ENetAddress server;
};

struct fh_virtual {
    uint64_t seed;
    double now;
    fh_machine *newest_machine;
    fh_machine *opening; /* whose transport is making a host */
    uint32_t machine_count, ports_given;
    fh_virtual_socket *sockets[MOST_SOCKETS];
    fh_virtual_socket *by_port[PORTS];
    uint8_t datagram[LARGEST_DATAGRAM];
};

fh_virtual *fh_virtual_create(uint64_t seed, fh_error *error) {
    fh_virtual **active = fh_virtual_of_this_thread();
    if (*active) {
        fh_error_set(error, FH_ERROR_LIMIT, "this thread already has a virtual network");
        return NULL;
    }
    *active = calloc(1, sizeof **active);
    if (!*active) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    (*active)->seed = seed;
    return *active;
}

void fh_virtual_destroy(fh_virtual *network) {
    if (!network) {
        return;
    }
    for (int i = 0; i < MOST_SOCKETS; i++) {
        if (network->sockets[i]) {
            fh_virtual_close(network->sockets[i]);
        }
    }
    while (network->newest_machine) {
        fh_machine *older = network->newest_machine->older;
        free(network->newest_machine);
        network->newest_machine = older;
    }
    *fh_virtual_of_this_thread() = NULL;
    free(network);
}

double fh_virtual_now(const fh_virtual *network) {
    return network->now;
}

void fh_virtual_advance_to(fh_virtual *network, double now) {
    network->now = now > network->now ? now : network->now;
}

/* ---- Sockets ---- */

ENetSocket fh_virtual_open(fh_virtual *network) {
    for (int i = 0; i < MOST_SOCKETS; i++) {
        if (network->sockets[i]) {
            continue;
        }
        fh_virtual_socket *socket = malloc(sizeof *socket);
        if (!socket) {
            return ENET_SOCKET_NULL;
        }
        *socket = (fh_virtual_socket){network, network->opening, i};
        network->sockets[i] = socket;
        return FH_FIRST_VIRTUAL_SOCKET + i;
    }
    errno = EMFILE;
    return ENET_SOCKET_NULL;
}

fh_virtual_socket *fh_virtual_find(const fh_virtual *network, ENetSocket handle) {
    bool is_ours =
        handle >= FH_FIRST_VIRTUAL_SOCKET && handle < FH_FIRST_VIRTUAL_SOCKET + MOST_SOCKETS;
    return is_ours ? network->sockets[handle - FH_FIRST_VIRTUAL_SOCKET] : NULL;
}

int fh_virtual_bind(fh_virtual_socket *socket, const ENetAddress *address) {
    fh_virtual *network = socket->network;
    ENetAddress bound = address ? *address : (ENetAddress){0};
    if (network->by_port[bound.port]) {
        errno = EADDRINUSE;
        return -1;
    }
    while (bound.port == 0 || network->by_port[bound.port]) {
        bound.port =
            (uint16_t)(FIRST_FREE_PORT + network->ports_given++ % (PORTS - FIRST_FREE_PORT));
    }
    if (socket->machine) {
        bound.host = socket->machine->host;
    }
    network->by_port[socket->address.port] = NULL;
    network->by_port[bound.port] = socket;
    socket->address = bound;
    return 0;
}

int fh_virtual_get_address(const fh_virtual_socket *socket, ENetAddress *address) {
    *address = socket->address;
    return 0;
}

void fh_virtual_close(fh_virtual_socket *socket) {
    socket->network->by_port[socket->address.port] = NULL;
    socket->network->sockets[socket->index] = NULL;
    fh_transit_clear(&socket->arriving);
    free(socket);
}

static void post(fh_virtual_socket *receiver, ENetAddress from, double arrival, const void *bytes,
                 size_t size) {
    if (receiver) {
        from = fh_address_to_self(from);
        fh_transit_add(&receiver->arriving, arrival, (uint64_t)from.host << 16 | from.port, bytes,
                       size);
    }
}

static void carry(fh_virtual_socket *sender, fh_virtual_socket *receiver, size_t size) {
    fh_virtual *network = sender->network;
    fh_way way = sender->machine ? FH_UP : FH_DOWN;
    fh_machine *machine = way == FH_UP || !receiver ? sender->machine : receiver->machine;
    double arrivals[2] = {network->now};
    int copies = 1;
    if (machine) {
        if (machine->watcher &&
            !machine->watcher(machine->watcher_user, way, network->datagram, &size)) {
            return;
        }
        copies = fh_link_carry(&machine->link, way, network->now, size, arrivals);
    }
    for (int i = 0; i < copies; i++) {
        post(receiver, sender->address, arrivals[i], network->datagram, size);
    }
}

int fh_virtual_send(fh_virtual_socket *socket, const ENetAddress *to, const ENetBuffer *buffers,
                    size_t count) {
    fh_virtual *network = socket->network;
    size_t size = 0;
    for (size_t i = 0; i < count; size += buffers[i++].dataLength) {
        if (buffers[i].dataLength > LARGEST_DATAGRAM - size) {
            errno = EMSGSIZE;
            return -1;
        }
        if (buffers[i].dataLength > 0) {
            memcpy(network->datagram + size, buffers[i].data, buffers[i].dataLength);
        }
    }
    if (socket->address.port == 0) {
        (void)fh_virtual_bind(socket, NULL);
    }
    if (socket->machine) {
        socket->machine->port = socket->address.port;
        socket->machine->server = *to;
    }
    carry(socket, network->by_port[to->port], size);
    return (int)size;
}

int fh_virtual_receive(fh_virtual_socket *socket, ENetAddress *from, const ENetBuffer *buffer) {
    const fh_transit_datagram *parcel = fh_transit_next(&socket->arriving);
    if (!parcel || parcel->arrival > socket->network->now) {
        return 0;
    }
    int size = -1; /* as ENet reports one that was cut short */
    if (parcel->size <= buffer->dataLength) {
        memcpy(buffer->data, parcel->bytes, parcel->size);
        *from = (ENetAddress){(uint32_t)(parcel->label >> 16), (uint16_t)parcel->label};
        size = (int)parcel->size;
    }
    fh_transit_remove_next(&socket->arriving);
    return size;
}

/* ---- Machines ---- */

static void *connect_from_machine(void *user, const fh_host_def *def, fh_error *error) {
    fh_machine *machine = user;
    const fh_transport *enet = fh_enet_transport();
    machine->network->opening = machine;
    void *host = enet->connect(enet->user, def, error);
    machine->network->opening = NULL;
    return host;
}

fh_machine *fh_machine_create(fh_virtual *network, const fh_link_spec *spec, fh_error *error) {
    fh_machine *machine = malloc(sizeof *machine);
    if (!machine) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    *machine = (fh_machine){
        .network = network,
        .older = network->newest_machine,
        .host = ENET_HOST_TO_NET_32(FIRST_MACHINE_HOST + network->machine_count),
        .link = fh_link_from(spec, network->seed, network->machine_count, network->now),
        .transport = *fh_enet_transport(),
    };
    machine->transport.connect = connect_from_machine;
    machine->transport.wait = NULL;
    machine->transport.user = machine;
    network->newest_machine = machine;
    network->machine_count++;
    return machine;
}

const fh_transport *fh_machine_transport(fh_machine *machine) {
    return &machine->transport;
}

fh_link *fh_machine_link(fh_machine *machine) {
    return &machine->link;
}

void fh_machine_block(fh_machine *machine, fh_way way, double seconds) {
    machine->link.lanes[way].blocked_until = machine->network->now + seconds;
}

void fh_machine_hold(fh_machine *machine, fh_way way, double seconds) {
    machine->link.lanes[way].held_until = machine->network->now + seconds;
}

void fh_machine_change_port(fh_machine *machine) {
    for (int i = 0; i < MOST_SOCKETS; i++) {
        fh_virtual_socket *socket = machine->network->sockets[i];
        if (socket && socket->machine == machine) {
            (void)fh_virtual_bind(socket, NULL);
            machine->port = socket->address.port;
        }
    }
}

void fh_machine_watch(fh_machine *machine, fh_watcher *watcher, void *user) {
    machine->watcher = watcher;
    machine->watcher_user = user;
}

void fh_machine_inject(fh_machine *machine, fh_way way, const void *bytes, size_t size) {
    assert(machine->port != 0);
    fh_virtual *network = machine->network;
    ENetAddress own = {machine->host, machine->port};
    post(network->by_port[way == FH_UP ? machine->server.port : own.port],
         way == FH_UP ? own : machine->server, network->now, bytes, size);
}
