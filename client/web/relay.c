/* Takes the place of proto/link/relay.c. A page has no thread to keep the link's time, so datagrams
 * move on whenever the client looks for one. */
#include "client/web/relay.h"

#include "client/web/page.h"
#include "platform/platform.h"
#include "proto/link/transit.h"

#include <math.h>
#include <string.h>

struct fh_relay {
    fh_link link;
    fh_transit transits[2]; /* by fh_way */
};

/* A page has one connection. */
static fh_relay only;

fh_relay *fh_relay_create(const fh_relay_def *def, fh_error *error) {
    (void)error;
    only.link = fh_link_from(&def->spec, def->seed, 0, fh_clock_now());
    return &only;
}

void fh_relay_destroy(fh_relay *relay) {
    if (relay) {
        fh_web_relay_drain();
    }
}

/* Any would do: the page decides where datagrams go. */
const char *fh_relay_address(const fh_relay *relay) {
    (void)relay;
    return "127.0.0.1";
}

void fh_relay_set_spec(fh_relay *relay, const fh_link_spec *spec) {
    relay->link.spec = *spec;
}

static void carry(fh_way way, const void *bytes, size_t size) {
    double arrivals[2];
    int copies = fh_link_carry(&only.link, way, fh_clock_now(), size, arrivals);
    for (int i = 0; i < copies; i++) {
        fh_transit_add(&only.transits[way], arrivals[i], 0, bytes, size);
    }
}

static const fh_transit_datagram *arrived(fh_way way, double until) {
    const fh_transit_datagram *next = fh_transit_next(&only.transits[way]);
    return next && next->arrival <= until ? next : NULL;
}

static void send_until(double until) {
    for (const fh_transit_datagram *next = NULL; (next = arrived(FH_UP, until));) {
        fh_page_send(next->bytes, next->size);
        fh_transit_remove_next(&only.transits[FH_UP]);
    }
}

void fh_web_relay_send(const void *bytes, size_t size) {
    carry(FH_UP, bytes, size);
    send_until(fh_clock_now());
}

size_t fh_web_relay_receive(void *bytes, size_t capacity) {
    send_until(fh_clock_now());
    for (size_t size = 0; (size = fh_page_receive(bytes, capacity)) > 0;) {
        carry(FH_DOWN, bytes, size);
    }
    const fh_transit_datagram *next = arrived(FH_DOWN, fh_clock_now());
    if (!next) {
        return 0;
    }
    size_t size = next->size < capacity ? next->size : capacity;
    memcpy(bytes, next->bytes, size);
    fh_transit_remove_next(&only.transits[FH_DOWN]);
    return size;
}

void fh_web_relay_drain(void) {
    send_until(INFINITY);
    fh_transit_clear(&only.transits[FH_UP]);
    fh_transit_clear(&only.transits[FH_DOWN]);
}
