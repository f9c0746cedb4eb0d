/* Each message crosses the link as the datagrams that it would need. An unsequenced one is lost
 * with any of them. Of a reliable one, what is lost is sent again after a round trip, and the
 * reliable messages behind it wait. */
#include "proto/link/link_transport.h"

#include "proto/link/transit.h"
#include "shared/base/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* On top of the round trip, before a datagram counts as lost. */
static const double resend_margin_seconds = 0.03;

typedef struct reliable_message {
    struct reliable_message *next;
    fh_net_event event;
    size_t missing_bytes; /* that have yet to get through */
    double send_at, arrival;
    uint8_t bytes[];
} reliable_message;

/* What is on its way in one direction. */
typedef struct traffic {
    fh_transit unsequenced;
    reliable_message *first, **end;
} traffic;

typedef struct link_host {
    fh_link_transport *owner;
    void *inner;
    traffic ways[2]; /* by fh_way */
    uint8_t lent[FH_MAX_RELIABLE_BYTES];
} link_host;

/* ---- Crossing the link ---- */

/* Returns how many of the bytes are lost. `arrivals` are raised to those of the last datagram and
 * of its duplicate, which is infinite unless every datagram has one. */
static size_t carry(fh_link_transport *self, fh_way way, size_t size, double arrivals[2]) {
    size_t mtu = (size_t)self->link.spec.mtu_bytes, lost = 0;
    size_t most = mtu > 0 && mtu < FH_MAX_UNSEQUENCED_BYTES ? mtu : FH_MAX_UNSEQUENCED_BYTES;
    for (size_t sent = 0; sent < size; sent += most) {
        size_t piece = size - sent < most ? size - sent : most;
        double times[2] = {0, INFINITY};
        lost += fh_link_carry(&self->link, way, self->now, piece, times) == 0 ? piece : 0;
        arrivals[0] = fmax(arrivals[0], times[0]);
        arrivals[1] = fmax(arrivals[1], times[1]);
    }
    return lost;
}

static bool put(link_host *host, fh_way way, const fh_net_event *event) {
    traffic *to = &host->ways[way];
    size_t size = event->kind == FH_NET_MESSAGE ? event->size : 0, carried = size + (size == 0);
    if (event->kind == FH_NET_MESSAGE && event->delivery == FH_UNSEQUENCED) {
        double arrivals[2] = {0};
        bool arrives = carry(host->owner, way, carried, arrivals) == 0;
        for (int i = 0; arrives && i < 2 && isfinite(arrivals[i]); i++) {
            fh_transit_add(&to->unsequenced, arrivals[i], 0, event->bytes, size);
        }
        return true;
    }
    reliable_message *message = malloc(sizeof *message + size);
    if (!message) {
        return false;
    }
    *message = (reliable_message){.event = *event, .missing_bytes = carried};
    message->event.size = size;
    if (size > 0) {
        memcpy(message->bytes, event->bytes, size);
    }
    *to->end = message;
    to->end = &message->next;
    return true;
}

static void send_missing(link_host *host, fh_way way) {
    fh_link_transport *self = host->owner;
    for (reliable_message *at = host->ways[way].first; at; at = at->next) {
        if (at->missing_bytes > 0 && at->send_at <= self->now) {
            double arrivals[2] = {at->arrival};
            at->missing_bytes = carry(self, way, at->missing_bytes, arrivals);
            at->arrival = arrivals[0];
            at->send_at = self->now + self->link.spec.rtt_ms / 1000 + resend_margin_seconds;
        }
    }
}

static reliable_message *remove_first(traffic *from) {
    reliable_message *first = from->first;
    from->first = first->next;
    from->end = from->first ? from->end : &from->first;
    return first;
}

/* The next event that has arrived. Its bytes are in `lent`. */
static bool take(link_host *host, fh_way way, fh_net_event *event) {
    traffic *from = &host->ways[way];
    double now = host->owner->now;
    const fh_transit_datagram *datagram = fh_transit_next(&from->unsequenced);
    if (from->first && from->first->missing_bytes == 0 && from->first->arrival <= now) {
        reliable_message *message = remove_first(from);
        *event = message->event;
        memcpy(host->lent, message->bytes, event->size);
        free(message);
    } else if (datagram && datagram->arrival <= now) {
        *event = (fh_net_event){FH_NET_MESSAGE, 0, FH_UNSEQUENCED, .size = datagram->size};
        memcpy(host->lent, datagram->bytes, event->size);
        fh_transit_remove_next(&from->unsequenced);
    } else {
        return false;
    }
    event->bytes = host->lent;
    return true;
}

static void drop_traffic(link_host *host) {
    for (traffic *way = host->ways; way < host->ways + FH_COUNT(host->ways); way++) {
        fh_transit_clear(&way->unsequenced);
        while (way->first) {
            free(remove_first(way));
        }
    }
}

/* ---- The transport ---- */

static void *connect_host(void *user, const fh_host_def *def, fh_error *error) {
    fh_link_transport *self = user;
    link_host *host = fh_allocate(sizeof *host, error);
    void *inner = host ? self->inner->connect(self->inner->user, def, error) : NULL;
    if (!inner) {
        free(host);
        return NULL;
    }
    host->owner = self;
    host->inner = inner;
    for (int way = FH_UP; way <= FH_DOWN; way++) {
        host->ways[way] = (traffic){.end = &host->ways[way].first};
    }
    return host;
}

static void close_host(void *self) {
    link_host *host = self;
    drop_traffic(host);
    host->owner->inner->close(host->inner);
    free(host);
}

static void flush(void *self) {
    link_host *host = self;
    const fh_transport *inner = host->owner->inner;
    send_missing(host, FH_UP);
    for (fh_net_event event; take(host, FH_UP, &event);) {
        (void)inner->send(host->inner, 0, event.delivery, event.bytes, event.size);
    }
    inner->flush(host->inner);
}

static bool poll_host(void *self, double now, fh_net_event *event) {
    link_host *host = self;
    host->owner->now = now;
    flush(host);
    while (host->owner->inner->poll(host->inner, now, event)) {
        if (!put(host, FH_DOWN, event)) {
            *event = (fh_net_event){FH_NET_DISCONNECTED};
            return true;
        }
    }
    send_missing(host, FH_DOWN);
    return take(host, FH_DOWN, event);
}

static bool send_message(void *self, int peer, fh_delivery delivery, const uint8_t *bytes,
                         size_t size) {
    size_t most = delivery == FH_RELIABLE ? FH_MAX_RELIABLE_BYTES : FH_MAX_UNSEQUENCED_BYTES;
    return peer == 0 && size <= most &&
           put(self, FH_UP, &(fh_net_event){FH_NET_MESSAGE, 0, delivery, bytes, size});
}

/* The reliable messages are handed over at once, so that a goodbye arrives. */
static void disconnect(void *self, int peer, uint32_t reason) {
    link_host *host = self;
    const fh_transport *inner = host->owner->inner;
    for (const reliable_message *at = host->ways[FH_UP].first; at; at = at->next) {
        (void)inner->send(host->inner, peer, FH_RELIABLE, at->bytes, at->event.size);
    }
    drop_traffic(host);
    inner->disconnect(host->inner, peer, reason);
}

static void peer_info(void *self, int peer, fh_peer_info *info) {
    const link_host *host = self;
    host->owner->inner->peer_info(host->inner, peer, info);
}

static void host_info(void *self, fh_host_info *info) {
    const link_host *host = self;
    host->owner->inner->host_info(host->inner, info);
}

void fh_link_transport_init(fh_link_transport *self, const fh_transport *inner,
                            const fh_link_spec *spec, uint64_t seed) {
    *self = (fh_link_transport){{NULL, connect_host, close_host, poll_host, send_message, flush,
                                 disconnect, peer_info, host_info, .user = self},
                                inner,
                                fh_link_from(spec, seed, 0, 0)};
}
