/* The real window, driven by real key events. */
#include "tests/client/app/garage.h"
#include "tests/client/window/desktop.h"
#include "tests/support/program.h"
#include "tests/support/report.h"

#include <criterion/criterion.h>
#include <foothold/level.h>
#include <png.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Few and small frames leave the processor to the game. */
#define CLIENT(...)                                                                                \
    fh_test_start("foothold-client", "--size", "400x400", "--fps", "2", "--verbose", "--report",   \
                  fh_test_path("report.json"), __VA_ARGS__)

TestSuite(window, .init = fh_desktop_open);

/* The showcase, with its only spawn at a marker. */
static const char *showcase_from(const char *name) {
    fh_level *level = fh_level_showcase(NULL);
    const fh_place *marker = NULL;
    for (int i = 0;
         (marker = fh_level_marker(level, i)) && strcmp(marker->label.name, name) != 0;) {
        i++;
    }
    cr_assert_not_null(marker);
    const char *text = fh_test_read(FH_TEST_CHECKOUT "/shared/level/showcase.json", NULL);
    const char *spawns = strstr(text, "\"spawns\"");
    cr_assert_not_null(spawns);
    text = fh_test_format("%.*s\"spawns\": [{\"position\": [%f, %f, %f], \"yaw\": %f}]}",
                          (int)(spawns - text), text, fh_metres(marker->position.x),
                          fh_metres(marker->position.y), fh_metres(marker->position.z),
                          (double)marker->yaw);
    fh_level_destroy(level);
    return fh_test_write("level.json", text);
}

typedef struct match {
    fh_process server, client;
} match;

static match play_from(const char *marker) {
    match game = {
        fh_test_start("foothold-server", "--port", "0", "--level", showcase_from(marker))};
    game.client = CLIENT(fh_test_await(game.server, "listening on "), "--link", "rtt=150");
    (void)fh_desktop_focus(game.client);
    (void)fh_test_await(game.client, "playing on");
    return game;
}

static const cJSON *report(void) {
    return fh_test_json_file(fh_test_path("report.json"));
}

static fh_outcome finish(match game) {
    fh_outcome outcome = fh_test_stop(game.client, SIGTERM);
    fh_assert_status(outcome, 0);
    fh_assert_field(report(), "rtt_ms_mean", >=, 150);
    cr_assert_eq(fh_test_stop(game.server, SIGTERM).status, 0);
    return outcome;
}

/* An event is logged once the server has confirmed it. */
Test(window, one_held_key_crosses_the_diagonal_bridge) {
    match game = play_from("bridge");
    (void)fh_desktop_do("keydown", "d");
    double x = strtod(fh_test_await(game.client, "guide_exit bridge, now at "), NULL);
    (void)fh_desktop_do("keyup", "d");
    const char *log = finish(game).err;
    const char *fall = strstr(log, "mode falling");
    cr_assert(!fall || fall > strstr(log, "guide_exit bridge"), "%s", log);
    cr_assert_gt(x, 6, "the far tower begins at x = 5: %s", log);
}

Test(window, jump_mantles_a_ledge) {
    match game = play_from("high ledge");
    (void)fh_desktop_do("key", "space");
    (void)fh_test_await(game.client, "mantle_start high");
    (void)fh_test_await(game.client, "mantle_end");
    (void)finish(game);
    cr_assert_float_eq(fh_test_number(report(), "pawn.y"), 2, 0.02);
    cr_assert_null(fh_report_find(report(), "events.jump"));
}

Test(window, losing_the_focus_stops_the_pawn) {
    match game = play_from("carousel");
    /* Crouched, it has 11 s of clear floor ahead; and standing up shows that it heard. */
    (void)fh_desktop_do("keydown", "c", "keydown", "d");
    (void)fh_test_await(game.client, "stance");
    (void)usleep(300000);
    fh_desktop_unfocus();
    (void)fh_test_await(game.client, "lost the focus");
    (void)sleep(2);
    (void)finish(game);
    fh_assert_field(report(), "pawn.speed", ==, 0);
    fh_assert_field(report(), "pawn.x", >, -4.9);
    fh_assert_field(report(), "pawn.x", <, 25);
    fh_assert_field(report(), "events.stance", >=, 2);
}

/* For longer than the 10 s after which a server drops a silent player. */
Test(window, a_blocked_window_keeps_its_player_and_lets_go_of_the_keys) {
    match game = play_from("carousel");
    (void)fh_desktop_do("keydown", "c", "keydown", "d");
    (void)fh_test_await(game.client, "stance");
    fh_desktop_freeze(13);
    (void)fh_desktop_do("keyup", "c", "keyup", "d", "key", "g");
    (void)fh_test_await(game.client, "Guides off");
    const char *log = fh_test_read(game.server.err_path, NULL);
    cr_assert_null(strstr(log, "timed_out"), "%s", log);
    (void)finish(game);
    fh_assert_field(report(), "ticks", >, 10 * 60);
    fh_assert_field(report(), "pawn.x", <, 15);
}

Test(window, without_guides_the_same_key_falls_off_the_bridge) {
    fh_process client = CLIENT("--offline", "--at", "bridge");
    (void)fh_desktop_focus(client);
    (void)fh_desktop_do("key", "g", "keydown", "d");
    cr_assert_lt(strtod(fh_test_await(client, "mode falling, now at "), NULL), 0);
    cr_assert_eq(fh_test_stop(client, SIGTERM).status, 0);
}

Test(window, a_click_walks_there_and_a_key_flies) {
    fh_process client = CLIENT("--offline", "--at", "-11,0,7");
    const char *window = fh_desktop_focus(client);
    /* The top of the low ledge, four metres west. */
    (void)fh_desktop_do("mousemove", "--window", window, "100", "198", "click", "1");
    (void)fh_test_await(client, "mantle_end");
    (void)fh_desktop_do("key", "f");
    (void)fh_test_await(client, "mode flying");
    (void)fh_desktop_do("key", "Escape", "key", "Escape");
    cr_assert_eq(fh_test_finish(client).status, 0);
    fh_assert_field(report(), "pawn.y", >=, 1);
}

Test(window, the_form_tries_again_after_a_wrong_password) {
    fh_process server = fh_test_start("foothold-server", "--port", "0", "--password-file",
                                      fh_test_write("password", "open sesame\n"));
    const char *address = fh_test_await(server, "listening on ");
    fh_process client = CLIENT("--show", "net,ghost,mover,guides,mantle");
    (void)fh_desktop_focus(client);
    (void)fh_desktop_do("type", fh_test_format("%s\tada\twrong\r", address));
    (void)fh_test_await(client, "password is wrong");
    (void)fh_desktop_do("type", "open sesame\r");
    (void)fh_test_await(client, "playing on");
    (void)fh_test_await(server, "ada");

    (void)fh_desktop_do("key", "l", "key", "p", "key", "m", "key", "Tab");
    (void)fh_test_await(client, "Link lan");
    (void)fh_test_await(client, "Prediction off");
    (void)fh_test_await(client, "Smoothing off");
    cr_assert_eq(fh_test_stop(server, SIGTERM).status, 0);
    (void)fh_test_await(client, "shut");
    fh_outcome outcome = fh_test_stop(client, SIGTERM);
    fh_assert_status(outcome, 1);
    cr_assert_null(strstr(outcome.err, "sesame"));
}

Test(window, the_screenshot_shows_the_pawn_at_the_size_of_the_window) {
    const char *path = fh_test_path("shot.png");
    fh_process client = CLIENT("--offline", "--camera", "orbit", "--screenshot", path);
    (void)fh_desktop_do("windowsize", "--sync", fh_desktop_focus(client), "480", "240");
    (void)fh_desktop_do("key", "g");
    (void)fh_test_await(client, "Guides off");
    cr_assert_eq(fh_test_stop(client, SIGTERM).status, 0);

    png_image image = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_file(&image, path));
    cr_assert(image.width == 480 && image.height == 240, "%ux%u", image.width, image.height);
    static uint8_t pixels[240][480][3];
    image.format = PNG_FORMAT_RGB;
    cr_assert(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    const uint8_t *head = pixels[120][240], *sky = pixels[2][470];
    cr_assert(head[0] > 180 && head[2] < 120, "the pawn is orange");
    cr_assert(sky[2] > 200 && sky[0] < sky[2] - 30, "the sky is blue, and at the top");
}

Test(window, with_no_display_it_points_to_headless) {
    (void)unsetenv("DISPLAY");
    fh_outcome outcome = fh_test_run("foothold-client", "--offline");
    fh_assert_status(outcome, 1);
    fh_assert_contains(outcome.err, "no display");
    fh_assert_contains(outcome.err, "--headless");
}

Test(window, with_too_old_an_opengl_it_points_to_headless) {
    (void)setenv("MESA_GL_VERSION_OVERRIDE", "2.1", true);
    fh_outcome outcome = fh_test_run("foothold-client", "--offline", "--duration", "1");
    fh_assert_status(outcome, 1);
    fh_assert_contains(outcome.err, "OpenGL 3.3");
    fh_assert_contains(outcome.err, "--headless");
}

/* At this size the panel's buttons are at a height of 66, its Find field at 85, and a first row at
 * 118. */
Test(window, the_panel_changes_a_setting_and_saves_it_and_its_typing_is_not_the_pawns) {
    const char *level = fh_test_write(
        "level.json", "{\"solids\": [{\"shape\": \"box\", \"size\": [50, 1, 50]}]} // mine");
    fh_process client =
        CLIENT("--offline", "--level", level, "--at", "0,0.5,0", "--show", "settings");
    const char *window = fh_desktop_focus(client);
    (void)fh_desktop_do("mousemove", "--window", window, "250", "85", "click", "1", "type",
                        "dash_s");
    (void)fh_desktop_do("mousemove", "--window", window, "310", "118", "click", "1", "type",
                        "7.25\r");
    (void)fh_desktop_do("mousemove", "--window", window, "150", "66", "click", "1");
    (void)fh_test_await(client, "reloaded ");
    (void)fh_desktop_do("key", "space");
    (void)fh_test_await(client, "jump");
    cr_assert_eq(fh_test_stop(client, SIGTERM).status, 0);
    fh_assert_contains(fh_test_read(level, NULL),
                       "{\"settings\": {\"dash_speed\": 7.25}, \"solids\"");
    fh_assert_contains(fh_test_read(level, NULL), "// mine");
    cr_assert(fh_test_number(report(), "pawn.x") == 0 && fh_test_number(report(), "pawn.z") == 0);
}

Test(window, a_scenario_plays_to_its_end_even_if_an_expectation_fails) {
    const char *scenario = fh_test_write(
        "scenario.json", "{\"ticks\": 30, \"pawns\": [{\"position\": [0, 0, 2], \"script\": ["
                         "{\"tick\": 5, \"teleport\": [3, 0, 1]},"
                         "{\"tick\": 30, \"expect\": {\"mode\": \"flying\"}}]}]}");
    fh_process client =
        CLIENT("--scenario", scenario, "--camera", "free", "--show", "volumes,players");
    (void)fh_desktop_focus(client);
    (void)fh_desktop_do("key", "End", "key", "b");
    (void)fh_test_await(client, "teleport");
    (void)fh_desktop_do("key", "f");
    (void)fh_test_await(client, "Free camera off");
    fh_outcome outcome = fh_test_stop(client, SIGTERM);
    fh_assert_status(outcome, 0);
    fh_assert_contains(outcome.err, "flying");
    cr_assert_float_eq(fh_test_number(report(), "pawn.x"), 3, 0.01);
}

Test(window, keys_board_a_car_drive_it_and_leave_it_with_no_correction) {
    match game = {fh_test_start("foothold-server", "--port", "0", "--level",
                                fh_test_write("level.json", FH_GARAGE))};
    game.client = CLIENT(fh_test_await(game.server, "listening on "), "--link", "rtt=200", "--show",
                         "bodies");
    (void)fh_desktop_focus(game.client);
    (void)fh_test_await(game.client, "playing on");
    (void)fh_desktop_do("sleep", "0.5", "key", "r");
    (void)fh_test_await(game.client, "mode seated");
    (void)fh_desktop_do("keydown", "w", "sleep", "1", "keyup", "w", "key", "r");
    (void)fh_test_await(game.client, "mode falling");
    (void)finish(game);
    fh_assert_field(report(), "pawn.x", <, -1);
    fh_assert_field(report(), "corrections.body_contact", ==, 0);
    fh_assert_field(report(), "unchecked_rollbacks", ==, 0);
}

typedef struct screenshot {
    size_t size;
    const char *bytes;
} screenshot;

/* Nothing moves in this level, and first person eases nothing, so every run looks the same. */
static screenshot shoot_floor(const char *rest, const char *flag) {
    const char *path = fh_test_path("shot.png");
    const char *level =
        fh_test_write("level.json", fh_test_format("{\"solids\": [{\"shape\": \"box\", \"size\": "
                                                   "[50, 1, 50], \"position\": [0, -0.5, 0]}%s}",
                                                   rest));
    (void)remove(path);
    fh_outcome outcome =
        fh_test_run("foothold-client", "--size", "200x200", "--offline", "--level", level, "--at",
                    "0,0,8", "--camera", "first", "--duration", "0.1", "--screenshot", path, flag);
    fh_assert_status(outcome, 0);
    screenshot shot = {0};
    shot.bytes = fh_test_read(path, &shot.size);
    return shot;
}

static bool look_alike(screenshot a, screenshot b) {
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

Test(window, a_levels_helpers_show_only_in_their_overlay) {
    const char *helpers = ", {\"shape\": \"box\", \"name\": \"fence\", \"size\": [1, 1, 1], "
                          "\"position\": [2, 0.5, 2], \"visible\": "
                          "false}],"
                          "\"markers\": [{\"name\": \"light\", \"position\": [2, 0, 0]}],"
                          "\"volumes\": [{\"shape\": \"box\", \"name\": \"goal\", \"size\": [1, 1, "
                          "1], \"position\": [-2, 0.5, 0]}]";
    screenshot bare = shoot_floor("]", "--verbose");
    cr_assert(look_alike(bare, shoot_floor(helpers, "--verbose")));
    cr_assert_not(look_alike(bare, shoot_floor(helpers, "--show=volumes")));
}

Test(window, a_teleporter_turns_the_view_so_that_a_held_key_leads_on_from_its_marker) {
    match game = {
        fh_test_start("foothold-server", "--port", "0", "--level", showcase_from("teleporter"))};
    game.client = CLIENT(fh_test_await(game.server, "listening on "), "--link", "rtt=150",
                         "--camera", "first");
    (void)fh_desktop_focus(game.client);
    (void)fh_test_await(game.client, "playing on");
    (void)fh_desktop_do("sleep", "1", "keydown", "w");
    (void)fh_test_await(game.client, ": teleport");
    (void)fh_desktop_do("sleep", "0.4", "keyup", "w");
    (void)finish(game);
    fh_assert_field(report(), "pawn.z", <, -1);
}

Test(window, a_replay_shows_its_bodies_while_nobody_is_playing) {
    const char *replay = fh_test_path("empty.replay"), *path = fh_test_path("shot.png");
    const char *level = fh_test_write(
        "level.json", "{\"version\": 2, \"solids\": [{\"shape\": \"box\", \"size\": [9, 1, 9], "
                      "\"position\": [0, -0.5, 0]}], \"spawns\": [{\"position\": [4, 0, 4]}],"
                      "\"bodies\": [{\"shape\": \"box\", \"size\": [2, 2, 2], \"position\": [0, 1, "
                      "0], \"color\": \"#ff0000\"}]}");
    fh_assert_status(fh_test_run("foothold-server", "--port", "0", "--level", level, "--record",
                                 replay, "--duration", "0.2"),
                     0);
    fh_outcome outcome = fh_test_run("foothold-client", "--size", "200x200", "--replay", replay,
                                     "--duration", "0.1", "--screenshot", path);
    fh_assert_status(outcome, 0);
    png_image image = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_file(&image, path) && image.width * image.height == 40000);
    static uint8_t pixels[200][200][3];
    image.format = PNG_FORMAT_RGB;
    cr_assert(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    const uint8_t *crate = pixels[65][100];
    cr_assert(crate[0] > 2 * crate[1], "%d, %d, %d is not red", crate[0], crate[1], crate[2]);
}
