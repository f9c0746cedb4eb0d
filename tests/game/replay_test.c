#include "tests/support/game.h"
#include "tests/support/program.h"

#include <criterion/criterion.h>
#include <foothold/recording.h>
#include <foothold/replay.h>
#include <string.h>

static const char *record(void) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_toy_add(rig, &fh_toy_tally, &(fh_toy_number){41}, 0);
    const char *path = fh_test_path("game.replay");
    fh_recording *recording = fh_recording_create(rig->server, path, (fh_logger){0}, NULL);
    cr_assert_not_null(recording);
    fh_seat *seat = fh_toy_join(rig, "lan");
    fh_pawn_id pawn = fh_seat_pawn(seat);
    fh_solid_def lift = fh_solid_defaults(FH_SHAPE_BOX);
    lift.label.name = "lift";
    lift.shape.position[1] = -0.6;
    fh_world *world = fh_server_world(rig->server);
    cr_assert(fh_world_add_solid(world, 0, &lift, NULL) &&
              fh_world_send_solid(world, 0, "lift", fh_point_at(0, 2, 0), 4, NULL));
    fh_object_id ball =
        fh_toy_add(rig, &fh_toy_ball, &(fh_toy){fh_point_at(1.5, 0, 0), .secret = 7}, pawn);
    fh_rig_run(rig, 1);
    cr_assert_gt(fh_seat_position(seat).y, 2 * FH_GRID);
    cr_assert(fh_server_set_object(rig->server, ball, &(fh_toy){.number = -2}, NULL) &&
              fh_server_remove_object(rig->server, ball, NULL));
    cr_assert(
        fh_client_send(seat->client, &(fh_message){&fh_toy_letter, NULL, "a \"word\"", 8}, NULL));
    cr_assert(
        fh_server_send(rig->server, 0, &(fh_message){&fh_toy_shout, NULL, "\033[2J", 4}, NULL));
    cr_assert(fh_server_spectate(rig->server, pawn, 0, 0, NULL) &&
              fh_server_respawn(rig->server, pawn, fh_rig_tick(rig) + 9, (fh_point){0}, 0, NULL));
    fh_rig_run(rig, 0.3);
    fh_toy_destroy(rig);
    fh_recording_destroy(recording);
    return path;
}

static void assert_shows_the_game(const char *path) {
    fh_outcome all = fh_test_run("foothold", "replay", "game", path);
    fh_assert_status(all, 0);
    const char *parts[] = {
        "\"object\":\"tally\",\"id\":1,\"owner\":0,\"removed\":false,\"fields\":{\"number\":41}",
        "\"object\":\"ball\",\"id\":2,\"owner\":1,\"removed\":false",
        "\"fields\":{\"position.x\":1.5,",
        "\"secret\":7",
        "\"number\":-2",
        "\"removed\":true",
        "\"message\":\"shout\",\"from\":0,\"to\":0",
        "\"hex\":\"1b5b324a\"",
        "\"message\":\"letter\",\"from\":1,",
        "\"text\":\"a \\\"word\\\"\""};
    const char *rest = all.out;
    for (int i = 0; i < FH_COUNT(parts); i++) {
        fh_assert_contains(rest, parts[i]);
        rest = strstr(rest, parts[i]);
    }
}

Test(game_replay, it_holds_objects_messages_and_changes_to_the_world) {
    const char *path = record();
    fh_error error;
    cr_assert(fh_replay_verify(path, fh_toy_rules(), (fh_logger){0}, &error), "%s", error.message);
    assert_shows_the_game(path);
    fh_outcome some = fh_test_run("foothold", "replay", "game", path, "--type", "tally");
    cr_assert(strstr(some.out, "tally") && !strstr(some.out, "ball"));
    cr_assert_str_empty(fh_test_run("foothold", "replay", "game", path, "--from", "100000").out);
    fh_assert_status(fh_test_run("foothold", "replay", "game", fh_test_write("other", "no replay")),
                     2);
}

Test(game_replay, a_file_of_version_1_still_shows_them) {
    assert_shows_the_game(FH_TEST_SAMPLE("game-v1.replay"));
}
