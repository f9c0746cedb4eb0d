/* Several solids that move at once. The course checks each tick's geometry. */
#include "shared/base/hash.h"
#include "tests/shared/mover/flat.h"

static const int rates[] = {20, 30, 60, 128};

static fh_course *open_at(int tick_rate) {
    fh_course *course = fh_course_open();
    course->tick_rate = tick_rate;
    course->allow_overlap = true; /* a crushed pawn may have no way out */
    fh_course_floor(course);
    return course;
}

Test(shove, two_spinning_bars_carry_nobody_through_either) {
    for (int i = 0; i < FH_COUNT(rates); i++) {
        fh_course *course = open_at(rates[i]);
        course->allow_overlap = false;
        fh_course_solid(course, FH_SHAPE_BOX, XYZ(-3, 1, 0), XYZ(8, 2, 0.3))->motion.spin = 360;
        fh_course_solid(course, FH_SHAPE_BOX, XYZ(3, 1, 0), XYZ(8, 2, 0.3))->motion.spin = 300;
        fh_course_start(course, XYZ(1.14, 0, -0.83), 0);
        fh_course_run(course, 3 * rates[i]);
        fh_course_close(course);
    }
}

Test(shove, a_bar_hits_what_lies_only_under_the_arc_of_its_tip) {
    fh_course *course = open_at(20);
    fh_solid_def *bar = fh_course_solid(course, FH_SHAPE_BOX, XYZ(0, 1, 0), XYZ(8, 2, 0.1));
    bar->motion.spin = 3600;
    fh_course_start(course, XYZ(0, 0.002, 3), 0);
    fh_course_run(course, 1);
    cr_assert_gt(fh_length(course->moved), 3);
    fh_course_close(course);
}

Test(shove, a_crushed_pawn_leaves_through_the_crusher_and_not_through_a_slower_wall) {
    const fh_triple wall_ways[] = {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}, {1, 0, 1}};
    for (int i = 0; i < FH_COUNT(rates) * FH_COUNT(wall_ways) * 2; i++) {
        fh_course *course = open_at(rates[i % 4]);
        course->allow_overlap = false;
        fh_triple way = wall_ways[i / 4 % 4];
        double speed = i < 16 ? 2 : 25;
        fh_course_shuttle(fh_course_box(course, XYZ(-0.05, 0, -15), XYZ(0.05, 6, 15)), way, 0.05);
        fh_solid_def *crusher = fh_course_box(course, XYZ(-4.5, 0, -15), XYZ(-3.5, 6, 15));
        fh_course_shuttle(crusher, XYZ(3.4, 0, 0), speed);
        crusher->motion.pause = 10;
        fh_course_start(course, XYZ(-1, 0.002, 0), 0);
        fh_course_run(course, 2 * course->tick_rate);
        cr_assert_lt(course->at.x, -1.39, "case %d ends at %.2f", i, course->at.x);
        fh_course_close(course);
    }
}

Test(shove, a_rider_of_a_fast_deck_stays_put_between_its_crates) {
    for (int i = 0; i < FH_COUNT(rates); i++) {
        fh_course *course = fh_course_open();
        course->tick_rate = rates[i];
        const fh_triple way = {200, 0, 0};
        fh_course_shuttle(fh_course_box(course, XYZ(-3, -1, -3), XYZ(3, 0, 3)), way, 30);
        fh_course_shuttle(fh_course_box(course, XYZ(-0.6, 0, -3), XYZ(-0.5, 2, 3)), way, 30);
        fh_course_shuttle(fh_course_box(course, XYZ(0.5, 0, -3), XYZ(0.6, 2, 3)), way, 30);
        fh_course_start(course, XYZ(0, 0.002, 0), 0);
        fh_course_run(course, rates[i]);
        fh_point anchor = course->state.core.anchor;
        fh_course_run(course, 2 * rates[i]);
        fh_assert_near(course->at.x, 90, 0.2);
        cr_assert_lt(fh_length(fh_between(anchor, course->state.core.anchor)), 0.001);
        fh_course_close(course);
    }
}

/* ---- Random scenes ---- */

static fh_random chance;

static double between(double low, double high) {
    return fh_random_between(&chance, low, high);
}

static bool one_in(int count) {
    return fh_random_below(&chance, count) == 0;
}

static fh_triple triple_within(double across, double low, double high) {
    fh_triple made;
    made.x = between(-across, across);
    made.y = between(low, high);
    made.z = between(-across, across);
    return made;
}

/* A pen of four thin walls, 5 m from its middle, of which most slide along themselves. */
static void add_pen(fh_course *course) {
    for (int side = 0; side < 4; side++) {
        double at = side < 2 ? -5 : 5;
        fh_solid_def *wall =
            side % 2 ? fh_course_solid(course, FH_SHAPE_BOX, XYZ(at, 30, 0), XYZ(0.05, 70, 40))
                     : fh_course_solid(course, FH_SHAPE_BOX, XYZ(0, 30, at), XYZ(40, 70, 0.05));
        if (!one_in(4)) {
            fh_course_shuttle(wall, side % 2 ? XYZ(0, -1, 3) : XYZ(3, 1, 0), between(0.1, 6));
        }
    }
}

/* A bar, a crusher, a block or a deck. */
static void add_mover(fh_course *course) {
    static const fh_triple sizes[] = {{8, 2, 0.3}, {6, 4, 0.05}, {2, 2, 2}, {5, 0.3, 5}};
    fh_triple size = sizes[fh_random_below(&chance, FH_COUNT(sizes))];
    fh_triple centre = triple_within(4, size.y / 2 - 0.2, size.y / 2);
    fh_solid_def *solid = fh_course_solid(course, FH_SHAPE_BOX, centre, size);
    solid->shape.rotation[1] = between(-180, 180);
    solid->shape.rotation[0] = one_in(5) ? between(-40, 40) : 0;
    int motion = fh_random_below(&chance, 3);
    if (motion != 0) {
        solid->motion.spin = between(-400, 400);
    }
    if (motion != 1) {
        fh_triple way = triple_within(5, 0, one_in(3) ? 3 : 0);
        fh_course_shuttle(solid, way, between(0.2, one_in(3) ? 30 : 5));
    }
}

static void play_in_pen(int seed) {
    chance = fh_random_from((uint64_t)seed, 0);
    fh_course *course = open_at(one_in(3) ? 20 : 20 + fh_random_below(&chance, 109));
    course->seed = seed;
    add_pen(course);
    for (int count = 2 + fh_random_below(&chance, 4); count > 0; count--) {
        add_mover(course);
    }
    fh_course_start(course, triple_within(4, 5, 5), 0);
    for (int tick = 0; tick < 6 * course->tick_rate; tick++) {
        if (one_in(course->tick_rate / 2)) {
            course->input.move = fh_direction_vector(fh_random_below(&chance, 9));
        }
        course->input.jump = one_in(2 * course->tick_rate);
        course->input.dash = one_in(2 * course->tick_rate);
        fh_course_run(course, 1);
        if (fabsf(course->at.x) > 5 || fabsf(course->at.z) > 5 || course->at.y < -0.3F) {
            cr_assert_fail("seed %d, tick %d: out of the pen, at (%.2f, %.2f, %.2f)", seed, tick,
                           course->at.x, course->at.y, course->at.z);
        }
    }
    fh_course_close(course);
}

Test(shove, no_pawn_crosses_a_solid_in_a_pen_of_moving_and_spinning_ones) {
    for (int seed = 0; seed < fh_test_seeds(60); seed++) {
        play_in_pen(seed);
    }
}

static fh_solid_def *add_named(fh_course *course, const char *name, fh_triple low, fh_triple high) {
    fh_solid_def *solid = fh_course_box(course, low, high);
    solid->label.name = name;
    return solid;
}

Test(shove, a_rider_is_taken_along_by_a_deck_that_is_sent_straight_up) {
    fh_course *course = open_at(60);
    course->allow_overlap = false;
    add_named(course, "deck", XYZ(-2, 1, -2), XYZ(2, 1.1, 2))->motion.spin = 30;
    fh_course_start(course, XYZ(0, 1.2, 0), 0);
    fh_course_run(course, 30);
    cr_assert(fh_world_send_solid(course->world, 31, "deck", fh_point_at(0, 3.05, 0), 0, NULL));
    fh_course_run(course, 5);
    fh_assert_near(course->at.y, 3.1, 0.01);
    fh_course_close(course);
}

/* The slab is too wide to get out of, and the lintel lies wholly above it. */
Test(shove, a_pawn_that_a_slab_cuts_through_is_still_stopped_by_what_is_above_it) {
    fh_course *course = open_at(60);
    fh_course_box(course, XYZ(-20, 2, -20), XYZ(20, 12, 20));
    fh_course_box(course, XYZ(-20, 1.2, -20), XYZ(20, 2, -1));
    add_named(course, "slab", XYZ(-20, -0.5, -20), XYZ(20, -0.4, 20));
    fh_course_start(course, XYZ(0, 0.002, 0), 0);
    cr_assert(fh_world_send_solid(course->world, 2, "slab", fh_point_at(0, 1, 0), 0, NULL));
    fh_course_run(course, 5);
    fh_course_head(course, 0);
    fh_course_run(course, 60);
    fh_assert_near(course->at.z, -0.7, 0.01);
    fh_course_close(course);
}

Test(shove, a_pawn_in_a_niche_leaves_through_a_door_of_several_solids) {
    fh_course *course = open_at(60);
    course->allow_overlap = false;
    fh_course_box(course, XYZ(-9, 0, -9), XYZ(-0.4, 9, 1));
    fh_course_box(course, XYZ(0.4, 0, -9), XYZ(9, 9, 1));
    fh_course_box(course, XYZ(-9, 0, -9), XYZ(9, 9, -0.31));
    fh_course_box(course, XYZ(-9, 2, -9), XYZ(9, 9, 1));
    for (int part = 0; part < 3; part++) {
        fh_course_shuttle(
            fh_course_box(course, XYZ(-0.39, 0.65 * part, 0.5), XYZ(0.39, 0.65 * (part + 1), 1.5)),
            XYZ(0, 0, -0.8), 0.5);
    }
    fh_course_start(course, XYZ(0, 0.002, 0), 0);
    fh_course_run(course, 60);
    cr_assert_gt(course->at.z, 1.2);
    fh_course_close(course);
}

/* Taking off and being overtaken over and over in one tick would leave it no time to move. */
Test(shove, a_lift_that_overtakes_a_pawn_with_an_upward_move_does_not_stall_it) {
    for (int i = 0; i < FH_COUNT(rates); i++) {
        fh_course *course = open_at(rates[i]);
        fh_course_shuttle(fh_course_box(course, XYZ(-3, 0, -3), XYZ(3, 1, 3)), XYZ(0, 40, 0), 8);
        fh_course_start(course, XYZ(0, 2, 0), 0);
        const fh_linear upward = {{2, 4, 0}};
        fh_course_order(
            course,
            (fh_order){.move = &fh_move_linear, .data = &upward, .duration = 2, .mix = FH_MIX_ADD});
        fh_course_run(course, rates[i]);
        fh_assert_near(course->at.x, 2, 0.01);
        cr_assert_gt(course->at.y, 8.99);
        fh_course_close(course);
    }
}

/* From some places, every way out crosses a triangle of the slab that the pawn is not in yet. */
Test(shove, a_pawn_leaves_a_slab_that_begins_to_block_it_while_cutting_through_it) {
    for (int i = 0; i < 16; i++) {
        fh_course *course = open_at(60);
        fh_course_box(course, XYZ(-20, 2, -20), XYZ(20, 12, 20));
        fh_course_box(course, XYZ(-20, 0, -20), XYZ(-1.3, 2, 20));
        fh_course_box(course, XYZ(-20, 0, 1.3), XYZ(20, 2, 20));
        fh_solid_def *slab = fh_course_box(course, XYZ(-1.5, 0.95, -1.5), XYZ(1.5, 1.05, 1.5));
        slab->layers = 2;
        slab->motion.spin = 1;
        fh_course_set(course, "layers", "1");
        fh_course_start(course, XYZ(-0.9 + 0.6 * (i % 4), 0.002, 0.9 - 0.15 * (i - i % 4)), 0);
        cr_assert(fh_world_set(course->world, 5, 1, (fh_setting){"layers", "3"}, NULL));
        fh_course_run(course, 8);
        cr_assert(course->at.x > 1.5 || course->at.z < -1.5, "case %d", i);
        fh_course_close(course);
    }
}
