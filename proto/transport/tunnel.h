/* Peers whose datagrams reach a listening ENet host inside another protocol. A gateway unwraps each
 * peer's into a tunnel, which is a loopback socket that the host knows by the peer's real address.
 * From there on such a peer is like any other. All of this is for the host's own thread. */
#ifndef FH_TRANSPORT_TUNNEL_H
#define FH_TRANSPORT_TUNNEL_H

#include "platform/platform.h"
#include "proto/transport/address.h"

typedef struct fh_host fh_host;
typedef struct fh_tunnel fh_tunnel;

typedef struct fh_datagram_sink {
    void (*take)(void *user, const uint8_t *bytes, size_t size);
    void *user;
} fh_datagram_sink;

typedef struct fh_host_gateway {
    /* At the start of each poll. */
    void (*receive)(void *user);
    /* Is shown each datagram on the host's own port, and says whether it was the gateway's. */
    bool (*claim)(void *user, fh_datagram_ends ends, const uint8_t *bytes, size_t size);
    /* After each flush. */
    void (*tend)(void *user);
    /* The peers have been told that the host is closing. It must close every tunnel. */
    void (*detach)(void *user);
    fh_socket waitable; /* a wait for traffic also ends when this is readable */
    void *user;
} fh_host_gateway;

/* `host` came from the `listen` of fh_enet_transport. */
bool fh_host_attach_gateway(fh_host *host, const fh_host_gateway *gateway, fh_error *error);
/* From the host's own port, to the sender of a datagram that was claimed. */
void fh_host_answer(const fh_host *host, fh_datagram_ends ends, const uint8_t *bytes, size_t size);

/* During each flush, `outlet` gets what the host has sent. It may close no tunnel. */
fh_tunnel *fh_tunnel_open(fh_host *host, ENetAddress origin, fh_datagram_sink outlet,
                          fh_error *error);
/* A peer that has not hung up falls silent within a second or so. */
void fh_tunnel_close(fh_tunnel *tunnel);
/* To the host. */
void fh_tunnel_send(fh_tunnel *tunnel, const uint8_t *bytes, size_t size);
/* Whether it carries a peer that is connected and not confined. */
bool fh_tunnel_is_trusted(const fh_tunnel *tunnel);

#endif
