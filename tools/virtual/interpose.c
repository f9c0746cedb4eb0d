/* A function of the C library that an executable defines is replaced for every library that calls
 * it. ENet's own functions are not, if it is static or was linked with -Bsymbolic-functions. These
 * pass each call on unless it concerns a virtual network. */
#include "tools/virtual/sockets.h"

#include "proto/transport/address.h"
#include "proto/transport/override.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* ENet treats a time of 0 as "never". */
enum { CLOCK_START_MS = 1000 };

/* What gettimeofday tells this thread. */
static _Thread_local enum { WALL_CLOCK, VIRTUAL_CLOCK, ZERO_CLOCK } clock_kind;

/* NULL in a program that is wholly static. */
static struct {
    ssize_t (*send)(int, const struct msghdr *, int);
    ssize_t (*receive)(int, struct msghdr *, int);
} real;

static void find_real_functions(void) {
    void *send = dlsym(RTLD_NEXT, "sendmsg"), *receive = dlsym(RTLD_NEXT, "recvmsg");
    memcpy(&real.send, &send, sizeof send);
    memcpy(&real.receive, &receive, sizeof receive);
}

fh_virtual **fh_virtual_of_this_thread(void) {
    static _Thread_local fh_virtual *network;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, find_real_functions);
    return &network;
}

static fh_virtual_socket *find(int socket) {
    const fh_virtual *network = *fh_virtual_of_this_thread();
    return network ? fh_virtual_find(network, socket) : NULL;
}

/* ---- What the transport calls ---- */

static ENetSocket open_socket(ENetAddress *address) {
    return fh_virtual_open(*fh_virtual_of_this_thread(), address);
}

static void close_socket(ENetSocket socket) {
    fh_virtual_socket *found = find(socket);
    if (found) {
        fh_virtual_close(found);
    } else {
        enet_socket_destroy(socket);
    }
}

static void set_in_enet(bool is_in_enet) {
    clock_kind = is_in_enet ? VIRTUAL_CLOCK : WALL_CLOCK;
}

const fh_network_override *fh_network_override_of_thread(void) {
    static const fh_network_override override = {open_socket, close_socket, set_in_enet};
    return *fh_virtual_of_this_thread() ? &override : NULL;
}

/* ---- What ENet calls ---- */

/* ENet subtracts a base that belongs to the whole process, so that is added first. */
static struct timeval virtual_time(void) {
    clock_kind = ZERO_CLOCK;
    uint32_t base_ms = 0 - enet_time_get();
    clock_kind = VIRTUAL_CLOCK;
    double now = fh_virtual_now(*fh_virtual_of_this_thread());
    uint32_t ms = (uint32_t)(uint64_t)(now * 1000) + CLOCK_START_MS + base_ms;
    return (struct timeval){(time_t)(ms / 1000), (suseconds_t)(ms % 1000 * 1000)};
}

#pragma GCC visibility push(default)
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

int gettimeofday(struct timeval *restrict time, void *restrict zone) {
    if (zone) {
        *(struct timezone *)zone = (struct timezone){0};
    }
    if (clock_kind == WALL_CLOCK) {
        struct timespec now;
        (void)clock_gettime(CLOCK_REALTIME, &now);
        *time = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    } else {
        *time = clock_kind == VIRTUAL_CLOCK ? virtual_time() : (struct timeval){0};
    }
    return 0;
}

ssize_t sendmsg(int socket, const struct msghdr *message, int flags) {
    fh_virtual_socket *found = find(socket);
    if (found) {
        return fh_virtual_send(found, message);
    }
    return real.send ? real.send(socket, message, flags)
                     : syscall(SYS_sendmsg, socket, message, flags);
}

ssize_t recvmsg(int socket, struct msghdr *message, int flags) {
    fh_virtual_socket *found = find(socket);
    if (found) {
        return fh_virtual_receive(found, message);
    }
    return real.receive ? real.receive(socket, message, flags)
                        : syscall(SYS_recvmsg, socket, message, flags);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
#pragma GCC visibility pop

bool fh_virtual_is_under_enet(void) {
    fh_enet_enter();
    uint32_t now_ms = enet_time_get();
    fh_enet_leave();
    ENetAddress address = {ENET_HOST_ANY, FH_DEFAULT_PORT}, from;
    ENetSocket socket = fh_socket_open(&address, NULL);
    uint8_t byte = 0;
    ENetBuffer buffer = {.data = &byte, .dataLength = 1};
    bool carries = find(socket) && enet_socket_send(socket, &address, &buffer, 1) == 1 &&
                   enet_socket_receive(socket, &from, &buffer, 1) == 1;
    fh_socket_close(socket);
    return carries && now_ms == CLOCK_START_MS;
}
