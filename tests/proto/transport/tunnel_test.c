/* A gateway whose protocol is one byte in front of each of ENet's datagrams. */
#include "proto/transport/tunnel.h"
#include "shared/base/limits.h"
#include "tests/support/scratch.h"
#include "tests/support/udp.h"

#include <criterion/criterion.h>
#include <string.h>

enum { WRAPPED = 0x7E };

static const fh_transport *enet;
static void *server, *client;
static fh_tunnel *tunnel;
static fh_test_socket middle; /* what the client dials */
static ENetAddress client_address, server_address;
static int answers;

static void do_nothing(void *user) {
    (void)user;
}

static void close_tunnel(void *user) {
    (void)user;
    if (tunnel) {
        fh_tunnel_close(tunnel);
        tunnel = NULL;
    }
}

static bool unwrap(void *user, fh_datagram_ends ends, const uint8_t *bytes, size_t size) {
    (void)user, (void)ends;
    if (bytes[0] == WRAPPED && tunnel) {
        fh_tunnel_send(tunnel, bytes + 1, size - 1);
    }
    return bytes[0] == WRAPPED;
}

static void answer_client(void *user, const uint8_t *bytes, size_t size) {
    (void)user;
    answers++;
    ENetBuffer buffer = {.data = (void *)bytes, .dataLength = size};
    (void)enet_socket_send(middle.handle, &client_address, &buffer, 1);
}

static void open_ends(void) {
    enet = fh_enet_transport();
    server = enet->listen(NULL, &(fh_host_def){"0.0.0.0", .max_peers = 1}, NULL);
    fh_host_info info;
    enet->host_info(server, &info);
    server_address = fh_test_address(fh_test_format("127.0.0.1:%d", info.port));
    fh_host_gateway gateway = {do_nothing, unwrap, do_nothing, close_tunnel, -1};
    cr_assert(fh_host_attach_gateway(server, &gateway, NULL));
    tunnel = fh_tunnel_open(server, fh_test_address("203.0.113.5:4711"),
                            (fh_datagram_sink){answer_client}, NULL);
    middle = fh_test_socket_open();
    client = enet->connect(NULL, &(fh_host_def){middle.name}, NULL);
}

static void close_ends(void) {
    enet->close(client);
    enet->close(server);
}

TestSuite(tunnel, .init = open_ends, .fini = close_ends);

/* One turn for each end. Returns whether the server had an event of that kind. */
static bool exchange(fh_net_event_kind awaited) {
    fh_net_event event;
    while (enet->poll(client, 0, &event)) {
    }
    enet->flush(client);
    fh_sleep(0.01);
    uint8_t bytes[1 + FH_MAX_DATAGRAM_BYTES] = {WRAPPED};
    ENetBuffer inner = {.data = bytes + 1, .dataLength = FH_MAX_DATAGRAM_BYTES};
    for (int size; (size = enet_socket_receive(middle.handle, &client_address, &inner, 1)) > 0;) {
        ENetBuffer outer = {.data = bytes, .dataLength = 1 + (size_t)size};
        (void)enet_socket_send(middle.handle, &server_address, &outer, 1);
    }
    fh_sleep(0.01);
    bool has_come = false;
    while (enet->poll(server, 0, &event)) {
        has_come |= event.kind == awaited;
    }
    enet->flush(server);
    return has_come;
}

/* Well within the 30 s after which ENet gives up on a peer by itself. */
static void exchange_until(fh_net_event_kind awaited) {
    for (int turn = 0; !exchange(awaited); turn++) {
        cr_assert_lt(turn, 500);
    }
}

Test(tunnel, a_wildcard_host_answers_the_first_request) {
    (void)exchange(FH_NET_CONNECTED);
    cr_assert_eq(answers, 1);
}

Test(tunnel, its_peer_has_the_real_address_and_ends_with_it) {
    cr_assert_not(fh_tunnel_is_trusted(tunnel));
    exchange_until(FH_NET_CONNECTED);
    fh_peer_info info;
    enet->peer_info(server, 0, &info);
    cr_assert(strcmp(info.host, "203.0.113.5") == 0 && info.port == 4711);
    cr_assert(fh_tunnel_is_trusted(tunnel));
    enet->confine(server, 0, true);
    cr_assert_not(fh_tunnel_is_trusted(tunnel));
    close_tunnel(NULL);
    exchange_until(FH_NET_DISCONNECTED);
}
