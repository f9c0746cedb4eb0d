/* A server whose ticks take too long, on the virtual clock. */
#include "tests/support/rig.h"

#include "server/server.h"

#include <criterion/criterion.h>
#include <string.h>

static struct {
    double tick_seconds;    /* what each tick costs */
    double busy, most_busy; /* in this update, and in any: the socket is not read meanwhile */
    int overloads, drops, recoveries;
} load;

static void work(void *user, fh_server *server, fh_tick tick) {
    (void)user, (void)server, (void)tick;
    load.busy += load.tick_seconds;
}

static double read_time(void *rig) {
    return fh_rig_now(rig) + load.busy;
}

static void end_update(void *user) {
    fh_rig *rig = user;
    rig->harness->next_server_update = fmax(rig->harness->next_server_update, read_time(rig));
    load.most_busy = fmax(load.most_busy, load.busy);
    load.busy = 0;
}

static void count_line(void *user, fh_log_level level, const char *message) {
    (void)user;
    load.overloads += level == FH_LOG_WARNING && strstr(message, "overloaded: ");
    load.drops += level == FH_LOG_WARNING && strstr(message, "behind: ");
    load.recoveries += strstr(message, "recovered: ") != NULL;
}

/* A tick costs `factor` times the time that it stands for. */
static fh_rig *host(int tick_rate, double factor, bool has_clock) {
    memset(&load, 0, sizeof load);
    load.tick_seconds = factor / tick_rate;
    fh_rig *rig = fh_rig_create(1);
    rig->harness->def.observer.server_updated = end_update;
    rig->def.tick_rate = tick_rate;
    rig->def.on_tick = work;
    rig->def.clock = has_clock ? read_time : NULL;
    rig->def.logger = (fh_logger){count_line};
    fh_rig_start(rig, FH_FLOOR);
    return rig;
}

/* Plays for ten seconds, with every input in time and every prediction right. */
static void expect_clean_play(fh_seat *seat, double time_scale) {
    fh_client_stats before = fh_seat_stats(seat);
    uint64_t missed = fh_seat_on_server(seat).counts.missed_inputs;
    fh_rig_run(seat->rig, 10);
    fh_client_stats after = fh_seat_stats(seat);
    double ticks = (double)(after.ticks - before.ticks),
           due = 10 * seat->rig->def.tick_rate * time_scale;
    cr_assert_float_eq(ticks, due, 2 + 0.03 * due, "%g ticks, not %g", ticks, due);
    cr_assert_eq(after.time_scale, fh_server_statistics(seat->rig->server).time_scale);
    cr_assert_eq(after.corrections, before.corrections, "at %g", time_scale);
    cr_assert_eq(fh_seat_on_server(seat).counts.missed_inputs, missed, "at %g", time_scale);
    cr_assert_eq(after.reconnects, 0);
}

Test(overload, players_follow_a_server_as_it_slows_down_and_recovers) {
    const double factors[] = {1.1, 2, 5, 20};
    for (int i = 0; i < FH_COUNT(factors); i++) {
        fh_rig *rig = host(60, 0.1, true);
        fh_seat *seat = fh_rig_join(rig, "rtt=100,jitter=5");
        seat->is_bot = true;
        load.tick_seconds = factors[i] / 60;
        fh_rig_run(rig, 15);
        expect_clean_play(seat, 0.9 / factors[i]);
        cr_assert_lt(load.most_busy, FH_MAX_UPDATE_MS / 1000.0 + load.tick_seconds + 1e-9);
        cr_assert_eq(load.overloads, 3, "one every ten seconds, not %d", load.overloads);

        load.tick_seconds = 0.1 / 60;
        fh_rig_run(rig, 6);
        expect_clean_play(seat, 1);
        cr_assert_eq(load.recoveries, 1);
        fh_server_stats stats = fh_server_statistics(rig->server);
        cr_assert_float_eq((double)(stats.ticks + stats.ticks_dropped), fh_rig_now(rig) * 60, 2);
        cr_assert_eq(fh_seat_stats(seat).corrections_by_cause[FH_CAUSE_UNEXPLAINED], 0);
        fh_rig_destroy(rig);
    }
}

Test(overload, a_player_joins_a_slowed_server_within_seconds) {
    const double factors[] = {2, 10, 40};
    for (int i = 0; i < FH_COUNT(factors); i++) {
        fh_rig *rig = host(128, factors[i], true);
        fh_rig_run(rig, 10);
        fh_seat *seat = fh_rig_seat(rig, "rtt=100,jitter=5");
        seat->is_bot = true;
        fh_rig_connect(seat);
        fh_rig_await(seat, FH_CLIENT_PLAYING, 5);
        fh_rig_run(rig, 5);
        expect_clean_play(seat, 0.9 / factors[i]);
        fh_rig_destroy(rig);
    }
}

Test(overload, timeouts_stay_in_real_time) {
    fh_rig *rig = host(60, 10, true);
    fh_seat *silent = fh_rig_join(rig, "lan"), *left_alone = fh_rig_join(rig, "lan");
    fh_seat_stall(silent, 100);
    fh_rig_run(rig, 11);
    cr_assert_not(fh_seat_on_server(silent).connected);
    fh_rig_stall(rig, 100);
    cr_assert_float_eq(fh_rig_await(left_alone, FH_CLIENT_CLOSED, 40), 30, 1);
    fh_rig_destroy(rig);
}

Test(overload, neither_a_busy_server_nor_a_hitch_nor_a_slow_caller_is_slowed) {
    fh_rig *rig = host(60, 0.95, true);
    fh_rig_run(rig, 5);
    load.tick_seconds = 0.1 / 60;
    for (int frame = 0; frame < 50; frame++) {
        fh_rig_stall(rig, 0.1);
        fh_rig_run(rig, 0.1);
    }
    cr_assert_eq(fh_server_statistics(rig->server).ticks_dropped, 0);
    load.busy = 2;
    fh_rig_run(rig, 15);
    cr_assert(load.overloads == 0 && load.drops == 1);
    fh_rig_destroy(rig);
}

static void expect_no_hang(fh_rig *rig, double seconds) {
    fh_rig_run(rig, 5);
    fh_seat *seat = fh_rig_seat(rig, "lan");
    fh_rig_connect(seat);
    fh_rig_run(rig, seconds);
    fh_client_status status = fh_client_state(seat->client);
    cr_assert(fh_seat_stats(seat).ticks > 0 || status.phase == FH_CLIENT_CLOSED,
              "at %g s a tick: %s", load.tick_seconds, status.message);
    fh_rig_destroy(rig);
}

Test(overload, without_a_clock_the_server_warns_and_a_joiner_plays_or_gives_up) {
    for (int factor = 2; factor <= 16; factor *= 2) {
        expect_no_hang(host(128, factor, false), 50);
        cr_assert(load.drops >= 1 && load.drops <= 6, "%d warnings", load.drops);
    }
}

Test(overload, beyond_the_greatest_slowdown_a_joiner_plays_or_gives_up) {
    const double factors[] = {100, 150, 200, 300, 400, 600, 800, 1500};
    for (int i = 0; i < FH_COUNT(factors); i++) {
        expect_no_hang(host(128, factors[i], true), 50);
    }
}
