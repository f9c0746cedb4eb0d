#include "proto/link/relay.h"

#include "platform/platform.h"
#include "proto/link/transit.h"
#include "proto/transport/address.h"
#include "shared/base/report.h"

#include <math.h>
#include <stdlib.h>

enum { LARGEST_DATAGRAM = 65536, READS_A_TURN = 64, IDLE_SECONDS = 60 };

_Static_assert((int)FH_MAX_RELAY_SENDERS < FH_MAX_WAITED_SOCKETS, "one wait covers every socket");

typedef struct flow {
    ENetAddress sender;
    uint32_t dialled;  /* which of a wildcard's addresses, or 0 */
    ENetSocket socket; /* toward the server */
    fh_link link;
    double last_heard;
} flow;

struct fh_relay {
    fh_thread *thread;
    bool stopping;
    ENetSocket socket;
    bool is_wildcard;
    ENetAddress address, to;
    fh_address_text address_text;
    fh_link_spec spec;
    uint64_t seed, flows_opened;
    double start;
    double blocked_until[2];
    fh_link_counters counters[2];
    flow *flows[FH_MAX_RELAY_SENDERS];
    int flow_count;
    fh_transit transit; /* labelled with twice the flow's index, plus the way */
    uint8_t datagram[LARGEST_DATAGRAM];
};

static void close_flow(flow *closing) {
    if (closing) {
        fh_socket_close(closing->socket);
        free(closing);
    }
}

static flow *open_flow(fh_relay *relay, ENetAddress sender, double now) {
    flow *opened = malloc(sizeof *opened);
    if (!opened) {
        return NULL;
    }
    ENetAddress local = fh_address_toward(relay->to);
    *opened = (flow){.sender = sender, .socket = fh_socket_open(&local, NULL)};
    if (opened->socket == ENET_SOCKET_NULL) {
        free(opened);
        return NULL;
    }
    if (relay->flows_opened == 0) {
        relay->start = now;
    }
    opened->link = fh_link_from(&relay->spec, relay->seed, relay->flows_opened++, relay->start);
    return opened;
}

/* The index of a sender's flow, or -1 if there is no room for another. */
static int flow_of(fh_relay *relay, ENetAddress sender, double now) {
    int place = relay->flow_count;
    for (int i = 0; i < relay->flow_count; i++) {
        if (fh_address_equal(relay->flows[i]->sender, sender)) {
            return i;
        }
        if (now - relay->flows[i]->last_heard > IDLE_SECONDS) {
            place = i;
        }
    }
    flow *opened = place < FH_MAX_RELAY_SENDERS ? open_flow(relay, sender, now) : NULL;
    if (!opened) {
        return -1;
    }
    close_flow(relay->flows[place]);
    relay->flows[place] = opened;
    relay->flow_count += place == relay->flow_count;
    return place;
}

static void carry(fh_relay *relay, int index, fh_way way, size_t size, double now) {
    double arrivals[2];
    int copies = 0;
    if (index >= 0) {
        flow *carrier = relay->flows[index];
        carrier->last_heard = now;
        carrier->link.spec = relay->spec;
        carrier->link.lanes[way].blocked_until = relay->blocked_until[way];
        copies = fh_link_carry(&carrier->link, way, now, size, arrivals);
    }
    for (int i = 0; i < copies; i++) {
        fh_transit_add(&relay->transit, arrivals[i], 2 * (uint64_t)index + way, relay->datagram,
                       size);
    }
    relay->counters[way].datagrams++;
    relay->counters[way].bytes += size;
    relay->counters[way].dropped += copies == 0;
}

/* Reads one flow's socket, or with an `index` of -1 the one that senders reach. */
static void take_in(fh_relay *relay, int index) {
    ENetSocket socket = index < 0 ? relay->socket : relay->flows[index]->socket;
    ENetBuffer buffer = {.data = relay->datagram, .dataLength = sizeof relay->datagram};
    double now = fh_clock_now();
    for (int reads = 0; reads < READS_A_TURN; reads++) {
        bool peeks = index < 0 && relay->is_wildcard;
        uint32_t dialled = peeks ? fh_socket_peek(socket).local_host : 0;
        ENetAddress from;
        int size = enet_socket_receive(socket, &from, &buffer, 1);
        if (size <= 0) {
            return;
        }
        if (index < 0) {
            int found = flow_of(relay, from, now);
            if (found >= 0 && dialled != 0) {
                relay->flows[found]->dialled = dialled;
            }
            carry(relay, found, FH_UP, (size_t)size, now);
        } else if (from.port == relay->to.port) {
            carry(relay, index, FH_DOWN, (size_t)size, now);
        }
    }
}

/* Sends what arrives by `until`, and returns when the next one does. */
static double deliver(fh_relay *relay, double until) {
    const fh_transit_datagram *datagram = NULL;
    while ((datagram = fh_transit_next(&relay->transit)) && datagram->arrival <= until) {
        const flow *carrier = relay->flows[datagram->label / 2];
        ENetBuffer buffer = {.data = datagram->bytes, .dataLength = datagram->size};
        if (datagram->label % 2 == FH_UP) {
            (void)enet_socket_send(carrier->socket, &relay->to, &buffer, 1);
        } else if (carrier->dialled != 0) {
            fh_datagram_ends ends = {carrier->dialled, carrier->sender.host, carrier->sender.port};
            fh_socket_send_between(relay->socket, ends, datagram->bytes, datagram->size);
        } else {
            (void)enet_socket_send(relay->socket, &carrier->sender, &buffer, 1);
        }
        fh_transit_remove_next(&relay->transit);
    }
    return datagram ? datagram->arrival : (double)INFINITY;
}

static void run(fh_thread *thread, void *user) {
    fh_relay *relay = user;
    fh_socket sockets[FH_MAX_WAITED_SOCKETS] = {relay->socket};
    bool readable[FH_MAX_WAITED_SOCKETS];
    fh_thread_lock(thread);
    while (!relay->stopping) {
        double next = deliver(relay, fh_clock_now());
        int count = relay->flow_count + 1;
        for (int i = 1; i < count; i++) {
            sockets[i] = relay->flows[i - 1]->socket;
        }
        fh_thread_unlock(thread);
        fh_sockets_wait(sockets, count, fmin(next - fh_clock_now(), 1), readable);
        fh_thread_lock(thread);
        for (int i = 0; i < count; i++) {
            if (readable[i]) {
                take_in(relay, i - 1);
            }
        }
    }
    take_in(relay, -1);
    (void)deliver(relay, INFINITY);
    fh_thread_unlock(thread);
}

static bool start(fh_relay *relay, const fh_relay_def *def, fh_error *error) {
    if (!fh_address_of_server(def->to, &relay->to, error) ||
        !fh_address_parse(def->listen ? def->listen : "127.0.0.1", 0, &relay->address, error)) {
        return false;
    }
    relay->socket = fh_socket_open(&relay->address, error);
    if (relay->socket == ENET_SOCKET_NULL) {
        return false;
    }
    relay->is_wildcard =
        relay->address.host == ENET_HOST_ANY && fh_socket_report_ends(relay->socket);
    relay->address_text = fh_address_describe(relay->address);
    if (fh_address_equal(fh_address_to_self(relay->address), fh_address_to_self(relay->to))) {
        return fh_fail(error, FH_ERROR_INVALID, "%s would forward to itself",
                       relay->address_text.text);
    }
    relay->thread = fh_thread_start(run, relay, error);
    return relay->thread;
}

fh_relay *fh_relay_create(const fh_relay_def *def, fh_error *error) {
    fh_relay *relay = calloc(1, sizeof *relay);
    if (!relay || enet_initialize() != 0) {
        free(relay);
        (void)fh_fail_memory(error);
        return NULL;
    }
    relay->socket = ENET_SOCKET_NULL;
    relay->spec = def->spec;
    relay->seed = def->seed;
    if (!start(relay, def, error)) {
        fh_relay_destroy(relay);
        return NULL;
    }
    return relay;
}

static void stop(fh_relay *relay) {
    fh_thread_lock(relay->thread);
    relay->stopping = true;
    fh_thread_unlock(relay->thread);
    /* An empty datagram wakes the thread, and is not forwarded. */
    ENetAddress self = fh_address_to_self(relay->address);
    (void)enet_socket_send(relay->socket, &self, &(ENetBuffer){.data = relay}, 1);
    fh_thread_join(relay->thread);
}

void fh_relay_destroy(fh_relay *relay) {
    if (!relay) {
        return;
    }
    if (relay->thread) {
        stop(relay);
    }
    for (int i = 0; i < relay->flow_count; i++) {
        close_flow(relay->flows[i]);
    }
    fh_socket_close(relay->socket);
    fh_transit_clear(&relay->transit);
    free(relay);
    enet_deinitialize();
}

const char *fh_relay_address(const fh_relay *relay) {
    return relay->address_text.text;
}

void fh_relay_set_spec(fh_relay *relay, const fh_link_spec *spec) {
    fh_thread_lock(relay->thread);
    relay->spec = *spec;
    fh_thread_unlock(relay->thread);
}

void fh_relay_block(fh_relay *relay, fh_way way, double seconds) {
    fh_thread_lock(relay->thread);
    relay->blocked_until[way] = fh_clock_now() + seconds;
    fh_thread_unlock(relay->thread);
}

fh_link_counters fh_relay_counters(fh_relay *relay, fh_way way) {
    fh_thread_lock(relay->thread);
    fh_link_counters counters = relay->counters[way];
    fh_thread_unlock(relay->thread);
    return counters;
}
