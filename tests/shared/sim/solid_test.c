/* Solid pawns block each other, and are stood on. */
#include "shared/base/hash.h"
#include "shared/schema/rules.h"
#include "tests/support/scrum.h"

#include <foothold/parts.h>

static const int rates[] = {20, 30, 60, 128};
static const fh_vec3 north = {0, 0, -1}, south = {0, 0, 1}, east = {1, 0, 0};

#define AT_EACH_RATE for (const int *rate = rates; rate < rates + FH_COUNT(rates); rate++)

static fh_scrum *open_solid(fh_course *course) {
    fh_course_set(course, "pawn_solid", "true");
    fh_course_set(course, "mantle", "false");
    return fh_scrum_open(course);
}

static void run(fh_scrum *all, double seconds) {
    fh_scrum_run(all, (int)lround(seconds * all->course->tick_rate));
}

static fh_pawn pawn_of(const fh_scrum *all, int index) {
    const fh_sim_pawn *pawn = &all->pawns[index].sim;
    return fh_state_view(all->course->world, pawn->id, &pawn->state);
}

/* From the middle of a pawn's head to the feet of the next. */
static fh_vec3 seat_on(const fh_scrum *all, int index) {
    fh_vec3 seat = fh_sub(fh_scrum_place(all, index + 1), fh_scrum_place(all, index));
    seat.y -= pawn_of(all, index).height;
    return seat;
}

/* Each is dropped a little east of the one below. */
static fh_scrum *stack_up(fh_course *course, int count) {
    fh_scrum *all = open_solid(course);
    for (int i = 0; i < count; i++) {
        fh_scrum_add(all, XYZ(0.1 * i, 0.002 + 2.2 * i, 0), 0);
    }
    run(all, 1.5);
    return all;
}

static void assert_stacked(const fh_scrum *all, float within) {
    for (int i = 0; i + 1 < all->count; i++) {
        fh_vec3 seat = seat_on(all, i);
        cr_assert(fh_length(fh_sub(seat, fh_vec(0.1F, 0, 0))) < within &&
                      pawn_of(all, i + 1).mode == &fh_mode_walking,
                  "%d Hz, tick %d: %s at (%.3f, %.3f, %.3f) on pawn %d", all->course->tick_rate,
                  (int)fh_world_tick(all->course->world), pawn_of(all, i + 1).mode->name, seat.x,
                  seat.y, seat.z, i);
    }
}

/* In every tick the riders stay within what that speed covers in one. */
static void ride(fh_scrum *all, double seconds, float speed) {
    for (int tick = 0; tick < seconds * all->course->tick_rate; tick++) {
        fh_scrum_run(all, 1);
        assert_stacked(all, 0.003F + speed / (float)all->course->tick_rate);
    }
}

Test(solid, a_stack_stands_still) {
    AT_EACH_RATE {
        fh_scrum *all = stack_up(fh_scrum_floor(*rate), 5);
        fh_point top = pawn_of(all, 4).position;
        ride(all, 0.5, 0);
        cr_assert(fh_is_zero(fh_between(top, pawn_of(all, 4).position)));
        cr_assert(fh_is_zero(fh_flat(fh_scrum_place(all, 0))));
        fh_scrum_close(all);
    }
}

Test(solid, riders_keep_their_places_as_the_carrier_walks_dashes_and_meets_a_wall) {
    AT_EACH_RATE {
        fh_course *course = fh_scrum_floor(*rate);
        fh_course_box(course, XYZ(-9, 0, -9), XYZ(9, 9, -8));
        fh_scrum *all = stack_up(course, 3);
        all->inputs[0].move = north;
        ride(all, 0.8, 2.1F);
        all->inputs[0].dash = true;
        ride(all, 0.7, 20.1F);
        fh_assert_near(fh_scrum_place(all, 0).z, -7.7, 0.01);
        all->inputs[0].move = south;
        ride(all, 0.5, 2.1F);
        all->inputs[0].move = fh_vec(0, 0, 0);
        ride(all, 0.3, 2.1F);
        assert_stacked(all, 0.003F);
        fh_scrum_close(all);
    }
}

Test(solid, a_carrier_jumps_with_its_riders_and_never_into_them) {
    AT_EACH_RATE {
        fh_scrum *all = stack_up(fh_scrum_floor(*rate), 3);
        all->inputs[0].jump = true;
        float highest = 0;
        for (int tick = 0; tick < 3 * *rate / 2; tick++) {
            ride(all, 0.001, 5.1F);
            cr_assert(seat_on(all, 0).y > -0.001F && seat_on(all, 1).y > -0.001F);
            highest = fh_max(highest, fh_scrum_place(all, 0).y);
        }
        fh_assert_near(highest, 1.28 - 5.0 / *rate, 0.03);
        assert_stacked(all, 0.003F);
        fh_scrum_close(all);
    }
}

Test(solid, riders_follow_a_crouch_a_tick_later) {
    AT_EACH_RATE {
        fh_scrum *all = stack_up(fh_scrum_floor(*rate), 3);
        for (int i = 0; i < 4; i++) {
            all->inputs[i / 2].crouch = i % 2 == 0;
            fh_scrum_run(all, 3);
            ride(all, 0.1, 0);
            fh_assert_near(fh_scrum_place(all, 2).y, i % 2 == 0 ? 3 : 3.6, 0.01);
        }
        fh_scrum_close(all);
    }
}

Test(solid, a_stack_rides_a_platform_and_a_rider_that_jumps_lands_on_it_again) {
    const fh_triple ways[] = {{40, 0, 0}, {20, 20, 0}, {0, -30, 20}};
    for (int i = 0; i < FH_COUNT(rates) * FH_COUNT(ways); i++) {
        fh_course *course = fh_course_open();
        course->tick_rate = rates[i % 4];
        fh_course_shuttle(fh_course_box(course, XYZ(-9, -1, -9), XYZ(9, 0, 9)), ways[i / 4], 3);
        fh_scrum *all = open_solid(course);
        fh_scrum_add(all, XYZ(0, 0.002, 0), 0);
        fh_scrum_add(all, XYZ(0.1, 1.802, 0), 0);
        run(all, 1);
        fh_vec3 seat = seat_on(all, 0);
        fh_assert_near(seat.y, 0, 0.003);
        run(all, 1);
        fh_assert_near(fh_length(fh_sub(seat_on(all, 0), seat)), 0, 0.003);
        all->inputs[1].jump = true;
        run(all, 0.5);
        fh_assert_near(seat_on(all, 0).y, 1.28, 0.03);
        run(all, 1);
        fh_assert_near(fh_length(fh_sub(seat_on(all, 0), seat)), 0, 0.01 + 3.0 / rates[i % 4]);
        fh_scrum_close(all);
    }
}

Test(solid, a_carrier_takes_its_rider_up_and_down_stairs) {
    AT_EACH_RATE {
        fh_course *course = fh_scrum_floor(*rate);
        for (int i = 1; i <= 5; i++) {
            fh_course_box(course, XYZ(-3, 0, -9 + 0.4 * i), XYZ(3, 0.2 * i, -1 - 0.4 * i));
        }
        fh_scrum *all = stack_up(course, 2);
        all->inputs[0].move = north;
        ride(all, 2.5, 9 + 0.2F * (float)*rate);
        cr_assert_lt(fh_scrum_place(all, 0).z, -10);
        assert_stacked(all, 0.003F);
        fh_scrum_close(all);
    }
}

Test(solid, a_rider_walks_off_or_is_scraped_off_or_is_left_by_a_teleport) {
    for (int i = 0; i < 3 * FH_COUNT(rates); i++) {
        fh_course *course = fh_scrum_floor(rates[i % 4]);
        fh_course_box(course, XYZ(-3, 2.5, -3), XYZ(3, 4, -2));
        fh_scrum *all = stack_up(course, 2);
        if (i / 4 == 2) {
            all->pawns[0].sim.state.core.position.x += 9 * FH_GRID;
        } else {
            all->inputs[i / 4].move = i / 4 == 0 ? north : east;
        }
        run(all, 1.5);
        fh_assert_near(fh_scrum_place(all, 1).y, 0, 0.01);
        cr_assert(i / 4 == 1 ? fh_is_zero(fh_flat(fh_scrum_place(all, 0)))
                             : fh_length(fh_scrum_place(all, 1)) < 2,
                  "case %d", i);
        fh_scrum_close(all);
    }
}

Test(solid, a_rider_steps_from_a_head_onto_a_ledge) {
    AT_EACH_RATE {
        fh_course *course = fh_scrum_floor(*rate);
        fh_course_box(course, XYZ(-3, 0, -30), XYZ(3, 2.1, -0.35));
        fh_scrum *all = stack_up(course, 2);
        all->inputs[1].move = north;
        run(all, 1);
        fh_assert_near(fh_scrum_place(all, 1).y, 2.1, 0.01);
        cr_assert_lt(fh_scrum_place(all, 1).z, -4);
        fh_scrum_close(all);
    }
}

Test(solid, a_carrier_cannot_stand_up_or_jump_where_its_rider_has_no_room) {
    for (int i = 0; i < 2 * FH_COUNT(rates); i++) {
        const int *rate = &rates[i % 4], riders = 1 + i / 4;
        fh_course *course = fh_scrum_floor(*rate);
        fh_course_box(course, XYZ(-3, 1.4 + 1.8 * riders, -30), XYZ(3, 9, -1));
        fh_scrum *all = stack_up(course, 1 + riders);
        all->inputs[0] = (fh_input){.move = north, .crouch = true};
        run(all, 1);
        all->inputs[0] = (fh_input){.jump = true};
        for (int tick = 0; tick < *rate; tick++) {
            fh_scrum_run(all, 1);
            cr_assert_gt(seat_on(all, riders - 1).y, -5.0F / (float)*rate, "%d Hz, tick %d: %.3f m",
                         *rate, tick, seat_on(all, riders - 1).y);
        }
        fh_assert_near(pawn_of(all, 0).height, 1.2, 0.001);
        assert_stacked(all, 0.003F);
        fh_scrum_close(all);
    }
}

Test(solid, a_jumper_bumps_its_head_on_one_that_overhangs_a_ledge) {
    AT_EACH_RATE {
        fh_course *course = fh_scrum_floor(*rate);
        fh_course_box(course, XYZ(0.35, 0, -3), XYZ(3, 2.3, 3));
        fh_scrum *all = open_solid(course);
        fh_scrum_add(all, XYZ(0, 0.002, 0), 0);
        fh_scrum_add(all, XYZ(0.4, 2.302, 0), 0);
        all->inputs[0].jump = true;
        for (int tick = 0; tick < *rate; tick++) {
            fh_scrum_run(all, 1);
            cr_assert_lt(fh_scrum_place(all, 0).y, 0.505F);
            fh_assert_near(fh_scrum_place(all, 1).y, 2.302, 0.001);
        }
        fh_scrum_close(all);
    }
}

Test(solid, a_fall_at_any_speed_ends_on_the_head) {
    AT_EACH_RATE {
        fh_scrum *all = open_solid(fh_scrum_floor(*rate));
        fh_scrum_add(all, XYZ(0, 0.002, 0), 0);
        fh_scrum_add(all, XYZ(0.1, 40, 0), 0);
        all->pawns[1].sim.state.core.velocity[1] = -150 * FH_SPEED_UNITS;
        run(all, 0.5);
        assert_stacked(all, 0.003F);
        cr_assert_gt(all->closest, 1.799F);
        fh_scrum_close(all);
    }
}

Test(solid, one_that_is_run_into_does_not_give_way_and_the_runner_stops) {
    AT_EACH_RATE {
        fh_scrum *all = open_solid(fh_scrum_corridor(*rate));
        fh_scrum_add(all, XYZ(0, 0.002, 0), 0);
        fh_scrum_add(all, XYZ(0.03, 0.002, 3), 0);
        all->inputs[1].move = north;
        for (int i = 0; i < 4; i++) {
            run(all, 1.2);
            cr_assert_lt(fh_length(pawn_of(all, 1).velocity), 0.3F);
            fh_assert_near(fh_scrum_place(all, 1).z, 0.6, 0.005);
            all->inputs[1].dash = i != 0;
            all->inputs[1].jump = i != 1;
        }
        cr_assert(fh_is_zero(fh_flat(fh_scrum_place(all, 0))));
        cr_assert_gt(all->closest, 0.595F);
        fh_scrum_close(all);
    }
}

Test(solid, a_runner_slides_round_one_in_the_open_even_if_only_that_one_is_solid) {
    AT_EACH_RATE {
        fh_scrum *all = fh_scrum_open(fh_scrum_floor(*rate));
        cr_assert(fh_world_set(all->course->world, 0, 1, (fh_setting){"pawn_solid", "true"}, NULL));
        fh_scrum_add(all, XYZ(0, 0.002, 0), 0);
        fh_scrum_add(all, XYZ(0.2, 0.002, 3), 0);
        all->inputs[1].move = north;
        run(all, 1.5);
        cr_assert_lt(fh_scrum_place(all, 1).z, -2);
        cr_assert(fh_is_zero(fh_flat(fh_scrum_place(all, 0))));
        cr_assert_gt(all->closest, 0.595F);
        fh_scrum_close(all);
    }
}

Test(solid, dashers_that_meet_head_on_stop_with_their_radii_apart) {
    const double gaps[] = {0.6, 0.65, 1.3, 3, 7};
    for (int i = 0; i < FH_COUNT(rates) * FH_COUNT(gaps) * 2; i++) {
        fh_course *course = fh_scrum_corridor(rates[i % 4]);
        fh_course_set(course, "dash_speed", i / 20 ? "100" : "20");
        fh_scrum *all = open_solid(course);
        fh_scrum_add(all, XYZ(0, 0.002, 0), 180);
        fh_scrum_add(all, XYZ(0, 0.002, gaps[i / 4 % 5]), 0);
        fh_scrum_run(all, 2);
        all->inputs[0].dash = all->inputs[1].dash = true;
        run(all, 0.4);
        fh_assert_near(all->closest, 0.6, 0.002);
        fh_assert_near(fh_scrum_place(all, 0).z, gaps[i / 4 % 5] / 2 - 0.3, 0.002);
        fh_scrum_close(all);
    }
}

Test(solid, pawns_on_one_spot_part_and_come_to_rest) {
    const int counts[] = {2, 3, 12};
    for (int i = 0; i < FH_COUNT(rates) * FH_COUNT(counts); i++) {
        fh_scrum *all = open_solid(fh_scrum_floor(rates[i % 4]));
        while (all->count < counts[i / 4]) {
            fh_scrum_add(all, XYZ(0, 0.002, 0), 0);
        }
        run(all, 2);
        all->closest = INFINITY;
        fh_scrum_run(all, 1);
        cr_assert_gt(all->closest, 0.594F, "case %d: %.3f", i, all->closest);
        for (int j = 0; j < all->count; j++) {
            const fh_sim_pawn *pawn = &all->pawns[j].sim;
            cr_assert(
                fh_is_zero(fh_between(pawn->previous.core.position, pawn->state.core.position)));
            cr_assert(fh_scrum_place(all, j).y < 0.01F && fh_length(fh_scrum_place(all, j)) < 2.5F);
        }
        fh_scrum_close(all);
    }
}

/* Of any two, by the shorter way out. */
static float deepest_overlap(const fh_scrum *all) {
    float deepest = 0;
    for (int i = 0; i < all->count; i++) {
        for (int j = 0; j < all->count; j++) {
            fh_vec3 offset = fh_sub(fh_scrum_place(all, j), fh_scrum_place(all, i));
            if (i != j && offset.y >= 0) {
                deepest = fh_max(deepest, fh_min(0.6F - fh_length(fh_flat(offset)),
                                                 pawn_of(all, i).height - offset.y));
            }
        }
    }
    return deepest;
}

/* Twelve that are rained into a small pit, and there do as they like. */
static uint64_t brawl(int seed, bool is_reversed) {
    enum { COUNT = 12 };
    fh_course *course = fh_scrum_floor(rates[seed % 4]);
    course->seed = seed;
    for (int side = -1; side <= 1; side += 2) {
        fh_course_box(course, XYZ(1.7 * side - 0.5, 0, -3), XYZ(1.7 * side + 0.5, 40, 3));
        fh_course_box(course, XYZ(-3, 0, 1.7 * side - 0.5), XYZ(3, 40, 1.7 * side + 0.5));
    }
    fh_scrum *all = open_solid(course);
    fh_random random = fh_random_from((uint64_t)seed, 0);
    for (int i = 0; i < COUNT; i++) {
        double x = fh_random_between(&random, -0.8, 0.8);
        fh_scrum_add(all, XYZ(x, 0.002 + 1.9 * i, fh_random_between(&random, -0.8, 0.8)), 0);
    }
    for (int i = 0; is_reversed && i < COUNT; i++) {
        ((fh_sim_pawn **)all->sim.pawns.items)[i] = &all->pawns[COUNT - 1 - i].sim;
    }
    uint64_t hash = FH_HASH_START;
    int riders = 0;
    for (int turn = 0; turn < 80; turn++) {
        fh_input *input = &all->inputs[fh_random_below(&random, COUNT)];
        input->move = fh_direction_vector((int)fh_random_below(&random, 9));
        input->jump = fh_random_below(&random, 2) == 0;
        input->dash = fh_random_below(&random, 4) == 0;
        for (int tick = 0; tick < course->tick_rate / 20; tick++) {
            fh_scrum_run(all, 1);
            float depth = deepest_overlap(all);
            cr_assert_lt(depth, 0.01F + 6.0F / (float)course->tick_rate, "seed %d, turn %d: %.3f m",
                         seed, turn, depth);
        }
        for (int i = 0; i < COUNT; i++) {
            const fh_state *state = &all->pawns[i].sim.state;
            riders += fh_carrier_of(&state->core) != 0;
            hash = fh_hash_add(
                hash, fh_words_hash(fh_state_layout(fh_world_rules(course->world)), state->words));
        }
    }
    cr_assert_gt(riders, 0);
    fh_scrum_close(all);
    return hash;
}

Test(solid, a_brawl_keeps_them_apart_and_is_the_same_in_any_order) {
    /* In the last two, a dasher and a rider go along a wall into somebody. */
    const int seeds[] = {0, 1, 2, 179, 47};
    for (int i = 0; i < FH_COUNT(seeds); i++) {
        cr_assert_eq(brawl(seeds[i], false), brawl(seeds[i], true), "seed %d", seeds[i]);
    }
}

Test(solid, a_brawl_keeps_apart_those_that_are_caught_lifted_or_step_down) {
    /* A head catches the middle of a falling stack; one lifts a falling pawn, and one on a rim,
     * toward the pawn above; a dasher steps down beside a head. */
    const int seeds[] = {260, 792, 154, 1848, 1106};
    for (int i = 0; i < FH_COUNT(seeds) + fh_test_seeds(0); i++) {
        (void)brawl(i < FH_COUNT(seeds) ? seeds[i] : i - FH_COUNT(seeds), false);
    }
}
