#include "proto/link/link_transport.h"

#include <criterion/criterion.h>
#include <math.h>

enum { MESSAGES = 200 };

typedef struct arrivals {
    int counts[2]; /* by delivery */
    double first;
} arrivals;

static void receive(const fh_transport *transport, void *host, double now, arrivals *seen) {
    for (fh_net_event event; transport->poll(host, now, &event);) {
        if (event.kind == FH_NET_MESSAGE) {
            int number = seen->counts[event.delivery]++;
            cr_assert(event.delivery == FH_UNSEQUENCED || event.bytes[event.size - 1] == number,
                      "reliable messages come once and in order");
            seen->first = fmin(seen->first, now);
        }
    }
}

static void send_both(const fh_transport *transport, void *host, int number) {
    uint8_t bytes[3000] = {[sizeof bytes - 1] = (uint8_t)number};
    cr_assert(transport->send(host, 0, FH_RELIABLE, bytes, sizeof bytes));
    cr_assert(transport->send(host, 0, FH_UNSEQUENCED, bytes, 100));
}

/* Each end sends a message of each delivery every 10 ms, and then waits for the rest. */
static void exchange(const char *link, arrivals seen[2]) {
    fh_link_spec spec;
    cr_assert(fh_link_parse(link, &spec, NULL));
    fh_transport *local = fh_local_transport_create(NULL);
    fh_link_transport linked;
    fh_link_transport_init(&linked, local, &spec, 7);
    void *server = local->listen(local->user, &(fh_host_def){.max_peers = 1}, NULL);
    void *client = linked.transport.connect(&linked, &(fh_host_def){""}, NULL);
    seen[FH_UP] = seen[FH_DOWN] = (arrivals){.first = INFINITY};
    for (int step = 0; step < 4 * MESSAGES; step++) {
        if (step < MESSAGES) {
            send_both(local, server, step);
        }
        receive(&linked.transport, client, step / 100.0, &seen[FH_DOWN]);
        if (step < MESSAGES) {
            send_both(&linked.transport, client, step);
        }
        linked.transport.flush(client);
        receive(local, server, step / 100.0, &seen[FH_UP]);
    }
    linked.transport.close(client);
    local->close(server);
    fh_local_transport_destroy(local);
}

Test(link_transport, each_way_has_the_links_delay_and_only_unsequenced_messages_are_lost) {
    static const struct {
        const char *link;
        double first;
        int reliable, least, most;
    } cases[] = {{"rtt=0", 0, MESSAGES, MESSAGES, MESSAGES},
                 {"rtt=190,mtu=600", 0.1, MESSAGES, MESSAGES, MESSAGES},
                 {"rtt=0,dup=100", 0, MESSAGES, 2 * MESSAGES, 2 * MESSAGES},
                 {"rtt=0,outage=1@0", 1, MESSAGES, MESSAGES / 2, MESSAGES / 2},
                 {"rtt=190,loss=30", NAN, MESSAGES, 120, 160},
                 {"loss=100", INFINITY, 0, 0, 0}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        arrivals seen[2];
        exchange(cases[i].link, seen);
        for (const arrivals *way = seen; way < seen + 2; way++) {
            int count = way->counts[FH_UNSEQUENCED];
            cr_assert_eq(way->counts[FH_RELIABLE], cases[i].reliable, "%s", cases[i].link);
            cr_assert(count >= cases[i].least && count <= cases[i].most, "%s: %d", cases[i].link,
                      count);
            cr_assert(isnan(cases[i].first) || way->first == cases[i].first, "%s: at %g",
                      cases[i].link, way->first);
        }
    }
}
