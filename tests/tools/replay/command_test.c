/* The samples must open in every later release, so they are never made again. The match of version
 * 1 is of a game with one object and one message, and changes a setting and then the level. */
#include "proto/replay/dump.h"
#include "proto/replay/reader.h"
#include "tests/support/program.h"

#include <criterion/criterion.h>

static const char match[] = FH_TEST_SAMPLE("match-v1.replay");
static const char dump[] = FH_TEST_SAMPLE("desync-v1.replay");

static int count_lines(const char *text) {
    int count = 0;
    for (; *text; text++) {
        count += *text == '\n';
    }
    return count;
}

Test(replay_command, traces_a_match_of_version_1_without_its_game) {
    fh_outcome outcome = fh_test_run("foothold", "replay", "trace", match);
    fh_assert_status(outcome, 0);
    cr_assert_eq(count_lines(outcome.out), 122);
    outcome = fh_test_run("foothold", "replay", "trace", match, "--from", "82", "--to", "83");
    cr_assert_eq(count_lines(outcome.out), 2);
    fh_assert_contains(
        outcome.out, "{\"tick\":82,\"pawn\":1,\"name\":\"Zoë\",\"position\":[0,0.083984,-1.462402],"
                     "\"velocity\":[0,4.83667,-3],\"yaw\":0,\"move\":[0,-1],\"mode\":\"falling\"");
    fh_assert_contains(outcome.out, "{\"type\":\"jump\"}");
    outcome = fh_test_run("foothold", "replay", "trace", match, "--pawn", "2");
    fh_assert_status(outcome, 0);
    cr_assert_str_empty(outcome.out);

    outcome = fh_test_run("foothold", "replay", "game", match);
    cr_assert_eq(count_lines(outcome.out), 3);
    fh_assert_contains(outcome.out, "\"removed\":true,\"fields\":{\"points\":7}");
    fh_assert_contains(outcome.out, "\"text\":\"hello\"");

    outcome = fh_test_run("foothold", "replay", "verify", match);
    fh_assert_status(outcome, 1);
    fh_assert_contains(outcome.err, "another simulation recorded it (Foothold 0.1.0)");
    fh_assert_contains(outcome.err, "That is no desync");
}

Test(replay_command, the_levels_of_version_1_can_be_shown) {
    fh_replay *replay = fh_replay_open(match, NULL);
    const char *names[] = {"first", "second"};
    for (int i = 0; i < FH_COUNT(names); i++) {
        fh_error error;
        fh_replay_seek(replay, i == 0 ? 0 : fh_replay_about(replay)->end_tick - 1);
        cr_assert_not_null(fh_replay_next(replay, &error));
        const fh_level *level = fh_replay_level(replay, &error);
        cr_assert_not_null(level, "%s", error.message);
        cr_assert_str_eq(fh_level_name(level), names[i]);
    }
    fh_replay_close(replay);
}

Test(replay_command, reads_a_dump_of_version_1) {
    fh_outcome outcome = fh_test_run("foothold", "replay", "trace", dump);
    fh_assert_status(outcome, 0);
    cr_assert_eq(count_lines(outcome.out), 3);
    fh_assert_contains(outcome.out, "{\"tick\":124,\"pawn\":1,\"name\":\"server\","
                                    "\"position\":[0,0.001953,-2.799316]");
    outcome = fh_test_run("foothold", "replay", "verify", dump);
    fh_assert_status(outcome, 1);
    fh_assert_contains(outcome.err, "another simulation recorded it");
    cr_assert_str_empty(outcome.out);
}

Test(replay_command, traces_the_doors_vehicles_and_bodies_of_version_2) {
    const char *sample = FH_TEST_SAMPLE("bodies-v2.replay");
    fh_outcome outcome = fh_test_run("foothold", "replay", "trace", sample, "--bodies");
    fh_assert_status(outcome, 0);
    cr_assert_eq(count_lines(outcome.out), 820);
    fh_assert_contains(outcome.out, "{\"type\":\"use\",\"name\":\"gate\"}");
    fh_assert_contains(outcome.out, "{\"type\":\"mode\",\"name\":\"seated\"}");
    fh_assert_contains(outcome.out, "\"id\":5,\"position\":[20,0.84021,-20],"
                                    "\"rotation\":[0.000002,0,0.223055,0.974806],"
                                    "\"velocity\":[0,3.68335,0]");
}

Test(replay_command, reads_a_dump_of_version_2) {
    const char *sample = FH_TEST_SAMPLE("desync-v2.replay");
    fh_outcome outcome = fh_test_run("foothold", "replay", "trace", sample);
    fh_assert_status(outcome, 0);
    cr_assert_eq(count_lines(outcome.out), 3);
    fh_assert_contains(outcome.out, "{\"tick\":162,\"pawn\":1,\"name\":\"client\","
                                    "\"position\":[3.276367,0.001953,6.866333]");
}

/* A dump holds bodies only if it was one of them that came out otherwise. */
Test(replay_command, reads_the_bodies_of_a_dump_of_version_2) {
    fh_replay *replay = fh_replay_open(FH_TEST_SAMPLE("desync-v2-bodies.replay"), NULL);
    fh_arena memory = {0};
    fh_dump loaded;
    cr_assert(replay && fh_dump_load(replay, &memory, &loaded, NULL));
    cr_assert(!loaded.is_own_replay && loaded.first_tick == 150 && loaded.tick_count == 2);
    cr_assert_gt(loaded.bodies.confirmed.count, 0);
    cr_assert_eq(loaded.bodies.actual.count, loaded.bodies.confirmed.count);
    cr_assert_eq(loaded.bodies.predicted.items[0].state.pose.position.x, 1);
    cr_assert_eq(loaded.bodies.actual.items[0].state.pose.position.x, 2);
    fh_arena_free(&memory);
    fh_replay_close(replay);
}

Test(replay_command, a_soak_saves_a_dump_that_verify_reproduces) {
    fh_outcome outcome = fh_test_run("foothold", "soak", "--clients", "1", "--duration", "5",
                                     "--inject-desync", "--dumps", fh_test_path("dumps"));
    fh_assert_status(outcome, 1);
    const char *path = strstr(outcome.err, "foothold replay verify ");
    cr_assert_not_null(path, "%s", outcome.err);
    path += strlen("foothold replay verify ");
    outcome = fh_test_run("foothold", "replay", "verify",
                          fh_test_format("%.*s", (int)strcspn(path, "\n"), path));
    fh_assert_status(outcome, 1);
    fh_assert_contains(outcome.out, "the client's prediction went astray");
    fh_assert_contains(outcome.err, "differs: client ");
}

Test(replay_command, names_what_is_wrong_with_a_file) {
    size_t size = 0;
    char *later = fh_test_read(match, &size);
    later[8] = 3;
    const char *cases[][2] = {{fh_test_path("missing"), "cannot open"},
                              {fh_test_path(""), "Is a directory"},
                              {fh_test_write("empty", ""), "the file is empty"},
                              {fh_test_write("level", "{\"solids\": []}"), "not a Foothold replay"},
                              {fh_test_write_bytes("later", later, size), "a replay of version 3"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_outcome outcome =
            fh_test_run("foothold", "replay", i % 2 ? "trace" : "verify", cases[i][0]);
        fh_assert_status(outcome, 2);
        fh_assert_contains(outcome.err, cases[i][0]);
        fh_assert_contains(outcome.err, cases[i][1]);
    }
}
