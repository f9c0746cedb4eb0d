/* Scenarios and replays of a game of one's own. */
#include "tests/support/program.h"
#include "tests/support/report.h"
#include "tests/tools/run/scenario_text.h"

#include <criterion/criterion.h>
#include <signal.h>

static const char *const dials = FH_TEST_GAME("dials");
static const char *const taps = FH_TEST_GAME("taps");

#define VALUES                                                                                     \
    "'on': true, 'colour': 'deep \\'blue\\'', 'level': 0.3, 'heading': -90, 'lean': [1, 0.1, 0],"  \
    "'mark': [1000, 2, -3.5], 'favourite': 'flying'"

static fh_outcome play(const char *game, const char *scenario) {
    return fh_test_run("foothold", "run", write_json("s.json", scenario), "--game", game);
}

Test(run_game, inputs_hold_and_presses_count_once_with_and_without_a_link) {
    const char *path = write_json(
        "s.json", SCRIPT("{'tick': 0, 'expect': {'fields': {'on': false, 'favourite': null}}},"
                         "{'tick': 3, 'input': {'bump': true, 'count': 7, " VALUES "}},"
                         "{'tick': 3, 'input': {'given.count': 8}}, {'tick': 5, 'jump': true},"
                         "{'tick': 9, 'input': {'count': 9}},"
                         "{'tick': 9, 'expect': {'fields': {'shown.count': 8, 'bumps.count': 1}}},"
                         "{'tick': 119, 'input': {'bump': true}},"
                         "{'tick': 120, 'expect': {'fields': {'bumps.count': 2, " VALUES ","
                         "'shown.count': {'min': 9, 'max': 9}}}}"));
    fh_outcome offline = fh_test_run("foothold", "run", path, "--game", dials, "--synctest");
    fh_assert_status(offline, 0);
    fh_assert_contains(offline.out, "\"fields\":{\"shown.on\":true,\"shown.count\":9,"
                                    "\"shown.colour\":\"deep \\\"blue\\\"\",\"shown.level\":0.3,"
                                    "\"shown.heading\":-90,\"shown.lean\":[1,0.1,0],"
                                    "\"shown.mark\":[1000,2,-3.5],\"shown.favourite\":\"flying\","
                                    "\"bumps.count\":2}");
    fh_assert_contains(offline.out, "{\"type\":\"marked\",\"data\":{\"on\":true,\"count\":8,"
                                    "\"colour\":\"deep \\\"blue\\\"\",\"level\":0.3,"
                                    "\"heading\":-90,\"lean\":[1,0.1,0]}}");
    fh_assert_contains(offline.out, "{\"type\":\"jump\"}");
    fh_outcome linked = fh_test_run("foothold", "run", path, "--game", dials, "--link", "rtt=200");
    fh_assert_status(linked, 0);
    cr_assert_eq(strcmp(offline.out, linked.out), 0);
}

Test(run_game, the_sample_of_inputs_and_fields_plays) {
    const char *sample = FH_TEST_SAMPLE("scenario-v1-game.json");
    fh_outcome outcome = fh_test_run("foothold", "run", sample, "--game", dials);
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.out, "\"shown.favourite\":\"flying\",\"bumps.count\":1}");
}

Test(run_game, a_field_that_is_not_as_expected_fails_with_both_values) {
    static const char *const cases[][2] = {
        {"'on': true", "shown.on to be true, but it is false"},
        {"'level': 0.1", "shown.level to be 0.1, but it is 0"},
        {"'favourite': 'flying'", "to be \"flying\", but it is null"},
        {"'shown.count': {'min': 1}", "to be at least 1, but it is 0"},
        {"'lean': {'min': [-1, -1, -2], 'max': [1, 1, -1]}",
         "at least [-1,-1,-2] and at most [1,1,-1], but it is [0,0,0]"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_outcome outcome = play(
            dials, fh_test_format(SCRIPT("{'tick': 1, 'expect': {'fields': {%s}}}"), cases[i][0]));
        fh_assert_status(outcome, 1);
        fh_assert_contains(outcome.err, cases[i][1]);
    }
}

Test(run_game, each_mistake_is_refused_with_its_place_and_cause) {
    static const char *const cases[][2] = {
        {"'input': {'bmup': true}", "input.bmup: no input block of the game has that field"},
        {"'input': {'given.levl': 1}", "did you mean \"given.level\""},
        {"'input': {'count': 101}", "input.count: "},
        {"'input': {'colour': 'green'}", "red"},
        {"'input': ['bump']", "expected an {object}"},
        {"'expect': {'fields': {'count': 1}}", "write \"shown.count\" or \"bumps.count\""},
        {"'expect': {'fields': {}}", "expects nothing"},
        {"'expect': {'fields': {'level': {}}}", "expects nothing"},
        {"'expect': {'fields': {'on': {'min': 1}}}", "fields.on: "}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_outcome outcome = play(dials, fh_test_format(SCRIPT("{'tick': 1, %s}"), cases[i][0]));
        fh_assert_status(outcome, 2);
        fh_assert_contains(outcome.err, "s.json:1:");
        fh_assert_contains(outcome.err, cases[i][1]);
    }
    const char *path = write_json("s.json", SCRIPT("{'tick': 1, 'input': {'bump': true}}"));
    fh_assert_contains(fh_test_run("foothold", "run", path).err, "name it with --game");
}

/* The level's own setting makes a tap worth 2, and only the server sends messages. */
Test(run_game, it_brings_its_level_and_its_server) {
    const char *report = fh_test_path("report.json");
    const char *path =
        write_json("s.json", "{'ticks': 60, 'pawns': [{'script': [{'tick': 1, 'input': "
                             "{'tap': true}}, {'tick': 2, 'expect': {'fields': {'taps': 2}, "
                             "'events': {'tapped': 1}}}]}]}");
    fh_assert_status(fh_test_run("foothold", "run", path, "--game", taps, "--report", report), 0);
    fh_assert_field(fh_test_json_file(report), "client_ticks", ==, 60);
}

Test(replay_game, it_is_verified_and_traced_with_its_game) {
    const char *replay = fh_test_path("match.replay");
    fh_process server = fh_test_start("foothold-server", "--game", taps, "--port", "0", "--record",
                                      replay, "--admin-socket", fh_test_path("admin"));
    fh_assert_status(fh_test_run("foothold-client", fh_test_await(server, "listening on "),
                                 "--game", taps, "--headless", "--bot", "--duration", "3"),
                     0);
    fh_assert_status(fh_test_stop(server, SIGTERM), 0);

    fh_assert_status(fh_test_run("foothold", "replay", "verify", replay, "--game", taps), 0);
    fh_outcome without = fh_test_run("foothold", "replay", "verify", replay);
    fh_assert_status(without, 1);
    fh_assert_contains(without.err, "--game");
    fh_assert_contains(fh_test_run("foothold", "replay", "trace", replay, "--game", taps).out,
                       "\"fields\":{\"count.taps\":2}");
    fh_assert_contains(fh_test_run("foothold", "replay", "trace", replay, "--game", dials).err,
                       "it does not hold shown.on as this game does");
}

Test(replay_game, a_trace_shows_the_data_of_events_by_the_games_table) {
    const char *replay = FH_TEST_SAMPLE("events-v2.replay"), *marks = FH_TEST_GAME("marks");
    fh_assert_contains(fh_test_run("foothold", "replay", "trace", replay).out,
                       "{\"type\":\"marked\"}");
    fh_assert_contains(fh_test_run("foothold", "replay", "trace", replay, "--game", marks).out,
                       "{\"type\":\"marked\",\"data\":{\"place\":[5,0.001953,7],"
                       "\"velocity\":[0.1,0.2,0.3],\"mode\":\"walking\",\"tick\":");
    fh_assert_contains(fh_test_run("foothold", "replay", "trace", replay, "--game", dials).err,
                       "it does not hold marked.on as this game does");
}
