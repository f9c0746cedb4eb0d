#include "shared/base/limits.h"

#include <criterion/criterion.h>
#include <foothold/client.h>
#include <foothold/server.h>

static fh_transport *local;

static void open_transport(void) {
    local = fh_local_transport_create(NULL);
}

static void close_transport(void) {
    fh_local_transport_destroy(local);
}

TestSuite(local, .init = open_transport, .fini = close_transport);

static fh_net_event expect(void *host, fh_net_event_kind kind) {
    fh_net_event event;
    cr_assert(local->poll(host, 0, &event));
    cr_assert_eq(event.kind, kind);
    return event;
}

static void *dial(void) {
    return local->connect(local->user, &(fh_host_def){"anything"}, NULL);
}

Test(local, messages_come_before_the_hang_up_and_then_the_number_is_free) {
    void *early = dial();
    cr_assert_eq(expect(early, FH_NET_DISCONNECTED).reason, 0);
    void *server = local->listen(local->user, &(fh_host_def){.max_peers = 1}, NULL);
    cr_assert_null(local->listen(local->user, &(fh_host_def){.max_peers = 1}, NULL));
    void *client = dial();
    cr_assert(local->send(client, 0, FH_RELIABLE, (const uint8_t *)"hi", 2));
    local->disconnect(client, 0, 7);
    cr_assert_not(local->poll(client, 0, &(fh_net_event){0}));
    void *too_many = dial();
    (void)expect(too_many, FH_NET_DISCONNECTED);

    (void)expect(server, FH_NET_CONNECTED);
    cr_assert_not(local->send(server, 0, FH_RELIABLE, (const uint8_t *)"hi", 2));
    cr_assert_arr_eq(expect(server, FH_NET_MESSAGE).bytes, "hi", 2);
    cr_assert_eq(expect(server, FH_NET_DISCONNECTED).reason, 7);
    void *next = dial();
    local->close(server);
    (void)expect(next, FH_NET_CONNECTED);
    (void)expect(next, FH_NET_DISCONNECTED);
    void *hosts[] = {early, client, too_many, next, dial()};
    for (int i = 0; i < FH_COUNT(hosts); i++) {
        local->close(hosts[i]);
    }
}

Test(local, an_end_that_does_not_read_holds_a_bounded_number_of_datagrams) {
    static const uint8_t bytes[1000];
    void *server = local->listen(local->user, &(fh_host_def){.max_peers = 1}, NULL);
    void *client = dial();
    for (int i = 0; i < 2 * FH_MAX_BACKLOG_BYTES / 1000; i++) {
        cr_assert(local->send(server, 0, FH_UNSEQUENCED, bytes, sizeof bytes));
    }
    cr_assert(local->send(server, 0, FH_RELIABLE, bytes, sizeof bytes));
    fh_peer_info info;
    local->peer_info(server, 0, &info);
    cr_assert_eq(info.reliable_backlog_bytes, sizeof bytes);
    int counts[2] = {0};
    for (fh_net_event event; local->poll(client, 0, &event);) {
        counts[event.delivery] += event.kind == FH_NET_MESSAGE;
    }
    cr_assert_eq(counts[FH_RELIABLE], 1);
    cr_assert_eq(counts[FH_UNSEQUENCED], (FH_MAX_BACKLOG_BYTES + 999) / 1000);
    local->close(client);
    local->close(server);
}

Test(local, a_server_and_two_clients_play_in_one_loop_with_no_correction) {
    fh_server_def server_def = fh_server_defaults();
    fh_client_def client_def = fh_client_defaults();
    server_def.transport = client_def.transport = local;
    fh_server *server = fh_server_create(&server_def, NULL);
    fh_client *walker = fh_client_create(&client_def, NULL);
    fh_client *watcher = fh_client_create(&client_def, NULL);
    fh_pawn start = {0}, end;
    for (int frame = 0; frame < 240; frame++) {
        cr_assert(frame != 120 || fh_client_pawn(walker, &start));
        (void)fh_client_input(walker, &(fh_input){.move.z = frame >= 120 && frame < 150 ? -1 : 0});
        fh_server_update(server, frame / 60.0);
        fh_client_update(walker, frame / 60.0);
        fh_client_update(watcher, frame / 60.0);
    }
    cr_assert(fh_server_pawn(server, start.id, &end));
    cr_assert_lt(fh_between(start.position, end.position).z, -2);
    cr_assert_eq(fh_client_statistics(walker).corrections, 0);
    fh_pawn seen[2];
    cr_assert_eq(fh_client_view(watcher, seen, 2), 2);
    fh_server_destroy(server);
    fh_client_update(walker, 4);
    cr_assert_eq(fh_client_state(walker).reason, FH_REASON_SHUTDOWN);
    fh_client_destroy(walker);
    fh_client_destroy(watcher);
}
