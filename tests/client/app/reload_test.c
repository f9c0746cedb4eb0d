/* Reloading a level and tuning its settings, both alone and with a server. */
#include "client/source/offline.h"
#include "client/source/reload.h"
#include "client/source/tuning.h"
#include "platform/cli/game.h"
#include "platform/platform.h"
#include "tests/client/app/playing.h"
#include "tests/support/program.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>
#include <signal.h>

#define FLOOR "{\"shape\": \"box\", \"size\": [200, 1, 200], \"position\": [0, -0.5, 0]}"

static const char *write_level(const char *name, const char *settings, const char *solid) {
    return fh_test_write("level.json",
                         fh_test_format("{\"name\": \"%s\", \"settings\": {%s}, \"spawns\": "
                                        "[{\"position\": [0, 0, 0]}], \"solids\": [" FLOOR ", %s]}",
                                        name, settings, solid));
}

/* Until a load has begun and ended. Time stands still while its thread runs. */
static void await_load(fh_playing *play, fh_input input) {
    const fh_reloader *reloader = play->source->reloader;
    for (int i = 0; i < 10 && !reloader->load; i++) {
        fh_playing_run(play, input, 1, 0.1);
    }
    cr_assert_not_null(reloader->load);
    while (reloader->load) {
        fh_sleep(0.001);
        fh_playing_run(play, input, 1, 0);
    }
    fh_playing_run(play, input, 2, 0.1);
}

static void assert_at(const fh_playing *play, double x, double y, double z) {
    fh_vec3 gap = fh_between(fh_point_at(x, y, z), play->source->pawns->position);
    cr_assert_lt(fh_length(gap), 0.01F, "off by %g, %g, %g", gap.x, gap.y, gap.z);
}

static void reload_and_break(int bots) {
    fh_playing play;
    fh_playing_start(&play, (fh_client_options){.level = write_level("one", "", ""),
                                                .start_at = "7,3,-9,90",
                                                .watch = true,
                                                .bots = bots});
    fh_session_source *source = play.source;
    cr_assert(fh_offline_toggle_flight(source));
    fh_playing_run(&play, (fh_input){0}, 10, 0.1);
    cr_assert_null(source->reloader->load, "nothing was saved");
    double height = fh_metres(source->pawns->position.y), played = source->seconds_played;
    cr_assert_gt(height, 2);

    (void)fh_test_write("level.json", "{\"solids\": [\n{\"shape\": \"bax\"}]}");
    await_load(&play, (fh_input){0});
    fh_assert_contains(source->reloader->fault.message, "level.json:2:");
    cr_assert_str_eq(fh_level_name(source->level), "one");

    (void)write_level("two", "", "");
    await_load(&play, (fh_input){0});
    cr_assert_eq(source->reloader->fault.status, FH_OK);
    cr_assert_str_eq(fh_level_name(source->level), "two");
    assert_at(&play, 7, height, -9);
    cr_assert_float_eq(source->pawns->yaw, 90, 0.01);
    cr_assert_eq(source->pawns->mode, &fh_mode_flying);
    cr_assert_eq(source->pawn_count, 1 + bots);
    cr_assert_gt(source->seconds_played, played);
    fh_playing_finish(&play);
}

Test(reload, keeps_the_pawn_and_on_a_fault_the_level) {
    reload_and_break(0);
}

Test(reload, does_the_same_with_a_server) {
    reload_and_break(1);
}

Test(reload, a_pawn_stays_in_a_tunnel_and_leaves_a_new_wall) {
    const char *roof = "{\"shape\": \"box\", \"size\": [9, 9, 9], \"position\": [20, 5.9, 0]}";
    const char *wall = "{\"shape\": \"box\", \"size\": [9, 9, 9], \"position\": [20, 0, 0]}";
    const fh_input crouch = {.crouch = true};
    fh_playing play;
    fh_playing_start(
        &play,
        (fh_client_options){.level = write_level("", "", ""), .start_at = "20,0,0", .watch = true});
    (void)write_level("", "", roof);
    await_load(&play, crouch);
    assert_at(&play, 20, 0, 0);
    (void)write_level("", "", wall);
    await_load(&play, crouch);
    assert_at(&play, 0, 0, 0);
    fh_playing_finish(&play);
}

Test(reload, the_program_follows_an_included_editors_file) {
    const char *floor = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n";
    (void)fh_test_write("floor.obj", floor);
    fh_process client = fh_test_start("foothold-client", "--headless", "--offline", "--watch",
                                      "--verbose", "--at", "0,1,0", "--level",
                                      fh_test_write("a.json", "{\"include\": [\"floor.obj\"]}"));
    (void)fh_test_await(client, "land");
    (void)fh_test_write("floor.obj", fh_test_format("o renamed\n%s", floor));
    (void)fh_test_await(client, "reloaded ");
    fh_outcome outcome = fh_test_stop(client, SIGTERM);
    fh_assert_status(outcome, 0);
}

/* ---- Tuning ---- */

static int index_of(const fh_playing *play, const char *name) {
    fh_setting_info setting;
    int index = 0;
    while (fh_debug_setting(play->source->world, index, &setting) &&
           strcmp(setting.name, name) != 0) {
        index++;
    }
    cr_assert_str_eq(setting.name, name);
    return index;
}

static void tune(fh_playing *play, const char *name, const char *value) {
    fh_error error;
    cr_assert(fh_source_tuning(play->source, &error), "%s", error.message);
    cr_assert(fh_tuning_set(play->source, index_of(play, name), value, &error), "%s",
              error.message);
}

static void assert_setting(const fh_playing *play, const char *name, const char *value) {
    fh_setting_info setting;
    cr_assert(fh_debug_setting(play->source->world, index_of(play, name), &setting));
    cr_assert_str_eq(setting.value, value, "%s is %s", name, setting.value);
}

static void tune_and_reload(int bots) {
    fh_playing play;
    fh_playing_start(
        &play, (fh_client_options){.level = write_level("", "\"gravity\": 12", ""),
                                   .settings = {{{"jump_speed", "7"}, {"dash_speed", "30"}}, 2},
                                   .watch = true,
                                   .bots = bots});
    tune(&play, "max_speed", "9.5");
    tune(&play, "gravity", "3");
    tune(&play, "dash_speed", "20");
    fh_error error;
    cr_assert_not(fh_tuning_set(play.source, index_of(&play, "max_speed"), "-1", &error));
    fh_assert_contains(error.message, "from 0 to");
    fh_playing_run(&play, (fh_input){.move = fh_direction_vector(1)}, 10, 0.1);
    cr_assert_float_eq(fh_length(play.source->pawns->velocity), 9.5, 0.01);

    (void)write_level("", "\"gravity\": 15.5", "");
    await_load(&play, (fh_input){0});
    assert_setting(&play, "max_speed", "9.5");
    assert_setting(&play, "jump_speed", "7");
    assert_setting(&play, "dash_speed", "20");
    assert_setting(&play, "gravity", "15.5");
    fh_playing_finish(&play);
}

Test(tuning, acts_at_once_and_outlasts_a_reload_unless_the_file_changes_that_setting) {
    tune_and_reload(0);
}

Test(tuning, does_the_same_with_a_server) {
    tune_and_reload(1);
}

typedef struct own_settings {
    float twist;
    int32_t lives, team;
} own_settings;

static bool add_settings(fh_rules *rules, fh_error *error) {
    static const char *const teams[] = {"red", "deep \"blue\"", NULL};
    static const fh_field fields[] = {
        {FH_FIELD(own_settings, lives, FH_FIELD_INT), .max = 9},
        {FH_FIELD(own_settings, team, FH_FIELD_CHOICE), .choices = teams},
        {FH_FIELD(own_settings, twist, FH_FIELD_FLOAT), .max = 9, .step = 0.1F}};
    static const fh_block block = {"own", FH_TABLE(own_settings, fields)};
    return fh_rules_add_settings(rules, &block, error);
}

Test(tuning, saves_a_games_settings_and_then_plays_what_it_saved) {
    fh_game game = {FH_GAME("own", "1"), .add_types = add_settings,
                    .level = write_level("", "", "")};
    cr_assert(fh_program_link_game(&game, "test", NULL));
    fh_playing play;
    fh_playing_start(&play, (fh_client_options){0});
    const char *team = fh_debug_setting_option(play.source->world, index_of(&play, "team"), 1);
    cr_assert_null(fh_debug_setting_option(play.source->world, index_of(&play, "team"), 5));
    cr_assert_null(fh_debug_setting_option(play.source->world, index_of(&play, "lives"), 0));
    tune(&play, "team", team);
    tune(&play, "lives", "3");
    tune(&play, "twist", "0.33");
    tune(&play, "mantle", "false");
    tune(&play, "starting_mode", "flying");
    fh_error error;
    cr_assert(fh_offline_save_settings(play.source, &error), "%s", error.message);
    await_load(&play, (fh_input){0});
    for (int i = 0; i < play.source->tuning->count; i++) {
        cr_assert_not(fh_tuning_is_changed(play.source->tuning, i));
    }
    fh_playing_finish(&play);

    fh_playing_start(&play, (fh_client_options){0});
    assert_setting(&play, "team", "deep \"blue\"");
    assert_setting(&play, "lives", "3");
    assert_setting(&play, "twist", "0.3");
    assert_setting(&play, "mantle", "false");
    cr_assert_eq(play.source->pawns->mode, &fh_mode_flying);
    fh_playing_finish(&play);
}

static const char *another_value(const fh_world *world, int index, const fh_setting_info *setting) {
    const char *first = fh_debug_setting_option(world, index, 0);
    if (first) {
        const char *second = fh_debug_setting_option(world, index, 1);
        return second && strcmp(first, setting->value) == 0 ? second : first;
    }
    double value = strtod(setting->value, NULL);
    if (setting->field->type == FH_FIELD_INT) {
        return fh_test_format("%.0f", value > setting->field->min ? value - 1 : value + 1);
    }
    return fh_test_format("%g", value > setting->field->min
                                    ? value - (value - setting->field->min) / 4
                                    : value + 0.25);
}

Test(tuning, every_setting_can_be_changed_and_saved) {
    const fh_client_options options = {.level = write_level("", "", "")};
    fh_playing play;
    fh_playing_start(&play, options);
    static fh_setting_info before[FH_MAX_SETTINGS], after[FH_MAX_SETTINGS];
    int count = 0;
    for (; fh_debug_setting(play.source->world, count, &before[count]); count++) {
        tune(&play, before[count].name, another_value(play.source->world, count, &before[count]));
    }
    cr_assert_eq(count, fh_settings_block.table.field_count);
    fh_playing_run(&play, (fh_input){0}, 1, 0.1);
    for (int i = 0; i < count; i++) {
        cr_assert(fh_debug_setting(play.source->world, i, &after[i]));
        /* With no game, there is no curve to choose. */
        cr_assert(strcmp(after[i].value, before[i].value) != 0 ||
                      after[i].field->type == FH_FIELD_CURVE,
                  "%s did not change", after[i].name);
    }
    fh_error error;
    cr_assert(fh_offline_save_settings(play.source, &error), "%s", error.message);
    fh_playing_finish(&play);

    fh_playing_start(&play, options);
    for (int i = 0; i < count; i++) {
        assert_setting(&play, after[i].name, after[i].value);
    }
    fh_playing_finish(&play);
}

Test(tuning, the_built_in_level_has_no_file) {
    fh_playing play;
    fh_playing_start(&play, (fh_client_options){0});
    tune(&play, "gravity", "3");
    fh_error error;
    cr_assert_not(fh_offline_save_settings(play.source, &error));
    fh_assert_contains(error.message, "--level");
    fh_playing_finish(&play);
}
