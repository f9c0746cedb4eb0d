/* Takes the place of ENet's unix.c. The one socket that is bound is the page's connection, so a
 * client that dials again from a new port may get a new connection. */
#include "client/web/page.h"
#include "client/web/relay.h"
#include "platform/platform.h"

#include <arpa/inet.h>
#include <enet/enet.h>
#include <string.h>

static ENetSocket last_created, bound = ENET_SOCKET_NULL;
static ENetAddress server; /* as ENet knows it */
static enet_uint32 time_base;

int enet_initialize(void) {
    return 0;
}

void enet_deinitialize(void) {
}

enet_uint32 enet_time_get(void) {
    return (enet_uint32)(uint64_t)(fh_clock_now() * 1000) - time_base;
}

void enet_time_set(enet_uint32 time) {
    time_base += enet_time_get() - time;
}

enet_uint32 enet_host_random_seed(void) {
    return enet_time_get();
}

int enet_address_set_host_ip(ENetAddress *address, const char *hostName) {
    return inet_pton(AF_INET, hostName, &address->host) == 1 ? 0 : -1;
}

/* A page cannot look up a name. */
int enet_address_set_host(ENetAddress *address, const char *hostName) {
    return enet_address_set_host_ip(address, hostName);
}

int enet_address_get_host_ip(const ENetAddress *address, char *hostName, size_t nameLength) {
    return inet_ntop(AF_INET, &address->host, hostName, (socklen_t)nameLength) ? 0 : -1;
}

ENetSocket enet_socket_create(ENetSocketType type) {
    (void)type;
    return ++last_created;
}

int enet_socket_bind(ENetSocket socket, const ENetAddress *address) {
    (void)address;
    bound = socket;
    fh_page_dial();
    return 0;
}

void enet_socket_destroy(ENetSocket socket) {
    if (socket == bound && socket != ENET_SOCKET_NULL) {
        fh_web_relay_drain();
        bound = ENET_SOCKET_NULL;
    }
}

int enet_socket_get_address(ENetSocket socket, ENetAddress *address) {
    address->port = (enet_uint16)socket;
    return 0;
}

int enet_socket_set_option(ENetSocket socket, ENetSocketOption option, int value) {
    (void)socket;
    (void)option;
    (void)value;
    return 0;
}

int enet_socket_send(ENetSocket socket, const ENetAddress *address, const ENetBuffer *buffers,
                     size_t count) {
    uint8_t datagram[ENET_PROTOCOL_MAXIMUM_MTU];
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        if (socket != bound || buffers[i].dataLength > sizeof datagram - size) {
            return -1;
        }
        memcpy(datagram + size, buffers[i].data, buffers[i].dataLength);
        size += buffers[i].dataLength;
    }
    server = *address;
    fh_web_relay_send(datagram, size);
    return (int)size;
}

int enet_socket_receive(ENetSocket socket, ENetAddress *address, ENetBuffer *buffers,
                        size_t count) {
    *address = server;
    return socket == bound && count > 0
               ? (int)fh_web_relay_receive(buffers->data, buffers->dataLength)
               : 0;
}

/* A page must never block. */
int enet_socket_wait(ENetSocket socket, enet_uint32 *condition, enet_uint32 timeout) {
    (void)socket;
    (void)timeout;
    *condition = ENET_SOCKET_WAIT_NONE;
    return 0;
}
