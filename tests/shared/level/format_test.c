#include "platform/cli/files.h"
#include "shared/base/limits.h"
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

static void check_version_1(const fh_level *level) {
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

static bool is_at(fh_point point, double x, double y, double z) {
    return fh_is_zero(fh_between(point, fh_point_at(x, y, z)));
}

static void check_doors_and_motions(const fh_solid *solids) {
    const fh_door *gate = solids[1].door, *hatch = solids[2].door, *button = solids[3].door;
    cr_assert(!solids[0].door && solids[4].door->opens == FH_OPENS_STAND);
    cr_assert(gate->opens == FH_OPENS_USE && is_at(gate->to, 0, 4.5, -2) && gate->speed == 4 &&
              gate->wait == 2 && !gate->stays_open && gate->linked_count == 1);
    cr_assert(hatch->opens == FH_OPENS_TRIGGER && hatch->angle == -90 && hatch->speed == 120 &&
              is_at(hatch->pivot, 5, 3, -6) && hatch->axis.z == 1 && hatch->stays_open);
    cr_assert(button->opens == FH_OPENS_TOUCH && button->speed == 3 && button->wait == 3 &&
              button->linked_count == 2 && button->linked[0] == 3 && button->linked[1] == 4);
    const fh_solid_motion *tour = &solids[5].motion, *swing = &solids[6].motion;
    cr_assert(tour->loop && tour->path_count == 2 && is_at(tour->path[1].position, 20, 4, 0) &&
              tour->pause == 1 && tour->path[0].pause == 0 && tour->path[1].pause == 0.5F);
    cr_assert(swing->swing == 60 && swing->period == 3 && swing->has_pivot &&
              is_at(swing->pivot, 0, 5, 9) && swing->axis.z == 1);
}

static void check_actions(const fh_volume *volumes) {
    const fh_action_kind kinds[] = {FH_ACTION_LADDER, FH_ACTION_LAUNCH,     FH_ACTION_TELEPORT,
                                    FH_ACTION_OPEN,   FH_ACTION_CHECKPOINT, FH_ACTION_RESPAWN};
    for (int i = 0; i < FH_COUNT(kinds); i++) {
        cr_assert_eq(volumes[i].action.kind, kinds[i]);
    }
    cr_assert(volumes[1].action.velocity.y == 10 && volumes[1].action.velocity.z == -3);
    cr_assert(is_at(volumes[2].action.position, 30, 0, 0) && volumes[2].action.yaw == 90);
    cr_assert(volumes[3].action.door == 2 && is_at(volumes[4].action.position, 30, 0, 0));
}

static void check_bodies(const fh_body_form *bodies, const fh_joint_form *joints) {
    const fh_body_form *plank = &bodies[0], *car = &bodies[1], *ball = &bodies[2];
    cr_assert(plank->half_size.x == 3 && plank->mass == 40 && plank->friction == 0.6F &&
              plank->restitution == 0 && plank->respawns && !*plank->drive);
    cr_assert_str_eq(car->drive, "car");
    cr_assert_float_eq(
        fh_yaw_of(fh_rotate(fh_unpack_rotation(car->pose.rotation), fh_vec(0, 0, -1))), 90, 0.01);
    cr_assert(ball->shape == FH_SHAPE_SPHERE && ball->radius == 0.5F && ball->velocity.z == -2 &&
              is_at(ball->pose.position, -9, 2, 20) && ball->friction == 0.25F &&
              ball->rolling_friction == 0.125F && ball->restitution == 0.5F &&
              ball->color == 0xFF8000 && ball->layers == 5 && !ball->respawns);
    cr_assert(fh_label_has_tag(&ball->label, "toy") &&
              fh_label_int(&ball->label, "points", 0) == 3);
    cr_assert(bodies[3].shape == FH_SHAPE_CAPSULE && bodies[3].half_size.y == 0.5F &&
              bodies[3].mass == 20);
    cr_assert(joints[0].kind == FH_JOINT_HINGE && joints[0].bodies[0] == 1 &&
              joints[0].bodies[1] == 0 && joints[0].axis.z == 1 && joints[0].has_limits &&
              joints[0].limits[0] == -15 && joints[0].limits[1] == 10);
    cr_assert(joints[1].kind == FH_JOINT_BALL && joints[1].bodies[0] == 4 &&
              joints[1].bodies[1] == 3 && is_at(joints[1].position, -9, 1.5, 20));
}

static void check_version_2(const fh_level *level) {
    const fh_cooked *cooked = fh_level_cooked(level);
    cr_assert(cooked->solid_count == 7 && cooked->volume_count == 6 && cooked->action_count == 6 &&
              cooked->body_count == 4 && cooked->joint_count == 2);
    check_doors_and_motions(cooked->solids);
    check_actions(cooked->volumes);
    check_bodies(cooked->bodies, cooked->joints);
}

Test(format, the_samples_of_each_version_keep_their_meaning) {
    const struct {
        const char *path;
        void (*check)(const fh_level *level);
    } samples[] = {{FH_TEST_SAMPLE("level-v1.json"), check_version_1},
                   {FH_TEST_SAMPLE("level-v1.cooked"), check_version_1},
                   {FH_TEST_SAMPLE("level-v2.json"), check_version_2},
                   {FH_TEST_SAMPLE("level-v2.cooked"), check_version_2}};
    for (int i = 0; i < FH_COUNT(samples); i++) {
        fh_level *level = load(samples[i].path);
        samples[i].check(level);
        fh_level_destroy(level);
    }
}

static void cook_and_damage(const char *path, void (*check_sample)(const fh_level *level)) {
    fh_level *level = load(path);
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

Test(format, the_cooked_form_comes_back_exactly_and_damage_to_it_is_refused) {
    cook_and_damage(FH_TEST_SAMPLE("level-v1.json"), check_version_1);
    cook_and_damage(FH_TEST_SAMPLE("level-v2.json"), check_version_2);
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

#define DOOR(members) SOLID("'shape':'box','size':[1,1,1],'door':{" members "}")
#define MOTION(members) SOLID("'shape':'box','size':[1,1,1],'motion':{" members "}")
#define ACTION(members)                                                                            \
    WITH("'markers':[{'name':'exit'}],\n'volumes':[{'shape':'box','action':{" members "}}]")
#define BODY(members) WITH("'bodies':[{" members "}]")
#define JOINT(members)                                                                             \
    WITH("'bodies':[{'shape':'box','name':'plank'},{'shape':'box','name':'twin'},"                 \
         "{'shape':'box','name':'twin'}],\n'joints':[{'position':[0,0,0]," members "}]")

Test(format, each_mistake_in_what_acts_is_refused_with_its_place_and_cause) {
    static const char *const cases[][3] = {
        {WITH("'version':1,'bodies':[]"), "bodies: ", "needs \"version\": 2"},
        {DOOR(""), "solids[0]", "must slide to another place or turn"},
        {DOOR("'to':[0,1,0],'angle':9"), "solids[0].door.to: ", "not both"},
        {DOOR("'to':[0,1,0],'speed':0"), "solids[0]", "the door's speed"},
        {DOOR("'to':[0,1,0],'opens':'used'"), "door.opens: ", "\"use\""},
        {DOOR("'to':[0,1,0],'target':'gate'"), "door.target: ", "no door is named \"gate\""},
        {DOOR("'angle':90,'axis':[0,0,0]"), "door.axis: ", "needs a direction"},
        {DOOR("'angle':90},'motion':{'spin':9"), "solids[0]", "a door cannot have a motion"},
        {MOTION("'path':[[0,1,0]]"), "solids[0].motion: ", "\"speed\" is missing"},
        {MOTION("'path':[[0,1,0]],'speed':1,'pauses':[1]"), "motion.pauses: ", "expected 2"},
        {MOTION("'swing':30"), "solids[0].motion: ", "\"period\" is missing"},
        {MOTION("'pivot':[0,1,0]"), "motion.pivot: ", "needs a \"spin\" or a \"swing\""},
        {ACTION("'type':'lader'"), "volumes[0].action.type: ", "\"ladder\""},
        {ACTION("'type':'launch'"), "volumes[0].action: ", "\"velocity\" is missing"},
        {ACTION("'type':'teleport'"), "volumes[0].action: ", "\"to\" is missing"},
        {ACTION("'type':'teleport','to':''"), "a.json:2:", "marker"},
        {ACTION("'type':'teleport','to':'exti'"), "a.json:2:", "did you mean \"exit\""},
        {ACTION("'type':'checkpoint','to':'camp'"), "a.json:2:", "no marker is named \"camp\""},
        {ACTION("'type':'open','solid':'gate'"), "a.json:2:", "no door is named \"gate\""},
        {ACTION("'type':'ladder','to':'exit'"), "a.json:2:", "\"to\""},
        {BODY("'shape':'ramp'"), "bodies[0].shape: ", "capsule"},
        {BODY("'shape':'box','mass':0"), "bodies[0].mass: ", "0.1 to 100000"},
        {BODY("'shape':'box','mass':1e6"), "bodies[0].mass: ", "0.1 to 100000"},
        {BODY("'shape':'box','size':[1,0.01,1]"), "bodies[0]: ", "size is 0.01 m"},
        {BODY("'shape':'sphere','radius':17"), "bodies[0]: ", "from 0.05 to 32 m"},
        {BODY("'shape':'box','restitution':2"), "bodies[0].restitution: ", "0 to 1"},
        {BODY("'shape':'box','drive':'cart'"), "bodies[0]: drive: ", "did you mean \"car\""},
        {JOINT("'type':'ball','body':'planc'"), "a.json:2:", "no body is named \"planc\""},
        {JOINT("'type':'ball','body':'twin'"), "joints[0]: ", "more than one body"},
        {JOINT("'type':'ball','body':'plank','to':'plank'"), "joints[0]: ", "to itself"},
        {JOINT("'type':'ball','body':'plank','limits':[0,1]"), "joints[0]", "only a hinge"},
        {JOINT("'type':'hinge','body':'plank','limits':[9,1]"), "joints[0]", "least comes first"},
    };
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const char *message = refusal(typed("a.json", cases[i][0]));
        fh_assert_contains(message, "a.json:");
        fh_assert_contains(message, cases[i][1]);
        fh_assert_contains(message, cases[i][2]);
    }
}

static const char *with_bodies(const char *name, const char *members, int count) {
    static const char body[] = "{'shape':'box'},";
    const size_t length = strlen(body);
    char *list = fh_test_keep(calloc((size_t)count + 1, length));
    for (int i = 0; i < count; i++) {
        memcpy(list + (size_t)i * length, body, sizeof body);
    }
    return typed(name, fh_test_format(WITH("%s'bodies':[%s]"), members, list));
}

Test(format, too_many_bodies_are_refused_in_one_file_or_across_two) {
    fh_level_destroy(load(with_bodies("full.json", "", FH_MAX_BODIES)));
    const char *message = refusal(with_bodies("a.json", "", FH_MAX_BODIES + 1));
    fh_assert_contains(message, "bodies: ");
    fh_assert_contains(message, "2047");
    message = refusal(with_bodies("a.json", "'include':['full.json'],", 1));
    fh_assert_contains(message, "a.json:1:");
    fh_assert_contains(message, "2047 bodies");
}

Test(format, a_name_may_be_in_another_file_and_a_fault_is_blamed_on_its_own) {
    typed("pad.json", "{'volumes':[{'shape':'box',\n'action':{'type':'teleport','to':'far'}}]}");
    fh_level *level =
        load(typed("a.json", WITH("'include':['pad.json'],'markers':[{'name':'far','yaw':45}]")));
    cr_assert_eq(fh_level_volume(level, 0)->action.yaw, 45);
    fh_level_destroy(level);
    fh_assert_contains(refusal(typed("a.json", WITH("'include':['pad.json']"))), "pad.json:2:");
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
