/* The built-in layered moves, modifiers and effects. */
#include "tests/shared/mover/flat.h"
#include "tests/support/scratch.h"

static fh_handle order_linear(fh_course *course, fh_vec3 velocity, fh_order order) {
    order.move = &fh_move_linear;
    order.data = &(fh_linear){velocity};
    return fh_course_order(course, order);
}

static void cancel(fh_course *course, fh_handle handle) {
    fh_course_order(course,
                    (fh_order){.effect = &fh_effect_cancel, .data = &(fh_cancel){(int32_t)handle}});
}

Test(orders, a_dash_covers_its_distance_along_the_last_input) {
    fh_course *course = flat_with(NULL);
    course->input.move = fh_direction_vector(3);
    fh_course_run(course, 1);
    float from = course->at.x;
    course->input = (fh_input){.dash = true};
    fh_course_run(course, 12);
    assert_vec(course->at, from + 4, 0.002, 0, 0.002);
    assert_vec(course->pawn.velocity, 6, 0, 0, 0.02);
    fh_course_close(course);
}

Test(orders, the_highest_override_wins_and_additions_at_its_level_count) {
    fh_course *course = flat_with(NULL);
    fh_course_head(course, 0);
    order_linear(course, fh_vec(3, 0, 0), (fh_order){.duration = 1, .priority = 1});
    order_linear(course, fh_vec(-9, 0, 0), (fh_order){.duration = 1});
    order_linear(course, fh_vec(0, 0, 1.2F),
                 (fh_order){.duration = 1, .mix = FH_MIX_ADD, .priority = 1});
    order_linear(course, fh_vec(0, 0, 50), (fh_order){.duration = 1, .mix = FH_MIX_ADD});
    fh_course_run(course, 60);
    assert_vec(course->at, 3, 0.002, 1.2, 0.005);
    fh_course_close(course);
}

Test(orders, each_mix_leaves_the_mode_its_share) {
    const fh_mix mixes[] = {FH_MIX_OVERRIDE_VELOCITY, FH_MIX_OVERRIDE_ALL,
                            FH_MIX_OVERRIDE_HORIZONTAL};
    for (int i = 0; i < FH_COUNT(mixes); i++) {
        fh_course *course = flat_with(NULL);
        fh_course_teleport(course, XYZ(0, 9, 0));
        fh_course_head(course, 90);
        order_linear(course, fh_vec(2, 0, 0), (fh_order){.duration = 0.5F, .mix = mixes[i]});
        fh_course_run(course, 30);
        assert_vec(course->at, 1, mixes[i] == FH_MIX_OVERRIDE_HORIZONTAL ? 7.775 : 9, 0, 0.005);
        fh_assert_near(course->pawn.yaw, mixes[i] == FH_MIX_OVERRIDE_ALL ? 0 : 90, 0.01);
        fh_course_close(course);
    }
}

Test(orders, a_finished_move_keeps_sets_or_clamps_the_velocity) {
    const float expected[] = {[FH_FINISH_KEEP] = 9, [FH_FINISH_SET] = -1, [FH_FINISH_CLAMP] = 2};
    for (int finish = 0; finish < FH_COUNT(expected); finish++) {
        fh_course *course = flat_with(NULL);
        fh_handle handle = order_linear(course, fh_vec(9, 0, 0),
                                        (fh_order){.delay = 0.05F,
                                                   .finish = (fh_finish)finish,
                                                   .finish_velocity = {-1, 0, 0},
                                                   .finish_speed = 2});
        fh_course_run(course, 3);
        cr_assert(course->at.x == 0 && fh_pawn_has_order(&course->pawn, handle));
        fh_course_run(course, 1);
        fh_assert_near(course->at.x, 0.15, 0.001);
        fh_assert_near(course->pawn.velocity.x, expected[finish], 0.001);
        cr_assert_not(fh_pawn_has_order(&course->pawn, handle));
        fh_course_close(course);
    }
}

Test(orders, an_endless_move_runs_until_cancelled) {
    fh_course *course = flat_with(NULL);
    fh_handle handle =
        order_linear(course, fh_vec(1, 0, 0),
                     (fh_order){.duration = FH_UNTIL_CANCELLED, .finish = FH_FINISH_SET});
    fh_course_run(course, 300);
    cancel(course, handle);
    fh_course_run(course, 10);
    fh_assert_near(course->at.x, 5, 0.02);
    fh_error error;
    fh_order again = {.effect = &fh_effect_cancel, .data = &(fh_cancel){(int32_t)handle}};
    cr_assert_not(
        fh_schedule_add(&course->schedule, course->world, &course->state, 0, &again, &error));
    fh_assert_contains(error.message, "stale");
    fh_course_close(course);
}

Test(orders, journeys_arrive_on_time) {
    const fh_move *moves[] = {&fh_move_to, &fh_move_jump_to};
    for (int i = 0; i < 2; i++) {
        fh_course *course = flat_with(NULL);
        fh_journey journey = {fh_course_point(course, XYZ(4, 0.002, -2)), 3};
        fh_course_order(course, (fh_order){.move = moves[i], .data = &journey, .duration = 1});
        fh_course_run(course, 30);
        assert_vec(course->at, 2, i ? 3.002 : 0.002, -1, 0.002);
        fh_course_run(course, 30);
        assert_vec(course->at, 4, 0.002, -2, 0.002);
        fh_course_close(course);
    }
}

Test(orders, a_chase_arrives_where_its_target_has_got_to) {
    fh_course *course = flat_with(NULL);
    course->schedule.has_target = true;
    fh_course_order(course, (fh_order){.move = &fh_move_chase, .duration = 1});
    for (int tick = 1; tick <= 60; tick++) {
        course->schedule.target = fh_course_point(course, XYZ(5, 0, tick / 20.0));
        fh_course_run(course, 1);
    }
    assert_vec(course->at, 5, 0.002, 3, 0.002);
    fh_course_close(course);
}

Test(orders, a_radial_impulse_fades_with_distance) {
    const double distances[] = {1, 3, 5};
    for (int i = 0; i < FH_COUNT(distances); i++) {
        fh_course *course = flat_with(NULL);
        fh_radial blast = {fh_course_point(course, XYZ(-distances[i], 0.902, 0)), 4, 8};
        fh_course_order(course, (fh_order){.move = &fh_move_radial, .data = &blast});
        fh_course_run(course, 1);
        fh_assert_near(course->pawn.velocity.x, fmax(8 - 2 * distances[i], 0), 0.01);
        fh_course_close(course);
    }
}

Test(orders, a_held_jump_and_a_launch_rise_at_their_speed) {
    const fh_order orders[] = {
        {.move = &fh_move_jump, .data = &(fh_jump){4}, .duration = 0.5F},
        {.move = &fh_move_launch, .data = &(fh_linear){{0, 4, 0}}, .duration = 0.5F}};
    for (int i = 0; i < 2; i++) {
        fh_course *course = flat_with(NULL);
        fh_course_order(course, orders[i]);
        fh_course_run(course, 30);
        fh_assert_near(course->at.y, i ? 2 : 2 - 9.8 / 240, 0.005);
        fh_course_await(course, &fh_mode_walking, 90);
        fh_course_close(course);
    }
}

Test(orders, multi_jump_counts_jumps_in_the_air_until_landing) {
    fh_course *course = flat_with(NULL);
    fh_course_order(course, (fh_order){.move = &fh_move_multi_jump,
                                       .data = &(fh_multi_jump){2, 4},
                                       .duration = FH_UNTIL_CANCELLED});
    for (int flight = 1; flight <= 2; flight++) {
        for (int press = 0; press < 5; press++) {
            course->input.jump = true;
            fh_course_run(course, 5);
        }
        cr_assert_eq(fh_course_count(course, &fh_event_jump), 3 * flight);
        fh_course_await(course, &fh_mode_walking, 90);
    }
    fh_course_close(course);
}

static const fh_vec3 hop_samples[] = {{0, 0, 0}, {0, 1, -1}, {0, 0, -2}};
static const fh_curve hop = {"hop", hop_samples, (const float[]){0, 0, 40}, 3};

Test(orders, root_motion_follows_its_curve_or_warps_to_a_target) {
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_curve(rules, &hop, NULL));
    for (int warp = 0; warp <= 1; warp++) {
        fh_course *course = flat_with(rules);
        course->input = (fh_input){.face = true, .face_yaw = -90};
        fh_course_run(course, 20);
        fh_root_motion motion = {&hop, warp, fh_course_point(course, XYZ(3, 0.002, 1))};
        fh_course_order(course,
                        (fh_order){.move = &fh_move_root_motion, .data = &motion, .duration = 1});
        fh_course_run(course, 30);
        assert_vec(course->at, warp ? 1.5 : 1, 1.002, warp ? 0.5 : 0, 0.002);
        cr_assert(fh_pawn_has_tag(&course->pawn, &fh_tag_root_motion));
        fh_course_run(course, 30);
        assert_vec(course->at, warp ? 3 : 2, 0.002, warp ? 1 : 0, 0.002);
        fh_assert_near(course->pawn.yaw, -50, 0.02);
        fh_course_close(course);
    }
    fh_rules_destroy(rules);
}

Test(orders, tags_skip_root_motion_or_landing) {
    static const fh_modifier taggers[] = {{"all", .tags = {&fh_tag_skip_root_motion}},
                                          {"vertical", .tags = {&fh_tag_skip_vertical_root_motion}},
                                          {"afloat", .tags = {&fh_tag_no_landing}}};
    for (int i = 0; i < FH_COUNT(taggers); i++) {
        fh_rules *rules = fh_rules_create(NULL);
        cr_assert(fh_rules_add_curve(rules, &hop, NULL));
        cr_assert(fh_rules_add_modifier(rules, &taggers[i], NULL));
        fh_course *course = flat_with(rules);
        fh_course_order(course, (fh_order){.modifier = &taggers[i]});
        fh_course_order(course, (fh_order){.move = &fh_move_root_motion,
                                           .data = &(fh_root_motion){&hop},
                                           .duration = 1});
        fh_course_run(course, 30);
        assert_vec(course->at, 0, i == 2 ? 1.002 : 0.002, i ? -1 : 0, 0.002);
        fh_course_run(course, 60);
        fh_assert_mode(course, i == 2 ? &fh_mode_falling : &fh_mode_walking);
        fh_course_close(course);
        fh_rules_destroy(rules);
    }
}

Test(orders, a_stride_lasts_a_time_or_a_distance) {
    for (int direction = 1; direction <= 8; direction++) {
        bool is_timed = direction % 3 == 0;
        fh_course *course = flat_with(NULL);
        fh_course_order(course, (fh_order){.move = &fh_move_stride,
                                           .data = &(fh_stride){direction, is_timed ? 0 : 2.25F},
                                           .duration = is_timed ? 0.5F : FH_UNTIL_CANCELLED});
        fh_course_run(course, 60);
        fh_vec3 expected = fh_scale(fh_direction_vector(direction), is_timed ? 3 : 2.25F);
        assert_vec(course->at, expected.x, 0.002, expected.z, 0.003);
        cr_assert_eq(fh_direction_of_yaw(course->pawn.yaw, 0), direction);
        fh_course_close(course);
    }
}

Test(orders, a_settings_swap_lasts_its_time_and_is_held_once) {
    static const fh_setting slow_settings[] = {{"max_speed", "2"}};
    static const fh_preset slow = {"slow", slow_settings, 1};
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_preset(rules, &slow, NULL));
    fh_course *course = flat_with(rules);
    fh_course_head(course, -90);
    fh_order swap = {
        .modifier = &fh_modifier_settings_swap, .data = &(fh_settings_swap){&slow}, .duration = 1};
    fh_course_order(course, swap);
    fh_course_run(course, 30);
    fh_course_order(course, swap);
    fh_course_run(course, 60);
    cr_assert(course->pawn.velocity.x == 2 && !course->state.core.orders[1].part);
    fh_course_run(course, 10);
    cr_assert(course->pawn.velocity.x == 6 && !course->state.core.orders[0].part);
    fh_course_close(course);
    fh_rules_destroy(rules);
}

Test(orders, one_mode_stands_in_for_another_until_cancelled) {
    fh_course *course = flat_with(NULL);
    fh_handle handle = fh_course_order(
        course, (fh_order){.modifier = &fh_modifier_stand_in,
                           .data = &(fh_stand_in){&fh_mode_falling, &fh_mode_flying}});
    course->input.jump = true;
    fh_course_run(course, 60);
    fh_assert_mode(course, &fh_mode_flying);
    cancel(course, handle);
    fh_course_await(course, &fh_mode_falling, 2);
    fh_course_await(course, &fh_mode_walking, 60);
    fh_course_close(course);
}

Test(orders, a_velocity_effect_sets_or_adds) {
    fh_course *course = flat_with(NULL);
    fh_course_launch(course, fh_vec(1, 9, 0));
    fh_course_run(course, 1);
    fh_course_order(
        course, (fh_order){.effect = &fh_effect_velocity, .data = &(fh_impulse){{2, 0, 1}, true}});
    fh_course_run(course, 1);
    assert_vec(course->pawn.velocity, 3, 9 - 9.8 / 30, 1, 0.01);
    fh_course_close(course);
}

Test(orders, a_teleport_into_a_wall_finds_room_or_reports_failure) {
    fh_course *course = fh_course_open();
    fh_course_box(course, XYZ(5, 0, -20), XYZ(45, 20, 20));
    start_on_flat(course);
    fh_course_teleport(course, XYZ(25, 5, 0));
    fh_course_run(course, 1);
    cr_assert(fh_course_last(course, &fh_event_teleport).value == 0 && course->at.x == 0);
    fh_course_teleport(course, XYZ(5.6, 0, 0));
    fh_course_run(course, 1);
    cr_assert_eq(fh_course_last(course, &fh_event_teleport).value, 1);
    fh_assert_near(course->at.x, 4.6, 0.1);
    fh_course_close(course);
}

Test(orders, a_full_queue_and_bad_numbers_are_refused) {
    static const fh_move stranger = {"stranger"};
    fh_course *course = flat_with(NULL);
    for (int i = 0; i < FH_MAX_ORDERS; i++) {
        order_linear(course, fh_vec(1, 0, 0), (fh_order){.duration = 9});
        fh_course_run(course, 1);
    }
    const struct {
        fh_order order;
        const char *message;
    } cases[] = {{{.move = &fh_move_linear}, "queue is full"},
                 {{.move = &stranger}, "stranger: an order's type is not registered"},
                 {{.effect = &fh_effect_jump, .data = &(fh_jump){NAN}}, "speed: "},
                 {{.effect = &fh_effect_jump, .delay = INFINITY}, "not finite"},
                 {{.effect = &fh_effect_jump, .move = &fh_move_jump}, "exactly one"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_error error;
        cr_assert_not(fh_schedule_add(&course->schedule, course->world, &course->state, 0,
                                      &cases[i].order, &error));
        fh_assert_contains(error.message, cases[i].message);
    }
    course->allow_faults = course->input.dash = true;
    fh_course_run(course, 1);
    fh_assert_contains(course->fault, "as many moves");
    fh_assert_near(course->pawn.velocity.x, 1, 0.001);
    fh_course_close(course);
}
