/* Paths on which large datagrams vanish. */
#include "tests/support/rig.h"

#include "client/client.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>

static void assert_plays_on(fh_seat *seat) {
    fh_client_stats before = fh_seat_stats(seat);
    fh_rig_run(seat->rig, 10);
    fh_client_stats after = fh_seat_stats(seat);
    cr_assert_gt(after.snapshots, before.snapshots + 200);
    cr_assert_eq(after.reconnects, before.reconnects);
    cr_assert_eq(after.forged + after.malformed, 0);
}

Test(mtu, a_client_falls_back_to_small_datagrams) {
    const char *links[] = {"lan,mtu=1000", "wifi,mtu=640", "mobile,mtu=1000"};
    fh_rig *rig = fh_rig_hosting(NULL);
    for (int i = 0; i < FH_COUNT(links); i++) {
        fh_seat *seat = fh_rig_seat(rig, links[i]);
        fh_rig_connect(seat);
        fh_rig_await(seat, FH_CLIENT_PLAYING, 20);
        assert_plays_on(seat);
    }
    fh_rig_destroy(rig);
}

static bool drop_large(void *user, fh_way way,
                       uint8_t *bytes, /* NOLINT(readability-non-const-parameter) */
                       size_t *size) { /* NOLINT(readability-non-const-parameter) */
    (void)user;
    (void)bytes;
    return way == FH_UP || *size <= 1000;
}

Test(mtu, a_route_that_narrows_one_way_in_play_costs_nobody_a_pawn) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "broadband");
    fh_pawn_id pawn = fh_seat_pawn(seat);
    fh_machine_watch(seat->machine, drop_large, NULL);
    fh_level *showcase = fh_level_showcase(NULL);
    cr_assert(fh_server_change_level(rig->server, showcase, NULL));
    fh_level_destroy(showcase);
    fh_rig_run(rig, 1);
    fh_rig_await(seat, FH_CLIENT_PLAYING, 15);
    cr_assert_eq(fh_seat_pawn(seat), pawn);
    assert_plays_on(seat);
    fh_rig_destroy(rig);
}

Test(mtu, where_small_datagrams_vanish_too_it_gives_up_and_says_why) {
    const char *links[] = {"lan,mtu=500", "mobile,mtu=600"};
    fh_rig *rig = fh_rig_hosting(NULL);
    for (int i = 0; i < FH_COUNT(links); i++) {
        fh_seat *seat = fh_rig_seat(rig, links[i]);
        fh_rig_connect(seat);
        fh_rig_await(seat, FH_CLIENT_CLOSED, 30);
        fh_assert_contains(fh_client_state(seat->client).message, "too small an MTU");
    }
    fh_rig_destroy(rig);
}

Test(mtu, loss_and_outages_are_not_taken_for_a_small_mtu) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "awful");
    for (int i = 0; i < 30; i++) {
        fh_machine_block(seat->machine, i % 2 ? FH_UP : FH_DOWN, 1 + i % 4);
        fh_rig_run(rig, 10);
    }
    cr_assert_not(seat->client->connection.small_datagrams);
    fh_rig_destroy(rig);
}
