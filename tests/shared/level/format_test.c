#include "platform/cli/files.h"
#include "shared/level/cooked.h"
#include "shared/world/timeline.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#define BOX "{'shape':'box','size':[1,1,1]}"
#define SOLID(members) "{'solids':[{" members "}]}"
#define WITH(members) "{'solids':[" BOX "]," members "}"

/* In the text, ' stands for ". */
static const char *typed(const char *name, const char *text) {
    char *json = fh_test_keep(strdup(text));
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return fh_test_write(name, json);
}

static fh_level *load(const char *path) {
    fh_error error;
    fh_level *level = fh_load_level(path, &error);
    cr_assert_not_null(level, "%s", error.message);
    return level;
}

static const char *refusal(const char *path) {
    fh_error error;
    cr_assert_null(fh_load_level(path, &error), "%s loaded", fh_test_read(path, NULL));
    return fh_test_format("%s", error.message);
}

static double top_at(const fh_world *world, double x, double z) {
    fh_hit hit;
    cr_assert(fh_world_ray(world, fh_point_at(x, 20, z), fh_vec(0, -40, 0), FH_ALL_LAYERS, &hit));
    return fh_metres(hit.point.y);
}

static void check_sample(const fh_level *level) {
    const fh_cooked *cooked = fh_level_cooked(level);
    const fh_solid *solids = cooked->solids;
    cr_assert_str_eq(cooked->name, "sample");
    cr_assert_eq(fh_metres(cooked->kill_y), -50);
    cr_assert(cooked->solid_count == 5 && cooked->guide_count == 2 && cooked->volume_count == 1);
    cr_assert(solids[0].color == 0xC08040 && solids[2].color == 0xFF0000 && !solids[2].mantle);
    cr_assert(solids[3].layers == 5 && !solids[3].visible && !solids[3].enabled);
    cr_assert(solids[4].motion.speed == 2 && solids[4].motion.pause == 1 &&
              solids[4].motion.spin == 15 && fh_metres(solids[4].motion.to.y) == 4);
    cr_assert_str_eq(solids[4].label.properties, "{\"sound\":\"hum\"}");
    cr_assert(cooked->guides[0].snap_angle == 25 && !cooked->guides[0].enabled);
    cr_assert_float_eq(fh_yaw_of(cooked->guides[0].arrow), -22.5, 1e-3);
    cr_assert_eq(fh_metres(cooked->guides[1].spline[2].x), -9);
    cr_assert(cooked->spawns[0].yaw == 90 && fh_label_has_tag(&cooked->spawns[0].label, "red"));
    cr_assert_str_eq(fh_level_marker(level, 0)->label.name, "medkit");

    fh_world *world = fh_world_create(&(fh_world_def){level, .tick_rate = 60}, NULL);
    cr_assert_eq(fh_world_settings(world, 0)->max_speed, 5);
    cr_assert_float_eq(top_at(world, -5, -1.5), 2.25, 1e-3);
    cr_assert_float_eq(top_at(world, 6, -2.6), 2.8, 0.21);
    cr_assert(fh_world_in_water(world, fh_point_at(-15.9, 2.9, 15.9)));
    fh_world_destroy(world);
}

Test(format, the_samples_of_version_1_keep_their_meaning) {
    const char *const samples[] = {FH_TEST_SAMPLE("level-v1.json"),
                                   FH_TEST_SAMPLE("level-v1.cooked")};
    for (int i = 0; i < FH_COUNT(samples); i++) {
        fh_level *level = load(samples[i]);
        check_sample(level);
        fh_level_destroy(level);
    }
}

Test(format, the_cooked_form_comes_back_exactly_and_damage_to_it_is_refused) {
    fh_level *level = load(FH_TEST_SAMPLE("level-v1.json"));
    size_t size = 0;
    size_t size_again = 0;
    uint8_t *bytes = fh_test_keep(fh_level_encode(level, &size, NULL));
    fh_level *copy = fh_level_decode(bytes, size, NULL);
    check_sample(copy);
    const uint8_t *again = fh_test_keep(fh_level_encode(copy, &size_again, NULL));
    cr_assert(size == size_again && memcmp(bytes, again, size) == 0);
    for (size_t at = 0; at < size; at++) {
        cr_assert_null(fh_level_decode(bytes, at, NULL));
        bytes[at] ^= 0x10;
        fh_level *damaged = fh_level_decode(bytes, size, NULL);
        if (damaged) {
            check_sample(damaged); /* deflate has bits that it does not use */
        }
        fh_level_destroy(damaged);
        bytes[at] ^= 0x10;
    }
    fh_level_destroy(copy);
    fh_level_destroy(level);
}

Test(format, rotation_is_about_z_then_x_then_y) {
    fh_level *level =
        load(typed("a.json", SOLID("'shape':'mesh','rotation':[90,90,90],"
                                   "'vertices':[1,0,0,0,2,0,0,0,3],'triangles':[0,1,2]")));
    const fh_point expected[] = {fh_point_at(1, 0, 0), fh_point_at(0, 0, 2), fh_point_at(0, -3, 0)};
    cr_assert_eq(memcmp(fh_level_cooked(level)->triangles, expected, sizeof expected), 0);
    cr_assert_eq(fh_metres(fh_level_cooked(level)->kill_y), -23);
    fh_level_destroy(level);
}

Test(format, what_people_type_is_accepted) {
    fh_level *level =
        load(typed("a.json", "\xEF\xBB\xBF// a level\r\n{ /* no version */\r\n"
                             "\t'name': 'a // b',\r\n 'solids': [" BOX ",],\r\n}\r\n"));
    cr_assert_str_eq(fh_level_name(level), "a // b");
    fh_level_destroy(level);
}

Test(format, each_mistake_is_refused_with_its_place_and_cause) {
    static const char *const cases[][2] = {
        {"", "a.json:1:1: "},
        {"{}", "the key \"solids\" is missing"},
        {"{'solids':[]} x", "a.json:1:15: "},
        {"{\n'solids':[" BOX "\n" BOX "]}", "a.json:3:1: "},
        {"{'solids':[" BOX, "a.json:1:"},
        {WITH("'version':3,'novelty':1"), "version: the level is version 3"},
        {WITH("'name':'a',\n'name':'b'"), "a.json:2:"},
        {WITH("'spwans':[]"), "did you mean \"spawns\""},
        {WITH("'Name':'a'"), "did you mean \"name\""},
        {WITH("'kill_y':'low'"), "kill_y: expected a number"},
        {WITH("'kill_y':1e999"), "kill_y: "},
        {WITH("'settings':{'max_sped':1}"), "did you mean \"max_speed\""},
        {WITH("'settings':{'radius':-1}"), "settings.radius: "},
        {WITH("'spawns':[{'position':[0,0]}]"), "spawns[0].position: expected 3"},
        {WITH("'guides':[{'snap_angle':91}]"), "guides[0].snap_angle: "},
        {WITH("'guides':[{'name':'a'},{'name':'a'}]"), "guides[1]: "},
        {WITH("'water':[{'shape':'ramp'}]"), "water[0].shape: "},
        {SOLID("'shape':'cube'"), "solids[0].shape: "},
        {SOLID("'shap':'box'"), "did you mean \"shape\""},
        {SOLID("'shape':'box'"), "solids[0]: the key \"size\" is missing"},
        {SOLID("'shape':'box','size':[1,0,1]"), "solids[0].size[1]: "},
        {SOLID("'shape':'box','size':[1,1,1],'steps':3"), "steps"},
        {SOLID("'shape':'box','size':[9,1,1],'position':[99999,0,0]"), "solids[0]: "},
        {SOLID("'shape':'box','size':[1,1,1],'color':'red'"), "expected a colour"},
        {SOLID("'shape':'box','size':[1,1,1],'motion':{'to':[0,1,0]}"), "\"speed\" is missing"},
        {SOLID("'shape':'mesh','vertices':[0,0,0,1],'triangles':[]"), "not a multiple of 3"},
        {SOLID("'shape':'mesh','vertices':[0,0,0],'triangles':[0,0,1]"),
         "triangles[2]: there is no vertex 1"},
        {WITH("'include':['absent.json']"), "include[0]: "},
        {WITH("'include':['./a.json']"), "includes itself"},
    };
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const char *message = refusal(typed("a.json", cases[i][0]));
        fh_assert_contains(message, "a.json:");
        fh_assert_contains(message, cases[i][1]);
    }
    char deep[1000] = "";
    memset(deep, '[', sizeof deep - 1);
    fh_assert_contains(refusal(typed("a.json", deep)), "64");
}

Test(format, includes_merge_once_each_from_their_own_folder_and_the_includer_wins) {
    cr_assert(fh_make_folder(fh_test_path("parts"), NULL));
    typed("parts/base.json",
          WITH("'name':'base','kill_y':-5,'settings':{'gravity':3,'radius':0.4}"));
    typed("parts/wing.json", WITH("'include':['base.json']"));
    const char *top = typed("top.json", "{'include':['parts/wing.json','parts/../parts/base.json'],"
                                        "'name':'top','settings':{'gravity':4}}");
    fh_level *level = load(top);
    fh_world *world = fh_world_create(&(fh_world_def){level, .tick_rate = 60}, NULL);
    cr_assert_eq(fh_level_cooked(level)->solid_count, 2);
    cr_assert_str_eq(fh_level_name(level), "top");
    cr_assert_eq(fh_metres(fh_level_cooked(level)->kill_y), -5);
    cr_assert_float_eq(fh_world_settings(world, 0)->gravity, 4, 1e-3);
    cr_assert_float_eq(fh_world_settings(world, 0)->radius, 0.4, 1e-3);
    fh_world_destroy(world);
    fh_level_destroy(level);
    typed("parts/base.json", "{\n'solids':3}");
    fh_assert_contains(refusal(top), "base.json:2:");
}

Test(format, with_no_spawns_pawns_start_in_the_room_and_not_on_its_roof) {
    fh_level *level =
        load(typed("a.json", "{'solids':[{'shape':'box','size':[20,1,20]},"
                             "{'shape':'box','size':[20,1,20],'position':[0,5,0]}]}"));
    fh_world *world = fh_world_create(&(fh_world_def){level, .tick_rate = 60}, NULL);
    for (uint32_t i = 0; i < 64; i++) {
        cr_assert_float_eq(fh_metres(fh_world_spawn(world, i).position.y), 0.5, 0.02);
    }
    cr_assert_lt(fh_length(fh_between(fh_point_at(0, 0, 0), fh_world_spawn(world, 0).position)), 4);
    fh_world_destroy(world);
    fh_level_destroy(level);
}

static void append(void *user, fh_log_level level, const char *message) {
    const char **said = user;
    cr_assert_eq(level, FH_LOG_WARNING);
    *said = fh_test_format("%s%s\n", *said, message);
}

Test(format, odd_guides_are_warned_of_by_name) {
    fh_level *level = load(
        typed("a.json",
              WITH("'guides':[{'name':'bare'},"
                   "{'name':'dot','spline':[[0,0,0]],'shapes':[{'shape':'sphere'}]},"
                   "{'name':'up','arrow':[0,1,0],'shapes':[{'shape':'box','position':[0.9,0,0]}]},"
                   "{'name':'apart','shapes':[{'shape':'box','position':[2,0,0]}]}]")));
    const char *said = "";
    cr_assert_eq(fh_level_warn(level, (fh_logger){append, &said}), 4);
    fh_assert_contains(said, "\"bare\" has no shapes");
    fh_assert_contains(said, "\"dot\" has a spline with under two points");
    fh_assert_contains(said, "\"up\" has a vertical arrow");
    fh_assert_contains(said, "\"dot\" and \"up\" overlap");
    fh_level_destroy(level);
}
