/* Pawns keep apart, whatever they do. */
#include "shared/base/hash.h"
#include "shared/mover/step.h"
#include "shared/schema/rules.h"
#include "shared/sim/sim.h"
#include "tests/support/scrum.h"

#include <stdlib.h>

static const int rates[] = {20, 30, 60, 128};

Test(push, dashers_do_not_swap_places_at_any_speed_or_with_a_wall_behind) {
    const double gaps[] = {0.6, 0.65, 1.3, 3, 20};
    const char *const speeds[] = {"20", "100"};
    for (int i = 0; i < FH_COUNT(rates) * FH_COUNT(gaps) * FH_COUNT(speeds); i++) {
        fh_course *course = fh_scrum_corridor(rates[i % 4]);
        fh_course_set(course, "dash_speed", speeds[i / 20]);
        fh_course_box(course, XYZ(-1, 0, -1), XYZ(1, 9, -0.31));
        fh_scrum *all = fh_scrum_open(course);
        fh_scrum_add(all, XYZ(0, 0.002, 0), 180);
        fh_scrum_add(all, XYZ(0, 0.002, gaps[i / 4 % 5]), 0);
        fh_scrum_run(all, 2);
        all->inputs[0].dash = all->inputs[1].dash = true;
        fh_scrum_run(all, course->tick_rate / 2);
        cr_assert(all->closest > 0.45F && all->closest < fmax(0.7, gaps[i / 4 % 5] - 7),
                  "case %d: %.3f m", i, all->closest);
        fh_scrum_close(all);
    }
}

Test(push, a_dasher_is_not_held_up_by_one_that_it_will_miss) {
    fh_scrum *all = fh_scrum_open(fh_scrum_floor(20));
    fh_scrum_add(all, XYZ(0, 0.002, 0), 0);
    fh_scrum_add(all, XYZ(0.7, 0.002, -3), 0);
    fh_scrum_add(all, XYZ(20, 0.002, 0), 0);
    all->inputs[0].dash = all->inputs[2].dash = true;
    fh_scrum_run(all, 10);
    fh_assert_near(fh_scrum_place(all, 0).z, fh_scrum_place(all, 2).z, 0.001);
    fh_assert_near(fh_scrum_place(all, 0).x, 0, 0.001);
    fh_scrum_close(all);
}

Test(push, any_number_on_one_spot_part_and_walk_on) {
    const int counts[] = {2, 3, 6, 16, FH_SCRUM_PAWNS};
    /* In the open, and all but the most also in a corner. */
    for (int i = 0; i < 2 * FH_COUNT(counts) - 1; i++) {
        fh_course *course = fh_scrum_floor(i % 2 ? 20 : 60);
        if (i % 2) {
            fh_course_box(course, XYZ(-9, 0, 0.302), XYZ(9, 3, 1));
            fh_course_box(course, XYZ(0.302, 0, -9), XYZ(1, 3, 1));
        }
        fh_scrum *all = fh_scrum_open(course);
        while (all->count < counts[i / 2]) {
            fh_scrum_add(all, XYZ(0, 0.002, 0), 0);
        }
        fh_scrum_run(all, 5 * course->tick_rate);
        all->closest = INFINITY;
        for (int pawn = 0; pawn < all->count; pawn++) {
            all->inputs[pawn].move = fh_direction_vector(1);
        }
        fh_scrum_run(all, 3 * course->tick_rate);
        cr_assert_gt(all->closest, 0.4F, "case %d: %.3f m", i, all->closest);
        for (int pawn = 0; pawn < all->count; pawn++) {
            cr_assert_lt(fh_scrum_place(all, pawn).z, -5, "case %d", i);
        }
        fh_scrum_close(all);
    }
}

Test(push, one_that_drops_on_another_goes_round_it) {
    for (int i = 0; i < 3 * FH_COUNT(rates); i++) {
        const double heights[] = {2, 10, 80};
        fh_scrum *all = fh_scrum_open(fh_scrum_floor(rates[i % 4]));
        fh_scrum_add(all, XYZ(0, 0.002, 0), 0);
        fh_scrum_add(all, XYZ(0, heights[i / 4], 0), 0);
        fh_scrum_run(all, 5 * rates[i % 4]);
        cr_assert_gt(all->closest, 0.3F, "case %d: %.3f m", i, all->closest);
        fh_scrum_close(all);
    }
}

Test(push, one_that_stands_on_a_ledge_gives_way_to_a_mantle) {
    for (int i = 0; i < FH_COUNT(rates); i++) {
        fh_course *course = fh_scrum_floor(rates[i]);
        fh_course_box(course, XYZ(-9, 0, -9), XYZ(9, 1, -0.5));
        fh_scrum *all = fh_scrum_open(course);
        fh_scrum_add(all, XYZ(0, 0.002, 0), 0);
        fh_scrum_add(all, XYZ(0, 1.002, -0.7), 0);
        fh_scrum_run(all, 2);
        all->inputs[0].jump = true;
        fh_scrum_run(all, rates[i]);
        fh_assert_near(fh_scrum_place(all, 0).y, 1, 0.01);
        cr_assert_gt(all->closest, 0.4F, "%.3f m at %d Hz", all->closest, rates[i]);
        fh_scrum_close(all);
    }
}

Test(push, riders_of_a_fast_deck_stand_in_peace_and_do_not_dash_through_each_other) {
    for (int i = 0; i < FH_COUNT(rates); i++) {
        fh_course *course = fh_course_open();
        course->tick_rate = rates[i];
        fh_solid_def *deck = fh_course_box(course, XYZ(-9, -1, -30), XYZ(9, 0, 30));
        fh_course_shuttle(deck, XYZ(0, 0, 1), 0.01);
        deck->label.name = "deck";
        fh_scrum *all = fh_scrum_open(course);
        cr_assert(
            fh_world_send_solid(course->world, 5, "deck", fh_point_at(0, -0.5, 200), 15, NULL));
        fh_scrum_add(all, XYZ(0, 0.002, 0), 180);
        fh_scrum_add(all, XYZ(0, 0.002, 0.65), 0);
        fh_scrum_run(all, 3 * rates[i]);
        fh_assert_near(fh_scrum_place(all, 1).z - fh_scrum_place(all, 0).z, 0.65, 0.001);
        all->inputs[0].dash = all->inputs[1].dash = true;
        fh_scrum_run(all, rates[i]);
        cr_assert_gt(all->closest, 0.45F, "%.3f m at %d Hz", all->closest, rates[i]);
        fh_scrum_close(all);
    }
}

Test(push, a_rider_whose_deck_is_put_elsewhere_is_not_thrown_back_by_a_bystander) {
    for (int i = 0; i < FH_COUNT(rates); i++) {
        fh_course *course = fh_scrum_floor(rates[i]);
        fh_course_box(course, XYZ(3, 0, -9), XYZ(3.2, 5, 9));
        fh_solid_def *deck = fh_course_box(course, XYZ(-1, 0, -1), XYZ(1, 0.2, 1));
        fh_course_shuttle(deck, XYZ(0, 0, 1), 0.01);
        deck->label.name = "deck";
        fh_scrum *all = fh_scrum_open(course);
        cr_assert(fh_world_send_solid(course->world, 5, "deck", fh_point_at(20, 0.1, 0), 0, NULL));
        fh_scrum_add(all, XYZ(0, 0.202, 0), 0);
        fh_scrum_add(all, XYZ(1.5, 0.002, 0), 0);
        fh_scrum_run(all, 8);
        fh_assert_near(fh_scrum_place(all, 0).x, 2.7, 0.01);
        fh_scrum_close(all);
    }
}

/* ---- Random crowds ---- */

/* A small room with pillars and steps, and pawns on a lattice over it. */
static fh_scrum *open_room(int seed, fh_random *chance) {
    int rate = seed % 3 ? 20 + fh_random_below(chance, 109) : 20;
    fh_course *course = fh_scrum_floor(rate);
    course->seed = seed;
    fh_course_set(course, "dash_speed", seed % 4 ? "20" : "70");
    fh_course_set(course, "mantle", "false");
    double half = fh_random_between(chance, 2.6, 5);
    for (int side = -1; side <= 1; side += 2) {
        fh_course_solid(course, FH_SHAPE_BOX, XYZ(half * side, 5, 0), XYZ(0.2, 10, 12));
        fh_course_solid(course, FH_SHAPE_BOX, XYZ(0, 5, half * side), XYZ(12, 10, 0.2));
    }
    for (int i = 0; i < 4; i++) {
        double x = fh_random_between(chance, -half, half);
        double z = fh_random_between(chance, -half, half);
        double height = fh_random_between(chance, 0.2, 1.6);
        fh_solid_def *block =
            fh_course_solid(course, FH_SHAPE_BOX, XYZ(x, 0, z), XYZ(2, height, 1));
        block->shape.rotation[1] = fh_random_between(chance, 0, 180);
    }
    fh_scrum *all = fh_scrum_open(course);
    for (int count = 2 + fh_random_below(chance, 24); all->count < count;) {
        int row = all->count / 5;
        fh_scrum_add(all, XYZ(all->count % 5 - 2, 1, row - 2), 0);
    }
    return all;
}

/* Half of the time a pawn heads for another. */
static void play_at_random(fh_scrum *all, fh_random *chance, int seconds) {
    int rate = all->course->tick_rate;
    for (int tick = 0; tick < seconds * rate; tick++) {
        for (int i = 0; i < all->count; i++) {
            fh_input *input = &all->inputs[i];
            input->dash = fh_random_below(chance, rate / 2) == 0;
            input->jump = fh_random_below(chance, 3 * rate) == 0;
            if (input->dash || fh_random_below(chance, rate / 2) == 0) {
                int prey = fh_random_below(chance, 2 * all->count);
                input->move = prey < all->count ? fh_unit(fh_flat(fh_sub(fh_scrum_place(all, prey),
                                                                         fh_scrum_place(all, i))))
                                                : fh_direction_vector(fh_random_below(chance, 9));
            }
        }
        fh_scrum_run(all, 1);
    }
}

Test(push, no_pawn_of_a_dashing_crowd_comes_within_a_radius_of_another) {
    for (int seed = 0; seed < fh_test_seeds(24); seed++) {
        fh_random chance = fh_random_from((uint64_t)seed, 0);
        fh_scrum *all = open_room(seed, &chance);
        play_at_random(all, &chance, 4);
        cr_expect_gt(all->closest, 0.3F, "seed %d: %.3f m", seed, all->closest);
        fh_scrum_close(all);
    }
}

static uint64_t hash_of_a_crowd(int seed, bool is_reversed) {
    fh_random chance = fh_random_from((uint64_t)seed, 1);
    fh_scrum *all = open_room(seed, &chance);
    while (all->count < 80) {
        fh_scrum_add(all, XYZ(0, 1, 0), 0);
    }
    fh_sim_clear(&all->sim);
    for (int i = 0; i < all->count; i++) {
        (void)fh_sim_add(&all->sim, &all->pawns[is_reversed ? all->count - 1 - i : i].sim, NULL);
    }
    play_at_random(all, &chance, 1);
    fh_layout layout = fh_state_layout(fh_world_rules(all->course->world));
    uint64_t hash = 0;
    for (int i = 0; i < all->count; i++) {
        hash = fh_hash_add(hash, fh_words_hash(layout, all->pawns[i].sim.state.words));
    }
    fh_scrum_close(all);
    return hash;
}

Test(push, the_order_of_the_pawns_changes_nothing) {
    for (int seed = 0; seed < 3; seed++) {
        cr_assert_eq(hash_of_a_crowd(seed, false), hash_of_a_crowd(seed, true));
    }
}
