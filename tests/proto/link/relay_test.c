#include "platform/platform.h"
#include "proto/link/relay.h"
#include "tests/support/scratch.h"
#include "tests/support/udp.h"

#include <criterion/criterion.h>

static fh_test_socket server, client;
static fh_relay *relay;
static ENetAddress entrance;

static void start(fh_link_spec spec) {
    server = fh_test_socket_open();
    client = fh_test_socket_open();
    relay = fh_relay_create(&(fh_relay_def){.to = server.name, .spec = spec}, NULL);
    cr_assert_not_null(relay);
    entrance = fh_test_address(fh_relay_address(relay));
}

static ENetAddress expect(fh_test_socket socket, const char *text) {
    fh_test_datagram datagram = fh_test_receive(socket);
    cr_assert_str_eq(datagram.text, text);
    return datagram.from;
}

static void await_drops(uint64_t count) {
    for (int i = 0; i < 2000 && fh_relay_counters(relay, FH_UP).dropped < count; i++) {
        fh_sleep(0.005);
    }
    cr_assert_eq(fh_relay_counters(relay, FH_UP).dropped, count);
}

Test(relay, delays_both_ways_and_keeps_senders_apart) {
    start((fh_link_spec){.rtt_ms = 100});
    fh_test_socket other = fh_test_socket_open();
    double began = fh_clock_now();
    fh_test_send(client, entrance, "one");
    fh_test_send(other, entrance, "two");
    ENetAddress first = expect(server, "one"), second = expect(server, "two");
    fh_test_send(server, second, "to two");
    fh_test_send(server, first, "to one");
    cr_assert(fh_address_equal(expect(client, "to one"), entrance));
    expect(other, "to two");
    cr_assert_geq(fh_clock_now() - began, 0.1);
    cr_assert_eq(fh_relay_counters(relay, FH_DOWN).bytes, 12);
    fh_relay_destroy(relay);
}

Test(relay, changes_live) {
    start((fh_link_spec){0});
    fh_test_send(client, entrance, "first");
    expect(server, "first");
    fh_relay_set_spec(relay, &(fh_link_spec){.loss_percent = 100});
    fh_test_send(client, entrance, "lost");
    await_drops(1);
    fh_relay_set_spec(relay, &(fh_link_spec){.dup_percent = 100});
    fh_relay_block(relay, FH_UP, 1000);
    fh_test_send(client, entrance, "blocked");
    await_drops(2);
    fh_relay_block(relay, FH_UP, 0);
    fh_test_send(client, entrance, "twice");
    expect(server, "twice");
    expect(server, "twice");
    fh_relay_destroy(relay);
}

Test(relay, a_goodbye_outlives_it) {
    start((fh_link_spec){.rtt_ms = 10000});
    fh_test_send(client, entrance, "goodbye");
    fh_relay_destroy(relay);
    expect(server, "goodbye");
}

Test(relay, refuses_to_forward_to_itself) {
    fh_test_socket spare = fh_test_socket_open();
    enet_socket_destroy(spare.handle);
    fh_error error;
    cr_assert_null(fh_relay_create(&(fh_relay_def){spare.name, spare.name}, &error));
    fh_assert_contains(error.message, "itself");
}

Test(relay, on_every_address_it_answers_from_the_one_dialled) {
    server = fh_test_socket_open();
    client = fh_test_socket_open();
    relay = fh_relay_create(&(fh_relay_def){"0.0.0.0", server.name}, NULL);
    cr_assert_not_null(relay);
    entrance = fh_test_address("127.0.0.2");
    entrance.port = fh_test_address(fh_relay_address(relay)).port;
    fh_test_send(client, entrance, "up");
    fh_test_send(server, expect(server, "up"), "down");
    cr_assert(fh_address_equal(expect(client, "down"), entrance));
}
