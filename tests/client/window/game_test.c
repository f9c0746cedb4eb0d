/* A game in the real window. */
#include "tests/client/window/desktop.h"
#include "tests/support/report.h"

#include <criterion/criterion.h>
#include <png.h>
#include <signal.h>
#include <stdio.h>

enum { PIXELS = 400, MIDDLE = PIXELS / 2 };

#define CLIENT(...)                                                                                \
    fh_test_start("foothold-client", "--game", FH_TEST_GAME("beacons"), "--size", "400x400",       \
                  "--fps", "2", "--verbose", "--report", fh_test_path("report.json"),              \
                  "--screenshot", fh_test_path("shot.png"), __VA_ARGS__)

TestSuite(game_window, .init = fh_desktop_open);

static uint8_t pixels[PIXELS][PIXELS][3];

static const char *flat_level(void) {
    return fh_test_write("flat.json",
                         "{\"solids\": [{\"shape\": \"box\", \"size\": [40, 1, 40], \"position\": "
                         "[0, -0.5, 0]}], \"spawns\": [{\"position\": [0, 0, 0], \"yaw\": 90}]}");
}

static const cJSON *read_results(fh_outcome outcome) {
    fh_assert_status(outcome, 0);
    png_image image = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_file(&image, fh_test_path("shot.png")));
    cr_assert(image.width == PIXELS && image.height == PIXELS);
    image.format = PNG_FORMAT_RGB;
    cr_assert(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    return fh_test_json_file(fh_test_path("report.json"));
}

/* By which of red, green and blue are bright: 0xF0F is magenta. */
static int hue_at(int x, int y) {
    const uint8_t *pixel = pixels[y][x];
    return (pixel[0] > 130) * 0xF00 + (pixel[1] > 130) * 0xF0 + (pixel[2] > 130) * 0xF;
}

#define assert_hue(x, y, hue) cr_assert_eq(hue_at(x, y), hue, "it is %03X", hue_at(x, y))

Test(game_window, offline_its_keys_place_a_beacon_in_the_middle_of_the_view) {
    fh_process client = CLIENT("--offline", "--level", flat_level());
    (void)fh_desktop_focus(client);
    (void)fh_desktop_do("key", "f");
    (void)fh_test_await(client, "1 beacons");
    (void)fh_desktop_do("key", "q", "key", "2");
    (void)fh_desktop_do("click", "1");
    (void)fh_test_await(client, "2 beacons");
    const cJSON *report = read_results(fh_test_stop(client, SIGTERM));
    fh_assert_field(report, "game_metrics.red", ==, 1);
    fh_assert_field(report, "game_metrics.green", ==, 1);
    cr_assert_str_eq(cJSON_GetStringValue(fh_report_find(report, "pawn.mode")), "walking");
    assert_hue(MIDDLE, MIDDLE, 0x0F0);
    assert_hue(PIXELS - 5, MIDDLE, 0xF0F);
}

Test(game_window, the_mouse_turns_the_aim_and_alt_gives_a_key_back) {
    fh_process client = CLIENT("--offline", "--level", flat_level());
    (void)fh_desktop_focus(client);
    (void)fh_desktop_do("click", "3");
    (void)fh_test_await(client, "land");
    (void)fh_desktop_do("mousemove_relative", "100", "0", "key", "f");
    (void)fh_test_await(client, "1 beacons");
    (void)fh_desktop_do("key", "alt+f");
    (void)fh_test_await(client, "mode flying");
    const cJSON *report = read_results(fh_test_stop(client, SIGTERM));
    fh_assert_field(report, "events.placed", ==, 1);
    fh_assert_field(report, "game_metrics.view_yaw", <, 85);
    assert_hue(MIDDLE, MIDDLE, 0xF00);
}

Test(game_window, a_player_who_lacks_the_game_is_told_on_the_form) {
    fh_process server =
        fh_test_start("foothold-server", "--game", FH_TEST_GAME("beacons"), "--port", "0");
    fh_process client = fh_test_start("foothold-client", fh_test_await(server, "listening on "),
                                      "--size", "400x400", "--fps", "2", "--verbose");
    cr_assert_str_eq(fh_test_await(client, "the server plays "), "\"beacons\"");
    cr_assert_str_eq(fh_test_await(client, "start this client with "), "--game");
    (void)fh_test_stop(client, SIGTERM);
    fh_assert_status(fh_test_stop(server, SIGTERM), 0);
}

Test(game_window, on_a_server_and_then_in_its_replay) {
    const char *replay = fh_test_path("match.replay");
    fh_process server = fh_test_start("foothold-server", "--game", FH_TEST_GAME("beacons"),
                                      "--port", "0", "--level", flat_level(), "--record", replay);
    fh_process client = CLIENT(fh_test_await(server, "listening on "), "--show", "net");
    (void)fh_desktop_focus(client);
    (void)fh_test_await(client, "playing on");
    (void)fh_desktop_do("click", "3");
    (void)fh_test_await(client, "land");
    (void)fh_desktop_do("key", "alt+1", "key", "q", "key", "2", "key", "f");
    (void)fh_test_await(client, "1 beacons");
    (void)read_results(fh_test_stop(client, SIGTERM));
    assert_hue(MIDDLE, MIDDLE, 0x0F0);
    fh_assert_status(fh_test_stop(server, SIGTERM), 0);

    cr_assert_eq(remove(fh_test_path("shot.png")), 0);
    fh_process viewer = CLIENT("--replay", replay);
    (void)fh_desktop_focus(viewer);
    (void)fh_desktop_do("key", "Up", "key", "Up");
    (void)fh_test_await(viewer, "1 beacons");
    (void)read_results(fh_test_stop(viewer, SIGTERM));
    assert_hue(MIDDLE, MIDDLE, 0x0F0);
}
