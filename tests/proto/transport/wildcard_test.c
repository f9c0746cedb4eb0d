/* A server on 0.0.0.0, dialled at several of the loopback addresses. */
#include "proto/transport/host.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>

enum { CLIENTS = 3, TURNS = 4000 };

static const fh_transport *enet;
static void *server;
static int port;

static void set_up(void) {
    enet = fh_enet_transport();
    server = enet->listen(NULL, &(fh_host_def){"0.0.0.0", 0, 8}, NULL);
    cr_assert_not_null(server);
    fh_host_info info;
    enet->host_info(server, &info);
    port = info.port;
}

static void tear_down(void) {
    enet->close(server);
}

TestSuite(wildcard, .init = set_up, .fini = tear_down);

static void *dial(int last_byte) {
    const char *address = fh_test_format("127.0.0.%d:%d", last_byte, port);
    void *client = enet->connect(NULL, &(fh_host_def){address}, NULL);
    cr_assert_not_null(client);
    return client;
}

static void echo(void) {
    for (fh_net_event event; enet->poll(server, 0, &event);) {
        if (event.kind == FH_NET_MESSAGE) {
            cr_assert(enet->send(server, event.peer, event.delivery, event.bytes, event.size));
        }
    }
}

/* A client ignores whatever comes from another address than it dialled, and counts that. */
static void await_echoes(void **clients, int count, int echoes_each) {
    int echoes[CLIENTS] = {0}, finished = 0;
    for (int turn = 0; turn < TURNS && finished < count; turn++) {
        finished = 0;
        for (int i = 0; i < count; i++) {
            (void)enet->send(clients[i], 0, FH_UNSEQUENCED, (const uint8_t *)"echo", 4);
            for (fh_net_event event; enet->poll(clients[i], 0, &event);) {
                echoes[i] += event.kind == FH_NET_MESSAGE;
            }
            finished += echoes[i] >= echoes_each;
        }
        enet->wait(server, 0.001);
        echo();
    }
    cr_assert_eq(finished, count);
    for (int i = 0; i < count; i++) {
        fh_host_info info;
        enet->host_info(clients[i], &info);
        cr_assert_eq(info.datagrams_dropped, 0);
    }
}

Test(wildcard, each_client_is_answered_from_the_address_that_it_dialled) {
    void *clients[CLIENTS] = {dial(2), dial(1), dial(3)};
    await_echoes(clients, CLIENTS, 50);
    for (int i = 0; i < CLIENTS; i++) {
        enet->close(clients[i]);
    }
}

Test(wildcard, the_port_stays_in_use_to_others) {
    void *client = dial(2);
    await_echoes(&client, 1, 1);
    for (int last_byte = 2; last_byte <= 3; last_byte++) {
        ENetSocket other = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
        cr_assert_eq(enet_socket_set_option(other, ENET_SOCKOPT_REUSEADDR, 1), 0);
        ENetAddress address;
        cr_assert(fh_address_parse(fh_test_format("127.0.0.%d", last_byte), port, &address, NULL));
        cr_assert_neq(enet_socket_bind(other, &address), 0);
        enet_socket_destroy(other);
    }
    enet->close(client);
}

Test(wildcard, addresses_without_players_make_way_for_others) {
    void *clients[2] = {dial(2)};
    for (int i = 0; i < FH_MAX_DIALLED_ADDRESSES + 5; i++) {
        /* Or it might get the last one's port, and with it that one's last echo. */
        void *next = dial(3 + i);
        enet->close(clients[1]);
        clients[1] = next;
        await_echoes(clients, 2, 1);
    }
    enet->close(clients[1]);
    enet->close(clients[0]);
}
