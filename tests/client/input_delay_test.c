/* Inputs that are sent at once, and predicted with later. */
#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>
#include <string.h>

static fh_seat *join(const char *link, int delay) {
    fh_seat *seat = fh_rig_seat(fh_rig_hosting(FH_FLOOR), link);
    seat->def.input_delay_ticks = delay;
    fh_rig_connect(seat);
    fh_client_audit(seat->client);
    fh_rig_settle(seat->rig);
    return seat;
}

static int count_jumps(const fh_seat *seat, fh_certainty certainty) {
    return fh_count_events(&seat->events, fh_seat_pawn(seat), &fh_event_jump, certainty);
}

typedef struct timing {
    int predicted, on_server; /* frames from a press until its jump */
    int ticks;                /* from the newest predicted at the press, to that of the jump */
    int rollback_ticks;
} timing;

static timing time_a_jump(const char *link, int delay) {
    fh_seat *seat = join(link, delay);
    fh_rig *rig = seat->rig;
    timing taken = {0};
    fh_tick pressed = fh_world_tick(fh_client_world(seat->client));
    seat->input.jump = true;
    for (int frame = 0; frame < 90; frame++) {
        fh_rig_run(rig, 1 / 60.0);
        taken.predicted += count_jumps(seat, FH_EVENT_PREDICTED) == 0;
        taken.on_server +=
            fh_count_events(&rig->events, fh_seat_pawn(seat), &fh_event_jump, FH_EVENT_FINAL) == 0;
    }
    for (int i = 0; i < seat->events.count; i++) {
        const fh_event *event = (const fh_event *)seat->events.items + i;
        taken.ticks = event->type == &fh_event_jump ? (int)(event->tick - pressed) : taken.ticks;
    }
    cr_assert_eq(count_jumps(seat, FH_EVENT_CONFIRMED), 1);
    cr_assert_eq(seat->corrections.count, 0);
    fh_rig_teleport(rig, fh_seat_pawn(seat), 3, 0, 0);
    fh_rig_run(rig, 1);
    taken.rollback_ticks = fh_seat_stats(seat).max_rollback_ticks;
    fh_rig_destroy(rig);
    return taken;
}

Test(input_delay, it_delays_the_prediction_and_shortens_rollbacks_but_the_server_acts_as_soon) {
    timing plain = time_a_jump("rtt=200", 0), delayed = time_a_jump("rtt=200", 5);
    cr_assert_eq(delayed.predicted, plain.predicted + 5);
    cr_assert_eq(delayed.rollback_ticks, plain.rollback_ticks - 5);
    cr_assert_eq(delayed.on_server, plain.on_server);
}

Test(input_delay, it_may_be_longer_than_the_round_trip) {
    timing delayed = time_a_jump("lan", FH_MAX_INPUT_DELAY_TICKS);
    cr_assert_eq(delayed.ticks, FH_MAX_INPUT_DELAY_TICKS, "%d ticks later", delayed.ticks);
    cr_assert_eq(delayed.rollback_ticks, 0);
}

Test(input_delay, an_automatic_one_follows_the_round_trip_and_loses_no_input) {
    fh_seat *seat = join("rtt=300", FH_INPUT_DELAY_AUTO);
    seat->is_bot = true;
    fh_rig_run(seat->rig, 2);
    cr_assert_eq(fh_seat_stats(seat).input_delay_ticks, 6);
    cr_assert(fh_link_parse("rtt=50", &fh_machine_link(seat->machine)->spec, NULL));
    fh_rig_run(seat->rig, 10);
    cr_assert_eq(fh_seat_stats(seat).input_delay_ticks, 2);
    cr_assert_eq(fh_seat_on_server(seat).counts.missed_inputs, 0);
    cr_assert_eq(seat->corrections.count, 0);
    fh_rig_destroy(seat->rig);
}

Test(input_delay, a_stall_is_one_resync) {
    fh_seat *seat = join("rtt=150", 4);
    seat->is_bot = true;
    fh_seat_stall(seat, 1);
    fh_rig_run(seat->rig, 4);
    cr_assert_eq(fh_seat_corrected_only_by(seat, FH_CAUSE_RESYNC), 1);
    cr_assert_eq(fh_seat_stats(seat).input_delay_ticks, 4);
    fh_rig_destroy(seat->rig);
}

Test(input_delay, one_out_of_range_is_refused) {
    const int delays[] = {-2, FH_MAX_INPUT_DELAY_TICKS + 1};
    for (int i = 0; i < FH_COUNT(delays); i++) {
        fh_client_def def = fh_client_defaults();
        def.input_delay_ticks = delays[i];
        fh_error error;
        cr_assert_null(fh_client_create(&def, &error));
        cr_assert_not_null(strstr(error.message, "input_delay_ticks"));
    }
}
