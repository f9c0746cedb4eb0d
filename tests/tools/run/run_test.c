#include "tests/support/program.h"
#include "tests/support/report.h"
#include "tests/tools/run/scenario_text.h"

#include <criterion/criterion.h>
#include <math.h>

/* Counted from 1. NULL past the last. */
static const cJSON *line_of(const char *trace, int number) {
    for (; number > 1 && *trace; number--) {
        trace = strchr(trace, '\n') + 1;
    }
    return *trace ? fh_test_json(trace) : NULL;
}

static double item(const cJSON *line, const char *key, int index) {
    return cJSON_GetNumberValue(cJSON_GetArrayItem(fh_report_find(line, key), index));
}

Test(run, the_first_version_plays_the_same_offline_under_the_sync_test_and_over_a_link) {
    const char *sample = FH_TEST_SAMPLE("scenario-v1.json");
    const char *path = fh_test_path("report.json");
    fh_outcome offline = fh_test_run("foothold", "run", sample);
    fh_assert_status(offline, 0);
    cr_assert_str_empty(offline.err);
    cr_assert(line_of(offline.out, 8 * 420) && !line_of(offline.out, 8 * 420 + 1));

    fh_outcome other = fh_test_run("foothold", "run", sample, "--synctest", "--report", path);
    fh_assert_status(other, 0);
    cr_assert_eq(strcmp(offline.out, other.out), 0);
    fh_assert_field(fh_test_json_file(path), "resimulated_ticks", >, 8 * 420);

    other = fh_test_run("foothold", "run", sample, "--link", "rtt=200", "--report", path);
    fh_assert_status(other, 0);
    cr_assert_eq(strcmp(offline.out, other.out), 0);
    const cJSON *report = fh_test_json_file(path);
    fh_assert_field(report, "corrections.server_effect", >, 0);
    fh_assert_field(report, "corrections.world_change", ==, 1);
    fh_assert_field(report, "client_ticks", ==, 8 * 420);
}

Test(run, the_sample_of_doors_and_bodies_plays) {
    const char *sample = FH_TEST_SAMPLE("scenario-v1-bodies.json");
    fh_outcome outcome = fh_test_run("foothold", "run", sample, "--bodies");
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.out, "{\"tick\":11,\"body\":\"crate\"");
    fh_assert_contains(outcome.out, "{\"tick\":61,\"body\":\"crate\",\"id\":5,\"position\":[25.01");
    cr_assert_null(strstr(outcome.out, "{\"tick\":111,\"body\":\"crate\""));
}

Test(run, a_stack_of_solid_pawns_plays_the_same_under_the_sync_test_and_with_an_input_delay) {
    const char *path = fh_test_path("report.json");
    const char *scenario = write_json(
        "s.json",
        "{'level': " FLOOR ", 'ticks': 120, 'settings': {'pawn_solid': true}, 'pawns': ["
        "{'position': [0, 0, 0], 'script': [{'tick': 30, 'direction': 1}, "
        "{'tick': 40, 'jump': true}]}, {'position': [0, 2, 0]}, {'position': [0, 4, 0]}]}");
    fh_outcome offline = fh_test_run("foothold", "run", scenario, "--synctest");
    fh_assert_status(offline, 0);
    const cJSON *top = line_of(offline.out, 3 * 120);
    cr_assert(item(top, "position", 1) > 3.59 && item(top, "position", 2) < -8);

    fh_outcome linked = fh_test_run("foothold", "run", scenario, "--link", "rtt=150",
                                    "--input-delay", "3", "--report", path);
    fh_assert_status(linked, 0);
    cr_assert_eq(strcmp(offline.out, linked.out), 0);
    const cJSON *report = fh_test_json_file(path);
    fh_assert_field(report, "input_delay_ticks", ==, 3);
    fh_assert_field(report, "corrections.pawn_contact", >, 0);
    fh_assert_field(report, "visible_corrections_per_client_minute", >, 0);
}

Test(run, the_route_in_the_manual_holds) {
    fh_outcome outcome =
        fh_test_run("foothold", "run", FH_TEST_CHECKOUT "/docs/examples/route.json");
    fh_assert_status(outcome, 0);
    const char *manual = fh_test_read(FH_TEST_CHECKOUT "/docs/scenarios.md", NULL);
    const char *route = fh_test_read(FH_TEST_CHECKOUT "/docs/examples/route.json", NULL);
    cr_assert_not_null(strstr(manual, route), "the manual shows another route");
}

Test(run, an_entry_acts_on_the_step_from_its_tick) {
    fh_outcome outcome = fh_test_run(
        "foothold", "run",
        write_json("s.json", SCRIPT("{'tick': 30, 'jump': true}, {'tick': 0, 'direction': 3}")));
    fh_assert_status(outcome, 0);
    cr_assert_str_eq(fh_report_string(line_of(outcome.out, 30), "mode"), "walking");
    const cJSON *line = line_of(outcome.out, 31);
    fh_assert_field(line, "tick", ==, 31);
    fh_assert_field(line, "pawn", ==, 0);
    cr_assert_str_eq(fh_report_string(line, "mode"), "falling");
    cr_assert_float_eq(item(line, "velocity", 0), 6, 0.001);
    cr_assert_float_eq(item(line, "velocity", 1), 5 - 9.8 / 60, 0.001);
    cr_assert(item(line, "move", 0) == 1 && item(line, "move", 1) == 0);
    cr_assert(cJSON_IsFalse(fh_report_find(line, "crouched")));
    cr_assert_eq(strlen(fh_report_string(line, "hash")), 16);
    fh_assert_contains(outcome.out, "{\"type\":\"jump\"}");
}

Test(run, each_expectation_that_does_not_hold_fails_the_run) {
    static const char *const cases[][3] = {
        {"'near': [0, 0, -9], 'within': 1", "position", "but it is 9.000 m away"},
        {"'mode': 'falling'", "mode", "expected mode falling, but it is walking"},
        {"'crouched': true", "crouched", "but it stands"},
        {"'tag': 'in_air'", "tag", "the tag in_air"},
        {"'volume': 'exit'", "volume", "named or tagged \"exit\""},
        {"'riding': 'lift'", "riding", "on nothing that moves"},
        {"'events': {'jump': 2}", "events", "2 of jump so far, but counted 0"}};
    const char *path = fh_test_path("report.json");
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const char *text = fh_test_format(SCRIPT("{'tick': 120, 'expect': {%s}}"), cases[i][0]);
        fh_outcome outcome =
            fh_test_run("foothold", "run", write_json("s.json", text), "--report", path);
        fh_assert_status(outcome, 1);
        fh_assert_contains(outcome.err, "pawn 0, tick 120: expected");
        fh_assert_contains(outcome.err, cases[i][2]);
        cr_assert(line_of(outcome.out, 120));
        const cJSON *report = fh_test_json_file(path);
        cr_assert_not(fh_report_ok(report));
        cr_assert_str_eq(cJSON_GetStringValue(fh_test_first_failure(report, "field")), cases[i][1]);
    }
}

Test(run, only_an_order_that_is_a_surprise_corrects_the_client) {
    const char *path = fh_test_path("report.json");
    for (int surprise = 0; surprise <= 1; surprise++) {
        const char *text =
            fh_test_format(SCRIPT("{'tick': 20, 'order': {'move': 'dash', 'duration': 0.2, "
                                  "'data': {'velocity': [9, 0, 0]}, 'surprise': %s}}"),
                           surprise ? "true" : "false");
        fh_outcome outcome = fh_test_run("foothold", "run", write_json("s.json", text), "--link",
                                         "rtt=200", "--report", path);
        fh_assert_status(outcome, 0);
        cr_assert_gt(item(line_of(outcome.out, 120), "position", 0), 1.8);
        const cJSON *report = fh_test_json_file(path);
        fh_assert_field(report, "corrections.total", ==, surprise);
        fh_assert_field(report, "corrections.server_effect", ==, surprise);
    }
}

Test(run, a_level_is_found_beside_the_scenario_however_they_were_saved) {
    write_json("floor.json", FLOOR);
    const char *path =
        write_json("s.json", "\xEF\xBB\xBF// a route\r\n{'level': 'floor.json',\r\n"
                             "'ticks': 2, 'pawns': [{}, {'position': [5, 0, 0]},],}");
    fh_outcome outcome = fh_test_run("foothold", "run", path);
    fh_assert_status(outcome, 0);
    fh_assert_field(line_of(outcome.out, 4), "pawn", ==, 1);
    cr_assert_eq(item(line_of(outcome.out, 4), "position", 0), 5);
}

Test(run, a_link_that_carries_nothing_fails_the_run) {
    fh_outcome outcome =
        fh_test_run("foothold", "run", write_json("s.json", SCRIPT("")), "--link", "loss=100");
    fh_assert_status(outcome, 1);
    fh_assert_contains(outcome.err, "no server answered");
}

/* Returns the line of the body at a tick, or NULL. */
static const cJSON *body_at(const char *trace, int tick) {
    char start[40];
    (void)snprintf(start, sizeof start, "{\"tick\":%d,\"body\"", tick);
    const char *line = strstr(trace, start);
    return line ? fh_test_json(line) : NULL;
}

Test(run, bodies_and_doors_change_alike_offline_and_over_a_link_with_no_correction) {
    const char *path = fh_test_path("report.json");
    const char *scenario = write_json(
        "s.json", "{'level': {'version': 2, 'solids': [{'shape': 'box', 'size': [99, 1, 99], "
                  "'position': [0, -0.5, 0]},"
                  "{'shape': 'box', 'name': 'gate', 'size': [4, 3, 0.2], 'position': [0, 1.5, -2],"
                  "'door': {'to': [0, 5, -2], 'speed': 9, 'opens': 'trigger'}}]},"
                  "'ticks': 150, 'pawns': [{'script': [{'tick': 1, 'direction': 1},"
                  "{'tick': 25, 'expect': {'near': [0, 0, -1.5]}}, {'tick': 130, 'direction': "
                  "0}]}], 'world': ["
                  "{'tick': 10, 'body': {'shape': 'box', 'name': 'crate', 'mass': 10, 'position': "
                  "[0, 0.5, -4]}},"
                  "{'tick': 30, 'door': 'gate'},"
                  "{'tick': 100, 'body': 'crate', 'to': [5, 9, 0], 'velocity': [3, 0, 0]},"
                  "{'tick': 110, 'body': 'crate', 'impulse': [0, 0, 20]},"
                  "{'tick': 140, 'body': 'crate', 'remove': true}]}");
    fh_outcome offline = fh_test_run("foothold", "run", scenario, "--bodies", "--synctest");
    fh_assert_status(offline, 0);
    cr_assert(!body_at(offline.out, 9) && !body_at(offline.out, 142));
    cr_assert_lt(item(body_at(offline.out, 99), "position", 2), -5, "the pawn did not push it");
    const cJSON *flying = body_at(offline.out, 120);
    cr_assert(fabs(item(flying, "velocity", 0) - 3) < 0.1 &&
              fabs(item(flying, "velocity", 2) - 2) < 0.1);

    fh_outcome linked =
        fh_test_run("foothold", "run", scenario, "--bodies", "--link", "rtt=200", "--report", path);
    fh_assert_status(linked, 0);
    cr_assert_eq(strcmp(offline.out, linked.out), 0);
    fh_assert_field(fh_test_json_file(path), "corrections.total", ==, 0);
}
