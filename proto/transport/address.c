#include "proto/transport/address.h"

#include "platform/platform.h"
#include "proto/transport/override.h"
#include "shared/base/limits.h"
#include "shared/base/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOOPBACK = 0x7F000001 };

#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS ".-_"

static bool is_made_of(const char *text, const char *characters) {
    return *text && !text[strspn(text, characters)];
}

static bool find_host(const char *name, ENetAddress *address, fh_error *error) {
    if (is_made_of(name, DIGITS ".")) {
        return enet_address_set_host_ip(address, name) == 0 ||
               fh_fail(error, FH_ERROR_INVALID,
                       "\"%s\" is not an IPv4 address; write HOST or HOST:PORT, such as "
                       "127.0.0.1:%d",
                       name, FH_DEFAULT_PORT);
    }
    if (!is_made_of(name, NAME_CHARACTERS)) {
        return fh_fail(error, FH_ERROR_INVALID, "\"%s\" is not a host's name or address", name);
    }
    return enet_address_set_host(address, name) == 0 ||
           fh_fail(error, FH_ERROR_NETWORK, "cannot find the host \"%s\"", name);
}

bool fh_address_parse(const char *text, int default_port, ENetAddress *address, fh_error *error) {
    const char *colon = strchr(text, ':');
    if (colon && strchr(colon + 1, ':')) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "\"%s\" is not HOST or HOST:PORT; IPv6 is not supported", text);
    }
    long port = default_port;
    if (colon) {
        port = is_made_of(colon + 1, DIGITS) ? strtol(colon + 1, NULL, 10) : -1;
    }
    if (port < 0 || port > UINT16_MAX) {
        return fh_fail(error, FH_ERROR_INVALID, "the port of \"%s\" must be a number up to 65535",
                       text);
    }
    size_t length = strcspn(text, ":");
    if (length == 0 || length > FH_MAX_HOST_NAME_BYTES) {
        return fh_fail(error, FH_ERROR_INVALID, "a host has 1 to %d characters, unlike in \"%s\"",
                       FH_MAX_HOST_NAME_BYTES, text);
    }
    char name[FH_MAX_HOST_NAME_BYTES + 1] = "";
    memcpy(name, text, length);
    address->port = (uint16_t)port;
    return find_host(name, address, error);
}

bool fh_address_of_server(const char *text, ENetAddress *address, fh_error *error) {
    if (!fh_address_parse(text, FH_DEFAULT_PORT, address, error)) {
        return false;
    }
    /* People paste what a server says it listens on. */
    *address = fh_address_to_self(*address);
    return address->port != 0 ||
           fh_fail(error, FH_ERROR_INVALID, "\"%s\": no server can be on port 0", text);
}

fh_address_text fh_address_describe(ENetAddress address) {
    char host[16] = "";
    (void)enet_address_get_host_ip(&address, host, sizeof host);
    fh_address_text out;
    (void)snprintf(out.text, sizeof out.text, "%s:%u", host, address.port);
    return out;
}

ENetAddress fh_address_to_self(ENetAddress bound) {
    if (bound.host == ENET_HOST_ANY) {
        bound.host = ENET_HOST_TO_NET_32(LOOPBACK);
    }
    return bound;
}

ENetAddress fh_address_toward(ENetAddress remote) {
    ENetAddress any = {ENET_HOST_ANY, ENET_PORT_ANY};
    return ENET_NET_TO_HOST_32(remote.host) >> 24 == LOOPBACK >> 24 ? fh_address_to_self(any) : any;
}

static bool bind_socket(ENetSocket socket, ENetAddress *address) {
    if (socket == ENET_SOCKET_NULL || enet_socket_bind(socket, address) != 0 ||
        enet_socket_get_address(socket, address) != 0) {
        return false;
    }
    (void)enet_socket_set_option(socket, ENET_SOCKOPT_NONBLOCK, 1);
    (void)enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, FH_SOCKET_BUFFER_BYTES);
    (void)enet_socket_set_option(socket, ENET_SOCKOPT_SNDBUF, FH_SOCKET_BUFFER_BYTES);
    return true;
}

ENetSocket fh_socket_open(ENetAddress *address, fh_error *error) {
    const fh_network_override *override = fh_network_override_of_thread();
    ENetSocket socket =
        override ? override->open(address) : enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (override ? socket != ENET_SOCKET_NULL : bind_socket(socket, address)) {
        return socket;
    }
    const char *cause = fh_socket_failure();
    fh_error_set(error, FH_ERROR_NETWORK, "cannot listen on %s: %s",
                 fh_address_describe(*address).text, cause);
    fh_socket_close(socket);
    return ENET_SOCKET_NULL;
}

static void share_port(ENetSocket first, ENetSocket second, bool is_shared) {
    (void)enet_socket_set_option(first, ENET_SOCKOPT_REUSEADDR, is_shared);
    (void)enet_socket_set_option(second, ENET_SOCKOPT_REUSEADDR, is_shared);
}

/* The port is shared only for the moment of binding, so that it stays in use to other programs. */
ENetSocket fh_socket_open_beside(ENetSocket wildcard, ENetAddress address) {
    ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    share_port(wildcard, socket, true);
    bool is_bound = bind_socket(socket, &address);
    share_port(wildcard, socket, false);
    if (!is_bound) {
        fh_socket_close(socket);
        return ENET_SOCKET_NULL;
    }
    return socket;
}

void fh_socket_close(ENetSocket socket) {
    const fh_network_override *override = fh_network_override_of_thread();
    if (override) {
        override->close(socket);
    } else {
        enet_socket_destroy(socket);
    }
}
