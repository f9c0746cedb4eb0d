#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>

static int landings(const fh_seat *seat, fh_certainty certainty) {
    return fh_count_events(&seat->events, fh_seat_pawn(seat), &fh_event_land, certainty);
}

static void run_until_a_landing_is_predicted(fh_seat *seat, int count) {
    seat->input.jump = true;
    for (int i = 0; i < 200 && landings(seat, FH_EVENT_PREDICTED) < count; i++) {
        fh_rig_run(seat->rig, 1.0 / 60);
    }
}

Test(events, a_resimulated_landing_comes_once_and_a_refuted_one_is_cancelled) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=800");
    fh_pawn_id pawn = fh_seat_pawn(seat);
    seat->events.count = 0;
    run_until_a_landing_is_predicted(seat, 1);
    for (int i = 0; i < 11; i++) {
        fh_impulse nudge = {.velocity = {0.1F, i % 2 ? 0.3F : -0.2F, 0}, .add = true};
        fh_rig_effect(rig, pawn, 0, &fh_effect_velocity, &nudge);
        fh_rig_run(rig, 1.0 / 30);
    }
    fh_rig_run(rig, 2);
    cr_assert_geq(fh_seat_corrected_only_by(seat, FH_CAUSE_SERVER_EFFECT), 10);
    cr_assert(landings(seat, FH_EVENT_PREDICTED) == 1 && landings(seat, FH_EVENT_CONFIRMED) == 1);
    cr_assert(landings(seat, FH_EVENT_CANCELLED) == 0 && landings(seat, FH_EVENT_FINAL) == 0);

    run_until_a_landing_is_predicted(seat, 2);
    fh_rig_effect(rig, pawn, 0, &fh_effect_launch, &(fh_impulse){.velocity = {0, 30, 0}});
    fh_rig_run(rig, 1);
    cr_assert(landings(seat, FH_EVENT_CANCELLED) == 1 && landings(seat, FH_EVENT_CONFIRMED) == 1);
    cr_assert_eq(fh_count_events(&seat->events, pawn, &fh_event_launch, FH_EVENT_FINAL), 1);
    fh_rig_destroy(rig);
}

Test(events, owner_and_observer_get_each_of_the_servers_events_once) {
    fh_rig *rig = fh_rig_hosting(NULL);
    fh_seat *owner = fh_rig_join(rig, "rtt=200,jitter=60,loss=20,dup=5");
    fh_seat *observer = fh_rig_join(rig, "rtt=200,jitter=60,loss=20,dup=5");
    fh_pawn_id pawn = fh_seat_pawn(owner);
    fh_rig_run(rig, 1);
    rig->events.count = owner->events.count = observer->events.count = 0;
    owner->is_bot = true;
    for (int i = 0; i < 10; i++) {
        fh_rig_effect(rig, pawn, 0, &fh_effect_launch, &(fh_impulse){.velocity = {1, 3, 0}});
        fh_rig_run(rig, 3);
    }
    owner->is_bot = false;
    owner->input = (fh_input){0};
    fh_rig_run(rig, 5);
    const fh_event_type *types[] = {&fh_event_jump, &fh_event_land, &fh_event_launch};
    for (int i = 0; i < FH_COUNT(types); i++) {
        int counts[FH_EVENT_CANCELLED + 1];
        for (fh_certainty how = FH_EVENT_FINAL; how <= FH_EVENT_CANCELLED; how++) {
            counts[how] = fh_count_events(&owner->events, pawn, types[i], how);
        }
        int truth = fh_count_events(&rig->events, pawn, types[i], FH_EVENT_FINAL);
        cr_assert_gt(truth, 0);
        cr_assert_eq(counts[FH_EVENT_FINAL] + counts[FH_EVENT_CONFIRMED], truth);
        cr_assert_eq(counts[FH_EVENT_CONFIRMED] + counts[FH_EVENT_CANCELLED],
                     counts[FH_EVENT_PREDICTED]);
        cr_assert_eq(fh_count_events(&observer->events, pawn, types[i], FH_EVENT_FINAL), truth);
    }
    fh_rig_destroy(rig);
}

Test(events, an_observer_gets_one_when_its_view_reaches_it) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_pawn_id jumper = fh_server_spawn(rig->server, NULL, fh_point_at(3, 0, 0), 0, NULL);
    fh_seat *observer = fh_rig_join(rig, "rtt=100,jitter=20");
    observer->events.count = 0;
    fh_tick tick = fh_rig_tick(rig);
    cr_assert(fh_server_input(rig->server, jumper, &(fh_input){.jump = true}, NULL));
    for (int i = 0; i < 60; i++) {
        fh_rig_run(rig, 1.0 / 60);
        bool reached = fh_client_remote_moment(observer->client).tick >= tick;
        cr_assert_eq(fh_count_events(&observer->events, jumper, &fh_event_jump, FH_EVENT_FINAL),
                     reached);
    }
    fh_rig_destroy(rig);
}
