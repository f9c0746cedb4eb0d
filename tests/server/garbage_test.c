/* Damaged and senseless messages, to both ends of a running match. */
#include "tests/support/rig.h"

#include "tests/support/tamper.h"

#include <criterion/criterion.h>

/* It works beneath the seal, so that the damage reaches the decoders. */
static struct {
    fh_random random;
    int percent_up, percent_down;
    fh_delivery delivery;
} vandal;

static size_t damage(void *user, fh_way way, fh_delivery delivery, uint8_t *bytes, size_t size) {
    (void)user;
    int percent = way == FH_UP ? vandal.percent_up : vandal.percent_down;
    if (delivery != vandal.delivery || fh_random_below(&vandal.random, 100) >= percent) {
        return size;
    }
    int kind = fh_random_below(&vandal.random, 3);
    int at = fh_random_below(&vandal.random, (int)size);
    if (kind == 0) {
        return (size_t)at + 1;
    }
    bytes[at] ^= (uint8_t)(1 << fh_random_below(&vandal.random, 8));
    while (kind == 2 && ++at < (int)size) {
        bytes[at] = (uint8_t)fh_random_next(&vandal.random);
    }
    return size;
}

static void draw(fh_seat *seat) {
    fh_pawn pawns[8];
    fh_client_view(seat->client, pawns, FH_COUNT(pawns));
}

static fh_seat *seat_vandal(fh_rig *rig, fh_tamperer *tamperer) {
    fh_seat *seat = fh_rig_seat(rig, "rtt=40");
    vandal.random = fh_random_from(rig->def.seed, 0);
    seat->def.transport = fh_tamper_transport(seat->def.transport, &seat->client, tamperer, NULL);
    seat->def.predict_remotes = true;
    seat->is_bot = true;
    seat->after_frame = draw;
    return seat;
}

static fh_rig *host_a_bystander(uint64_t seed) {
    fh_rig *rig = fh_rig_create(seed);
    rig->def.settings = &(fh_setting){"pawn_collision", "false"};
    rig->def.setting_count = 1;
    fh_rig_start(rig, NULL);
    fh_rig_join(rig, "rtt=60")->is_bot = true;
    return rig;
}

static void finish_with_the_bystander_unharmed(fh_rig *rig) {
    fh_client_stats stats = fh_seat_stats(&rig->seats[0]);
    cr_assert(stats.corrections == 0 && stats.malformed == 0 && stats.reconnects == 0);
    cr_assert(fh_client_settled(rig->seats[0].client));
    fh_rig_destroy(rig);
}

Test(garbage, damaged_inputs_are_counted_and_harm_nobody_else) {
    fh_rig *rig = host_a_bystander(1);
    fh_rig_connect(seat_vandal(rig, damage));
    fh_rig_settle(rig);
    vandal.delivery = FH_UNSEQUENCED;
    vandal.percent_up = 50;
    fh_rig_run(rig, 30);
    cr_assert_gt(fh_server_statistics(rig->server).malformed, 300);

    vandal.percent_up = 0;
    fh_rig_run(rig, 5);
    uint64_t missed = fh_seat_on_server(&rig->seats[1]).counts.missed_inputs;
    fh_rig_run(rig, 2);
    cr_assert_eq(fh_seat_on_server(&rig->seats[1]).counts.missed_inputs, missed);
    finish_with_the_bystander_unharmed(rig);
}

Test(garbage, damaged_snapshots_are_counted_and_never_crash_a_client) {
    fh_rig *rig = host_a_bystander(2);
    fh_seat *seat = seat_vandal(rig, damage);
    vandal.delivery = FH_UNSEQUENCED;
    vandal.percent_down = 30;
    uint64_t malformed = 0;
    for (int i = 0; i < 15; i++) {
        fh_rig_connect(seat);
        fh_rig_run(rig, 4);
        malformed += fh_seat_stats(seat).malformed;
    }
    cr_assert_gt(malformed, 200);
    finish_with_the_bystander_unharmed(rig);
}

Test(garbage, a_damaged_join_ends_with_a_reason) {
    fh_rig *rig = host_a_bystander(3);
    fh_seat *seat = seat_vandal(rig, damage);
    vandal.delivery = FH_RELIABLE;
    int closed = 0;
    for (int i = 0; i < 60; i++) {
        vandal.percent_up = i % 2 ? 40 : 0;
        vandal.percent_down = i % 2 ? 0 : 40;
        fh_rig_connect(seat);
        fh_rig_run(rig, 0.5);
        fh_client_status status = fh_client_state(seat->client);
        closed += status.phase == FH_CLIENT_CLOSED;
        cr_assert_eq(status.phase == FH_CLIENT_CLOSED, status.reason != FH_REASON_NONE);
    }
    cr_assert_gt(closed, 30);
    finish_with_the_bystander_unharmed(rig);
}

Test(garbage, stray_datagrams_are_counted) {
    fh_rig *rig = host_a_bystander(4);
    fh_seat *sender = fh_rig_join(rig, "lan");
    fh_random random = fh_random_from(4, 0);
    for (int i = 0; i < 200; i++) {
        uint8_t bytes[64];
        for (int at = 0; at < FH_COUNT(bytes); at++) {
            bytes[at] = (uint8_t)fh_random_next(&random);
        }
        fh_machine_inject(sender->machine, FH_UP, bytes, 1 + (size_t)i % sizeof bytes);
        fh_rig_run(rig, 0.01);
    }
    cr_assert_gt(fh_server_statistics(rig->server).malformed, 190);
    finish_with_the_bystander_unharmed(rig);
}

static size_t claim_another_version(void *user, fh_way way, fh_delivery delivery, uint8_t *bytes,
                                    size_t size) {
    (void)user;
    if (way == FH_UP && delivery == FH_RELIABLE) {
        bytes[size - sizeof(fh_offer_key) - 1] = FH_PROTOCOL_VERSION + 1;
    }
    return size;
}

Test(garbage, another_protocol_is_refused_by_name) {
    fh_rig *rig = host_a_bystander(5);
    fh_seat *seat = seat_vandal(rig, claim_another_version);
    fh_rig_connect(seat);
    fh_rig_await(seat, FH_CLIENT_CLOSED, 1);
    cr_assert_eq(fh_client_state(seat->client).reason, FH_REASON_PROTOCOL);
    finish_with_the_bystander_unharmed(rig);
}
