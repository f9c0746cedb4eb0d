/* How a server or a client reaches the network. The default is ENet over UDP; a game that has its
 * own sockets, or a store's relay, fills in the table.
 *
 * A host is one end: a server's, with many peers, or a client's, with one. No function blocks
 * except `wait`, and `connect` or `listen` while they look up a name. */
#ifndef FOOTHOLD_TRANSPORT_H
#define FOOTHOLD_TRANSPORT_H

#include <foothold/base.h>

FH_BEGIN_C

#define FH_DEFAULT_PORT 7777
/* The largest message of each delivery. An unsequenced one then fits a datagram of 1,200 bytes. */
#define FH_MAX_UNSEQUENCED_BYTES 1172
#define FH_MAX_RELIABLE_BYTES 69632

typedef enum fh_delivery {
    FH_RELIABLE,   /* once, and in order */
    FH_UNSEQUENCED /* perhaps never, twice or out of order, but never held back */
} fh_delivery;

typedef struct fh_host_def {
    /* To listen, "HOST" or "HOST:PORT"; to connect, "HOST" means FH_DEFAULT_PORT. */
    const char *address;
    /* The next three are for listening. */
    int port;                  /* unless `address` has one; 0 picks a free one */
    int max_peers;             /* 1 to 4,095 */
    int max_peers_per_address; /* 0 means no limit */
    fh_logger logger;
    /* For connecting: the path drops large datagrams, so both ends should split what they send. */
    bool small_datagrams;
} fh_host_def;

typedef enum fh_net_event_kind {
    FH_NET_CONNECTED,
    FH_NET_MESSAGE,
    FH_NET_DISCONNECTED /* the peer hung up, or never or no longer answers */
} fh_net_event_kind;

/* A peer is a number below `max_peers`; a client's server is peer 0. The number is free for another
 * peer after FH_NET_DISCONNECTED or a call to `disconnect`. */
typedef struct fh_net_event {
    fh_net_event_kind kind;
    int peer;
    fh_delivery delivery;
    const uint8_t *bytes; /* valid until the next `poll` or `close` */
    size_t size;
    uint32_t reason; /* what the peer gave to `disconnect`, or 0 if it fell silent */
} fh_net_event;

typedef struct fh_peer_info {
    char host[48]; /* such as "203.0.113.5" */
    int port;
    uint64_t bytes_sent, bytes_received; /* whole datagrams, the transport's headers included */
    size_t reliable_backlog_bytes;       /* sent, and not yet acknowledged */
} fh_peer_info;

typedef struct fh_host_info {
    char host[48]; /* as bound */
    int port;
    uint64_t datagrams_received;
    uint64_t datagrams_dropped; /* malformed, oversized, or from no known peer */
    uint64_t half_open;         /* connections that were begun and never completed */
    uint64_t turned_away;       /* requests to connect, from an address at its limit */
} fh_host_info;

typedef struct fh_transport {
    /* Each returns a host, or NULL. Connecting ends in FH_NET_CONNECTED or FH_NET_DISCONNECTED. */
    void *(*listen)(void *user, const fh_host_def *def, fh_error *error);
    void *(*connect)(void *user, const fh_host_def *def, fh_error *error);
    /* Sends what is queued, once, and frees the host. Peers still connected are told. */
    void (*close)(void *host);

    /* Call until it returns false, which it does after a bounded amount of traffic. `now` is
     * seconds on any steady clock. */
    bool (*poll)(void *host, double now, fh_net_event *event);
    /* Queues a copy. False if the peer is not connected or the message is too large. */
    bool (*send)(void *host, int peer, fh_delivery delivery, const uint8_t *bytes, size_t size);
    void (*flush)(void *host);
    /* Hangs up once the reliable messages have arrived, or after a few seconds. The peer gets
     * `reason`, which should not be 0. This end gets no further event of that peer. */
    void (*disconnect)(void *host, int peer, uint32_t reason);

    void (*peer_info)(void *host, int peer, fh_peer_info *info);
    void (*host_info)(void *host, fh_host_info *info);
    /* Blocks until traffic arrives or `seconds` pass. Only a game's loop calls it. May be NULL. */
    void (*wait)(void *host, double seconds);
    void *user;
    /* While confined, a peer has not shown who it is, and may send only a few reliable messages,
     * each of one datagram. Spend no memory on more. May be NULL. */
    void (*confine)(void *host, int peer, bool confined);
} fh_transport;

/* IPv4 only. It gives up on a silent peer after 30 s, so measure silence yourself. */
FH_API const fh_transport *fh_enet_transport(void);

/* A network within the process, with no sockets and no delay, for one server and its clients. Give
 * it to each of their defs, whose addresses then mean nothing, and update them all from one thread.
 * Destroy it after them. */
FH_API fh_transport *fh_local_transport_create(fh_error *error);
FH_API void fh_local_transport_destroy(fh_transport *transport);

FH_END_C
#endif
