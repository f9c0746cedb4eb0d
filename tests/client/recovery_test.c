/* Stalls, drift, outages and wrapping counters. */
#include "tests/support/rig.h"

#include "client/client.h"
#include "server/server.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>
#include <string.h>

/* The mean wait of the inputs that reach the server in the next seconds, none of them missed. */
static double measure_wait(fh_seat *seat, double seconds) {
    fh_player_counts before = fh_seat_on_server(seat).counts;
    fh_rig_run(seat->rig, seconds);
    fh_player_counts after = fh_seat_on_server(seat).counts;
    cr_assert_eq(after.missed_inputs, before.missed_inputs);
    return (after.input_wait_ticks - before.input_wait_ticks) /
           (double)(after.inputs - before.inputs);
}

Test(recovery, a_drifting_clock_shows_no_trend) {
    const double speeds[] = {1.0005, 0.9995};
    for (int i = 0; i < FH_COUNT(speeds); i++) {
        fh_rig *rig = fh_rig_hosting(FH_FLOOR);
        fh_seat *seat = fh_rig_join(rig, "rtt=150,jitter=10");
        seat->clock_speed = speeds[i];
        fh_rig_run(rig, 5);
        double first = measure_wait(seat, 20);
        fh_rig_run(rig, 80); /* left alone, it would be three ticks off by the end */
        double last = measure_wait(seat, 20);
        cr_assert_float_eq(last, first, 0.5, "from %g to %g", first, last);
        cr_assert_eq(seat->corrections.count, 0);
        fh_rig_destroy(rig);
    }
}

Test(recovery, inputs_are_back_on_target_3_s_after_the_server_stalls) {
    const double stalls[] = {0.2, 0.45, 2, 6};
    for (int i = 0; i < FH_COUNT(stalls); i++) {
        fh_rig *rig = fh_rig_hosting(NULL);
        fh_seat *seat = fh_rig_join(rig, "rtt=150,jitter=10");
        seat->is_bot = true;
        seat->clock_speed = 1.0005;
        fh_pawn_id pawn = fh_seat_pawn(seat);
        double usual = measure_wait(seat, 3);
        fh_rig_stall(rig, stalls[i]);
        fh_rig_run(rig, stalls[i] + 3);
        double wait = measure_wait(seat, 1);
        cr_assert_float_eq(wait, usual, 1, "%g, not %g, after %g s", wait, usual, stalls[i]);
        cr_assert_eq(fh_seat_pawn(seat), pawn);
        cr_assert_eq(fh_seat_stats(seat).corrections_by_cause[FH_CAUSE_UNEXPLAINED], 0);
        fh_rig_destroy(rig);
    }
}

Test(recovery, delays_are_normal_2_s_after_held_packets_are_released) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=100,jitter=5");
    fh_rig_run(rig, 5);
    double wait = measure_wait(seat, 2);
    double delay_ms = fh_seat_stats(seat).interpolation_ms;
    fh_machine_hold(seat->machine, FH_UP, 0.5);
    fh_machine_hold(seat->machine, FH_DOWN, 0.5);
    fh_rig_run(rig, 2.5);
    cr_assert_gt(fh_seat_on_server(seat).counts.missed_inputs, 15);
    cr_assert_float_eq(fh_seat_stats(seat).interpolation_ms, delay_ms, 8);
    cr_assert_float_eq(measure_wait(seat, 0.5), wait, 0.75);
    fh_rig_destroy(rig);
}

Test(recovery, a_longer_or_shorter_route_is_followed) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=50,jitter=5");
    double usual = measure_wait(seat, 3);
    const double round_trips[] = {300, 50};
    for (int i = 0; i < FH_COUNT(round_trips); i++) {
        fh_machine_link(seat->machine)->spec.rtt_ms = round_trips[i];
        fh_rig_run(rig, 5);
        uint64_t snapshots = fh_seat_stats(seat).snapshots;
        cr_assert_float_eq(measure_wait(seat, 2), usual, 1);
        cr_assert_float_eq(fh_seat_stats(seat).rtt_ms, round_trips[i] + 16, 16);
        cr_assert_geq(fh_seat_stats(seat).snapshots - snapshots, 58);
    }
    fh_rig_destroy(rig);
}

typedef struct frame_work {
    fh_client_stats last;
    uint64_t most_ticks, most_rollbacks, most_resimulated;
} frame_work;

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static void weigh_frame(fh_seat *seat) {
    frame_work *work = seat->user;
    fh_client_stats now = fh_seat_stats(seat);
    work->most_ticks = larger(work->most_ticks, now.ticks - work->last.ticks);
    work->most_rollbacks = larger(work->most_rollbacks, now.rollbacks - work->last.rollbacks);
    work->most_resimulated =
        larger(work->most_resimulated, now.resimulated_ticks - work->last.resimulated_ticks);
    work->last = now;
}

Test(recovery, a_blocked_client_resyncs_once_and_sends_no_burst) {
    const double blocks[] = {1, 4, 8};
    for (int i = 0; i < FH_COUNT(blocks); i++) {
        fh_rig *rig = fh_rig_hosting(FH_FLOOR);
        fh_seat *seat = fh_rig_join(rig, "rtt=150,jitter=10");
        frame_work work = {.last = fh_seat_stats(seat)};
        seat->user = &work;
        seat->after_frame = weigh_frame;
        seat->input.move = fh_vec(0, 0, -1);
        fh_rig_run(rig, 1);
        fh_seat_stall(seat, blocks[i]);
        fh_rig_run(rig, blocks[i] + 3);
        cr_assert(fh_client_settled(seat->client));
        cr_assert_eq(fh_seat_corrected_only_by(seat, FH_CAUSE_RESYNC), 1);
        cr_assert_leq(work.most_ticks, 2);
        cr_assert_eq(rig->notices.count, 1);
        fh_rig_destroy(rig);
    }
}

Test(recovery, ten_frames_a_second_with_16_predicted_pawns_do_not_spiral) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_pawn_id crowd[16];
    for (int i = 0; i < FH_COUNT(crowd); i++) {
        fh_vec3 at = fh_turn(fh_vec(0, 0, 2), 22.5F * (float)i);
        crowd[i] = fh_server_spawn(rig->server, NULL, fh_point_at(at.x, 0, at.z), 0, NULL);
    }
    fh_seat *seat = fh_rig_seat(rig, "rtt=300,jitter=10,loss=2");
    seat->frame_seconds = 0.1;
    seat->def.predict_remotes = true;
    seat->def.max_predicted_remotes = 16;
    fh_rig_connect(seat);
    fh_rig_settle(rig);
    frame_work work = {.last = fh_seat_stats(seat)};
    seat->user = &work;
    seat->after_frame = weigh_frame;
    for (int turn = 0; turn < 40; turn++) {
        for (int i = 0; i < FH_COUNT(crowd); i++) {
            fh_input input = {.move = fh_direction_vector(1 + (i + turn) % 8)};
            cr_assert(fh_server_input(rig->server, crowd[i], &input, NULL));
        }
        fh_rig_run(rig, 0.1);
    }
    fh_client_stats stats = fh_seat_stats(seat);
    cr_assert_eq(stats.predicted_remotes, 16);
    cr_assert_gt(stats.rollbacks, 20);
    cr_assert_eq(work.most_rollbacks, 1);
    cr_assert_leq(work.most_resimulated, 36);
    cr_assert_lt(fh_seat_on_server(seat).counts.missed_inputs, 6);
    fh_seat_corrected_only_by(seat, FH_CAUSE_PAWN_CONTACT);
    fh_rig_destroy(rig);
}

/* Follows one pawn on a seat's screen. */
typedef struct stillness {
    fh_pawn_id pawn;
    fh_point last;
    double moved_at, longest;
} stillness;

static void time_stillness(fh_seat *seat) {
    stillness *still = seat->user;
    fh_pawn pawn;
    double now = fh_rig_now(seat->rig);
    if (fh_seat_sees(seat, still->pawn, &pawn) &&
        fh_length(fh_between(still->last, pawn.position)) > 0.01F) {
        still->last = pawn.position;
        still->moved_at = now;
    }
    still->longest = fmax(still->longest, now - still->moved_at);
}

static void follow(fh_seat *seat, fh_pawn_id pawn, stillness *still) {
    *still = (stillness){.pawn = pawn, .moved_at = fh_rig_now(seat->rig)};
    seat->user = still;
    seat->after_frame = time_stillness;
}

Test(recovery, one_stuttering_client_troubles_nobody_else) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *stutterer = fh_rig_join(rig, "rtt=80,jitter=5");
    fh_seat *other = fh_rig_join(rig, "rtt=80,jitter=5");
    stutterer->input.move = other->input.move = fh_vec(0, 0, -1);
    fh_rig_run(rig, 1);
    stillness still;
    follow(other, fh_seat_pawn(stutterer), &still);
    for (int i = 0; i < 60; i++) {
        fh_seat_stall(stutterer, 0.05);
        fh_rig_run(rig, 0.23);
    }
    cr_assert_eq(other->corrections.count, 0);
    cr_assert_lt(still.longest, 0.1);
    measure_wait(other, 1);
    fh_rig_destroy(rig);
}

static bool drop_three_snapshots(void *user, fh_way way,
                                 uint8_t *bytes, /* NOLINT(readability-non-const-parameter) */
                                 size_t *size) { /* NOLINT(readability-non-const-parameter) */
    (void)bytes;
    (void)size;
    const fh_rig *rig = user;
    uint64_t sent = fh_server_statistics(rig->server).counts.snapshots;
    return way == FH_UP || sent == 0 || sent > 3;
}

Test(recovery, play_begins_within_a_second_though_the_first_snapshots_are_lost) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.start_tick = 5000000;
    fh_rig_start(rig, NULL);
    fh_seat *seat = fh_rig_seat(rig, "rtt=150");
    fh_machine_watch(seat->machine, drop_three_snapshots, rig);
    fh_rig_connect(seat);
    while (!fh_client_world(seat->client) && fh_rig_now(rig) < 10) {
        fh_rig_run(rig, 0.005);
    }
    fh_rig_await(seat, FH_CLIENT_PLAYING, 1);
    cr_assert_geq(fh_seat_on_server(seat).counts.snapshots, fh_seat_stats(seat).snapshots + 3);
    fh_rig_settle(rig);
    cr_assert(seat->corrections.count == 0 && fh_seat_stats(seat).malformed == 0);
    fh_rig_destroy(rig);
}

Test(recovery, ticks_and_frames_wrap_unnoticed) {
    const fh_tick wraps[] = {1 << 16, UINT64_C(1) << 31, UINT64_C(1) << 32, UINT64_C(1) << 53};
    for (int i = 0; i < FH_COUNT(wraps); i++) {
        fh_rig *rig = fh_rig_create(1);
        rig->def.start_tick = wraps[i] - 300;
        fh_rig_start(rig, FH_FLOOR);
        fh_pawn_id runner = fh_server_spawn(rig->server, NULL, fh_point_at(5, 0, 30), 0, NULL);
        fh_server_input(rig->server, runner, &(fh_input){.move = {0, 0, -0.8F}}, NULL);
        fh_seat *seat = fh_rig_join(rig, FH_LOSSY);
        cr_assert_lt(fh_rig_tick(rig), wraps[i]);
        stillness still;
        follow(seat, runner, &still);
        seat->input.move = fh_vec(0, 0, -0.2F);
        fh_rig_run(rig, 10);
        cr_assert_lt(still.longest, 0.02);
        cr_assert(seat->corrections.count == 0 && fh_seat_stats(seat).malformed == 0);
        fh_rig_destroy(rig);
    }
}

Test(recovery, sequence_numbers_and_press_counts_wrap_unnoticed) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.tick_rate = rig->def.snapshot_rate = 128;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *seat = fh_rig_seat(rig, "rtt=20,loss=1,dup=1");
    seat->frame_seconds = 1.0 / 144;
    fh_rig_connect(seat);
    fh_rig_settle(rig);
    for (int second = 0; second < 530; second++) {
        seat->input.jump = true;
        fh_rig_run(rig, 1);
    }
    fh_client_stats stats = fh_seat_stats(seat);
    cr_assert(stats.snapshots > 65536 && stats.malformed == 0 && stats.reconnects == 0);
    cr_assert_eq(fh_seat_on_server(seat).counts.presses_applied, 530);
    fh_seat_corrected_only_by(seat, FH_CAUSE_MISSED_INPUT);
    fh_rig_destroy(rig);
}

static void cut_link(fh_seat *seat, double seconds) {
    fh_machine_block(seat->machine, FH_UP, seconds);
    fh_machine_block(seat->machine, FH_DOWN, seconds);
}

Test(recovery, a_short_outage_is_shown_and_survived) {
    fh_rig *rig = fh_rig_hosting(NULL);
    fh_seat *seat = fh_rig_join(rig, "wifi");
    seat->is_bot = true;
    cut_link(seat, 3);
    cr_assert_lt(fh_rig_await(seat, FH_CLIENT_RECONNECTING, 3), 2.2);
    cr_assert_lt(fh_rig_await(seat, FH_CLIENT_PLAYING, 3), 1.3);
    fh_rig_run(rig, 3);
    cr_assert_eq(fh_seat_corrected_only_by(seat, FH_CAUSE_RESYNC), 1);
    cr_assert_eq(rig->notices.count, 1);
    fh_rig_destroy(rig);
}

static void withhold_snapshots(void *user, const fh_world *world, fh_tick tick) {
    (void)world;
    (void)tick;
    const fh_server *server = user;
    if (server->match.stats.resumes == 0) {
        fh_match_pawn_at(&server->match, 0)->player->throttle.bucket.tokens = -1e6;
    }
}

Test(recovery, a_server_that_answers_pings_and_sends_no_snapshots_is_dialled_again) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "broadband");
    fh_pawn_id pawn = fh_seat_pawn(seat);
    fh_server_add_probe(rig->server,
                        &(fh_server_probe){.after_tick = withhold_snapshots, .user = rig->server});
    fh_rig_await(seat, FH_CLIENT_RECONNECTING, 2.5);
    fh_rig_await(seat, FH_CLIENT_PLAYING, 5);
    cr_assert_eq(fh_seat_pawn(seat), pawn);
    fh_rig_destroy(rig);
}

Test(recovery, a_player_returns_after_20_s_from_a_new_port_to_the_same_pawn) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "wifi");
    fh_pawn_id pawn = fh_seat_pawn(seat);
    seat->input = (fh_input){.move = {0, 0, -1}, .jump = true};
    fh_rig_run(rig, 2);
    cut_link(seat, 20);
    fh_machine_change_port(seat->machine);
    fh_rig_run(rig, 2);
    fh_point left_at = fh_seat_position(seat);
    for (int i = 0; i < 17; i++) {
        seat->input = (fh_input){.move = {1, 0, 0}, .jump = true};
        fh_rig_run(rig, 1);
    }
    seat->input = (fh_input){0};
    fh_rig_await(seat, FH_CLIENT_PLAYING, 5);
    fh_rig_run(rig, 2);
    cr_assert_eq(fh_seat_pawn(seat), pawn);
    cr_assert(fh_is_zero(fh_between(left_at, fh_seat_position(seat))));
    cr_assert_eq(fh_count_events(&rig->events, pawn, &fh_event_jump, FH_EVENT_FINAL), 1);
    const fh_player_notice *notices = rig->notices.items;
    cr_assert_eq(rig->notices.count, 3);
    cr_assert(notices[1].presence == FH_PLAYER_DROPPED && notices[2].presence == FH_PLAYER_RESUMED);

    seat->input.jump = true;
    fh_rig_run(rig, 1);
    cr_assert_eq(fh_count_events(&rig->events, pawn, &fh_event_jump, FH_EVENT_FINAL), 2);
    fh_rig_destroy(rig);
}

Test(recovery, a_round_trip_of_1400_ms_is_played_and_a_much_longer_one_is_named) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=1400");
    seat->is_bot = true;
    fh_rig_run(rig, 10);
    cr_assert_eq(seat->corrections.count, 0);
    fh_machine_link(seat->machine)->spec.rtt_ms = 2400;
    fh_rig_await(seat, FH_CLIENT_CLOSED, 30);
    fh_client_status status = fh_client_state(seat->client);
    cr_assert(status.reason == FH_REASON_TOO_SLOW && strstr(status.message, "round trip of 24"),
              "%s", status.message);
    fh_rig_destroy(rig);
}

Test(recovery, the_round_trip_is_measured_truly_on_a_link_that_reorders) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "awful");
    fh_rig_run(rig, 60);
    cr_assert_float_eq(fh_seat_stats(seat).rtt_ms_mean, 616, 25, "%g",
                       fh_seat_stats(seat).rtt_ms_mean);
    fh_rig_destroy(rig);
}

Test(recovery, every_join_over_an_awful_link_succeeds) {
    for (uint64_t seed = 1; seed <= 25; seed++) {
        fh_rig *rig = fh_rig_create(seed);
        fh_rig_start(rig, FH_FLOOR);
        fh_seat *seat = fh_rig_seat(rig, "awful");
        fh_rig_connect(seat);
        fh_rig_await(seat, FH_CLIENT_PLAYING, 15);
        fh_rig_destroy(rig);
    }
}

Test(recovery, a_deviation_that_a_stall_has_inflated_does_not_keep_a_client_from_starting) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_seat(rig, "rtt=600");
    fh_rig_connect(seat);
    fh_estimate *uplink = &seat->client->connection.link.uplink;
    for (int i = 0; i < 1000 && uplink->samples == 0; i++) {
        fh_rig_run(rig, 0.01);
    }
    cr_assert(uplink->samples > 0 && !fh_client_running(seat->client));
    uplink->samples = 150;
    uplink->variance = 0.5 * 0.5;
    fh_rig_await(seat, FH_CLIENT_PLAYING, 5);
    fh_rig_destroy(rig);
}

Test(recovery, lost_snapshots_are_counted_exactly_and_withheld_ones_are_not) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.max_bytes_a_second = 1500;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "lan");
    fh_link *link = fh_machine_link(seat->machine);
    link->spec = (fh_link_spec){.rtt_ms = 200, .jitter_ms = 90, .loss_percent = 20};
    fh_rig_run(rig, 20);
    link->spec = (fh_link_spec){0};
    fh_rig_run(rig, 1.008);
    fh_client_stats stats = fh_seat_stats(seat);
    uint64_t sent = fh_seat_on_server(seat).counts.snapshots;
    cr_assert(stats.snapshots_lost > 30 && sent < 20 * 25);
    cr_assert_leq(sent - stats.snapshots - stats.snapshots_lost, 1); /* one may be on its way */
    fh_rig_destroy(rig);
}
