/* A bot uses whatever a level has, with nobody to tell it how. */
#include "client/bot/bot.h"
#include "shared/schema/state.h"
#include "shared/world/bodies.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>
#include <foothold/solo.h>

#define BOX(size, position, more)                                                                  \
    "{'shape':'box','size':[" size "],'position':[" position "]" more "}"
/* 40 m square, and walled in. */
#define ROOM(solids, rest)                                                                         \
    "{'version':2,'spawns':[{'position':[0,0,3]}],'solids':[" BOX(                                 \
        "40,1,40", "0,-0.5,0",                                                                     \
        "") "," BOX("40,40,1", "0,20,20",                                                          \
                    "") "," BOX("40,40,1", "0,20,-20",                                             \
                                "") "," BOX("1,40,40", "20,20,0",                                  \
                                            "") "," BOX("1,40,40", "-20,20,0", "") solids "]" rest \
                                                                                          "}"
#define VOLUME(size, position, action)                                                             \
    ",'volumes':[" BOX(size, position, ",'action':{" action "}") "]"
/* Both part the room along Z = -4. */
#define CLIFF "," BOX("40,7,16", "0,3.5,-12", "")
#define WALL(opens)                                                                                \
    "," BOX("19,40,0.4", "-10.5,20,-4", "") "," BOX("19,40,0.4", "10.5,20,-4", "") "," BOX(        \
        "2,37,0.4", "0,21.5,-4",                                                                   \
        "") "," BOX("2,3,0.2", "0,1.5,-4",                                                         \
                    ",'name':'door','door':{'to':[0,4.4,-4],'opens':'" opens "'}")

enum { SEEDS = 3, MOST_TICKS = 60 * 180 };

typedef struct game {
    fh_solo *solo;
    fh_pawn pawn;
    fh_bot bot;
    int ticks;
} game;

static game open_game(const char *text, int seed) {
    char *json = fh_test_keep(strdup(text));
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    fh_level *level = fh_test_level(json);
    fh_solo_def def = fh_solo_defaults();
    def.level = level;
    game play = {fh_solo_create(&def, NULL), .bot = fh_bot_from((uint64_t)seed, 0)};
    fh_level_destroy(level);
    fh_point spawn = fh_world_spawn(fh_solo_world(play.solo), 0).position;
    cr_assert(fh_solo_pawn(play.solo, fh_solo_spawn(play.solo, spawn, 0, NULL), &play.pawn));
    return play;
}

static void tick(game *play) {
    cr_assert_lt(play->ticks++, MOST_TICKS, "it is still at (%.1f, %.1f, %.1f)",
                 fh_metres(play->pawn.position.x), fh_metres(play->pawn.position.y),
                 fh_metres(play->pawn.position.z));
    fh_input input = fh_bot_play(&play->bot, &play->pawn, 1.0F / 60);
    cr_assert(fh_solo_input(play->solo, play->pawn.id, &input, NULL));
    fh_solo_tick(play->solo);
    cr_assert(fh_solo_pawn(play->solo, play->pawn.id, &play->pawn));
}

static void assert_it_gets_across(const char *level) {
    for (int seed = 1; seed <= SEEDS; seed++) {
        game play = open_game(level, seed);
        while (fh_metres(play.pawn.position.z) > -5) {
            tick(&play);
        }
        fh_solo_destroy(play.solo);
    }
}

Test(bot, opens_doors) {
    assert_it_gets_across(ROOM(WALL("touch"), ""));
    assert_it_gets_across(ROOM(WALL("use"), ""));
}

Test(bot, presses_a_button_and_goes_through_its_door) {
    assert_it_gets_across(
        ROOM(WALL("trigger") "," BOX("0.4,0.4,0.2", "6,1.2,-3.7",
                                     ",'door':{'to':[6,1.2,-3.8],'opens':'use','target':'door'}"),
             ""));
    assert_it_gets_across(
        ROOM(WALL("trigger"), VOLUME("1,1,1", "5,0.5,3", "'type':'open','solid':'door'")));
}

Test(bot, climbs_a_ladder) {
    assert_it_gets_across(ROOM(CLIFF, VOLUME("1,7,0.6", "2,3.5,-3.7", "'type':'ladder'")));
}

Test(bot, takes_a_pad_and_a_teleporter) {
    assert_it_gets_across(
        ROOM(CLIFF, VOLUME("1,0.4,1", "2,0.2,1", "'type':'launch','velocity':[0,14,-4]")));
    assert_it_gets_across(ROOM(
        CLIFF,
        VOLUME("1,2,1", "5,1,0",
               "'type':'teleport','to':'top'") ",'markers':[{'name':'top','position':[0,7,-9]}]"));
}

Test(bot, rides_a_lift) {
    assert_it_gets_across(
        ROOM(CLIFF "," BOX("3,0.2,3", "2,0.1,-2.45",
                           ",'door':{'to':[2,6.9,-2.45],'speed':3,'wait':1,'opens':'stand'}"),
             ""));
}

static fh_body_info body_of(const game *play) {
    fh_body_info body;
    cr_assert(fh_world_body(play->pawn.world, 1, &body));
    return body;
}

Test(bot, pushes_a_crate_and_stands_on_it) {
    for (int seed = 1; seed <= SEEDS; seed++) {
        game play =
            open_game(ROOM("", ",'bodies':[" BOX("1,1,1", "0,0.5,0", ",'mass':20") "]"), seed);
        int ridden = 0;
        do {
            tick(&play);
            ridden += play.pawn.state->core.base == fh_solid_of_body(1);
        } while (ridden < 60 || fh_length(fh_between((fh_point){0}, body_of(&play).position)) < 5);
        fh_solo_destroy(play.solo);
    }
}

/* Until it has gone 100 m in it, over two trips or more. Returns the greatest height. */
static double drive(const char *level, int seed) {
    game play = open_game(level, seed);
    double driven = 0, highest = 0;
    for (int trips = 0; trips < 2 || driven < 100;) {
        const fh_pawn before = play.pawn;
        tick(&play);
        if (before.mode == &fh_mode_seated) {
            trips += play.pawn.mode != &fh_mode_seated;
            driven += fh_length(fh_flat(body_of(&play).velocity)) / 60;
            highest = fmax(highest, fh_metres(body_of(&play).position.y));
        }
    }
    fh_solo_destroy(play.solo);
    return highest;
}

Test(bot, boards_a_vehicle_drives_about_and_leaves) {
    for (int seed = 1; seed <= SEEDS; seed++) {
        drive(ROOM("", ",'bodies':[" BOX("1.8,0.6,4", "4,0.8,0", ",'mass':1000,'drive':'car'") "]"),
              seed);
        cr_assert_gt(drive(ROOM("", ",'bodies':[" BOX("1.2,0.3,1.2", "4,0.3,0",
                                                      ",'mass':30,'drive':'drone'") "]"),
                           seed),
                     3);
    }
}
