/* Walkers use what a level of version 2 has. */
#include "tests/nav/yard.h"

#define BOX(size, position, more)                                                                  \
    "{'shape':'box','size':[" size "],'position':[" position "]" more "},"
#define VOLUME(size, position, action)                                                             \
    "'version':2,'volumes':[" BOX(size, position, ",'action':{" action "}") "],"
/* 6 m high, north of Z = -4. */
#define CLIFF FLOOR BOX("24,6,8", "0,3,-8", "")
/* A wall along Z = 0, with a door 2 m wide at X = 3. */
#define WALL(door)                                                                                 \
    FLOOR BOX("14,8,0.4", "-5,4,0", "") BOX("8,8,0.4", "8,4,0", "") BOX("2,5,0.4", "3,5.5,0", "")  \
        BOX("2,3,0.2", "3,1.5,0", ",'name':'door','door':{" door "}")
#define SLIDES "'to':[3,4.4,0],'speed':3,"

static void arrive_by(fh_yard *yard, fh_point from, fh_point to, fh_nav_passage passage) {
    fh_nav_waypoint way[32];
    int count = fh_nav_find_path(yard->nav, from, to, way, FH_COUNT(way)), uses = 0;
    for (int i = 0; i < count; i++) {
        uses += way[i].passage == passage;
    }
    cr_assert_eq(uses, 1, "passage %d is in %d of %d waypoints", passage, uses, count);
    for (int keys = 0; keys < 2; keys++) {
        fh_yard_arrive(yard, from, (fh_nav_goal){to, .eight_way = keys});
        for (int tick = 0; tick < 400; tick++) {
            fh_solo_tick(yard->solo); /* so that the door shuts */
        }
    }
}

Test(actions, a_ladder_leads_up_a_cliff) {
    fh_yard yard = fh_yard_open(CLIFF, VOLUME("1,6,0.6", "2,3,-3.7", "'type':'ladder'"));
    arrive_by(&yard, AT(-6, 0, 5), AT(-3, 6, -8), FH_NAV_LADDER);
    fh_yard_close(&yard);
}

Test(actions, a_pad_leads_up_a_cliff_whether_it_aims_there_or_not) {
    const char *const pads[] = {
        VOLUME("2,0.4,2", "2,0.2,1", "'type':'launch','velocity':[0,13,-4]"),
        VOLUME("2,0.4,2", "2,0.2,-2", "'type':'launch','velocity':[0,13,0]")};
    for (int i = 0; i < FH_COUNT(pads); i++) {
        fh_yard yard = fh_yard_open(CLIFF, pads[i]);
        arrive_by(&yard, AT(-6, 0, 5), AT(-3, 6, -8), FH_NAV_LAUNCH);
        fh_yard_close(&yard);
    }
}

Test(actions, a_teleporter_leads_to_a_far_island) {
    fh_yard yard = fh_yard_open(
        FLOOR BOX("8,1,8", "90,-0.5,40", ""),
        VOLUME("1,2,1", "5,1,0",
               "'type':'teleport','to':'exit'") "'markers':[{'name':'exit','position':[88,0,40]}]");
    arrive_by(&yard, AT(-6, 0, 5), AT(92, 0, 42), FH_NAV_TELEPORT);
    fh_yard_close(&yard);
}

Test(actions, walkers_go_round_what_would_throw_or_kill_them) {
    const char *const volumes[] = {
        VOLUME("3,1,8", "0,0.5,0", "'type':'respawn'"),
        VOLUME("3,1,8", "0,0.5,0", "'type':'launch','velocity':[-30,9,0]")};
    for (int i = 0; i < FH_COUNT(volumes); i++) {
        fh_yard yard = fh_yard_open(FLOOR, volumes[i]);
        for (int keys = 0; keys < 2; keys++) {
            fh_trip trip =
                fh_yard_arrive(&yard, AT(-5, 0, 0), (fh_nav_goal){AT(5, 0, 0), .eight_way = keys});
            cr_assert(trip.length > 13 && trip.length < 17, "%.1f m", trip.length);
        }
        fh_yard_close(&yard);
    }
}

Test(actions, doors_are_opened_from_either_side_and_leave_the_mesh_as_it_is) {
    const char *const walls[] = {WALL(SLIDES "'opens':'touch'"), WALL(SLIDES "'opens':'use'"),
                                 WALL("'angle':-100,'pivot':[2,1.5,0],'opens':'touch'"),
                                 WALL("'angle':90,'pivot':[2,1.5,0],'opens':'use'")};
    for (int i = 0; i < FH_COUNT(walls); i++) {
        fh_yard yard = fh_yard_open(walls[i], "'version':2");
        arrive_by(&yard, AT(-6, 0, 5), AT(-3, 0, -8), FH_NAV_DOOR);
        arrive_by(&yard, AT(8, 0, -5), AT(3, 0, 8), FH_NAV_DOOR);
        cr_assert(fh_world_open_door(yard.world, 0, "door", NULL));
        for (int tick = 0; tick < 120; tick++) {
            fh_solo_tick(yard.solo);
            cr_assert_not(fh_nav_is_stale(yard.nav, yard.world));
        }
        fh_yard_close(&yard);
    }
}

Test(actions, a_door_that_a_game_opens_for_good_is_baked_open) {
    fh_yard yard = fh_yard_open(WALL(SLIDES "'opens':'trigger','stays_open':true"), "'version':2");
    const fh_nav_goal goal = {AT(-3, 0, -8)};
    cr_assert_eq(fh_yard_trip(&yard, AT(6, 0, 5), goal).status, FH_NAV_UNREACHABLE);
    cr_assert(fh_world_open_door(yard.world, 0, "door", NULL));
    for (int tick = 0; tick < 120; tick++) {
        fh_solo_tick(yard.solo);
    }
    cr_assert(fh_nav_is_stale(yard.nav, yard.world));
    cr_assert(fh_nav_rebake(yard.nav, yard.world, NULL));
    fh_yard_arrive(&yard, AT(6, 0, 5), goal);
    fh_yard_close(&yard);
}

#define BUTTON                                                                                     \
    BOX("0.4,0.4,0.2", "-8,1.2,0.3", ",'door':{'to':[-8,1.2,0.2],'opens':'use','target':'door'}")

Test(actions, a_button_is_pressed_on_the_way_and_serves_only_its_own_side) {
    fh_yard yard = fh_yard_open(WALL(SLIDES "'opens':'trigger'") BUTTON, "'version':2");
    arrive_by(&yard, AT(6, 0, 5), AT(-3, 0, -8), FH_NAV_DOOR);
    cr_assert_eq(fh_yard_trip(&yard, AT(-3, 0, -8), (fh_nav_goal){AT(6, 0, 5)}).status,
                 FH_NAV_UNREACHABLE);
    fh_yard_close(&yard);

    yard = fh_yard_open(WALL(SLIDES "'opens':'trigger'"),
                        VOLUME("2,1,2", "-4,0.5,6", "'type':'open','solid':'door'"));
    arrive_by(&yard, AT(6, 0, 5), AT(-3, 0, -8), FH_NAV_DOOR);
    fh_yard_close(&yard);
}

Test(actions, a_walker_gives_up_on_a_door_that_shuts_too_soon) {
    fh_yard yard = fh_yard_open(
        WALL("'to':[3,4.4,0],'speed':20,'wait':0.3,'opens':'trigger'") BUTTON, "'version':2");
    cr_assert_eq(fh_yard_trip(&yard, AT(6, 0, 5), (fh_nav_goal){AT(-3, 0, -8)}).status,
                 FH_NAV_STUCK);
    fh_yard_close(&yard);
}

Test(actions, a_lift_is_ridden) {
    fh_yard yard =
        fh_yard_open(CLIFF BOX("3,0.2,3", "2,0.1,-2.45",
                               ",'door':{'to':[2,5.9,-2.45],'speed':3,'wait':1,'opens':'stand'}"),
                     "'version':2");
    arrive_by(&yard, AT(-6, 0, 5), AT(-3, 6, -8), FH_NAV_LIFT);
    fh_yard_close(&yard);
}

Test(actions, a_volume_around_a_door_opens_it_from_both_sides) {
    fh_yard yard = fh_yard_open(WALL(SLIDES "'opens':'trigger'"),
                                VOLUME("3,3,4", "3,1.5,0", "'type':'open','solid':'door'"));
    arrive_by(&yard, AT(-6, 0, 5), AT(-3, 0, -8), FH_NAV_DOOR);
    arrive_by(&yard, AT(8, 0, -5), AT(3, 0, 8), FH_NAV_DOOR);
    fh_yard_close(&yard);
}

#define LEAF(x, to) BOX("0.5,3,0.2", x ",1.5,0", ",'name':'door','door':{'to':[" to ",1.5,0]}")

Test(actions, a_narrow_double_door_is_passed_in_the_middle) {
    fh_yard yard =
        fh_yard_open(FLOOR BOX("11.5,8,0.4", "-6.25,4,0", "") BOX("11.5,8,0.4", "6.25,4,0", "")
                         BOX("1,5,0.4", "0,5.5,0", "") LEAF("-0.25", "-0.75") LEAF("0.25", "0.75"),
                     "'version':2");
    arrive_by(&yard, AT(-6, 0, 5), AT(-3, 0, -8), FH_NAV_DOOR);
    fh_yard_close(&yard);
}

Test(actions, a_heavy_body_is_climbed_over) {
    fh_yard yard = fh_yard_open(
        FLOOR, "'version':2,'bodies':[" BOX("20,1,1.5", "0,0.5,0", ",'mass':5000") "]");
    for (int keys = 0; keys < 2; keys++) {
        fh_yard_arrive(&yard, AT(0, 0, 5), (fh_nav_goal){AT(1, 0, -5), .eight_way = keys});
    }
    fh_yard_close(&yard);
}
