#include "tests/support/course.h"
#include "tests/support/scratch.h"

#include <foothold/solo.h>

static fh_solo *solo;

static fh_level *create_yard(void) {
    fh_solid_def solids[] = {fh_solid_defaults(FH_SHAPE_BOX), fh_solid_defaults(FH_SHAPE_BOX)};
    solids[0].shape = (fh_shape_def){FH_SHAPE_BOX, {0, -0.5, 0}, .size = {200, 1, 200}};
    solids[1].shape = (fh_shape_def){FH_SHAPE_BOX, {-10.005, 5, 0}, .size = {0.01, 10, 20}};
    fh_level_def def = fh_level_defaults();
    def.solids = solids;
    def.solid_count = FH_COUNT(solids);
    return fh_level_create(&def, NULL);
}

static void open_with(fh_solo_def def) {
    fh_level *level = create_yard();
    def.level = level;
    fh_solo_destroy(solo);
    solo = fh_solo_create(&def, NULL);
    fh_level_destroy(level);
    cr_assert_not_null(solo);
}

static void set_up(void) {
    open_with(fh_solo_defaults());
}

static void tear_down(void) {
    fh_solo_destroy(solo);
}

TestSuite(solo, .init = set_up, .fini = tear_down);

static fh_pawn_id spawn_heading(double x, double z, int direction) {
    fh_pawn_id pawn = fh_solo_spawn(solo, fh_point_at(x, 0.002, z), 0, NULL);
    cr_assert(fh_solo_input(solo, pawn, &(fh_input){.move = fh_direction_vector(direction)}, NULL));
    return pawn;
}

static void run(int ticks) {
    for (int i = 0; i < ticks; i++) {
        fh_solo_tick(solo);
    }
}

static fh_pawn pawn_of(fh_pawn_id id) {
    fh_pawn pawn;
    cr_assert(fh_solo_pawn(solo, id, &pawn));
    return pawn;
}

Test(solo, drawing_is_smooth_at_any_frame_rate) {
    const int rates[] = {24, 60, 61, 144, 1000};
    for (int i = 0; i < FH_COUNT(rates); i++) {
        set_up();
        spawn_heading(0, 0, 3);
        double last = 0;
        double worst = 0;
        for (int frame = 0; frame < 2 * rates[i]; frame++) {
            fh_solo_update(solo, 1000 + (double)frame / rates[i]);
            fh_pawn drawn;
            fh_solo_view(solo, &drawn, 1);
            double stride = fh_metres(drawn.position.x) - last;
            worst = frame > rates[i] ? fmax(worst, fabs(stride - 6.0 / rates[i])) : 0;
            last += stride;
        }
        cr_assert_lt(worst, 0.0003, "at %d frames a second", rates[i]);
    }
}

Test(solo, a_chase_ends_where_the_target_has_moved_to) {
    fh_pawn_id pawn = spawn_heading(0, 0, 0);
    const fh_point first = fh_point_at(5, 0.002, 0);
    const fh_point second = fh_point_at(3, 0.002, 4);
    const fh_order chase = {.move = &fh_move_chase, .duration = 1, .finish = FH_FINISH_SET};
    cr_assert(fh_solo_target(solo, pawn, &first, NULL));
    cr_assert(fh_solo_order(solo, pawn, 0, &chase, NULL));
    run(30);
    cr_assert(fh_solo_target(solo, pawn, &second, NULL));
    run(60);
    fh_assert_near(fh_metres(pawn_of(pawn).position.x), 3, 0.01);
    fh_assert_near(fh_metres(pawn_of(pawn).position.z), 4, 0.01);
    cr_assert_not(fh_solo_target(solo, pawn + 1, &first, NULL));
}

Test(solo, a_tap_between_ticks_counts_and_a_hitch_is_bounded) {
    fh_pawn_id pawn = spawn_heading(0, 0, 0);
    fh_solo_update(solo, 0);
    fh_solo_input(solo, pawn, &(fh_input){.move = {1, 0, 0}, .jump = true}, NULL);
    fh_solo_input(solo, pawn, &(fh_input){.jump = false}, NULL);
    fh_solo_update(solo, 60);
    cr_assert_eq(fh_world_tick(fh_solo_world(solo)), 15);
    cr_assert_gt(pawn_of(pawn).position.x, 0);
    int jumps = 0;
    for (fh_event event; fh_solo_next_event(solo, &event);) {
        jumps += event.type == &fh_event_jump && event.certainty == FH_EVENT_FINAL;
    }
    cr_assert_eq(jumps, 1);
}

Test(solo, settings_change_for_one_pawn_or_all_at_their_tick) {
    fh_pawn_id first = spawn_heading(0, 0, 3);
    fh_pawn_id second = spawn_heading(0, 5, 3);
    fh_world *world = fh_solo_world(solo);
    cr_assert(fh_world_set(world, 20, first, (fh_setting){"max_speed", "2"}, NULL));
    cr_assert(fh_world_set(world, 40, 0, (fh_setting){"max_speed", "4"}, NULL));
    cr_assert(fh_world_set(world, 60, first, (fh_setting){"max_speed", NULL}, NULL));
    const float speeds[][2] = {{6, 6}, {2, 6}, {2, 4}, {4, 4}};
    for (int i = 0; i < FH_COUNT(speeds); i++) {
        run(20);
        cr_assert_eq(pawn_of(first).velocity.x, speeds[i][0]);
        cr_assert_eq(pawn_of(second).velocity.x, speeds[i][1]);
    }
}

/* Runs pawns 1 to `count`, toward `goal` if there is one. Returns how close any two came. */
static float jostle(int count, const fh_point *goal) {
    float closest = 1;
    for (int tick = 0; tick < 4 * fh_world_tick_rate(fh_solo_world(solo)); tick++) {
        run(1);
        fh_pawn pawns[40];
        fh_solo_view(solo, pawns, count);
        for (int i = 0; i < count; i++) {
            fh_point at = pawns[i].position;
            if (fh_metres(at.x) < -9.699) {
                cr_assert_fail("pawn %d was pushed into the wall", i + 1);
            }
            for (int j = 0; j < i; j++) {
                closest = fh_min(closest, fh_length(fh_between(at, pawns[j].position)));
            }
            if (goal) {
                fh_input input = {.move = fh_unit(fh_flat(fh_between(at, *goal)))};
                fh_solo_input(solo, pawns[i].id, &input, NULL);
            }
        }
    }
    return closest;
}

Test(solo, runners_keep_apart_head_on_and_in_a_queue_at_a_wall) {
    const int rates[] = {20, 60, 128};
    for (int i = 0; i < FH_COUNT(rates); i++) {
        open_with((fh_solo_def){.tick_rate = rates[i]});
        for (int place = 0; place < 6; place++) {
            spawn_heading(place - 9, 0, place ? 7 : 0);
        }
        spawn_heading(9, 0, 3);
        spawn_heading(15, 0, 7);
        float closest = jostle(8, NULL);
        cr_assert(closest > 0.3F && closest < 0.6F, "%.3f m at %d Hz", closest, rates[i]);
    }
}

Test(solo, a_crowd_that_runs_at_one_spot_keeps_apart) {
    const int rates[] = {20, 30, 60, 128};
    for (int i = 0; i < 2 * FH_COUNT(rates); i++) {
        open_with((fh_solo_def){.tick_rate = rates[i / 2]});
        for (int place = 0; place < 40; place++) {
            spawn_heading(5 * sin(place), 0.2 * place - 4, 0);
        }
        fh_point goal = fh_point_at(i % 2 ? -11 : 0, 0, 0);
        float closest = jostle(40, &goal);
        cr_expect(closest > 0.3F, "%.3f m at %d Hz, case %d", closest, rates[i / 2], i);
    }
}

static void count_call(void *user, const fh_pawn *pawn, fh_tick_info info) {
    cr_assert(pawn->is_local && !info.resimulating);
    ++*(int *)user;
}

Test(solo, hooks_run_around_each_tick_and_after_each_frame) {
    int calls = 0;
    fh_solo_def def = fh_solo_defaults();
    def.hooks = (fh_hooks){count_call, count_call, count_call, count_call, &calls};
    open_with(def);
    spawn_heading(0, 0, 0);
    fh_solo_update(solo, 0);
    fh_solo_update(solo, 0.05);
    cr_assert_eq(calls, 2 + 3 * 2);
}

Test(solo, bad_input_is_refused_by_name) {
    fh_pawn_id pawn = spawn_heading(0, 0, 3);
    fh_error error;
    cr_assert_not(fh_solo_input(solo, pawn, &(fh_input){.view_yaw = NAN}, &error));
    fh_assert_contains(error.message, "view_yaw");
    run(20);
    cr_assert_eq(pawn_of(pawn).velocity.x, 6);
    cr_assert_not(fh_world_set(fh_solo_world(solo), 0, 0, (fh_setting){"radius", "-1"}, &error));
    fh_assert_contains(error.message, "radius");
    cr_assert_not(fh_world_switch_guide(fh_solo_world(solo), 0, "none", true, &error));
    fh_assert_contains(error.message, "\"none\"");
    cr_assert(fh_solo_remove(solo, pawn, NULL));
    spawn_heading(0, 0, 0);
    cr_assert_not(fh_solo_order(solo, pawn, 0, &(fh_order){.effect = &fh_effect_jump}, &error));
    fh_assert_contains(error.message, "stale");
    fh_solo_def def = fh_solo_defaults();
    def.tick_rate = 500;
    cr_assert_null(fh_solo_create(&def, &error));
    fh_assert_contains(error.message, "20 to 128");
}

Test(solo, a_pawn_that_an_order_sends_off_at_once_meets_a_body_that_was_out_of_its_reach) {
    fh_body_def block = fh_body_defaults(FH_SHAPE_BOX);
    block.shape = (fh_shape_def){FH_SHAPE_BOX, {4, 1.5, 0}, .size = {1, 3, 3}};
    block.mass = 5000;
    cr_assert(fh_world_add_body(fh_solo_world(solo), 0, &block, NULL));
    const fh_pawn_id pawn = fh_solo_spawn(solo, fh_point_at(0, 0.002, 0), 0, NULL);
    run(5);
    const fh_linear linear = {{330, 0, 0}};
    const fh_order order = {.move = &fh_move_linear, .data = &linear, .duration = 1};
    cr_assert(fh_solo_order(solo, pawn, 5, &order, NULL));
    run(1);
    cr_assert_float_eq(fh_metres(pawn_of(pawn).position.x), 3.2, 0.02, "%f",
                       fh_metres(pawn_of(pawn).position.x));
}
