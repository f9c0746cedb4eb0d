#include "platform/platform.h"
#include "proto/transport/host.h"
#include "tests/support/scratch.h"
#include "tools/virtual/network.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

enum { MOST_CLIENTS = 80, FRAMES_A_SECOND = 100 };

/* A host, and what it has seen. */
typedef struct end {
    void *host;
    int connections, disconnections, messages[2];
    int messages_before_hang_up;
    int last_peer;
    uint32_t reason;
    size_t last_size;
    bool is_disordered; /* each reliable message should start with its number */
} end;

static const fh_transport *enet;
static fh_virtual *network;
static end server, clients[MOST_CLIENTS];
static fh_machine *machines[MOST_CLIENTS];
static int client_count;

static void drain(end *self) {
    for (fh_net_event event; self->host && enet->poll(self->host, 0, &event);) {
        self->last_peer = event.peer;
        self->connections += event.kind == FH_NET_CONNECTED;
        if (event.kind == FH_NET_DISCONNECTED) {
            self->disconnections++;
            self->reason = event.reason;
            self->messages_before_hang_up = self->messages[FH_RELIABLE];
        } else if (event.kind == FH_NET_MESSAGE) {
            uint8_t number = (uint8_t)self->messages[event.delivery]++;
            self->is_disordered |= event.delivery == FH_RELIABLE && event.bytes[0] != number;
            self->last_size = event.size;
        }
    }
}

static void run(double seconds) {
    for (long frame = lround(seconds * FRAMES_A_SECOND); frame > 0; frame--) {
        fh_virtual_advance_to(network, fh_virtual_now(network) + 1.0 / FRAMES_A_SECOND);
        drain(&server);
        for (int i = 0; i < client_count; i++) {
            drain(&clients[i]);
        }
    }
}

static bool put(end *from, int peer, fh_delivery delivery, int number, size_t size) {
    static uint8_t bytes[FH_MAX_RELIABLE_BYTES + 1];
    bytes[0] = (uint8_t)number;
    return enet->send(from->host, peer, delivery, bytes, size);
}

static void listen_for(int max_peers, int per_address) {
    server.host =
        enet->listen(NULL, &(fh_host_def){"127.0.0.1", 7777, max_peers, per_address}, NULL);
    cr_assert_not_null(server.host);
}

static bool dials_small;

static end *dial_from(fh_machine *machine) {
    const fh_transport *transport = fh_machine_transport(machine);
    machines[client_count] = machine;
    end *client = &clients[client_count++];
    client->host = transport->connect(
        transport->user, &(fh_host_def){"127.0.0.1", .small_datagrams = dials_small}, NULL);
    cr_assert_not_null(client->host);
    return client;
}

static end *dial(const char *link) {
    fh_link_spec spec;
    cr_assert(fh_link_parse(link, &spec, NULL));
    return dial_from(fh_machine_create(network, &spec, NULL));
}

static end *join(const char *link) {
    if (!server.host) {
        listen_for(8, 0);
    }
    int before = server.connections;
    end *client = dial(link);
    for (int i = 0; i < 200 && server.connections == before; i++) {
        run(0.1);
    }
    cr_assert(client->connections == 1 && server.connections == before + 1);
    return client;
}

static fh_peer_info peer_info(const end *self, int peer) {
    fh_peer_info info;
    enet->peer_info(self->host, peer, &info);
    return info;
}

static fh_host_info host_info(const end *self) {
    fh_host_info info;
    enet->host_info(self->host, &info);
    return info;
}

static ENetPeer *raw_peer(const end *self) {
    return ((fh_host *)self->host)->peers[0];
}

static void set_up(void) {
    enet = fh_enet_transport();
    network = fh_virtual_create(1, NULL);
}

static void tear_down(void) {
    enet->close(server.host);
    for (int i = 0; i < client_count; i++) {
        enet->close(clients[i].host);
    }
    fh_virtual_destroy(network);
}

TestSuite(enet, .init = set_up, .fini = tear_down);

Test(enet, reliable_messages_arrive_in_order_on_an_awful_link) {
    end *client = join("awful");
    for (int i = 0; i < 100; i++) {
        cr_assert(put(&server, 0, FH_RELIABLE, i, i == 50 ? FH_MAX_RELIABLE_BYTES : 1000));
    }
    cr_assert_eq(peer_info(&server, 0).reliable_backlog_bytes, 99000 + FH_MAX_RELIABLE_BYTES);
    run(30);
    cr_assert_eq(client->messages[FH_RELIABLE], 100);
    cr_assert_not(client->is_disordered);
    cr_assert_eq(peer_info(&server, 0).reliable_backlog_bytes, 0);
}

Test(enet, an_awful_link_never_times_out_but_silence_does) {
    end *client = join("awful");
    run(600);
    cr_assert_eq(client->disconnections + server.disconnections, 0);
    fh_machine_block(machines[0], FH_UP, INFINITY);
    run(25);
    cr_assert_eq(client->disconnections + server.disconnections, 0);
    run(10);
    cr_assert(client->disconnections == 1 && server.disconnections == 1 && server.reason == 0);
}

static uint64_t datagrams_both_ways(void) {
    uint64_t count = host_info(&server).datagrams_received;
    for (int i = 0; i < client_count; i++) {
        count += host_info(&clients[i]).datagrams_received;
    }
    return count;
}

Test(enet, a_pause_does_not_bring_the_pings_of_all_peers_together) {
    listen_for(MOST_CLIENTS, 0);
    for (int i = 0; i < MOST_CLIENTS; i++) {
        dial("rtt=0");
    }
    run(1);
    cr_assert_eq(server.connections, MOST_CLIENTS);
    fh_virtual_advance_to(network, fh_virtual_now(network) + 10);
    run(0.1);
    uint64_t first = datagrams_both_ways(), most = 0;
    for (int frame = 0; frame < 10 * FRAMES_A_SECOND; frame++) {
        uint64_t before = datagrams_both_ways();
        run(1.0 / FRAMES_A_SECOND);
        uint64_t count = datagrams_both_ways() - before;
        most = count > most ? count : most;
    }
    cr_assert_geq(datagrams_both_ways() - first, 4 * MOST_CLIENTS, "they still ping");
    cr_assert_lt(most, MOST_CLIENTS / 2);
}

static int arrivals_of(int count, end *client) {
    int before = client->messages[FH_UNSEQUENCED];
    for (int i = 0; i < count; i++) {
        cr_assert(put(&server, 0, FH_UNSEQUENCED, i, 300));
        run(0.02);
    }
    run(1);
    return client->messages[FH_UNSEQUENCED] - before;
}

Test(enet, reordering_loses_next_to_nothing) {
    cr_assert_geq(arrivals_of(5000, join("rtt=100,jitter=25")), 4995);
}

Test(enet, the_throttle_stays_open_whatever_the_link_or_the_peer_does) {
    end *client = join("rtt=50");
    run(20);
    enet_peer_throttle_configure(raw_peer(client), 1000, 0, 32);
    enet_host_bandwidth_limit(raw_peer(client)->host, 100, 100);
    fh_machine_link(machines[0])->spec.rtt_ms = 300;
    cr_assert_eq(arrivals_of(1000, client), 1000);
}

static bool note_largest(void *user, fh_way way,
                         uint8_t *bytes, /* NOLINT(readability-non-const-parameter) */
                         size_t *size) { /* NOLINT(readability-non-const-parameter) */
    (void)way;
    (void)bytes;
    size_t *largest = user;
    *largest = *size > *largest ? *size : *largest;
    return true;
}

Test(enet, no_datagram_passes_the_limit_and_no_message_turns_reliable) {
    end *client = join("lan");
    size_t largest = 0;
    fh_machine_watch(machines[0], note_largest, &largest);
    cr_assert(put(&server, 0, FH_UNSEQUENCED, 0, FH_MAX_UNSEQUENCED_BYTES));
    cr_assert(put(client, 0, FH_RELIABLE, 0, FH_MAX_RELIABLE_BYTES));
    cr_assert_not(put(&server, 0, FH_UNSEQUENCED, 0, FH_MAX_UNSEQUENCED_BYTES + 1));
    cr_assert_not(put(&server, 0, FH_RELIABLE, 0, FH_MAX_RELIABLE_BYTES + 1));
    cr_assert_not(put(&server, 1, FH_RELIABLE, 0, 1));
    cr_assert_not(put(&server, 99, FH_RELIABLE, 0, 1));
    run(1);
    fh_machine_watch(machines[0], NULL, NULL);
    cr_assert(client->messages[FH_UNSEQUENCED] == 1 && client->messages[FH_RELIABLE] == 0);
    cr_assert_eq(server.last_size, FH_MAX_RELIABLE_BYTES);
    cr_assert_eq(largest, FH_MAX_DATAGRAM_BYTES);
}

Test(enet, each_peer_is_charged_exactly_its_datagrams) {
    uint64_t uncharged[3][2];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 3 && round == 0; i++) {
            join("rtt=0");
        }
        for (int step = 0; step < 300; step++) {
            put(&server, step % 3, step % 5 ? FH_UNSEQUENCED : FH_RELIABLE, 0,
                1 + 3 * (size_t)step);
            put(&clients[step % 2], 0, FH_UNSEQUENCED, 0, 40);
            enet->flush(server.host);
            run(0.01 * (step % 2));
        }
        run(0.1);
        drain(&server);
        for (int i = 0; i < 3; i++) {
            const fh_lane *lanes = fh_machine_link(machines[i])->lanes;
            fh_peer_info info = peer_info(&server, i);
            uint64_t gaps[2] = {lanes[FH_UP].counters.bytes - info.bytes_received,
                                lanes[FH_DOWN].counters.bytes - info.bytes_sent};
            cr_assert_eq(peer_info(&clients[i], 0).bytes_sent, lanes[FH_UP].counters.bytes);
            cr_assert_lt(gaps[FH_UP] + gaps[FH_DOWN], 200, "only the handshake goes uncharged");
            cr_assert(round == 0 || memcmp(gaps, uncharged[i], sizeof gaps) == 0);
            memcpy(uncharged[i], gaps, sizeof gaps);
        }
    }
}

Test(enet, one_poll_drains_past_the_256_datagrams_of_one_pass) {
    end *client = join("rtt=0");
    for (int i = 0; i < 1000; i++) {
        put(client, 0, FH_UNSEQUENCED, i, 20);
        enet->flush(client->host);
    }
    drain(&server);
    cr_assert_eq(server.messages[FH_UNSEQUENCED], 1000);
    cr_assert_eq(host_info(&server).datagrams_dropped, 0);
}

static void put_alone(end *from, fh_delivery delivery, int number) {
    cr_assert(put(from, 0, delivery, number, 20));
    enet->flush(from->host);
}

Test(enet, a_message_on_the_fast_path_keeps_its_place_among_its_peers) {
    end *client = join("rtt=0");
    run(1);
    const fh_delivery deliveries[] = {FH_UNSEQUENCED, FH_RELIABLE, FH_UNSEQUENCED};
    for (int i = 0; i < FH_COUNT(deliveries); i++) {
        put_alone(client, deliveries[i], i);
    }
    fh_virtual_advance_to(network, fh_virtual_now(network) + 0.01);
    const fh_host *host = server.host;
    fh_net_event event;
    for (int i = 0; i < FH_COUNT(deliveries); i++) {
        cr_assert(enet->poll(server.host, 0, &event));
        cr_assert(event.delivery == deliveries[i] && event.size == 20 && event.bytes[0] == i);
        cr_assert_eq(host->lent == NULL, i == 0);
    }
}

typedef struct capture {
    int count;
    size_t size;
    uint8_t bytes[FH_MAX_DATAGRAM_BYTES];
} capture;

static bool capture_down(void *user, fh_way way,
                         uint8_t *bytes, /* NOLINT(readability-non-const-parameter) */
                         size_t *size) { /* NOLINT(readability-non-const-parameter) */
    capture *last = user;
    if (way == FH_DOWN) {
        last->count++;
        last->size = *size;
        memcpy(last->bytes, bytes, *size);
    }
    return true;
}

static capture flush_and_capture(void) {
    capture last = {0};
    fh_machine_watch(machines[0], capture_down, &last);
    enet->flush(server.host);
    run(0.02);
    fh_machine_watch(machines[0], NULL, NULL);
    return last;
}

Test(enet, the_outbox_sends_the_bytes_that_enet_would) {
    end *client = join("rtt=0");
    run(0.5);
    ENetPeer *peer = raw_peer(&server);
    const uint16_t group = peer->outgoingUnsequencedGroup = 0x12FF;
    cr_assert(put(&server, 0, FH_UNSEQUENCED, 7, 300));
    cr_assert(fh_host_slot(server.host, peer)->held);
    const capture past_enet = flush_and_capture();
    cr_assert_eq(client->messages[FH_UNSEQUENCED], 1);

    peer->outgoingUnsequencedGroup = group;
    cr_assert(put(&server, 0, FH_UNSEQUENCED, 7, 300));
    fh_outbox_release(server.host, peer);
    const capture by_enet = flush_and_capture();
    cr_assert(past_enet.count == 1 && by_enet.count == 1 && past_enet.size == by_enet.size);
    cr_assert_arr_eq(past_enet.bytes, by_enet.bytes, by_enet.size);
}

Test(enet, messages_to_one_peer_share_a_datagram_in_their_order) {
    end *client = join("rtt=0");
    run(0.5);
    for (int kinds = 0; kinds < 4; kinds++) {
        for (int i = 0; i < 2; i++) {
            cr_assert(put(&server, 0, kinds >> i & 1 ? FH_RELIABLE : FH_UNSEQUENCED, 100 + i, 1));
        }
        const capture both = flush_and_capture();
        cr_assert(both.count == 1 && both.bytes[both.size - 1] == 101);
    }
    cr_assert(client->messages[FH_RELIABLE] == 4 && client->messages[FH_UNSEQUENCED] == 4);
    cr_assert(put(&server, 0, FH_UNSEQUENCED, 0, 1));
    enet->disconnect(server.host, 0, 9);
    run(1);
    cr_assert(client->messages[FH_UNSEQUENCED] == 5 && client->reason == 9);
}

Test(enet, nothing_more_comes_from_a_peer_that_is_hung_up_on) {
    end *client = join("rtt=0");
    run(1);
    put_alone(client, FH_UNSEQUENCED, 0);
    put_alone(client, FH_UNSEQUENCED, 1);
    fh_virtual_advance_to(network, fh_virtual_now(network) + 0.01);
    fh_net_event event;
    cr_assert(enet->poll(server.host, 0, &event));
    enet->disconnect(server.host, event.peer, 1);
    cr_assert_not(enet->poll(server.host, 0, &event));
}

Test(enet, a_poll_ends_however_much_is_waiting) {
    join("rtt=0");
    for (int i = 0; i < 10000; i++) {
        fh_machine_inject(machines[0], FH_UP, "junk", 4);
    }
    drain(&server);
    cr_assert_lt(host_info(&server).datagrams_dropped, 3000);
    run(0.1);
    cr_assert_eq(host_info(&server).datagrams_dropped, 10000);
}

static bool cut_short(void *user, fh_way way,
                      uint8_t *bytes, /* NOLINT(readability-non-const-parameter) */
                      size_t *size) {
    (void)way;
    (void)bytes;
    *size -= *size > 100 ? *(size_t *)user : 0;
    return true;
}

Test(enet, bad_datagrams_are_counted_and_harm_nobody) {
    end *client = join("rtt=0");
    run(0.1);
    static uint8_t junk[9000];
    fh_random random = fh_random_from(1, 0);
    for (size_t i = 0; i < sizeof junk; i++) {
        junk[i] = (uint8_t)fh_random_next(&random);
    }
    for (size_t size = 1; size <= 100; size++) {
        fh_machine_inject(machines[0], FH_UP, junk + size, size == 50 ? 8000 : size);
    }
    size_t cut = 0;
    fh_machine_watch(machines[0], cut_short, &cut);
    for (cut = 50; cut-- > 0;) {
        put(client, 0, FH_UNSEQUENCED, 0, 200);
        enet->flush(client->host);
    }
    fh_machine_watch(machines[0], NULL, NULL);
    drain(&server);
    cr_assert_eq(host_info(&server).datagrams_dropped, 149);
    cr_assert(server.messages[FH_UNSEQUENCED] == 1 && server.disconnections == 0);
}

Test(enet, unreliable_fragments_are_refused) {
    end *client = join("rtt=0");
    run(0.1);
    ENetPacket *packet = enet_packet_create(NULL, 2000, ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
    memset(packet->data, 0, packet->dataLength);
    cr_assert_eq(enet_peer_send(raw_peer(client), 1, packet), 0);
    run(0.1);
    cr_assert_eq(host_info(&server).datagrams_dropped, 2);
    cr_assert_eq(raw_peer(&server)->totalWaitingData, 0);
}

Test(enet, a_client_with_an_mtu_below_the_small_one_is_refused) {
    listen_for(8, 0);
    ENetPeer *peer = raw_peer(dial("lan"));
    ((ENetOutgoingCommand *)enet_list_front(&peer->outgoingCommands))->command.connect.mtu =
        ENET_HOST_TO_NET_32(576);
    run(2);
    cr_assert(server.connections == 0 && host_info(&server).datagrams_dropped > 0);
}

Test(enet, small_datagrams_carry_messages_of_every_size_whole) {
    dials_small = true;
    end *client = join("rtt=40,jitter=20,mtu=640");
    run(1);
    uint8_t bytes[FH_MAX_UNSEQUENCED_BYTES];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)fh_scramble(i);
    }
    int arrived = 0;
    for (size_t size = 1; size <= sizeof bytes + 10; size++) {
        fh_virtual_advance_to(network, fh_virtual_now(network) + 0.01);
        for (int i = 0; i < 2; i++) {
            void *host = i ? client->host : server.host;
            cr_assert_eq(enet->send(host, 0, FH_UNSEQUENCED, bytes, size), size <= sizeof bytes);
            for (fh_net_event event; enet->poll(host, 0, &event); arrived++) {
                cr_assert_eq(event.delivery, FH_UNSEQUENCED);
                cr_assert_arr_eq(event.bytes, bytes, event.size);
            }
        }
    }
    cr_assert_eq(arrived, 2 * FH_MAX_UNSEQUENCED_BYTES);
    cr_assert(put(&server, 0, FH_RELIABLE, 0, FH_MAX_RELIABLE_BYTES));
    run(5);
    cr_assert_eq(client->last_size, FH_MAX_RELIABLE_BYTES);
}

Test(enet, a_lost_half_loses_only_its_message) {
    dials_small = true;
    end *client = join("rtt=40,jitter=20,loss=10,dup=5,mtu=640");
    for (int i = 0; i < 1000; i++) {
        cr_assert(put(&server, 0, FH_UNSEQUENCED, 0, 1000 + (size_t)i % 2 * 100));
        run(0.02);
        cr_assert(client->last_size % 100 == 0);
    }
    cr_assert_float_eq(client->messages[FH_UNSEQUENCED], 1000 * 0.9 * 0.9, 50);
}

Test(enet, a_stranger_on_small_datagrams_may_send_what_fits_a_large_one) {
    dials_small = true;
    end *client = join("mtu=640");
    enet->confine(server.host, 0, true);
    cr_assert(put(client, 0, FH_RELIABLE, 0, FH_MAX_UNSEQUENCED_BYTES));
    run(1);
    cr_assert(put(client, 0, FH_RELIABLE, 1, FH_MAX_DATAGRAM_BYTES + 1));
    run(1);
    cr_assert_eq(server.messages[FH_RELIABLE], 1);
}

Test(enet, half_open_connections_give_way) {
    listen_for(2, 0);
    for (int i = 0; i < 30; i++) {
        end *ghost = dial("lan");
        enet->close(ghost->host);
        ghost->host = NULL;
    }
    run(0.5);
    end *client = dial("lan");
    run(3);
    cr_assert(client->connections == 1 && server.connections == 1 && server.last_peer == 0);
}

Test(enet, peers_are_capped_in_all_and_by_address) {
    listen_for(3, 2);
    join("lan");
    dial_from(machines[0]);
    end *third_from_one_address = dial_from(machines[0]);
    run(2);
    cr_assert(server.connections == 2 && third_from_one_address->connections == 0);
    join("lan");
    end *one_too_many = dial("lan");
    run(2);
    cr_assert(server.connections == 3 && one_too_many->disconnections == 1);
}

Test(enet, hanging_up_delivers_the_messages_and_the_reason) {
    end *client = join("wifi,loss=20");
    for (int i = 0; i < 20; i++) {
        put(&server, 0, FH_RELIABLE, i, 900);
    }
    enet->disconnect(server.host, 0, 42);
    cr_assert_not(put(&server, 0, FH_RELIABLE, 0, 1));
    join("lan");
    cr_assert_eq(server.last_peer, 0, "the number is free at once");
    run(6);
    cr_assert(client->messages_before_hang_up == 20 && client->reason == 42);
    cr_assert_eq(server.disconnections, 0);
}

Test(enet, closing_delivers_the_last_messages_and_the_reason) {
    end *client = join("rtt=40");
    run(1);
    put(&server, 0, FH_RELIABLE, 0, 10);
    put(&server, 0, FH_RELIABLE, 1, 10);
    enet->disconnect(server.host, 0, 7);
    enet->close(server.host);
    server.host = NULL;
    run(0.1);
    cr_assert(client->disconnections == 1 && client->reason == 7);
    cr_assert(client->messages_before_hang_up == 2 && !client->is_disordered);
}

Test(enet, a_peer_whose_port_changes_is_a_stranger) {
    end *client = join("lan");
    run(0.1);
    fh_machine_change_port(machines[0]);
    put(client, 0, FH_UNSEQUENCED, 0, 10);
    run(0.1);
    cr_assert(server.messages[FH_UNSEQUENCED] == 0 && host_info(&server).datagrams_dropped > 0);
}

Test(enet, bad_addresses_are_named) {
    static const char *const cases[][2] = {
        {"", "a host has"},           {":7777", "a host has"},   {"127.0.0.1:", "port"},
        {"127.0.0.1:70000", "port"},  {"127.0.0.1:0", "port 0"}, {"127.0.0.1:-1", "port"},
        {"[::1]:7777", "IPv6"},       {"7777", "not an IPv4"},   {"127.0.0.256", "not an IPv4"},
        {"two words", "not a host's"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_error error;
        cr_assert_null(enet->connect(NULL, &(fh_host_def){cases[i][0]}, &error), "%s", cases[i][0]);
        cr_assert_eq(error.status, FH_ERROR_INVALID);
        fh_assert_contains(error.message, cases[i][1]);
    }
}

Test(real_sockets, carry_messages_name_a_busy_port_and_ignore_the_wall_clock, .fini = tear_down) {
    enet = fh_enet_transport();
    server.host = enet->listen(NULL, &(fh_host_def){"127.0.0.1", 0, 4}, NULL);
    const char *address = fh_test_format("127.0.0.1:%d", host_info(&server).port);
    fh_error error;
    cr_assert_null(enet->listen(NULL, &(fh_host_def){address, 0, 4}, &error));
    fh_assert_contains(error.message, fh_test_format("%s: the port is in use", address));

    end *client = &clients[client_count++];
    client->host = enet->connect(NULL, &(fh_host_def){address}, NULL);
    for (int turn = 0, sent = 0; turn < 2000 && server.messages[FH_RELIABLE] < 5; turn++) {
        sent += put(client, 0, FH_RELIABLE, sent, 100);
        enet->flush(client->host);
        enet_time_set(enet_time_get() + 40000); /* as a step of the wall clock does */
        drain(client);
        enet->wait(server.host, 0.005);
        drain(&server);
    }
    cr_assert(server.messages[FH_RELIABLE] >= 5 && client->disconnections == 0);
    uint32_t steady_ms = (uint32_t)(uint64_t)(fh_clock_now() * 1000);
    cr_assert_lt(steady_ms + 10 - enet_time_get(), 20000);
}

Test(real_sockets, send_more_than_one_call_takes_and_go_on_past_a_failure, .fini = tear_down) {
    _Static_assert((int)MOST_CLIENTS > (int)FH_DATAGRAMS_A_CALL, "it takes two calls");
    enet = fh_enet_transport();
    server.host = enet->listen(NULL, &(fh_host_def){"127.0.0.1", 0, MOST_CLIENTS}, NULL);
    const char *address = fh_test_format("127.0.0.1:%d", host_info(&server).port);
    while (client_count < MOST_CLIENTS) {
        end *client = &clients[client_count++];
        client->host = enet->connect(NULL, &(fh_host_def){address}, NULL);
        for (int turn = 0; turn < 2000 && server.connections < client_count; turn++) {
            drain(client);
            enet->wait(server.host, 0.005);
            drain(&server);
        }
    }
    cr_assert_eq(server.connections, MOST_CLIENTS);
    drain(&server);
    enum { UNREACHABLE = 5 };
    ((fh_host *)server.host)->peers[UNREACHABLE]->address.port = 0; /* which the system refuses */
    for (int i = 0; i < MOST_CLIENTS; i++) {
        cr_assert(put(&server, i, FH_UNSEQUENCED, 0, 1 + (size_t)i));
    }
    cr_assert(fh_host_slot(server.host, raw_peer(&server))->held);
    enet->flush(server.host);
    for (int i = 0; i < MOST_CLIENTS; i++) {
        for (int turn = 0; turn < 2000 && i != UNREACHABLE && !clients[i].last_size; turn++) {
            enet->wait(clients[i].host, 0.005);
            drain(&clients[i]);
        }
        cr_assert_eq(clients[i].last_size, i == UNREACHABLE ? 0 : 1 + (size_t)i);
    }
}
