#include "platform/platform.h"
#include "server/host/metrics_endpoint.h"
#include "tests/server/host/hosted.h"

#include <netinet/in.h>
#include <unistd.h>

static int connect_to(const char *address) {
    uint16_t port = (uint16_t)strtol(strchr(address, ':') + 1, NULL, 10);
    struct sockaddr_in to = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert_eq(setsockopt(connection, SOL_SOCKET, SO_RCVBUF, &(int){1}, sizeof(int)), 0);
    cr_assert_eq(connect(connection, (struct sockaddr *)&to, sizeof to), 0);
    return connection;
}

static int ask(const char *address, const char *request) {
    int connection = connect_to(address);
    cr_assert_gt(send(connection, request, strlen(request), MSG_NOSIGNAL), 0);
    return connection;
}

static const char *fetch(const char *address, const char *method_and_path) {
    enum { MOST_BYTES = 1 << 16 };
    int connection = ask(address, fh_test_format("%s HTTP/1.0\r\n\r\n", method_and_path));
    char *reply = fh_test_keep(calloc(MOST_BYTES, 1));
    size_t size = 0;
    for (ssize_t got; (got = recv(connection, reply + size, MOST_BYTES - 1 - size, 0)) > 0;) {
        size += (size_t)got;
    }
    (void)close(connection);
    return reply;
}

static double value_in(const char *page, const char *series) {
    const char *line = strstr(page, fh_test_format("\n%s ", series));
    cr_assert_not_null(line, "no %s in %s", series, page);
    return strtod(line + strlen(series) + 2, NULL);
}

Test(metrics, health_follows_the_ticks) {
    static fh_shared_metrics shared_metrics = FH_SHARED_METRICS_INIT;
    fh_metrics_endpoint *endpoint = fh_metrics_endpoint_start("0", &shared_metrics, NULL);
    const char *address = fh_metrics_endpoint_address(endpoint);
    fh_assert_contains(address, "127.0.0.1:");
    fh_assert_contains(fetch(address, "GET /healthz"), " 503 ");
    fh_metrics_publish(&shared_metrics,
                       &(fh_metrics){.stats.ticks = 1, .ticked_at = fh_clock_now() + 600});
    fh_assert_contains(fetch(address, "GET /healthz"), " 200 ");
    fh_metrics_publish(&shared_metrics,
                       &(fh_metrics){.stats.ticks = 1, .ticked_at = fh_clock_now() - 1.1});
    fh_assert_contains(fetch(address, "GET /healthz"), " 503 ");
    fh_assert_contains(fetch(address, "GET /"), " 404 ");
    fh_assert_contains(fetch(address, "POST /metrics"), " 405 ");
    fh_error error;
    cr_assert_null(fh_metrics_endpoint_start(address, &shared_metrics, &error));
    fh_assert_contains(error.message, "the port is in use");
    fh_metrics_endpoint_stop(endpoint);
}

Test(metrics, a_level_name_stays_text_and_tick_times_add_up) {
    fh_metrics metrics = {.level = "a\"} 1\nforged{b=\\"};
    fh_tick_times_add(&metrics.tick_times, 98, 98 * 100e-6);
    fh_tick_times_add(&metrics.tick_times, 1, 3e-3);
    fh_tick_times_add(&metrics.tick_times, 1, 40);
    char *page = NULL;
    FILE *out = open_memstream(&page, &(size_t){0});
    fh_metrics_endpoint_write(out, &metrics, 0);
    cr_assert_eq(fclose(out), 0);
    fh_test_keep(page);
    fh_assert_contains(page, ",level=\"a\\\"} 1?forged{b=\\\\\"} 1\n");
    cr_assert_eq(value_in(page, "foothold_tick_duration_seconds_bucket{le=\"6.4e-05\"}"), 0);
    cr_assert_eq(value_in(page, "foothold_tick_duration_seconds_bucket{le=\"0.000128\"}"), 98);
    cr_assert_eq(value_in(page, "foothold_tick_duration_seconds_bucket{le=\"1.048576\"}"), 99);
    cr_assert_eq(value_in(page, "foothold_tick_duration_seconds_bucket{le=\"+Inf\"}"), 100);
    cr_assert_float_eq(fh_tick_times_quantile(&metrics.tick_times, 0.5), 102.5e-6, 2.5e-6);
    cr_assert_float_eq(fh_tick_times_quantile(&metrics.tick_times, 0.99), 3.075e-3, 0.075e-3);
    cr_assert_eq(fh_tick_times_quantile(&metrics.tick_times, 1), 40);

    const char *manual = fh_test_read(FH_TEST_CHECKOUT "/docs/hosting.md", NULL);
    for (const char *at = page; (at = strstr(at, "# TYPE ")); at++) {
        const char *name = at + strlen("# TYPE ");
        name += strncmp(name, "foothold_", 9) == 0 ? 9 : 0;
        const char *listed = fh_test_format("`%.*s`", (int)strcspn(name, " "), name);
        cr_assert_not_null(strstr(manual, listed), "the manual lacks %s", listed);
    }
}

Test(metrics, count_a_real_match_while_readers_stall) {
    fh_hosted server = fh_hosted_start("--level", fh_hosted_floor(), "--metrics", "127.0.0.1:0",
                                       "--max-players", "1");
    const char *address = fh_test_await(server.process, "metrics at http://");
    for (int i = 0; i < 4; i++) {
        connect_to(address);
        ask(address, "GET /metr");
        ask(address, "GET /metrics HTTP/1.0\r\n\r\n");
    }
    fh_client *player = fh_hosted_player(server, "Ann");
    cr_assert_eq(fh_hosted_reason(fh_hosted_join(server, "Bo", (fh_credentials){0})),
                 FH_REASON_FULL);
    uint64_t snapshots = fh_client_statistics(player).snapshots;
    fh_client_game_until(fh_client_statistics(player).snapshots > snapshots + 15);
    const char *page = fetch(address, "GET /metrics");
    fh_assert_contains(page, "Content-Type: text/plain; version=0.0.4");
    cr_assert_eq(value_in(page, "foothold_players"), 1);
    cr_assert_eq(value_in(page, "foothold_refusals_total{reason=\"server_full\"}"), 1);
    cr_assert_eq(value_in(page, "foothold_tick_duration_seconds_count"),
                 value_in(page, "foothold_ticks_total"));
    cr_assert_gt(value_in(page, "foothold_sent_bytes_total"), 0);
    cr_assert_gt(value_in(page, "process_resident_memory_bytes"), 1 << 20);
    fh_hosted_leave(player);
    fh_client_game_until(value_in(fetch(address, "GET /metrics"),
                                  "foothold_departures_total{reason=\"left\"}") == 1);
    fh_hosted_stop(server);
}

Test(metrics, a_games_own_are_served_with_their_help_as_text) {
    fh_hosted server = fh_hosted_start("--game", FH_TEST_GAME("taps"), "--metrics", "127.0.0.1:0");
    char *address = (char *)fh_test_await(server.process, "metrics at http://");
    *strchr(address, '/') = '\0';
    fh_assert_status(fh_hosted_admin(server, "game", "total", "41"), 0);
    (void)fh_hosted_ask(server, "status");
    const char *page = fetch(address, "GET /metrics");
    cr_assert_eq(value_in(page, "foothold_game_taps"), 41);
    cr_assert_eq(value_in(page, "foothold_game_levels_total"), 1);
    fh_assert_contains(page, "# HELP foothold_game_taps Taps,?added /up.\n");
    (void)fh_hosted_stop(server);
}
