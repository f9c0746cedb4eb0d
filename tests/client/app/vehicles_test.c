/* The prompt and the camera of a player who drives: alone, with a server and in a replay. */
#include "client/source/vehicles.h"
#include "client/window/camera.h"
#include "tests/client/app/garage.h"
#include "tests/client/app/playing.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/recording.h>
#include <foothold/replay.h>

static const float frame = 1.0F / 30;

static void start(fh_playing *play, const char *at) {
    fh_playing_start(
        play, (fh_client_options){.level = fh_test_write("level.json", FH_GARAGE), .start_at = at});
    fh_playing_run(play, (fh_input){0}, 10, frame);
}

static void use(fh_playing *play) {
    fh_playing_run(play, (fh_input){.use = true}, 1, frame);
    fh_playing_run(play, (fh_input){0}, 5, frame);
}

static const char *prompt_for(const fh_pawn *pawns, int count) {
    char text[64];
    return fh_describe_use(pawns, count, text, sizeof text) ? fh_test_format("%s", text) : "";
}

static const char *prompt(const fh_playing *play) {
    return prompt_for(play->source->pawns, play->source->pawn_count);
}

static void follow(fh_playing *play, fh_camera *camera, fh_input input, int frames) {
    for (int i = 0; i < frames; i++) {
        fh_camera_aim(camera, &input);
        fh_playing_run(play, input, 1, frame);
        fh_camera_follow(camera, play->source->world, play->source->pawns, frame);
    }
}

Test(vehicles, the_prompt_says_what_use_would_do) {
    static const char *const cases[][3] = {{"0,0,2", "drive the car", "get out"},
                                           {"by drone", "fly the drone", "get out"},
                                           {"by door", "open", "open"},
                                           {"10,0,0", "", ""}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_playing play;
        start(&play, cases[i][0]);
        cr_assert_str_eq(prompt(&play), cases[i][1]);
        use(&play);
        cr_assert_str_eq(prompt(&play), cases[i][2]);
        fh_playing_finish(&play);
    }
}

Test(vehicles, the_camera_swings_in_behind_a_car_and_is_given_back) {
    fh_playing play;
    fh_camera camera = fh_camera_from(FH_CAMERA_TOP);
    start(&play, NULL);
    follow(&play, &camera, (fh_input){0}, 1);
    use(&play);
    follow(&play, &camera, (fh_input){.move = {0, 0, -1}}, 60);
    cr_assert_eq(camera.kind, FH_CAMERA_ORBIT);
    cr_assert_float_eq(camera.yaw, 90, 1);
    cr_assert_lt(fh_metres(play.source->pawns->position.x), -5);
    cr_assert_gt(fh_between(play.source->pawns->position, camera.eye).x, 7);

    fh_camera_orbit(&camera, -60, 0);
    follow(&play, &camera, (fh_input){0}, 30);
    cr_assert_float_eq(camera.yaw, 30, 1, "a player may look aside for a while");
    follow(&play, &camera, (fh_input){0}, 60);
    cr_assert_float_eq(camera.yaw, 90, 1);

    use(&play);
    follow(&play, &camera, (fh_input){0}, 1);
    cr_assert_eq(camera.kind, FH_CAMERA_TOP);
    fh_playing_finish(&play);
}

Test(vehicles, in_first_person_a_driver_sits_low_enough_to_see_the_bonnet) {
    fh_playing play;
    fh_camera camera = fh_camera_from(FH_CAMERA_FIRST);
    start(&play, NULL);
    use(&play);
    follow(&play, &camera, (fh_input){0}, 1);
    float x = 0, y = 0;
    cr_assert(fh_camera_project(&camera, fh_point_at(-1.5, 0.9, 0), 1.5F, &x, &y));
    cr_assert(fabsf(x) < 0.1F && y < 0 && y > -1, "at %g, %g", x, y);
    fh_playing_finish(&play);
}

Test(vehicles, a_drone_turns_to_the_camera_which_holds_still) {
    fh_playing play;
    fh_camera camera = fh_camera_from(FH_CAMERA_ORBIT);
    start(&play, "by drone");
    follow(&play, &camera, (fh_input){0}, 1);
    use(&play);
    follow(&play, &camera, (fh_input){.move = {0, 1, 0}}, 60);
    cr_assert_eq(camera.yaw, 0);
    cr_assert_float_eq(play.source->pawns->yaw, 0, 2);
    cr_assert_gt(fh_metres(play.source->pawns->position.y), 5);
    fh_playing_finish(&play);
}

static void assert_driven(const fh_pawn *pawns, int count) {
    fh_body_info car;
    cr_assert_eq(count, 2);
    cr_assert(fh_find_vehicle_of(&pawns[1], &car) && !fh_find_vehicle_of(&pawns[0], &car));
    cr_assert_str_eq(car.drive, "car");
    cr_assert_str_eq(prompt_for(pawns, count), "", "it is taken");
}

Test(vehicles, another_players_seat_is_known_on_a_client_and_in_a_replay) {
    const char *path = fh_test_path("match.replay");
    fh_rig *rig = fh_rig_create(1);
    fh_rig_start(rig, FH_GARAGE);
    fh_recording *recording = fh_recording_create(rig->server, path, (fh_logger){0}, NULL);
    for (int i = 0; i < 2; i++) {
        fh_rig_connect(fh_rig_seat(rig, "lan"));
        fh_rig_settle(rig);
    }
    fh_pawn pawns[2];
    cr_assert_str_eq(prompt_for(pawns, fh_client_view(rig->seats[0].client, pawns, 2)),
                     "drive the car");
    rig->seats[1].input.use = true;
    fh_rig_run(rig, 0.02);
    rig->seats[1].input.use = false;
    fh_rig_run(rig, 1);
    assert_driven(pawns, fh_client_view(rig->seats[0].client, pawns, 2));
    fh_rig_destroy(rig);
    fh_recording_destroy(recording);

    fh_replay_player *player = fh_replay_player_create(path, NULL, NULL);
    cr_assert_not_null(player);
    fh_replay_player_seek(player, fh_replay_player_summary(player).last_tick - 10);
    const fh_replay_frame *recorded = fh_replay_player_next(player, NULL);
    cr_assert_not_null(recorded);
    assert_driven(recorded->pawns, recorded->pawn_count);
    fh_replay_player_destroy(player);
}
