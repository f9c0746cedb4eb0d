/* Many orders for one pawn in one tick, as from the pellets of a shotgun. */
#include "tests/support/game.h"

#include <criterion/criterion.h>

static const fh_event_type struck = {"struck"};

static void strike(fh_step *step, const void *data) {
    fh_step_emit(step, &struck, ((const fh_toy_number *)data)->number);
}

static const fh_field number_fields[] = {{FH_FIELD(fh_toy_number, number, FH_FIELD_INT)}};
static const fh_effect pellet = {"pellet", FH_TABLE(fh_toy_number, number_fields), strike};

static fh_rules *rules;
static fh_rig *rig;
static fh_seat *seat;

static void set_up(void) {
    rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_event(rules, &struck, NULL) &&
              fh_rules_add_effect(rules, &pellet, NULL));
    rig = fh_rig_create(1);
    rig->def.rules = rules;
    fh_rig_start(rig, FH_FLOOR);
    seat = fh_rig_join(rig, FH_LOSSY);
}

static void tear_down(void) {
    fh_rig_destroy(rig);
    fh_rules_destroy(rules);
}

TestSuite(volley, .init = set_up, .fini = tear_down);

/* Returns how many were taken. */
static int fire(int count, fh_tick tick) {
    int taken = 0;
    for (int i = 0; i < count; i++) {
        fh_order order = {&pellet, .data = &(fh_toy_number){i}};
        fh_error error;
        bool is_taken = fh_server_order(rig->server, fh_seat_pawn(seat), tick, &order, &error);
        cr_assert(is_taken || error.status == FH_ERROR_LIMIT);
        taken += is_taken;
    }
    return taken;
}

/* Of those that happened, whether they were foreseen or not. */
static void assert_struck_in_order(const fh_list *events, int count, fh_tick first) {
    int seen = 0;
    for (int i = 0; i < events->count; i++) {
        const fh_event *event = (const fh_event *)events->items + i;
        if (event->type == &struck && event->certainty != FH_EVENT_PREDICTED) {
            cr_assert_neq(event->certainty, FH_EVENT_CANCELLED);
            cr_assert(event->value == seen && event->tick == first + (fh_tick)seen / 16);
            seen++;
        }
    }
    cr_assert_eq(seen, count);
}

Test(volley, sixteen_at_the_safe_tick_are_all_predicted) {
    fh_tick tick = fh_server_safe_tick(rig->server, 0);
    cr_assert_eq(fire(17, tick), 16);
    fh_rig_run(rig, 2);
    assert_struck_in_order(&rig->events, 16, tick);
    assert_struck_in_order(&seat->events, 16, tick);
    cr_assert_eq(fh_count_events(&seat->events, fh_seat_pawn(seat), &struck, FH_EVENT_CONFIRMED),
                 16);
    cr_assert_eq(seat->corrections.count, 0);
}

Test(volley, more_than_a_tick_takes_at_once_go_on_in_the_next) {
    fh_tick tick = fh_rig_tick(rig);
    cr_assert_eq(fire(33, 0), 32);
    fh_rig_run(rig, 2);
    assert_struck_in_order(&rig->events, 32, tick);
    assert_struck_in_order(&seat->events, 32, tick);
    cr_assert_geq(fh_seat_corrected_only_by(seat, FH_CAUSE_SERVER_EFFECT), 1);
}

Test(volley, two_shotguns_five_times_a_second_leave_every_correction_proved) {
    for (int i = 0; i < 40; i++) {
        cr_assert_eq(fire(16, 0), 16);
        fh_rig_run(rig, 0.2);
    }
    fh_rig_run(rig, 1);
    cr_assert_eq(fh_count_events(&seat->events, fh_seat_pawn(seat), &struck, FH_EVENT_FINAL), 640);
    cr_assert_geq(fh_seat_stats(seat).corrections_by_cause[FH_CAUSE_SERVER_EFFECT], 30);
    cr_assert_eq(fh_seat_stats(seat).corrections_by_cause[FH_CAUSE_UNPROVED], 0);
    cr_assert_eq(fh_seat_stats(seat).corrections_by_cause[FH_CAUSE_UNEXPLAINED], 0);
}
