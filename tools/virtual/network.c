#include "tools/virtual/sockets.h"

#include "proto/link/transit.h"
#include "proto/transport/address.h"
#include "shared/base/report.h"

#include <assert.h>
#include <errno.h>
#include <netinet/in.h>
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
    ENetAddress address; /* no two sockets share a port */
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
    if (!fh_virtual_is_under_enet()) {
        fh_virtual_destroy(*active);
        fh_error_set(error, FH_ERROR_NETWORK,
                     "the virtual network does not get ENet's traffic: the program must export "
                     "libfoothold-test's sendmsg, recvmsg and gettimeofday");
        return NULL;
    }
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

/* The port is free, or 0. */
static void bind_socket(fh_virtual_socket *socket, ENetAddress address) {
    fh_virtual *network = socket->network;
    while (address.port == 0 || network->by_port[address.port]) {
        address.port =
            (uint16_t)(FIRST_FREE_PORT + network->ports_given++ % (PORTS - FIRST_FREE_PORT));
    }
    if (socket->machine) {
        address.host = socket->machine->host;
    }
    network->by_port[socket->address.port] = NULL;
    network->by_port[address.port] = socket;
    socket->address = address;
}

ENetSocket fh_virtual_open(fh_virtual *network, ENetAddress *address) {
    int index = 0;
    while (index < MOST_SOCKETS && network->sockets[index]) {
        index++;
    }
    if (index == MOST_SOCKETS || network->by_port[address->port]) {
        errno = index == MOST_SOCKETS ? EMFILE : EADDRINUSE;
        return ENET_SOCKET_NULL;
    }
    fh_virtual_socket *socket = malloc(sizeof *socket);
    if (!socket) {
        return ENET_SOCKET_NULL;
    }
    *socket = (fh_virtual_socket){network, network->opening, index};
    network->sockets[index] = socket;
    bind_socket(socket, *address);
    *address = socket->address;
    return FH_FIRST_VIRTUAL_SOCKET + index;
}

fh_virtual_socket *fh_virtual_find(const fh_virtual *network, ENetSocket handle) {
    bool is_ours =
        handle >= FH_FIRST_VIRTUAL_SOCKET && handle < FH_FIRST_VIRTUAL_SOCKET + MOST_SOCKETS;
    return is_ours ? network->sockets[handle - FH_FIRST_VIRTUAL_SOCKET] : NULL;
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

ssize_t fh_virtual_send(fh_virtual_socket *socket, const struct msghdr *message) {
    fh_virtual *network = socket->network;
    size_t size = 0;
    for (size_t i = 0; i < (size_t)message->msg_iovlen; i++) {
        const struct iovec *buffer = &message->msg_iov[i];
        if (buffer->iov_len > LARGEST_DATAGRAM - size) {
            errno = EMSGSIZE;
            return -1;
        }
        if (buffer->iov_len > 0) {
            memcpy(network->datagram + size, buffer->iov_base, buffer->iov_len);
        }
        size += buffer->iov_len;
    }
    const struct sockaddr_in *name = message->msg_name;
    ENetAddress to = {name->sin_addr.s_addr, ntohs(name->sin_port)};
    if (socket->machine) {
        socket->machine->port = socket->address.port;
        socket->machine->server = to;
    }
    carry(socket, network->by_port[to.port], size);
    return (ssize_t)size;
}

ssize_t fh_virtual_receive(fh_virtual_socket *socket, struct msghdr *message) {
    const fh_transit_datagram *parcel = fh_transit_next(&socket->arriving);
    if (!parcel || parcel->arrival > socket->network->now) {
        errno = EWOULDBLOCK;
        return -1;
    }
    const struct iovec *buffer = message->msg_iov;
    size_t size = parcel->size < buffer->iov_len ? parcel->size : buffer->iov_len;
    memcpy(buffer->iov_base, parcel->bytes, size);
    message->msg_flags = size < parcel->size ? MSG_TRUNC : 0;
    struct sockaddr_in *name = message->msg_name;
    *name = (struct sockaddr_in){.sin_family = AF_INET,
                                 .sin_port = htons((uint16_t)parcel->label),
                                 .sin_addr = {(uint32_t)(parcel->label >> 16)}};
    fh_transit_remove_next(&socket->arriving);
    return (ssize_t)size;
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
            bind_socket(socket, (ENetAddress){0});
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
