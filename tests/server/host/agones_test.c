#include "platform/platform.h"
#include "server/host/agones.h"
#include "tests/server/host/hosted.h"
#include "tests/server/host/mock_sidecar.h"

static fh_hosted start_beside(const fh_mock_sidecar *mock) {
    setenv("AGONES_SDK_HTTP_PORT", fh_test_format("%d", mock->port), true);
    return fh_hosted_start("--level", fh_hosted_floor(), "--max-players", "5");
}

Test(agones, a_late_sidecar_hears_of_the_whole_life_of_a_server) {
    fh_mock_sidecar *mock = fh_mock_sidecar_create();
    fh_hosted server = start_beside(mock);
    fh_client *first = fh_hosted_player(server, "Ann");
    fh_hosted_await(server, "Agones: no answer to /ready", 1);
    mock->failures_left = 3;
    fh_mock_sidecar_serve(mock);
    fh_client_game_until(mock->readies > 0 && mock->count == 1);
    cr_assert_eq(mock->capacity, 5);
    fh_hosted_player(server, "Bo");
    fh_client_game_until(mock->count == 2);
    fh_hosted_leave(first);
    fh_client_game_until(mock->count == 1 && mock->healths >= 2);
    cr_assert_eq(mock->shutdowns, 0);
    fh_assert_contains(fh_hosted_stop(server).err, "Agones: ready");
    fh_mock_sidecar_stop(mock);
    cr_assert_geq(mock->shutdowns, 1);
}

/* Each call to it takes a second, so ticks that waited for one would be dropped. */
Test(agones, a_sidecar_that_hangs_stops_neither_play_nor_the_exit) {
    fh_mock_sidecar *mock = fh_mock_sidecar_create();
    fh_mock_sidecar_hang(mock);
    fh_hosted server = start_beside(mock);
    fh_client *player = fh_hosted_player(server, "Ann");
    fh_hosted_await(server, "timed out", 1);
    double start = fh_clock_now();
    uint64_t snapshots = fh_client_statistics(player).snapshots;
    fh_client_game_until(fh_client_statistics(player).snapshots > snapshots + 60);
    cr_assert_lt(fh_clock_now() - start, 15);
    cr_assert_eq(fh_count_text(fh_hosted_stop(server).err, "Agones:"), 1);
    fh_mock_sidecar_stop(mock);
}

static void post_ticks(fh_shared_metrics *shared_metrics, double ticked_at) {
    fh_metrics metrics = {.stats.ticks = 1, .ticked_at = ticked_at, .max_players = 5};
    fh_client_game_until((fh_metrics_publish(shared_metrics, &metrics),
                          fh_metrics_read(shared_metrics).ticked_at == ticked_at));
}

Test(agones, health_goes_every_two_seconds_and_only_while_ticks_advance) {
    static fh_shared_metrics shared_metrics = FH_SHARED_METRICS_INIT;
    fh_mock_sidecar *mock = fh_mock_sidecar_create();
    mock->lacks_counter = true;
    fh_mock_sidecar_serve(mock);
    fh_agones *agones = fh_agones_start(mock->port, &shared_metrics, (fh_logger){0}, NULL);
    fh_sleep(0.5);
    cr_assert_eq(mock->readies + mock->healths, 0, "it has not ticked yet");

    post_ticks(&shared_metrics, INFINITY);
    fh_client_game_until(mock->healths >= 3);
    post_ticks(&shared_metrics, fh_clock_now() - 1);
    cr_assert_float_eq(mock->health_times[2] - mock->health_times[0], 4, 1.5);
    int healths = mock->healths;
    fh_sleep(2.6);
    cr_assert_eq(mock->healths, healths);
    cr_assert_leq(mock->counter_calls, 2, "a counter that is missing is not asked for often");

    post_ticks(&shared_metrics, INFINITY);
    fh_client_game_until(mock->healths > healths);
    fh_agones_stop(agones);
    fh_mock_sidecar_stop(mock);
    cr_assert(mock->readies == 1 && mock->shutdowns == 1);
}

/* Returns once the count has been read and is as expected. */
static void expect_count(fh_mock_sidecar *mock, fh_shared_metrics *shared_metrics, int players,
                         uint64_t departures, int expected) {
    fh_metrics metrics = {.stats = {.players = players, .ticks = 1},
                          .ticked_at = INFINITY,
                          .max_players = 8,
                          .departures[FH_REASON_LEFT] = departures};
    int reads = mock->counter_reads + 1 + mock->loses_an_answer;
    fh_client_game_until((fh_metrics_publish(shared_metrics, &metrics),
                          mock->counter_reads >= reads && mock->count == expected));
}

Test(agones, the_count_keeps_the_places_that_a_matchmaker_has_reserved) {
    static fh_shared_metrics shared_metrics = FH_SHARED_METRICS_INIT;
    fh_mock_sidecar *mock = fh_mock_sidecar_create();
    mock->count = 3;
    fh_mock_sidecar_serve(mock);
    fh_agones *agones = fh_agones_start(mock->port, &shared_metrics, (fh_logger){0}, NULL);
    expect_count(mock, &shared_metrics, 1, 0, 3); /* one of the three joins */
    expect_count(mock, &shared_metrics, 1, 1, 2); /* it leaves as the second joins */
    expect_count(mock, &shared_metrics, 3, 1, 3); /* the third joins, and one with no reservation */
    mock->reserves_after_read = 4;
    expect_count(mock, &shared_metrics, 2, 2, 6);
    mock->loses_an_answer = true;
    expect_count(mock, &shared_metrics, 1, 3, 5);
    fh_agones_stop(agones);
    fh_mock_sidecar_stop(mock);
    cr_assert_eq(mock->count, 5);
}

Test(agones, a_port_that_is_none_is_refused) {
    setenv("AGONES_SDK_HTTP_PORT", "http", true);
    fh_outcome outcome = fh_test_run("foothold-server", "--port", "0", "--duration", "1");
    fh_assert_status(outcome, 2);
    fh_assert_contains(outcome.err, "AGONES_SDK_HTTP_PORT: expected a whole number");
}
