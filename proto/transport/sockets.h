/* The sockets of one host. ENet knows one socket, and cannot choose the address that it sends from.
 * So a host that listens on 0.0.0.0 opens another for each address at which it is dialled, and
 * hands ENet the right one before each read and each send. */
#ifndef FH_TRANSPORT_SOCKETS_H
#define FH_TRANSPORT_SOCKETS_H

#include "platform/platform.h"
#include "proto/transport/address.h"
#include "shared/base/limits.h"

enum { FH_MAX_HOST_SOCKETS = 1 + FH_MAX_DIALLED_ADDRESSES };

/* The first is bound as the caller asked. A peer's `data` points to the handle of its own. */
typedef struct fh_host_sockets {
    int count;
    fh_socket handles[FH_MAX_HOST_SOCKETS];
    uint32_t local_hosts[FH_MAX_HOST_SOCKETS];
    bool is_wildcard;
    /* Of the datagram that was last read from the first socket, and of the one behind it. */
    fh_datagram_ends last, next;

    /* The poll in progress. */
    bool is_readable[FH_MAX_HOST_SOCKETS + 1]; /* with room for a wait's other socket */
    int reading;
    bool was_diverted; /* in this pass, a send left ENet with another socket */
} fh_host_sockets;

/* Replaces the socket that ENet made. */
bool fh_host_sockets_open(fh_host_sockets *sockets, ENetHost *enet, ENetAddress address,
                          fh_error *error);
void fh_host_sockets_close(fh_host_sockets *sockets, ENetHost *enet);
/* For a host that listens. */
void fh_host_sockets_answer_as_dialled(fh_host_sockets *sockets, const ENetHost *enet);
/* Blocks until one has a datagram, or `seconds` pass, or `other` is readable if there is one. */
void fh_host_sockets_wait(fh_host_sockets *sockets, const fh_socket *other, double seconds);
/* A datagram has been sent to this address of the host's, for the poll in progress to read. */
void fh_host_sockets_expect(fh_host_sockets *sockets, uint32_t local_host);
/* Past ENet, to the remote end. */
void fh_host_sockets_send(const fh_host_sockets *sockets, fh_datagram_ends ends,
                          const uint8_t *bytes, size_t size);

void fh_host_sockets_begin_poll(fh_host_sockets *sockets);
void fh_host_sockets_begin_pass(fh_host_sockets *sockets, ENetHost *enet);
/* `is_drained` is what ENet found. Returns whether any socket may have more to read. */
bool fh_host_sockets_end_pass(fh_host_sockets *sockets, bool is_drained);

/* After each datagram that ENet reads. */
void fh_host_sockets_note_datagram(fh_host_sockets *sockets, const ENetHost *enet);
/* Of that datagram. */
fh_datagram_ends fh_host_sockets_ends(const fh_host_sockets *sockets, const ENetHost *enet);
/* For a request to connect: ties the coming peer to the address that it dialled. False if that is
 * not known, and the request has to come again. */
bool fh_host_sockets_take_request(fh_host_sockets *sockets, ENetHost *enet);
/* The one that the peer is answered from. */
fh_socket fh_host_sockets_of(const fh_host_sockets *sockets, const ENetPeer *peer);
/* Before each datagram that ENet sends. */
void fh_host_sockets_aim(fh_host_sockets *sockets, const ENetPeer *peer);

#endif
