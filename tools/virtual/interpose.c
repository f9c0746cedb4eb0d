/* A symbol that an executable defines replaces the shared library's own, even for the calls inside
 * that library. These pass each call on to ENet unless it concerns a virtual network. */
#include "tools/virtual/sockets.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* ENet treats a time of 0 as "never". */
enum { CLOCK_START_MS = 1000 };

static struct {
    enet_uint32 (*time_get)(void);
    void (*time_set)(enet_uint32);
    ENetSocket (*create)(ENetSocketType);
    int (*bind)(ENetSocket, const ENetAddress *);
    int (*get_address)(ENetSocket, ENetAddress *);
    int (*set_option)(ENetSocket, ENetSocketOption, int);
    int (*send)(ENetSocket, const ENetAddress *, const ENetBuffer *, size_t);
    int (*receive)(ENetSocket, ENetAddress *, ENetBuffer *, size_t);
    void (*destroy)(ENetSocket);
} real;

static void look_up(void *function, const char *name) {
    void *found = dlsym(RTLD_NEXT, name);
    if (!found) {
        abort(); /* ENet is not linked as a shared library */
    }
    memcpy(function, &found, sizeof found);
}

static void find_real_functions(void) {
    look_up(&real.time_get, "enet_time_get");
    look_up(&real.time_set, "enet_time_set");
    look_up(&real.create, "enet_socket_create");
    look_up(&real.bind, "enet_socket_bind");
    look_up(&real.get_address, "enet_socket_get_address");
    look_up(&real.set_option, "enet_socket_set_option");
    look_up(&real.send, "enet_socket_send");
    look_up(&real.receive, "enet_socket_receive");
    look_up(&real.destroy, "enet_socket_destroy");
}

fh_virtual **fh_virtual_of_this_thread(void) {
    static _Thread_local fh_virtual *network;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, find_real_functions);
    return &network;
}

static fh_virtual_socket *find(ENetSocket socket) {
    const fh_virtual *network = *fh_virtual_of_this_thread();
    return network ? fh_virtual_find(network, socket) : NULL;
}

#pragma GCC visibility push(default)

enet_uint32 enet_time_get(void) {
    const fh_virtual *network = *fh_virtual_of_this_thread();
    return network ? (enet_uint32)(uint64_t)(fh_virtual_now(network) * 1000) + CLOCK_START_MS
                   : real.time_get();
}

void enet_time_set(enet_uint32 now_ms) {
    if (!*fh_virtual_of_this_thread()) {
        real.time_set(now_ms);
    }
}

ENetSocket enet_socket_create(ENetSocketType type) {
    fh_virtual *network = *fh_virtual_of_this_thread();
    return network ? fh_virtual_open(network) : real.create(type);
}

int enet_socket_bind(ENetSocket socket, const ENetAddress *address) {
    fh_virtual_socket *found = find(socket);
    return found ? fh_virtual_bind(found, address) : real.bind(socket, address);
}

int enet_socket_get_address(ENetSocket socket, ENetAddress *address) {
    const fh_virtual_socket *found = find(socket);
    return found ? fh_virtual_get_address(found, address) : real.get_address(socket, address);
}

int enet_socket_set_option(ENetSocket socket, ENetSocketOption option, int value) {
    return find(socket) ? 0 : real.set_option(socket, option, value);
}

int enet_socket_send(ENetSocket socket, const ENetAddress *to, const ENetBuffer *buffers,
                     size_t count) {
    fh_virtual_socket *found = find(socket);
    return found ? fh_virtual_send(found, to, buffers, count)
                 : real.send(socket, to, buffers, count);
}

int enet_socket_receive(ENetSocket socket, ENetAddress *from, ENetBuffer *buffers, size_t count) {
    fh_virtual_socket *found = find(socket);
    return found ? fh_virtual_receive(found, from, buffers)
                 : real.receive(socket, from, buffers, count);
}

void enet_socket_destroy(ENetSocket socket) {
    fh_virtual_socket *found = find(socket);
    if (found) {
        fh_virtual_close(found);
    } else {
        real.destroy(socket);
    }
}

#pragma GCC visibility pop
