/* A transport within one process. Each host has a queue of events, which the other end appends to.
 * Nothing is delayed, and nothing is lost while the receiver keeps reading. */
#include "shared/base/arena.h"
#include "shared/base/limits.h"
#include "shared/base/report.h"

#include <foothold/transport.h>
#include <stdlib.h>
#include <string.h>

#define LOOPBACK "127.0.0.1"

typedef struct queued_event {
    struct queued_event *next;
    fh_net_event event;
    uint8_t bytes[];
} queued_event;

/* One end of a connection. */
typedef struct local_peer {
    struct local_host *other; /* NULL once either end has hung up */
    int number_there;
    bool is_taken; /* until this end has heard of the hang-up */
    uint64_t bytes_sent, bytes_received;
    size_t unread_bytes[2]; /* of what has come from it, by delivery */
    queued_event *hang_up;  /* allocated beforehand, so that hanging up cannot fail */
} local_peer;

typedef struct local_host {
    struct local_network *network;
    queued_event *first, **end, *lent;
    uint64_t received;
    int peer_count;
    local_peer peers[];
} local_host;

typedef struct local_network {
    fh_transport transport;
    local_host *server;
} local_network;

static void append(local_host *host, queued_event *queued, fh_net_event event) {
    *queued = (queued_event){.event = event};
    *host->end = queued;
    host->end = &queued->next;
}

static local_host *create_host(local_network *network, int peer_count, fh_error *error) {
    local_host *host = fh_allocate(sizeof *host + (size_t)peer_count * sizeof(local_peer), error);
    if (host) {
        *host = (local_host){network, .end = &host->first, .peer_count = peer_count};
    }
    return host;
}

static void *listen_here(void *user, const fh_host_def *def, fh_error *error) {
    local_network *network = user;
    if (network->server || def->max_peers < 1 || def->max_peers > FH_MAX_PAWNS) {
        fh_error_set(error, FH_ERROR_NETWORK, "a local transport has one server, of 1 to %d peers",
                     FH_MAX_PAWNS);
        return NULL;
    }
    return network->server = create_host(network, def->max_peers, error);
}

/* -1 if there is no server, or it has no room. */
static int free_number(const local_host *server) {
    for (int i = 0; server && i < server->peer_count; i++) {
        if (!server->peers[i].is_taken) {
            return i;
        }
    }
    return -1;
}

static void *connect_here(void *user, const fh_host_def *def, fh_error *error) {
    (void)def;
    local_host *server = ((local_network *)user)->server;
    local_host *client = create_host(user, 1, error);
    queued_event *spare[4];
    bool has_memory = client != NULL;
    for (int i = 0; i < FH_COUNT(spare); i++) {
        spare[i] = fh_allocate(sizeof(queued_event), error);
        has_memory = has_memory && spare[i];
    }
    int number = has_memory ? free_number(server) : -1;
    if (number >= 0) {
        client->peers[0] = (local_peer){server, number, true, .hang_up = spare[0]};
        server->peers[number] = (local_peer){client, 0, true, .hang_up = spare[1]};
        append(client, spare[2], (fh_net_event){FH_NET_CONNECTED});
        append(server, spare[3], (fh_net_event){FH_NET_CONNECTED, number});
        return client;
    }
    for (int i = has_memory; i < FH_COUNT(spare); i++) {
        free(spare[i]);
    }
    if (!has_memory) {
        free(client);
        return NULL;
    }
    append(client, spare[0], (fh_net_event){FH_NET_DISCONNECTED});
    return client;
}

static local_peer *peer_of(local_host *host, int number) {
    return number >= 0 && number < host->peer_count && host->peers[number].is_taken
               ? &host->peers[number]
               : NULL;
}

static void drop_events_of(local_host *host, int number) {
    host->end = &host->first;
    while (*host->end) {
        queued_event *queued = *host->end;
        if (queued->event.peer == number) {
            *host->end = queued->next;
            free(queued);
        } else {
            host->end = &queued->next;
        }
    }
}

static void disconnect(void *self, int number, uint32_t reason) {
    local_peer *peer = peer_of(self, number);
    if (!peer) {
        return;
    }
    if (peer->other) {
        local_peer *there = &peer->other->peers[peer->number_there];
        append(peer->other, there->hang_up,
               (fh_net_event){FH_NET_DISCONNECTED, peer->number_there, .reason = reason});
        there->hang_up = NULL;
        there->other = NULL;
    }
    free(peer->hang_up);
    *peer = (local_peer){0};
    drop_events_of(self, number);
}

static void close_host(void *self) {
    local_host *host = self;
    for (int i = 0; i < host->peer_count; i++) {
        disconnect(host, i, 0);
    }
    drop_events_of(host, 0); /* a refusal to connect belongs to no peer that is taken */
    if (host->network->server == host) {
        host->network->server = NULL;
    }
    free(host->lent);
    free(host);
}

static bool poll_host(void *self, double now, fh_net_event *event) {
    (void)now;
    local_host *host = self;
    free(host->lent);
    host->lent = host->first;
    if (!host->lent) {
        return false;
    }
    host->first = host->lent->next;
    host->end = host->first ? host->end : &host->first;
    *event = host->lent->event;
    local_peer *peer = &host->peers[event->peer];
    if (event->kind == FH_NET_DISCONNECTED) {
        *peer = (local_peer){0};
    } else if (event->kind == FH_NET_MESSAGE) {
        peer->unread_bytes[event->delivery] -= event->size;
        peer->bytes_received += event->size;
        host->received++;
    }
    return true;
}

/* As with a socket's buffer, unsequenced messages are dropped while too many wait. */
static bool send_message(void *self, int number, fh_delivery delivery, const uint8_t *bytes,
                         size_t size) {
    local_peer *peer = peer_of(self, number);
    size_t most = delivery == FH_RELIABLE ? FH_MAX_RELIABLE_BYTES : FH_MAX_UNSEQUENCED_BYTES;
    if (!peer || !peer->other || size > most) {
        return false;
    }
    size_t *unread = &peer->other->peers[peer->number_there].unread_bytes[delivery];
    if (delivery == FH_RELIABLE || *unread < FH_MAX_BACKLOG_BYTES) {
        queued_event *queued = malloc(sizeof *queued + size);
        if (!queued) {
            return false;
        }
        append(peer->other, queued,
               (fh_net_event){FH_NET_MESSAGE, peer->number_there, delivery, queued->bytes, size});
        memcpy(queued->bytes, bytes, size);
        *unread += size;
    }
    peer->bytes_sent += size;
    return true;
}

static void flush(void *self) {
    (void)self;
}

static void peer_info(void *self, int number, fh_peer_info *info) {
    const local_peer *peer = peer_of(self, number);
    *info = (fh_peer_info){LOOPBACK, number + 1};
    if (peer) {
        info->bytes_sent = peer->bytes_sent;
        info->bytes_received = peer->bytes_received;
        info->reliable_backlog_bytes =
            peer->other ? peer->other->peers[peer->number_there].unread_bytes[FH_RELIABLE] : 0;
    }
}

static void host_info(void *self, fh_host_info *info) {
    *info = (fh_host_info){LOOPBACK, .datagrams_received = ((const local_host *)self)->received};
}

fh_transport *fh_local_transport_create(fh_error *error) {
    local_network *network = fh_allocate(sizeof *network, error);
    if (!network) {
        return NULL;
    }
    network->transport =
        (fh_transport){listen_here, connect_here, close_host, poll_host, send_message,
                       flush,       disconnect,   peer_info,  host_info, .user = network};
    return &network->transport;
}

void fh_local_transport_destroy(fh_transport *transport) {
    free(transport ? transport->user : NULL);
}
