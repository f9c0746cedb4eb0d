/* The stock programs, given a game with --game. */
#include "tests/support/program.h"
#include "tests/support/report.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const char *const taps = FH_TEST_GAME("taps");

static fh_outcome ask(const char *first, const char *second, const char *third) {
    return fh_test_run("foothold", "admin", "--socket", fh_test_path("admin"), first, second,
                       third);
}

Test(game_flag, the_soak_plays_its_server_clients_bot_level_and_judge) {
    const char *report = fh_test_path("report.json");
    fh_outcome passed = fh_test_run("foothold", "soak", "--set", "tap_worth=3", "--game", taps,
                                    "--clients", "2", "--duration", "4", "--report", report);
    fh_assert_status(passed, 0);
    fh_assert_contains(passed.out, "tap floor");
    fh_assert_field(fh_test_json_file(report), "events.tapped", >, 0);

    fh_outcome judged = fh_test_run("foothold", "soak", "--game", taps, "--set", "tap_worth=0",
                                    "--clients", "2", "--duration", "4");
    fh_assert_status(judged, 1);
    fh_assert_contains(judged.out, "the taps came to 0");
}

Test(game_flag, the_server_has_its_commands_and_metrics_and_takes_only_its_clients) {
    const char *report = fh_test_path("report.json");
    fh_process server = fh_test_start("foothold-server", "--game", taps, "--port", "0",
                                      "--admin-socket", fh_test_path("admin"), "--report", report);
    const char *address = fh_test_await(server, "listening on ");
    fh_assert_contains(ask("game", NULL, NULL).out, "N: sets the total.");
    fh_assert_contains(ask("game", "total", "1000").out, "total: the total is 1000");
    fh_assert_contains(ask("game", "total", NULL).err, "total: give one number");
    fh_assert_contains(ask("game", "totl", NULL).err, "did you mean \"total\"");
    fh_assert_status(ask("set", "tap_worth=7", NULL), 0);

    fh_outcome played = fh_test_run("foothold-client", address, "--game", taps, "--headless",
                                    "--bot", "--seed", "1", "--duration", "2");
    fh_assert_status(played, 0);
    fh_outcome refused = fh_test_run("foothold-client", address, "--headless", "--duration", "1");
    fh_assert_status(refused, 1);
    fh_assert_contains(refused.err, "the server plays \"taps\"");
    fh_assert_contains(refused.err, "--game");
    fh_assert_contains(fh_test_run("foothold", "ping", address).out, "taps 2.5");

    fh_assert_status(ask("level", NULL, NULL), 0);
    fh_assert_field(fh_test_json(ask("status", "--json", NULL).out), "game_metrics.levels", ==, 2);
    fh_assert_status(fh_test_stop(server, SIGTERM), 0);
    int total = (int)fh_test_number(fh_test_json_file(report), "game_metrics.taps");
    cr_assert(total > 1000 && (total - 1000) % 7 == 0, "the total is %d", total);
}

Test(game_flag, a_stock_server_tells_a_client_with_a_game_to_leave_it_out) {
    fh_process server =
        fh_test_start("foothold-server", "--port", "0", "--admin-socket", fh_test_path("admin"));
    fh_outcome refused = fh_test_run("foothold-client", fh_test_await(server, "listening on "),
                                     "--game", taps, "--headless", "--duration", "1");
    fh_assert_contains(refused.err, "the server does not play \"taps\"");
    fh_assert_contains(ask("game", "total", "1").err, "without --game");
    fh_assert_status(fh_test_stop(server, SIGTERM), 0);
}

Test(game_flag, any_source_of_the_configuration_names_the_game_for_the_others) {
    const char *settings = fh_test_write("settings.json", "{\"settings\": {\"tap_worth\": 9}}");
    const char *game = fh_test_write("game.json", fh_test_format("{\"game\": \"%s\"}", taps));
    fh_outcome by_flag =
        fh_test_run("foothold-server", "--config", settings, "--game", taps, "--check");
    fh_assert_field(fh_test_json(by_flag.out), "settings.tap_worth", ==, 9);
    fh_assert_contains(by_flag.out, "games/taps.json");
    fh_outcome by_file =
        fh_test_run("foothold-server", "--set", "tap_worth=8", "--config", game, "--check");
    fh_assert_field(fh_test_json(by_file.out), "settings.tap_worth", ==, 8);
    fh_assert_status(fh_test_run("foothold-server", "--config", settings, "--check"), 2);
    cr_assert_eq(setenv("FOOTHOLD_GAME", taps, true), 0);
    fh_assert_status(fh_test_run("foothold-server", "--config", settings, "--check"), 0);
    fh_assert_status(fh_test_run("foothold-server", "--set", "tap_worth=101", "--check"), 2);
}

Test(game_flag, a_file_that_is_no_game_is_refused_by_name_and_cause) {
    const char *const cases[][2] = {
        {fh_test_path("absent.so"), "No such file"},
        {fh_test_write("text.so", "text"), "cannot be loaded as a shared object"},
        {fh_test_path("."), "cannot be loaded as a shared object"},
        {FH_TEST_GAME("no_game"), "holds no game"},
        {FH_TEST_GAME("other_soname"), "was built for libfoothold.so."},
        {FH_TEST_GAME("unknown_call"), "fh_rules_add_dragon; build it again"},
    };
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const char *path = cases[i][0];
        const fh_outcome outcomes[] = {
            fh_test_run("foothold-server", "--game", path, "--check"),
            fh_test_run("foothold-client", "--game", path, "--offline", "--headless"),
            fh_test_run("foothold", "soak", "--game", path),
        };
        for (int j = 0; j < FH_COUNT(outcomes); j++) {
            fh_assert_status(outcomes[j], 2);
            fh_assert_contains(outcomes[j].err, path);
            fh_assert_contains(outcomes[j].err, cases[i][1]);
        }
    }
}
