#include "tests/nav/yard.h"

#include <string.h>

#define WALL "{'shape':'box','size':[14,5,1],'position':[0,2.5,0]},"

static int path(fh_yard *yard, fh_point from, fh_point to) {
    fh_nav_waypoint waypoints[32];
    return fh_nav_find_path(yard->nav, from, to, waypoints, FH_COUNT(waypoints));
}

/* A wall right across the floor, with a gap of that width. */
static const char *doorway(double width) {
    return fh_test_format(FLOOR "{'shape':'box','size':[12,5,0.5],'position':[%g,2.5,0]},"
                                "{'shape':'box','size':[12,5,0.5],'position':[%g,2.5,0]},",
                          -6 - width / 2, 6 + width / 2);
}

Test(mesh, a_path_rounds_a_wall_at_about_a_radius) {
    fh_yard yard = fh_yard_open(FLOOR WALL, "");
    fh_nav_waypoint way[16];
    int count = fh_nav_find_path(yard.nav, AT(2, 0, 5), AT(2, 0, -5), way, FH_COUNT(way));
    cr_assert_geq(count, 4);
    for (int i = 1; i < count - 1; i++) {
        double x = fh_metres(way[i].position.x) - 7;
        double z = fmax(fabs(fh_metres(way[i].position.z)) - 0.5, 0);
        cr_assert(hypot(x, z) > 0.28 && hypot(x, z) < 0.6, "%f from the wall", hypot(x, z));
        cr_assert_eq(way[i].passage, FH_NAV_WALK);
    }
    cr_assert_eq(fh_nav_find_path(yard.nav, AT(2, 0, 5), AT(2, 0, -5), way, 2), 2);
    cr_assert_eq(path(&yard, AT(2, 0, 5), AT(0, 5, 0)), 0);
    cr_assert_eq(path(&yard, AT(2, 0, 5), AT(14, 0, 0)), 0);
    fh_yard_close(&yard);
}

Test(mesh, a_gap_is_open_only_to_a_pawn_that_fits) {
    const struct {
        double width;
        const char *settings;
        bool is_open;
    } cases[] = {{0.55, "", false}, {0.9, "", true}, {0.9, "'settings':{'radius':0.5}", false}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_yard yard = fh_yard_open(doorway(cases[i].width), cases[i].settings);
        cr_assert_eq(path(&yard, AT(3, 0, 5), AT(3, 0, -5)) > 0, cases[i].is_open, "case %d", i);
        for (int keys = 0; cases[i].is_open && keys < 2; keys++) {
            fh_yard_arrive(&yard, AT(3, 0, 5), (fh_nav_goal){AT(3, 0, -5), .eight_way = keys});
        }
        fh_yard_close(&yard);
    }
}

Test(mesh, it_keeps_to_the_limits_of_slope_and_headroom) {
    fh_yard yard = fh_yard_open(FLOOR "{'shape':'ramp','size':[3,3.8,4],'position':[-6,1.9,0]},"
                                      "{'shape':'box','size':[3,3.8,3],'position':[-6,1.9,-3.5]},"
                                      "{'shape':'ramp','size':[3,4.4,4],'position':[0,2.2,0]},"
                                      "{'shape':'box','size':[3,4.4,3],'position':[0,2.2,-3.5]},"
                                      "{'shape':'box','size':[4,0.2,4],'position':[7,1.8,0]},"
                                      "{'shape':'box','size':[4,0.2,4],'position':[7,2,-7]}",
                                "'settings':{'mantle':false}");
    fh_yard_arrive(&yard, AT(0, 0, 8), (fh_nav_goal){AT(-6, 3.8, -3.5)});
    cr_assert_eq(path(&yard, AT(0, 0, 8), AT(0, 4.4, -3.5)), 0);
    cr_assert_eq(path(&yard, AT(0, 0, 8), AT(7, 0, 0)), 0);
    fh_yard_arrive(&yard, AT(0, 0, 8), (fh_nav_goal){AT(7, 0, -7)});
    fh_yard_close(&yard);
}

Test(mesh, decoration_and_platforms_are_left_out_and_so_is_the_inside_of_a_solid) {
    fh_yard yard = fh_yard_open(
        FLOOR "{'shape':'box','size':[24,5,1],'position':[0,2.5,0],'layers':[]},"
              "{'shape':'box','size':[2,1,2],'position':[0,0.5,3],'motion':{'spin':20}},"
              "{'shape':'box','size':[8,6,8],'position':[7,3,7]}",
        "");
    cr_assert_eq(path(&yard, AT(0, 0, 8), AT(0, 0, -5)), 2);
    fh_point place;
    cr_assert_not(fh_nav_nearest(yard.nav, AT(7, 0, 7), &place));
    cr_assert(fh_nav_nearest(yard.nav, AT(3.5, 0, 7), &place));
    cr_assert_float_eq(fh_metres(place.x), 2.65, 0.1);
    fh_yard_close(&yard);
}

Test(mesh, a_floor_two_kilometres_wide_and_far_out_is_as_fine_as_a_small_one) {
    fh_yard yard = fh_yard_open("{'shape':'box','size':[2000,1,2000],'position':[5000,-0.5,5000]},"
                                "{'shape':'box','size':[6,3,1],'position':[5000,1.5,5000]}",
                                "");
    fh_trip trip = fh_yard_arrive(&yard, AT(5000, 0, 5003), (fh_nav_goal){AT(5000, 0, 4997)});
    cr_assert_lt(trip.length, 10.5);
    fh_yard_close(&yard);
}

Test(mesh, a_level_past_the_limit_is_refused_and_an_empty_one_has_no_places) {
    fh_solo *solo = fh_yard_solo("{'shape':'ramp','size':[9000,100,9000]}", "");
    fh_error error;
    cr_assert_null(fh_nav_create(fh_solo_world(solo), NULL, &error));
    fh_assert_contains(error.message, "too large to navigate");
    fh_nav_def def = fh_nav_defaults();
    def.cell_size = NAN;
    cr_assert_null(fh_nav_create(fh_solo_world(solo), &def, &error));
    fh_assert_contains(error.message, "cell_size");
    fh_solo_destroy(solo);

    fh_yard yard = fh_yard_open("{'shape':'box','size':[0.3,1,0.3],'position':[0,-0.5,0]}", "");
    fh_point place;
    cr_assert_not(fh_nav_random_place(yard.nav, AT(0, 0, 0), &place));
    cr_assert_eq(fh_yard_trip(&yard, AT(0, 0, 0), (fh_nav_goal){AT(1, 0, 0)}).status,
                 FH_NAV_UNREACHABLE);
    fh_yard_close(&yard);
}

Test(mesh, it_goes_stale_when_a_door_opens_or_a_crate_is_added) {
    fh_yard yard = fh_yard_open(
        fh_test_format("%s{'shape':'box','name':'door','size':[2,5,0.5],'position':[0,2.5,0]}",
                       doorway(2)),
        "");
    fh_solo_tick(yard.solo);
    cr_assert_not(fh_nav_is_stale(yard.nav, yard.world));
    cr_assert_eq(path(&yard, AT(0, 0, 5), AT(0, 0, -5)), 0);

    cr_assert(fh_world_switch_solid(yard.world, 0, "door", false, NULL));
    fh_solo_tick(yard.solo);
    cr_assert(fh_nav_is_stale(yard.nav, yard.world));
    cr_assert(fh_nav_rebake(yard.nav, yard.world, NULL));
    cr_assert_not(fh_nav_is_stale(yard.nav, yard.world));
    cr_assert_eq(path(&yard, AT(0, 0, 5), AT(0, 0, -5)), 2);

    fh_solid_def crate = fh_solid_defaults(FH_SHAPE_BOX);
    crate.label.name = "crate";
    memcpy(crate.shape.size, (double[]){2, 8, 1}, sizeof crate.shape.size);
    crate.shape.position[2] = 3;
    cr_assert(fh_world_add_solid(yard.world, 0, &crate, NULL));
    fh_solo_tick(yard.solo);
    cr_assert(fh_nav_is_stale(yard.nav, yard.world));
    cr_assert(fh_nav_rebake(yard.nav, yard.world, NULL));
    cr_assert_gt(path(&yard, AT(0, 0, 5), AT(0, 0, -5)), 3);
    fh_yard_close(&yard);
}

Test(mesh, random_places_are_even_and_never_on_a_tower_that_has_no_way_up) {
    fh_yard yard = fh_yard_open(FLOOR "{'shape':'box','size':[4,4,4],'position':[0,2,0]}", "");
    int quarters[4] = {0};
    for (int i = 0; i < 2000; i++) {
        fh_point place;
        cr_assert(fh_nav_random_place(yard.nav, i % 2 ? AT(0, 4, 0) : AT(5, 0, 5), &place));
        cr_assert_lt(fh_metres(place.y), 0.2);
        quarters[(place.x > 0) + 2 * (place.z > 0)]++;
    }
    for (int i = 0; i < 4; i++) {
        cr_assert(quarters[i] > 420 && quarters[i] < 580, "%d", quarters[i]);
    }
    fh_yard_close(&yard);
}

typedef struct sketch {
    double area, outline;
    int links[3];
} sketch;

static void add_triangle(void *user, const fh_point p[3]) {
    ((sketch *)user)->area += fabsf(fh_cross(fh_between(p[0], p[1]), fh_between(p[0], p[2])).y) / 2;
}

static void add_edge(void *user, fh_point from, fh_point to) {
    ((sketch *)user)->outline += fh_length(fh_between(from, to));
}

static void add_link(void *user, fh_point from, fh_point to, fh_nav_passage passage) {
    cr_assert_eq(to.y > from.y, passage == FH_NAV_MANTLE);
    ((sketch *)user)->links[passage]++;
}

Test(mesh, the_drawing_covers_the_ground_and_shows_the_links) {
    fh_yard yard = fh_yard_open(FLOOR "{'shape':'box','size':[4,2,4],'position':[0,1,0]}", "");
    sketch drawn = {0};
    fh_nav_draw(yard.nav, &(fh_nav_drawer){add_triangle, add_edge, add_link, &drawn});
    fh_nav_draw(yard.nav, &(fh_nav_drawer){0});
    cr_assert_float_eq(drawn.area, 23.4 * 23.4 - 4.6 * 4.6 + 3.4 * 3.4, 8);
    cr_assert_float_eq(drawn.outline, 4 * (23.4 + 4.6 + 3.4), 4);
    cr_assert(drawn.links[FH_NAV_MANTLE] >= 4 && drawn.links[FH_NAV_DROP] >= 4);
    fh_yard_close(&yard);
}
