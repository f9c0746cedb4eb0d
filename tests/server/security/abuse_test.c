/* One kind of abuse at a time, and what it can cost. */
#include "tests/server/security/nuisance.h"
#include "tests/support/tamper.h"

#include "client/client.h"

#include <criterion/criterion.h>
#include <enet/enet.h>
#include <foothold/parts.h>
#include <stdlib.h>
#include <string.h>

static fh_capture capture;

static fh_server_stats stats_of(const fh_rig *rig) {
    return fh_server_statistics(rig->server);
}

static void linger(fh_rig *rig, fh_loiterer *loiterer, double seconds) {
    for (int i = 0; i < seconds * 50; i++) {
        fh_loiterer_poll(loiterer);
        fh_rig_run(rig, 0.02);
    }
}

Test(abuse, a_request_from_a_forged_address_draws_no_more_than_it_cost) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_loiterer bystander = {fh_nearby_machine(rig)};
    fh_machine_watch(bystander.machine, fh_capture_datagram, &capture);
    fh_loiterer_dial(&bystander);
    fh_loiterer_poll(&bystander);
    fh_rig_run(rig, 15);
    cr_assert(capture.bytes[FH_DOWN] > 0 && capture.bytes[FH_DOWN] <= capture.bytes[FH_UP]);
    cr_assert_eq(stats_of(rig).half_open, 1);
    fh_loiterer_close(&bystander);
    fh_rig_destroy(rig);
}

Test(abuse, a_refused_client_is_sent_next_to_nothing) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.access.password = "horse";
    fh_rig_start(rig, NULL);
    fh_seat *seat = fh_rig_seat(rig, "lan");
    fh_machine_watch(seat->machine, fh_capture_datagram, &capture);
    fh_rig_connect(seat);
    fh_rig_await(seat, FH_CLIENT_CLOSED, 1);
    fh_rig_run(rig, 10);
    cr_assert_lt(capture.bytes[FH_DOWN], 400);
    fh_rig_destroy(rig);
}

Test(abuse, a_stranger_cannot_make_the_server_hold_a_large_message) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_loiterer stranger = {fh_nearby_machine(rig)};
    fh_loiterer_dial(&stranger);
    linger(rig, &stranger, 0.2);
    static const uint8_t large[FH_MAX_RELIABLE_BYTES];
    cr_assert(fh_enet_transport()->send(stranger.host, 0, FH_RELIABLE, large, sizeof large));
    linger(rig, &stranger, 1);
    cr_assert(stranger.is_connected && stats_of(rig).malformed > 50 && stats_of(rig).refusals == 0);
    linger(rig, &stranger, FH_SERVER_SILENCE_SECONDS);
    cr_assert_eq(stats_of(rig).refusals_by_reason[FH_REASON_TIMED_OUT], 1);
    fh_loiterer_close(&stranger);
    fh_rig_destroy(rig);
}

Test(abuse, connections_are_rationed_by_address) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.max_players = 1;
    fh_rig_start(rig, FH_FLOOR);
    fh_loiterer caller = {fh_nearby_machine(rig)};
    for (int i = 0; i < 300; i++) {
        fh_loiterer_dial(&caller);
        linger(rig, &caller, 0.06);
    }
    int allowed = FH_SPARE_CONNECTIONS + 2 + 18 * FH_CONNECTIONS_A_SECOND;
    cr_assert_leq(llabs((long long)stats_of(rig).refusals_by_reason[FH_REASON_RATE_LIMITED] -
                        (300 - allowed)),
                  3);
    fh_loiterer_close(&caller);
    fh_rig_join(rig, "lan");
    fh_rig_destroy(rig);
}

Test(abuse, an_address_cannot_hold_many_half_open_connections) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.max_players_per_address = 2;
    fh_rig_start(rig, FH_FLOOR);
    fh_knocker knocker = fh_knocker_create(rig);
    for (int i = 0; i < 100; i++) {
        fh_knock(&knocker);
    }
    fh_rig_run(rig, 0.1);
    cr_assert_eq(stats_of(rig).turned_away, 100 - 2 - FH_SPARE_CONNECTIONS_AN_ADDRESS);
    fh_rig_destroy(rig);
}

static const fh_captured *last_unsequenced(fh_way way) {
    const fh_captured *last = &capture.datagrams[capture.count - 1];
    while (last->way != way ||
           (last->bytes[2] & ENET_PROTOCOL_COMMAND_MASK) !=
               ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED ||
           last->bytes[0] & 0x80) {
        cr_assert(last-- > capture.datagrams);
    }
    return last;
}

static fh_seat *join_watched(fh_rig *rig) {
    fh_seat *seat = fh_rig_join(rig, "lan");
    fh_machine_watch(seat->machine, fh_capture_datagram, &capture);
    fh_rig_run(rig, 0.5);
    return seat;
}

/* To ENet, one from 40,000 datagrams ago is from 25,536 ahead. */
Test(abuse, a_very_old_datagram_does_not_shut_out_the_new_ones) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = join_watched(rig);
    uint64_t snapshots = fh_seat_stats(seat).snapshots;
    for (fh_way way = FH_UP; way <= FH_DOWN; way++) {
        fh_captured old = *last_unsequenced(way);
        old.bytes[2 + offsetof(ENetProtocolSendUnsequenced, unsequencedGroup)] += 25536 / 256;
        fh_machine_inject(seat->machine, way, old.bytes, old.size);
    }
    fh_rig_run(rig, 2);
    cr_assert_eq(fh_seat_on_server(seat).counts.missed_inputs, 0);
    cr_assert_geq(fh_seat_stats(seat).snapshots, snapshots + 58);
    fh_rig_destroy(rig);
}

/* ENet's headers are in the clear, so whoever sees one can add a command to it. */
static void forge(fh_seat *seat, fh_way way, const void *command, size_t size) {
    fh_captured forged = *last_unsequenced(way);
    forged.bytes[0] |= ENET_PROTOCOL_HEADER_FLAG_SENT_TIME >> 8;
    memcpy(forged.bytes + sizeof(ENetProtocolHeader), command, size);
    fh_machine_inject(seat->machine, way, forged.bytes, sizeof(ENetProtocolHeader) + size);
}

static void assert_back_with_its_pawn(fh_seat *seat) {
    fh_pawn_id pawn = fh_seat_pawn(seat);
    fh_rig_run(seat->rig, 8);
    cr_assert_eq(fh_client_state(seat->client).phase, FH_CLIENT_PLAYING);
    cr_assert(fh_seat_pawn(seat) == pawn && stats_of(seat->rig).resumes == 1);
    fh_rig_destroy(seat->rig);
    capture.count = 0;
}

Test(abuse, a_forged_hang_up_costs_a_reconnection_and_not_the_pawn) {
    for (fh_way way = FH_UP; way <= FH_DOWN; way++) {
        fh_seat *seat = join_watched(fh_rig_hosting(FH_FLOOR));
        ENetProtocolDisconnect command = {
            {ENET_PROTOCOL_COMMAND_DISCONNECT, 0xFF},
            ENET_HOST_TO_NET_32(way == FH_UP ? FH_REASON_LEFT : FH_REASON_BANNED)};
        forge(seat, way, &command, sizeof command);
        assert_back_with_its_pawn(seat);
    }
}

Test(abuse, a_forged_reliable_message_costs_a_reconnection_and_not_the_pawn) {
    for (fh_way way = FH_UP; way <= FH_DOWN; way++) {
        fh_seat *seat = join_watched(fh_rig_hosting(FH_FLOOR));
        const fh_channel *channel = &seat->client->connection.session.reliable;
        uint16_t number = (uint16_t)((way == FH_UP ? channel->sent : channel->newest) + 2);
        struct {
            ENetProtocolSendReliable head;
            uint8_t message[20];
        } command = {{{ENET_PROTOCOL_COMMAND_SEND_RELIABLE, 0, ENET_HOST_TO_NET_16(number)},
                      ENET_HOST_TO_NET_16(20)}};
        forge(seat, way, &command, sizeof command);
        fh_rig_run(seat->rig, 0.1);
        cr_assert_eq(way == FH_UP ? stats_of(seat->rig).forged : fh_seat_stats(seat).forged, 1);
        assert_back_with_its_pawn(seat);
    }
}

Test(abuse, a_flood_of_reliable_messages_ends_the_session_by_name) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "lan");
    const uint8_t outdated_ready[] = {FH_CONTROL_READY, 99};
    for (int i = 0; i < 2 * FH_MESSAGES_AT_ONCE; i++) {
        cr_assert(fh_tamper_send(seat->client, FH_RELIABLE, outdated_ready, sizeof outdated_ready));
    }
    fh_rig_await(seat, FH_CLIENT_CLOSED, 2);
    cr_assert_eq(fh_client_state(seat->client).reason, FH_REASON_FLOODING);
    cr_assert(stats_of(rig).flooded == 1 && stats_of(rig).players == 0);
    fh_rig_destroy(rig);
}

static fh_random chance;
static float fastest, highest;
static int steps;

static size_t scramble_inputs(void *user, fh_way way, fh_delivery delivery, uint8_t *bytes,
                              size_t size) {
    const fh_seat *seat = user;
    if (way == FH_UP && delivery == FH_UNSEQUENCED && seat->is_bot && size > 4) {
        bytes[size - 1 - (size_t)fh_random_below(&chance, 4)] ^=
            (uint8_t)(1 << fh_random_below(&chance, 8));
    }
    return size;
}

static void measure(void *user, const fh_world *world, const fh_pawn_step *step) {
    (void)user;
    fh_vec3 moved = fh_between(step->before->core.position, step->after->core.position);
    fastest = fmaxf(fastest, fh_length(fh_flat(moved)) * (float)fh_world_tick_rate(world));
    highest = fmaxf(highest, (float)fh_metres(step->after->core.position.y));
    steps++;
}

Test(abuse, no_input_buys_speed_or_height) {
    fh_rig *rig = fh_rig_create(1);
    chance = fh_random_from(1, 0);
    const fh_setting settings[] = {{"max_speed", "5"}, {"dash_time", "0"}};
    rig->def.settings = settings;
    rig->def.setting_count = FH_COUNT(settings);
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *seat = fh_rig_seat(rig, "lan");
    seat->def.transport =
        fh_tamper_transport(seat->def.transport, &seat->client, scramble_inputs, seat);
    fh_rig_connect(seat);
    fh_rig_settle(rig);
    cr_assert(fh_server_add_probe(rig->server, &(fh_server_probe){.stepped = measure}));
    seat->input.jump = true;
    fh_rig_run(rig, 2);
    float honest_jump = highest;

    seat->input =
        (fh_input){fh_vec(900, 900, 900), .move_is_velocity = true, .mode = &fh_mode_flying};
    fh_rig_run(rig, 3);
    seat->clock_speed = 3;
    seat->is_bot = true;
    fh_rig_run(rig, 5);
    seat->clock_speed = 1;
    fh_rig_run(rig, 30);
    cr_assert_leq(abs(steps - 40 * 60), 1);
    cr_assert(fastest > 4.9F && fastest < 5.02F, "%g m/s", (double)fastest);
    cr_assert(honest_jump > 0.5F && highest < honest_jump + 0.001F, "%g m", (double)highest);
    fh_rig_destroy(rig);
}
