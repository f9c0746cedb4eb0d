/* Inputs on their way from a frame to the server's tick. */
#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>

static const fh_vec3 north = {0, 0, -1};

Test(inputs, short_taps_all_count_at_any_frame_rate) {
    const int frame_rates[] = {30, 240};
    for (int i = 0; i < FH_COUNT(frame_rates); i++) {
        fh_rig *rig = fh_rig_hosting(FH_FLOOR);
        fh_seat *seat = fh_rig_seat(rig, FH_LOSSY);
        seat->frame_seconds = 1.0 / frame_rates[i];
        fh_rig_connect(seat);
        fh_rig_settle(rig);
        fh_random random = fh_random_from(1, 0);
        for (int tap = 0; tap < 200; tap++) {
            fh_client_input(seat->client, &(fh_input){.jump = true});
            fh_rig_run(rig, 0.004);
            fh_client_input(seat->client, &(fh_input){0});
            fh_rig_run(rig, fh_random_between(&random, 0.005, 0.1));
        }
        fh_rig_run(rig, 1);
        cr_assert_eq(fh_seat_stats(seat).presses, 200);
        cr_assert_eq(fh_seat_on_server(seat).counts.presses_applied, 200);
        fh_rig_destroy(rig);
    }
}

Test(inputs, a_dash_before_a_gap_in_the_uplink_happens_once_for_everyone) {
    for (int frames_before_gap = 0; frames_before_gap < 3; frames_before_gap++) {
        fh_rig *rig = fh_rig_hosting(FH_FLOOR);
        fh_seat *dasher = fh_rig_join(rig, "rtt=150");
        fh_seat *observer = fh_rig_join(rig, FH_LOSSY);
        dasher->input.dash = true;
        fh_rig_run(rig, frames_before_gap / 60.0);
        fh_machine_block(dasher->machine, FH_UP, 10 / 60.0);
        fh_rig_run(rig, 2);
        fh_pawn_id pawn = fh_seat_pawn(dasher);
        cr_assert_gt(fh_seat_on_server(dasher).counts.missed_inputs, 0);
        cr_assert_eq(fh_count_events(&rig->events, pawn, &fh_event_dash, FH_EVENT_FINAL), 1);
        cr_assert_eq(fh_count_events(&observer->events, pawn, &fh_event_dash, FH_EVENT_FINAL), 1);
        cr_assert_eq(fh_count_events(&dasher->events, pawn, &fh_event_dash, FH_EVENT_PREDICTED), 1);
        cr_assert_eq(fh_count_events(&dasher->events, pawn, &fh_event_dash, FH_EVENT_CONFIRMED), 1);
        fh_seat_corrected_only_by(dasher, FH_CAUSE_MISSED_INPUT);
        fh_rig_destroy(rig);
    }
}

Test(inputs, a_press_that_is_over_250_ms_late_is_skipped) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=100");
    fh_machine_hold(seat->machine, FH_UP, 0.6);
    seat->input.jump = true;
    fh_rig_run(rig, 2);
    fh_player_counts counts = fh_seat_on_server(seat).counts;
    cr_assert(counts.presses_applied == 0 && counts.presses_skipped == 1);
    cr_assert_eq(
        fh_count_events(&seat->events, fh_seat_pawn(seat), &fh_event_jump, FH_EVENT_CANCELLED), 1);
    fh_rig_destroy(rig);
}

typedef struct steering {
    int moving, moving_on_substitutes;
} steering;

static void watch_steering(void *user, const fh_world *world, const fh_pawn_step *step) {
    (void)world;
    steering *seen = user;
    seen->moving += step->after->core.intent[2] != 0;
    seen->moving_on_substitutes += step->after->core.intent[2] != 0 && step->missed_input;
}

static void count_tick(void *user, fh_tick tick) {
    (void)tick;
    ++*(int *)user;
}

Test(inputs, letting_go_takes_effect_in_the_next_tick) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=150");
    steering seen = {0};
    int ticks = 0;
    fh_server_add_probe(rig->server, &(fh_server_probe){.stepped = watch_steering, .user = &seen});
    fh_client_add_probe(seat->client, &(fh_client_probe){.produce = count_tick, .user = &ticks});
    seat->input.move = north;
    fh_rig_run(rig, 1);
    int ticks_held = ticks;
    seat->input = (fh_input){0};
    fh_rig_run(rig, 1);
    cr_assert_eq(seen.moving, ticks_held);
    fh_rig_destroy(rig);
}

Test(inputs, a_dead_uplink_repeats_what_was_held_for_250_ms) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=150");
    steering seen = {0};
    fh_server_add_probe(rig->server, &(fh_server_probe){.stepped = watch_steering, .user = &seen});
    seat->input.move = north;
    fh_rig_run(rig, 1);
    fh_machine_block(seat->machine, FH_UP, 1.5);
    fh_rig_run(rig, 1.4);
    cr_assert_eq(seen.moving_on_substitutes, 15);
    fh_rig_run(rig, 2);
    cr_assert_gt(fh_seat_corrected_only_by(seat, FH_CAUSE_MISSED_INPUT), 0);
    cr_assert_eq(fh_seat_stats(seat).missed_inputs, fh_seat_on_server(seat).counts.missed_inputs);
    fh_rig_destroy(rig);
}

/* Runs north for four seconds, during which `cheat` may try to get further. */
static float distance_run(void (*cheat)(fh_seat *seat), fh_player_counts *counts) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=100");
    seat->input.move = north;
    fh_rig_run(rig, 1);
    fh_point start = fh_seat_position(seat);
    cheat(seat);
    for (int tick = 0; tick < 240; tick++) {
        fh_rig_run(rig, 1.0 / 60);
        cr_assert_leq(fh_seat_on_server(seat).buffered_inputs, 60);
    }
    float distance = fh_length(fh_between(start, fh_seat_position(seat)));
    *counts = fh_seat_on_server(seat).counts;
    fh_rig_destroy(rig);
    return distance;
}

static void play_fair(fh_seat *seat) {
    (void)seat;
}

/* It also stops listening, or its own clock control would put it right. */
static void run_at_twice_the_rate(fh_seat *seat) {
    fh_machine_block(seat->machine, FH_DOWN, 1.5);
    seat->clock_speed = 2;
    seat->frame_seconds /= 2;
}

static void withhold_and_burst(fh_seat *seat) {
    fh_machine_hold(seat->machine, FH_UP, 1);
}

Test(inputs, neither_haste_nor_bursts_buy_distance) {
    fh_player_counts counts;
    float fair = distance_run(play_fair, &counts);
    cr_assert(counts.early_inputs == 0 && counts.late_inputs == 0);
    cr_assert_leq(distance_run(run_at_twice_the_rate, &counts), fair);
    cr_assert_gt(counts.early_inputs + counts.late_inputs, 0);
    cr_assert_lt(distance_run(withhold_and_burst, &counts), fair);
    cr_assert_gt(counts.late_inputs, 30);
}

Test(inputs, a_value_that_is_not_finite_is_refused_and_the_last_input_stays) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "lan");
    seat->input.move = north;
    fh_rig_run(rig, 0.1);
    seat->input.view_yaw = NAN;
    cr_assert_not(fh_client_input(seat->client, &seat->input));
    fh_rig_run(rig, 1);
    cr_assert_lt(fh_metres(fh_seat_position(seat).z), -5);
    fh_rig_destroy(rig);
}
