#include "shared/base/hash.h"
#include "tests/nav/yard.h"

static const char *ledge(double height, double yaw, const char *more) {
    return fh_test_format(FLOOR "{'shape':'box','size':[6,%g,6],'position':[0,%g,0],"
                                "'rotation':[0,%g,0],%s}",
                          height, height / 2, yaw, more);
}

static const char *pillars(fh_random *random) {
    const char *solids = FLOOR;
    for (int i = 0; i < 9; i++) {
        solids = fh_test_format(
            "%s{'shape':'box','size':[%f,4,%f],'position':[%d,2,%d],'rotation':[0,%f,0]},", solids,
            fh_random_between(random, 0.5, 6), fh_random_between(random, 0.5, 3), i % 3 * 7 - 7,
            i / 3 * 7 - 7, fh_random_between(random, 0, 180));
    }
    return solids;
}

Test(walking, open_ground_takes_two_legs_at_most_from_any_view) {
    fh_yard yard = fh_yard_open(FLOOR, "");
    for (int bearing = 0; bearing < 360; bearing += 7) {
        fh_point goal = fh_point_offset(AT(0, 0, 0), fh_turn(fh_vec(0, 0, -10), (float)bearing));
        float view = bearing % 2 ? 0 : 100;
        fh_trip straight =
            fh_yard_arrive(&yard, AT(0, 0, 0), (fh_nav_goal){goal, .view_yaw = view});
        fh_trip keyed = fh_yard_arrive(&yard, AT(0, 0, 0),
                                       (fh_nav_goal){goal, .eight_way = true, .view_yaw = view});
        cr_assert_float_eq(straight.length, 10, 0.3);
        cr_assert_lt(keyed.length, 10.9);
        cr_assert_leq(keyed.turns, 1, "%d turns at %d", keyed.turns, bearing);
    }
    fh_yard_close(&yard);
}

Test(walking, keys_among_pillars_cost_a_tenth_at_most_and_do_not_flicker) {
    fh_random random = fh_random_from(7, 0);
    double free_length = 0;
    fh_trip keyed = {0};
    for (int round = 0; round < 3; round++) {
        fh_yard yard = fh_yard_open(pillars(&random), "");
        fh_point from = AT(11, 0, 11);
        for (int i = 0; i < 15; i++) {
            fh_point to;
            cr_assert(fh_nav_random_place(yard.nav, from, &to));
            free_length += fh_yard_arrive(&yard, from, (fh_nav_goal){to}).length;
            fh_trip trip = fh_yard_arrive(&yard, from, (fh_nav_goal){to, .eight_way = true});
            keyed.length += trip.length;
            keyed.seconds += trip.seconds;
            keyed.turns += trip.turns;
            from = to;
        }
        fh_yard_close(&yard);
    }
    cr_assert_lt(keyed.length, 1.1 * free_length);
    cr_assert_lt(keyed.turns / keyed.seconds, 1.2);
}

Test(walking, it_arrives_at_other_speeds_and_in_other_styles) {
    const char *const settings[] = {"'max_speed':1.5", "'max_speed':12", "'acceleration':10",
                                    "'deceleration':8", "'walk_style':'spring'"};
    for (int i = 0; i < FH_COUNT(settings); i++) {
        fh_yard yard =
            fh_yard_open(ledge(4, 20, ""), fh_test_format("'settings':{%s}", settings[i]));
        cr_log_info("%s", settings[i]);
        for (int keys = 0; keys < 2; keys++) {
            fh_yard_arrive(&yard, AT(1, 0, 7), (fh_nav_goal){AT(-1, 0, -6), .eight_way = keys});
        }
        fh_yard_close(&yard);
    }
    fh_yard yard = fh_yard_open(FLOOR, "");
    fh_trip stroll = fh_yard_arrive(&yard, AT(0, 0, 0), (fh_nav_goal){AT(9, 0, 0), .pace = 0.25F});
    cr_assert_float_eq(stroll.seconds, 6, 0.3);
    fh_yard_close(&yard);
}

Test(walking, one_key_is_held_along_a_guided_bridge) {
    const char *solids =
        "{'shape':'box','size':[1.2,0.2,30],'position':[0,-0.1,0],'rotation':[0,-22.5,0]}";
    const char *guides = "'guides':[{'rotation':[0,-22.5,0],'shapes':[{'shape':'box',"
                         "'size':[2,4,32]}]}]";
    fh_point from = fh_point_offset(AT(0, 0, 0), fh_turn(fh_vec(0.1F, 0, 14), -22.5F));
    fh_nav_goal goal = {fh_point_offset(AT(0, 0, 0), fh_turn(fh_vec(0, 0, -14), -22.5F)),
                        .eight_way = true};
    fh_yard guided = fh_yard_open(solids, guides);
    cr_assert_leq(fh_yard_arrive(&guided, from, goal).turns, 1);
    fh_yard_close(&guided);
    fh_yard bare = fh_yard_open(solids, "");
    cr_assert_gt(fh_yard_arrive(&bare, from, goal).turns, 8);
    fh_yard_close(&bare);
}

Test(walking, a_guide_that_bends_every_key_can_still_be_crossed) {
    fh_yard yard = fh_yard_open(FLOOR, "'guides':[{'snap_angle':90,'arrow':[1,0,0.3],'shapes':"
                                       "[{'shape':'box','size':[24,4,6]}]}]");
    cr_assert_leq(
        fh_yard_arrive(&yard, AT(0, 0, 8), (fh_nav_goal){AT(0, 0, -8), .eight_way = true}).length,
        17);
    fh_yard_close(&yard);
}

Test(walking, ledges_at_any_bearing_are_mantled_and_dropped_from) {
    const double heights[] = {0.6, 1.3, 2.4};
    for (int i = 0; i < 6; i++) {
        double height = heights[i % 3];
        fh_yard yard = fh_yard_open(ledge(height, 11.0 * i, ""), "");
        for (int keys = 0; keys < 2; keys++) {
            fh_nav_goal up = {AT(0, height, 0), .eight_way = keys};
            fh_nav_goal down = {AT(-2, 0, -9), .eight_way = keys};
            cr_assert_eq(fh_yard_arrive(&yard, AT(3, 0, 9), up).mantles, 1);
            cr_assert_eq(fh_yard_arrive(&yard, up.position, down).mantles, 0);
        }
        fh_nav_waypoint way[8];
        int count = fh_nav_find_path(yard.nav, AT(3, 0, 9), AT(0, height, 0), way, 8);
        cr_assert_eq(way[count - 2].passage, FH_NAV_MANTLE);
        fh_yard_close(&yard);
    }
}

Test(walking, a_ledge_that_cannot_be_mantled_is_a_way_down_only) {
    const char *const cases[][2] = {{ledge(2.7, 0, ""), ""},
                                    {ledge(2, 0, "'mantle':false"), ""},
                                    {ledge(2, 0, ""), "'settings':{'mantle':false}"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_yard yard = fh_yard_open(cases[i][0], cases[i][1]);
        fh_point top = AT(0, i == 0 ? 2.7 : 2, 0);
        fh_trip trip = fh_yard_trip(&yard, AT(0, 0, 9), (fh_nav_goal){top});
        cr_assert_eq(trip.status, FH_NAV_UNREACHABLE);
        cr_assert_eq(trip.length, 0);
        trip = fh_yard_trip(&yard, AT(0, 0, 9), (fh_nav_goal){top, .approach = true});
        cr_assert_eq(trip.status, FH_NAV_UNREACHABLE);
        cr_assert_lt(fh_length(fh_flat(fh_between(trip.end, top))), 4);
        fh_yard_arrive(&yard, top, (fh_nav_goal){AT(0, 0, 9)});
        fh_yard_close(&yard);
    }
    fh_yard tower = fh_yard_open(ledge(7, 0, ""), "");
    cr_assert_eq(fh_yard_trip(&tower, AT(0, 7, 0), (fh_nav_goal){AT(0, 0, 9)}).status,
                 FH_NAV_UNREACHABLE);
    fh_yard_close(&tower);
}

Test(walking, it_swims_a_moat_and_climbs_out_and_dives_to_the_bed) {
    fh_yard yard =
        fh_yard_open("{'shape':'box','size':[8,4,6],'position':[0,-2,7]},"
                     "{'shape':'box','size':[8,4,6],'position':[0,-2,-7]},"
                     "{'shape':'box','size':[8,1,8],'position':[0,-4.5,0]}",
                     "'water':[{'shape':'box','size':[8,3.7,8],'position':[0,-2.15,0]}]");
    for (int keys = 0; keys < 2; keys++) {
        fh_nav_goal across = {AT(1, 0, -7), .eight_way = keys};
        cr_assert_eq(fh_yard_arrive(&yard, AT(0, 0, 7), across).mantles, 1);
        fh_yard_arrive(&yard, AT(0, 0, 7), (fh_nav_goal){AT(0, -4, 2), .eight_way = keys});
    }
    fh_yard_close(&yard);
}

Test(walking, a_walker_behind_a_door_that_has_shut_is_reported_stuck) {
    fh_yard yard = fh_yard_open(FLOOR "{'shape':'box','name':'door','enabled':false,"
                                      "'size':[24,5,1],'position':[0,2.5,0]}",
                                "");
    cr_assert(fh_world_switch_solid(yard.world, 0, "door", true, NULL));
    for (int keys = 0; keys < 2; keys++) {
        fh_trip trip =
            fh_yard_trip(&yard, AT(0, 0, 5), (fh_nav_goal){AT(0, 0, -5), .eight_way = keys});
        cr_assert_eq(trip.status, FH_NAV_STUCK);
        cr_assert_lt(trip.seconds, 12);
    }
    fh_yard_close(&yard);
}

Test(walking, a_walker_that_is_teleported_finds_its_way_again) {
    fh_yard yard = fh_yard_open(ledge(4, 0, ""), "");
    fh_pawn_id id = fh_solo_spawn(yard.solo, AT(8, 0, 8), 0, NULL);
    cr_assert_eq(fh_nav_steer(yard.nav, id).status, FH_NAV_IDLE);
    cr_assert(fh_nav_go(yard.nav, id, &(fh_nav_goal){AT(8, 0, -8)}, NULL));
    const fh_teleport stops[] = {{AT(0, 4, 0)}, {AT(-8, 0, 8)}};
    fh_pawn pawn;
    fh_nav_waypoint way[8];
    for (int tick = 0; tick < 600; tick++) {
        if (tick == 30 || tick == 60) {
            fh_order order = {&fh_effect_teleport, .data = &stops[tick / 60]};
            cr_assert(fh_solo_order(yard.solo, id, 0, &order, NULL));
            cr_assert_geq(fh_nav_path(yard.nav, id, way, 8), 2);
        }
        fh_tick_walkers(yard.solo, yard.nav, &id, &pawn, 1);
    }
    cr_assert_eq(fh_nav_steer(yard.nav, id).status, FH_NAV_ARRIVED);
    cr_assert_lt(fh_length(fh_between(pawn.position, AT(8, 0, -8))), 0.3);
    cr_assert_eq(fh_nav_path(yard.nav, id, way, 8), 0);
    fh_error error;
    cr_assert_not(fh_nav_go(yard.nav, id, &(fh_nav_goal){.pace = 2}, &error));
    fh_assert_contains(error.message, "pace");
    fh_yard_close(&yard);
}
