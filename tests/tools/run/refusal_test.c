#include "tests/support/program.h"
#include "tests/tools/run/scenario_text.h"
#include "tools/run/scenario.h"

#include <criterion/criterion.h>

#define ORDER(members) SCRIPT("{'tick': 0, 'order': {" members "}}")
#define WORLD(entries) "{'level': " FLOOR ", 'ticks': 9, 'pawns': [{}], 'world': [" entries "]}"
#define FOUR(text) text text text text
#define LAUNCH "{'tick': 3, 'launch': [0, 1, 0]},"

Test(scenario, each_mistake_is_refused_with_its_place_and_cause) {
    static const char *const cases[][2] = {
        {"[]", "expected an {object}"},
        {"{'version': 2, 'novelty': 1}", "version: this release reads scenarios up to version 1"},
        {"{'pawns': [{}]}", "the key \"ticks\" is missing"},
        {"{'ticks': 1, 'ticks': 2}", "ticks"},
        {"{'ticks': 0, 'pawns': [{}]}", "ticks: "},
        {"{'ticks': 1, 'tick_rate': 500, 'pawns': [{}]}", "tick_rate: "},
        {"{'ticks': 1, 'pawns': []}", "pawns: expected at least 1"},
        {"{'ticks': 1, 'pawns': [{}], 'settings': {'gravty': 1}}", "did you mean \"gravity\""},
        {"{'ticks': 1, 'pawns': [{}], 'level': 'absent.json'}", "absent.json"},
        {"{'ticks': 1, 'pawns': [{}], 'level': 7}", "level: expected a path or a level object"},
        {"{'ticks': 1, 'pawns': [{}], 'curves': {'a': {'samples': [[0, 0, 0]]}}}", "a.samples: "},
        {"{'ticks': 1, 'pawns': [{}], 'presets': {'a b': {}}}", "presets.a b: "},
        {SCRIPT("{'tick': 0, 'jmup': true}"), "did you mean \"jump\""},
        {SCRIPT("{'jump': true}"), "pawns[0].script[0]: the key \"tick\" is missing"},
        {SCRIPT("{'tick': 0, 'direction': 9}"), "script[0].direction: "},
        {SCRIPT("{'tick': 0, 'direction': 1, 'stick': [0, 1]}"), "give only one of"},
        {SCRIPT("{'tick': 0, 'seconds': 1}"), "needs \"direction\" beside it"},
        {SCRIPT("{'tick': 0, 'teleport': [1, 2]}"), "teleport: expected 3 items"},
        {SCRIPT("{'tick': 0, 'launch': [0, 1e999, 0]}"), "launch[1]: "},
        {SCRIPT("{'tick': 0, 'target': {'pawn': 1}}"), "target.pawn: "},
        {SCRIPT("{'tick': 0, 'cancel': 'wind'}"), "no earlier order of this pawn is named"},
        {SCRIPT("{'tick': 0, 'expect': {}}"), "expects nothing"},
        {SCRIPT("{'tick': 0, 'expect': {'mode': 'walk'}}"), "walking"},
        {SCRIPT("{'tick': 121, 'expect': {'mode': 'walking'}}"), "would never be checked"},
        {SCRIPT(FOUR(FOUR(LAUNCH)) LAUNCH), "script[16]: a pawn takes at most 16 orders"},
        {ORDER(""), "give one of \"effect\", \"move\" and \"modifier\""},
        {ORDER("'move': 'jumpto'"), "did you mean \"jump_to\""},
        {ORDER("'move': 'linear', 'data': {'velocty': [1, 0, 0]}"), "did you mean \"velocity\""},
        {ORDER("'move': 'multi_jump', 'data': {'air_jumps': 999}"), "data.air_jumps: "},
        {ORDER("'move': 'chase', 'data': {'to': 1}"), "chase takes no data"},
        {ORDER("'move': 'root_motion'"), "root_motion needs \"curve\""},
        {ORDER("'move': 'root_motion', 'data': {'curve': 'a'}"), "the scenario defines no curve"},
        {ORDER("'effect': 'jump', 'duration': 1"), "an effect takes no time"},
        {ORDER("'modifier': 'stance', 'mix': 'add'"), "needs \"move\" beside it"},
        {WORLD("{'tick': 1, 'guide': 'lane', 'enabled': true}"), "world[0]: "},
        {WORLD("{'tick': 1, 'solid': 'door', 'enabled': true}"), "door"},
        {WORLD("{'tick': 1, 'solid': 'door', 'speed': 1}"), "needs \"to\" beside it"},
        {WORLD("{'tick': 1}"), "give one of"},
        {WORLD("{'tick': 1, 'door': 'gate'}"), "gate"},
        {WORLD("{'tick': 1, 'body': 'crate', 'remove': true}"), "no body is named \"crate\""},
        {WORLD("{'tick': 1, 'body': 'crate'}"), "give the body one of"},
        {WORLD("{'tick': 1, 'body': {'shape': 'box', 'mass': 0}}"), "mass"},
        {WORLD("{'tick': 1, 'settings': {}, 'pawn': 1}"), "world[0].pawn: "}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_scenario scenario;
        fh_error error;
        cr_assert_not(fh_scenario_load(&scenario, write_json("s.json", cases[i][0]), &error), "%s",
                      cases[i][0]);
        fh_assert_contains(error.message, "s.json:1:");
        fh_assert_contains(error.message, cases[i][1]);
    }
}

Test(scenario, a_sample_cut_short_or_with_a_byte_changed_is_read_or_refused_cleanly) {
    size_t size = 0;
    char *sample = fh_test_read(FH_TEST_SAMPLE("scenario-v1.json"), &size);
    int refused = 0;
    for (size_t at = 0; at < size; at += 23) {
        char original = sample[at];
        sample[at] = "9x-"[at % 3];
        const char *path = fh_test_write_bytes("s.json", sample, at % 10 == 0 ? at : size);
        sample[at] = original;
        fh_scenario scenario;
        fh_error error;
        if (fh_scenario_load(&scenario, path, &error)) {
            fh_scenario_free(&scenario);
        } else {
            fh_assert_contains(error.message, "s.json");
            refused++;
        }
    }
    cr_assert_gt(refused, 100);
}

Test(scenario, a_mistake_is_status_2_with_no_trace) {
    const char *good = write_json("good.json", SCRIPT(""));
    const struct {
        fh_outcome outcome;
        const char *message;
    } cases[] = {{fh_test_run("foothold", "run", write_json("s.json", "{'tick': 1}")), "s.json:1:"},
                 {fh_test_run("foothold", "run", fh_test_path("absent.json")), "absent.json"},
                 {fh_test_run("foothold", "run"), "SCENARIO"},
                 {fh_test_run("foothold", "run", good, "--link", "rtt=fast"), "--link: rtt takes"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_assert_status(cases[i].outcome, 2);
        fh_assert_contains(cases[i].outcome.err, cases[i].message);
        cr_assert_str_empty(cases[i].outcome.out);
    }
}
