/* IPv4 addresses as people write them, and UDP sockets bound to them. */
#ifndef FH_TRANSPORT_ADDRESS_H
#define FH_TRANSPORT_ADDRESS_H

#include <foothold/transport.h>

#include <enet/enet.h>

typedef struct fh_address_text {
    char text[24];
} fh_address_text;

/* "HOST" or "HOST:PORT". Bad syntax is FH_ERROR_INVALID, and an unknown name FH_ERROR_NETWORK. */
bool fh_address_parse(const char *text, int default_port, ENetAddress *address, fh_error *error);
/* Likewise, for an address to send to. */
bool fh_address_of_server(const char *text, ENetAddress *address, fh_error *error);
fh_address_text fh_address_describe(ENetAddress address);

static inline bool fh_address_equal(ENetAddress a, ENetAddress b) {
    return a.host == b.host && a.port == b.port;
}

/* Where this machine reaches a socket that is bound to `bound`. */
ENetAddress fh_address_to_self(ENetAddress bound);
/* What to bind in order to reach `remote`: only loopback, if that is enough. */
ENetAddress fh_address_toward(ENetAddress remote);

/* Fills in a port of 0, and asks for large buffers. */
ENetSocket fh_socket_open(ENetAddress *address, fh_error *error);
/* A socket for one address of a `wildcard` socket's port. It takes over that address's traffic. */
ENetSocket fh_socket_open_beside(ENetSocket wildcard, ENetAddress address);
/* ENET_SOCKET_NULL is let pass. */
void fh_socket_close(ENetSocket socket);

#endif
