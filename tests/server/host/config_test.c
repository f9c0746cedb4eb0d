#include "platform/cli/report.h"
#include "server/host/config.h"
#include "server/host/log.h"
#include "tests/server/host/hosted.h"

#include <unistd.h>

static fh_error parse_fault(const char *text) {
    fh_config config;
    fh_config_init(&config);
    fh_error error;
    cr_assert_not(fh_config_parse(&config, "server.json", text, strlen(text), &error), "%s", text);
    fh_config_free(&config);
    return error;
}

Test(config, version_1_means_what_it_did) {
    fh_config config;
    fh_config_init(&config);
    const char *text = fh_test_read(FH_TEST_SAMPLE("config-v1.json"), NULL);
    fh_error error;
    cr_assert(fh_config_parse(&config, "/etc/fh/server.json", text, strlen(text), &error), "%s",
              error.message);
    cr_assert_str_eq(config.name, "Sample server");
    cr_assert_str_eq(config.level, "/etc/fh/levels/castle.json");
    cr_assert_str_eq(config.record, "/var/replays");
    cr_assert_str_eq(config.admin_socket, "off");
    cr_assert_str_eq(config.metrics, "127.0.0.1:9777");
    cr_assert_str_eq(config.password, "sample password");
    cr_assert(config.watch && config.accept_earlier_tokens && config.port == 7800 &&
              config.max_players == 24 && config.max_players_per_address == 4 &&
              config.tick_rate == 64 && config.snapshot_rate == 32 && config.threads == 2 &&
              config.npcs == 10 && config.view_distance == 120.5 &&
              config.max_bytes_a_second == 30000 && config.grace == 45 && config.duration == 3600 &&
              config.stop_when_empty == 90 && config.drain == 120 &&
              config.log_format == FH_LOG_JSON && config.log_level == FH_LOG_WARNING);
    cr_assert_str_eq(fh_settings_find(&config.settings, "max_speed"), "5.5");
    cr_assert_str_eq(fh_settings_find(&config.settings, "mantle"), "false");
    fh_config_free(&config);
}

Test(config, a_mistake_is_named_with_its_place) {
    static const char *const cases[][2] = {
        {"{\n \"max_player\": 3}", "server.json:2:"},
        {"{\"max_player\": 3}", "did you mean \"max_players\"?"},
        {"{\"max-players\": 3}", "did you mean \"max_players\"?"},
        {"{\"port\": 1, \"port\": 2}", "port"},
        {"{\"port\": \"7777\"}", "expected a number"},
        {"{\"port\": 65536}", "65535"},
        {"{\"tick_rate\": 59.5}", "whole number"},
        {"{\"watch\": 1}", "true or false"},
        {"{\"level\": \"\"}", "the value is empty"},
        {"{\"log_format\": \"jsno\"}", "did you mean \"json\"?"},
        {"{\"settings\": {\"max_sped\": 3}}", "did you mean \"max_speed\"?"},
        {"{\"settings\": {\"max_speed\": -3}}", "takes a number from"},
        {"{\"version\": 2, \"new_key\": 1}", "reads up to version 1"},
        {"[]", "expected an {object}"},
    };
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_error error = parse_fault(cases[i][0]);
        fh_assert_contains(error.message, cases[i][1]);
    }
}

Test(config, no_error_repeats_a_password) {
    static const char *const cases[] = {
        "{\"password\": hunter2}",        "{\"password\": 'hunter2'}",
        "{\"password\": \"a\"hunter2\"}", "{\"password\": \"hunter2}",
        "{\"password\": [\"hunter2\"]}",  "{\"pasword\": \"hunter2\"}",
        "{\"password\" \"hunter2\"}",     "{\"password\": \"\\hunter2\"}",
        "{\"password\": 2hunter2}"};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_error error = parse_fault(cases[i]);
        cr_assert_null(strstr(error.message, "unter"), "%s", error.message);
        fh_assert_contains(error.message, "server.json:1:");
    }
}

Test(config, the_manual_lists_every_option) {
    const char *manual = fh_test_read(FH_TEST_CHECKOUT "/docs/hosting.md", NULL);
    for (const fh_option *option = fh_options; option->key; option++) {
        const char *row = strstr(manual, fh_test_format("\n| `%s` |", option->key));
        cr_assert_not_null(row, "%s", option->key);
        const char *line = fh_test_format("%.*s", (int)strcspn(row + 1, "\n"), row + 1);
        cr_assert_eq(strstr(line, "| yes |") != NULL, option->is_live, "%s", line);
    }
}

static void assert_member(const cJSON *root, const char *path, const char *json) {
    const char *text = fh_test_keep(cJSON_PrintUnformatted(fh_report_find(root, path)));
    cr_assert_str_eq(text, json, "%s is %s, not %s", path, text, json);
}

Test(config, flags_beat_variables_which_beat_the_file) {
    fh_hosted_floor();
    const char *path = fh_test_write(
        "server.json",
        "\xEF\xBB\xBF{\r\n\"port\": 1, \"max_players\": 1, \"tick_rate\": 21, /* three */\r\n"
        "\"level\": \"floor.json\", \"watch\": true, \"password_file\": \"missing\",\r\n"
        "\"settings\": {\"max_speed\": 1, \"gravity\": 1, \"mantle\": false},}");
    setenv("FOOTHOLD_CONFIG", path, true);
    setenv("FOOTHOLD_PORT", "2", true);
    setenv("FOOTHOLD_MAX_PLAYERS", "2", true);
    setenv("FOOTHOLD_TICK_RATE", "", true);
    setenv("FOOTHOLD_WATCH", "No", true);
    setenv("FOOTHOLD_PASSWORD", "hunter2", true);
    setenv("FOOTHOLD_PASWORD", "hunter3", true);
    setenv("FOOTHOLD_SET", "max_speed=2, gravity=2", true);
    fh_outcome outcome =
        fh_test_run("foothold-server", "--check", "--port", "3", "--set", "max_speed=3");
    fh_assert_status(outcome, 0);
    cJSON *root = cJSON_Parse(outcome.out);
    assert_member(root, "port", "3");
    assert_member(root, "max_players", "2");
    assert_member(root, "tick_rate", "21");
    assert_member(root, "snapshot_rate", "30");
    assert_member(root, "watch", "false");
    assert_member(root, "level", fh_test_format("\"%s\"", fh_hosted_floor()));
    assert_member(root, "password", "true");
    assert_member(root, "password_file", "null");
    assert_member(root, "settings", "{\"max_speed\":3,\"gravity\":2,\"mantle\":false}");
    cJSON_Delete(root);
    fh_assert_contains(outcome.err, "FOOTHOLD_PASWORD; did you mean \"FOOTHOLD_PASSWORD\"?");
    cr_assert(!strstr(outcome.out, "hunter") && !strstr(outcome.err, "hunter"));

    setenv("FOOTHOLD_PORT", "tcp://10.0.0.1:7777", true);
    outcome = fh_test_run("foothold-server", "--check");
    fh_assert_status(outcome, 2);
    fh_assert_contains(outcome.err, "FOOTHOLD_PORT: expected a whole number from 0 to 65535");
}

Test(config, what_check_prints_is_a_config_and_it_creates_nothing) {
    const char *key = fh_test_path("new.key"), *replay = fh_test_path("new.replay");
    fh_outcome first = fh_test_run("foothold-server", "--check", "--key-file", key, "--record",
                                   replay, "--drain", "2.5", "--set", "gravity=+3");
    fh_assert_status(first, 0);
    cr_assert(access(key, F_OK) != 0 && access(replay, F_OK) != 0);
    fh_outcome second =
        fh_test_run("foothold-server", "--check", "--config", fh_test_write("c.json", first.out));
    fh_assert_status(second, 0);
    cr_assert_str_eq(first.out, second.out);
}

Test(config, check_reads_whatever_is_named) {
    const char *junk = fh_test_write("junk", "one\ntwo\n"), *lost = fh_test_path("no/file");
    const char *cases[][3] = {{"--level", junk, "junk:1:1"},
                              {"--password-file", junk, "one line"},
                              {"--token-issuer", junk, "token_issuer"},
                              {"--key-file", junk, "junk"},
                              {"--ban-file", junk, "junk:1:1"},
                              {"--ban-file", lost, "its folder"},
                              {"--record", "/dev/null", "never overwrites"},
                              {"--report", lost, "cannot write"},
                              {"--admin-socket", lost, "cannot write"},
                              {"--bind", "127.0.0.1:x", "127.0.0.1:x"},
                              {"--metrics", "127.0.0.1", "expected ADDR:PORT"},
                              {"--name", "two\nlines", "control characters"},
                              {"--config", lost, "cannot open"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_outcome outcome = fh_test_run("foothold-server", "--check", cases[i][0], cases[i][1]);
        fh_assert_status(outcome, 2);
        fh_assert_contains(outcome.err, cases[i][2]);
        cr_assert_str_empty(outcome.out);
    }
}

Test(config, the_one_for_deployment_holds) {
    const char *path = FH_TEST_CHECKOUT "/server/deploy/server.json";
    fh_outcome outcome = fh_test_run("foothold-server", "--check", "--config", path);
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.out, "127.0.0.1");
}
