#include "tests/support/program.h"
#include "tests/support/report.h"
#include "tests/support/udp.h"

#include <criterion/criterion.h>
#include <signal.h>

#define HEADLESS(...) fh_test_start("foothold-client", "--headless", __VA_ARGS__)

Test(headless, a_bot_plays_over_a_bad_link_and_reports) {
    fh_process server = fh_test_start("foothold-server", "--port", "0");
    const char *address = fh_test_await(server, "listening on "),
               *path = fh_test_path("report.json");
    fh_outcome outcome =
        fh_test_finish(HEADLESS(address, "--bot", "--seed", "3", "--duration", "2", "--link",
                                "rtt=150,jitter=20,loss=5", "--report", path));
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.out, "round trip");
    fh_assert_contains(outcome.err, fh_test_format("playing on %s", address));
    const cJSON *report = fh_test_json_file(path);
    cr_assert(fh_report_ok(report));
    cr_assert_geq(fh_test_number(report, "ticks"), 120);
    cr_assert_gt(fh_test_number(report, "rtt_ms_mean"), 130);
    cr_assert_gt(fh_test_number(report, "bytes_down_per_client_s"), 100);
    cr_assert_eq(fh_test_number(report, "corrections.unexplained"), 0);
    cr_assert_eq(fh_test_stop(server, SIGTERM).status, 0);
}

Test(headless, an_absent_server_is_named) {
    fh_test_socket silent = fh_test_socket_open();
    const char *path = fh_test_path("report.json");
    fh_outcome outcome = fh_test_finish(HEADLESS(silent.name, "--link", "lan", "--report", path));
    fh_assert_status(outcome, 1);
    fh_assert_contains(outcome.err, fh_test_format("%s: no server answered", silent.name));
    fh_assert_contains(fh_test_read(path, NULL), "no_answer");
    enet_socket_destroy(silent.handle);
}

Test(headless, a_server_that_vanishes_is_missed) {
    fh_process server = fh_test_start("foothold-server", "--port", "0");
    fh_process client = HEADLESS(fh_test_await(server, "listening on "), "--reconnect", "3");
    (void)fh_test_await(client, "playing on");
    (void)fh_test_stop(server, SIGKILL);
    fh_outcome outcome = fh_test_finish(client);
    fh_assert_status(outcome, 1);
    fh_assert_contains(outcome.err, "no word from the server");
}

Test(headless, offline_starts_at_a_marker_with_its_settings) {
    const char *path = fh_test_path("report.json");
    fh_outcome outcome =
        fh_test_finish(HEADLESS("--offline", "--at", "bridge", "--set", "starting_mode=flying",
                                "--duration", "0.1", "--report", path));
    fh_assert_status(outcome, 0);
    const cJSON *report = fh_test_json_file(path);
    cr_assert_float_eq(fh_test_number(report, "pawn.y"), 3, 0.02);
    cr_assert_str_eq(cJSON_GetStringValue(fh_report_find(report, "pawn.mode")), "flying");
}

Test(headless, mistakes_are_named_before_anything_starts) {
    static const struct {
        const char *arguments[4], *complaint;
    } mistakes[] = {
        {{"127.0.0.1", "--offline"}, "choose one"},
        {{"--level", "a.json"}, "need --offline"},
        {{"--replay", "a.replay", "--predict-remotes"}, "need a server"},
        {{"--predict-remotes", "--no-predict-remotes"}, "choose one of"},
        {{"--headless", "--screenshot", "a.png"}, "needs a window"},
        {{"--input-delay", "17"}, "auto or a whole number from 0 to 16"},
        {{"--bots", "3"}, "needs --offline"},
        {{"--offline", "--bots", "64"}, "63"},
        {{"--seek", "3"}, "needs --replay"},
        {{"--offline", "--watch"}, "and a --level"},
        {{"--offline", "--camera", "free"}, "needs --replay"},
        {{"--scenario", "a.json", "--replay=b"}, "choose one"},
        {{"--scenario", "a.json", "--headless"}, "foothold run"},
        {{"--scenario", "absent.json"}, "absent.json: cannot open"},
        {{"--show", "net,gost"}, "did you mean \"ghost\""},
        {{"--size", "640"}, "1280x720"},
        {{"--name", "a name that is longer than the limit"}, "31 bytes"},
        {{"--offline", "--at", "brigde"}, "did you mean \"bridge\""},
        {{"--offline", "--at", "1,nan,2"}, "neither a marker"},
        {{"--offline", "--level", "absent.json"}, "absent.json"},
        {{"--replay", "absent.replay"}, "absent.replay"},
        {{"127.0.0.1", "--password-file", "absent.txt"}, "absent.txt"},
        {{"127.0.0.1:99999"}, "99999"},
    };
    for (int i = 0; i < FH_COUNT(mistakes); i++) {
        const char *const *given = mistakes[i].arguments;
        fh_outcome outcome = fh_test_run("foothold-client", given[0], given[1], given[2]);
        fh_assert_status(outcome, 2);
        fh_assert_contains(outcome.err, mistakes[i].complaint);
    }
}
