/* Rigid bodies between a server and its clients. */
#include "tests/support/rocket.h"
#include "tests/support/yard.h"

#include <criterion/criterion.h>

static const fh_input forward = {.move = {0, 0, -1}};

static fh_seat *join_at_rest(fh_rig *rig, const char *link) {
    fh_seat *seat = fh_rig_join(rig, link);
    fh_rig_run(rig, 1.5);
    return seat;
}

static void assert_agree(const fh_seat *seat, fh_body_id body) {
    fh_body_info actual = fh_body_on_server(seat->rig, body), seen = fh_body_on_client(seat, body);
    cr_assert(actual.asleep && seen.asleep, "body %d is awake", body);
    cr_assert_arr_eq(&seen.position, &actual.position, sizeof seen.position);
    cr_assert_arr_eq(&seen.rotation, &actual.rotation, sizeof seen.rotation);
    cr_assert_lt(fh_length(fh_between(seen.drawn_position, actual.position)), 0.001);
}

Test(body_prediction, a_lone_player_pushes_a_row_of_crates_with_no_rollback) {
    fh_rig *rig =
        fh_rig_hosting(FH_YARD(FH_CRATE("[0, 0.5, -2]") "," FH_CRATE("[0.2, 0.5, -4]"), ""));
    fh_seat *seat = join_at_rest(rig, "rtt=200");
    uint64_t rollbacks = fh_seat_stats(seat).rollbacks;
    seat->input = forward;
    fh_rig_run(rig, 2);
    cr_assert(fh_body_on_client(seat, 1).predicted);
    cr_assert_lt(fh_body_on_client(seat, 1).position.z, fh_body_on_server(rig, 1).position.z);
    seat->input = (fh_input){0};
    fh_rig_run(rig, 3);
    cr_assert_lt(fh_metres(fh_body_on_server(rig, 2).position.z), -4.5);
    cr_assert(seat->corrections.count == 0 && fh_seat_stats(seat).rollbacks == rollbacks);
    assert_agree(seat, 1);
    assert_agree(seat, 2);
    fh_rig_destroy(rig);
}

Test(body_prediction, a_lone_player_rides_a_seesaw_and_drives_a_car) {
    fh_rig *rig = fh_rig_hosting(FH_YARD(
        "{\"shape\": \"box\", \"name\": \"plank\", \"size\": [1.5, 0.2, 6], \"position\": [0, 0.6, "
        "-4],"
        "\"rotation\": [10, 0, 0], \"mass\": 40},"
        "{\"shape\": \"box\", \"size\": [1.8, 0.6, 4], \"position\": [1.6, 0.8, -12], \"mass\": "
        "1000,"
        "\"drive\": \"car\"}," FH_CRATE("[1.6, 0.5, -45]"),
        ", \"joints\": [{\"type\": \"hinge\", \"body\": \"plank\", \"position\": [0, 0.6, -4],"
        "\"axis\": [1, 0, 0]}]"));
    fh_seat *seat = join_at_rest(rig, "rtt=200");
    float tilt = fh_body_on_server(rig, 1).rotation.x;
    seat->input = forward;
    while (fh_metres(fh_seat_position(seat).z) > -10) {
        cr_assert_lt(fh_rig_now(rig), 20);
        fh_rig_run(rig, 0.05);
    }
    cr_assert_lt(tilt * fh_body_on_server(rig, 1).rotation.x, 0, "the seesaw did not tip");
    seat->input.use = true;
    fh_rig_run(rig, 5);
    cr_assert_eq(fh_body_on_server(rig, 2).driver, fh_seat_pawn(seat));
    cr_assert_lt(fh_metres(fh_body_on_server(rig, 3).position.z), -46, "the crate was not struck");
    cr_assert_eq(seat->corrections.count, 0);
    fh_rig_destroy(rig);
}

Test(body_prediction, walking_past_sleepers_costs_no_rollback_and_no_update) {
    fh_rig *rig =
        fh_rig_hosting(FH_YARD(FH_CRATE("[3, 0.5, -14]") "," FH_CRATE("[-3, 0.5, -16]"), ""));
    fh_seat *seat = join_at_rest(rig, "rtt=150,loss=5");
    fh_player_counts before = fh_seat_on_server(seat).counts;
    uint64_t rollbacks = fh_seat_stats(seat).rollbacks;
    cr_assert(before.exact_bodies >= 2 && !fh_body_on_client(seat, 1).predicted);
    seat->input = forward;
    fh_rig_run(rig, 2);
    cr_assert(fh_body_on_client(seat, 1).predicted);
    fh_rig_run(rig, 3);
    cr_assert_not(fh_body_on_client(seat, 1).predicted);
    fh_player_counts after = fh_seat_on_server(seat).counts;
    cr_assert(after.exact_bodies == before.exact_bodies &&
              after.coarse_bodies == before.coarse_bodies);
    cr_assert_eq(fh_seat_stats(seat).rollbacks - rollbacks, (uint64_t)seat->corrections.count);
    cr_assert_eq(fh_seat_corrected_only_by(seat, FH_CAUSE_MISSED_INPUT), seat->corrections.count);
    fh_rig_destroy(rig);
}

static void throw_at_the_pawn(fh_rig *rig, fh_tick tick) {
    cr_assert(
        fh_world_push_body(fh_server_world(rig->server), tick, 1, fh_vec(0, 0, 200), NULL, NULL));
    fh_rig_run(rig, 3);
}

Test(body_prediction, a_push_that_is_announced_corrects_nobody) {
    fh_rig *rig = fh_rig_hosting(FH_YARD(FH_CRATE("[0, 0.5, -1.2]"), ""));
    fh_seat *seat = join_at_rest(rig, "rtt=200");
    fh_point start = fh_seat_position(seat);
    throw_at_the_pawn(rig, fh_server_safe_tick(rig->server, 0));
    /* The two share the impulse at 2 m/s, which a pawn needs 5 cm to brake from. */
    cr_assert_gt(fh_between(start, fh_seat_position(seat)).z, 0.05);
    cr_assert_eq(seat->corrections.count, 0);
    fh_rig_destroy(rig);
}

Test(body_prediction, a_push_that_is_a_surprise_is_a_body_contact) {
    fh_rig *rig = fh_rig_hosting(FH_YARD(FH_CRATE("[0, 0.5, -0.85]"), ""));
    fh_seat *seat = join_at_rest(rig, "rtt=200");
    throw_at_the_pawn(rig, 0);
    cr_assert_eq(fh_seat_corrected_only_by(seat, FH_CAUSE_BODY_CONTACT), 1);
    assert_agree(seat, 1);
    fh_rig_destroy(rig);
}

static void note_drawn(fh_seat *seat) {
    fh_body_info info;
    if (fh_world_body(fh_client_world(seat->client), 1, &info)) {
        cr_assert(fh_list_push((fh_list *)seat->user, &info.drawn_position, NULL));
    }
}

/* It is predicted as it passes the player, and interpolated before and after. */
Test(body_prediction, a_ball_that_rolls_by_is_drawn_without_a_jump) {
    fh_rig *rig = fh_rig_hosting(FH_YARD("{\"shape\": \"sphere\", \"radius\": 0.5, \"mass\": 5,"
                                         "\"rolling_friction\": 0, \"position\": [-22, 0.5, -3]}",
                                         ""));
    fh_seat *seat = join_at_rest(rig, "rtt=100,jitter=10,loss=2");
    fh_list drawn = {0};
    seat->user = &drawn;
    seat->after_frame = note_drawn;
    cr_assert(fh_world_push_body(fh_server_world(rig->server), 0, 1, fh_vec(42, 0, 0), NULL, NULL));
    bool was_predicted = false;
    for (int i = 0; i < 16; i++) {
        fh_rig_run(rig, 0.5);
        was_predicted |= fh_body_on_client(seat, 1).predicted;
    }
    cr_assert(was_predicted && !fh_body_on_client(seat, 1).predicted);
    const fh_point *at = drawn.items;
    for (int i = 1; i < drawn.count; i++) {
        float step = fh_between(at[i - 1], at[i]).x;
        cr_assert(step >= 0 && step < 0.16F, "frame %d moves it by %.3f m", i, (double)step);
    }
    free(drawn.items);
    fh_rig_destroy(rig);
}

static int count_impacts(const fh_list *events, fh_certainty certainty) {
    return fh_count_events(events, 0, &fh_event_body_impact, certainty);
}

Test(body_prediction, an_impact_is_heard_once_near_and_far) {
    fh_rig *rig = fh_rig_hosting(FH_YARD(FH_CRATE("[-3, 0.5, 0]"), ""));
    fh_seat *near = fh_rig_join(rig, "rtt=200");
    fh_seat *far = join_at_rest(rig, "rtt=200");
    cr_assert(fh_world_push_body(fh_server_world(rig->server), fh_server_safe_tick(rig->server, 0),
                                 1, fh_vec(0, 100, 0), NULL, NULL));
    fh_rig_run(rig, 3);
    int impacts = count_impacts(&rig->events, FH_EVENT_FINAL);
    cr_assert_geq(impacts, 1);
    cr_assert_eq(count_impacts(&near->events, FH_EVENT_PREDICTED), impacts);
    cr_assert_eq(count_impacts(&near->events, FH_EVENT_CONFIRMED), impacts);
    cr_assert_eq(count_impacts(&near->events, FH_EVENT_FINAL), 0);
    fh_body_impact impact = {0};
    for (int i = far->events.count - 1; i >= 0; i--) {
        (void)fh_event_read((const fh_event *)far->events.items + i, &fh_event_body_impact,
                            &impact);
    }
    cr_assert_eq(count_impacts(&far->events, FH_EVENT_FINAL), impacts);
    cr_assert(impact.body == 1 && impact.solid == 1 && fabsf(impact.speed - 5) < 0.6F);
    fh_rig_destroy(rig);
}

Test(body_prediction, bodies_come_and_go_and_leave_the_view) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.view_distance = 30;
    fh_rig_start(rig, FH_YARD(FH_CRATE("[3, 0.5, 0]") "," FH_CRATE("[3, 1.5, 0]"), ""));
    fh_seat *seat = join_at_rest(rig, FH_LOSSY);
    fh_world *world = fh_server_world(rig->server);
    fh_body_info info;
    cr_assert(fh_world_remove_body(world, 0, 1, NULL));
    fh_drop_pile(rig, 1, 0, -20);
    fh_rig_run(rig, 3);
    cr_assert_not(fh_world_body(fh_client_world(seat->client), 1, &info));
    cr_assert_lt(fh_metres(fh_body_on_server(rig, 2).position.y), 0.6, "it hangs in the air");
    assert_agree(seat, 2);
    assert_agree(seat, 3);

    const fh_vec3 still = {0};
    cr_assert(fh_world_place_body(world, 0, 3, fh_point_at(0, 1, -90), (fh_quat){.w = 1}, still,
                                  still, NULL));
    fh_rig_run(rig, 2);
    cr_assert_not(fh_world_body(fh_client_world(seat->client), 3, &info));
    fh_rig_teleport(rig, fh_seat_pawn(seat), 0, 0, -85);
    fh_rig_run(rig, 1.5);
    assert_agree(seat, 3);
    fh_rig_destroy(rig);
}

Test(body_prediction, one_that_falls_out_is_put_back_or_removed) {
    fh_rig *rig = fh_rig_hosting(FH_YARD(
        FH_CRATE(
            "[3, 0.5, 0]") ", {\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [5, 0.5, 0],"
                           "\"fallen\": \"remove\"}",
        ", \"kill_y\": -5"));
    fh_seat *seat = join_at_rest(rig, "rtt=100");
    for (fh_body_id id = 1; id <= 2; id++) {
        cr_assert(fh_world_place_body(fh_server_world(rig->server), 0, id,
                                      fh_point_at(id * 3, -3, 0), (fh_quat){.w = 1},
                                      fh_vec(0, 0, 0), fh_vec(0, 0, 0), NULL));
    }
    fh_rig_run(rig, 2.5);
    assert_agree(seat, 1);
    cr_assert_lt(fh_length(fh_between(fh_body_on_server(rig, 1).position, fh_point_at(3, 0.5, 0))),
                 0.01);
    cr_assert_not(fh_world_body(fh_server_world(rig->server), 2, &(fh_body_info){0}));
    cr_assert_not(fh_world_body(fh_client_world(seat->client), 2, &(fh_body_info){0}));
    cr_assert_eq(seat->corrections.count, 0);
    fh_rig_destroy(rig);
}

Test(body_prediction, a_pile_too_large_to_predict_is_interpolated_and_explained) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "wifi");
    fh_client_audit(seat->client);
    fh_drop_pile(rig, 40, 0, -4);
    fh_rig_run(rig, 0.6);
    seat->input = forward;
    int most_awake = 0;
    for (int i = 0; i < 20; i++) {
        fh_rig_run(rig, 0.1);
        int awake = 0;
        for (fh_body_id id = 1; id <= 40; id++) {
            fh_body_info info = fh_body_on_client(seat, id);
            awake += !info.asleep && !info.predicted;
        }
        most_awake = awake > most_awake ? awake : most_awake;
    }
    fh_client_stats stats = fh_seat_stats(seat);
    cr_assert_gt(most_awake, FH_MAX_AWAKE_PREDICTED_BODIES);
    cr_assert_gt(stats.corrections_by_cause[FH_CAUSE_BODY_CONTACT], 0);
    cr_assert_eq(stats.corrections_by_cause[FH_CAUSE_UNEXPLAINED], 0);
    cr_assert_eq(stats.corrections_by_cause[FH_CAUSE_UNPROVED] + stats.malformed, 0);
    fh_rig_destroy(rig);
}

static void push_near_bodies(fh_object_step *step, fh_rocket *rocket) {
    fh_touched_body near[4];
    fh_capsule around = {fh_point_offset(rocket->position, fh_vec(0, -1, 0)), 1, 2};
    for (int i = fh_object_overlap_bodies(step, around, near, 4); i-- > 0;) {
        fh_object_push_body(step, near[i].body, fh_scale(rocket->velocity, near[i].mass / 10),
                            NULL);
    }
}

Test(body_prediction, an_own_rocket_strikes_a_crate_and_throws_it_with_no_rollback) {
    fh_quirks.on_step = push_near_bodies;
    fh_rig *rig = fh_rocket_rig(1);
    fh_rig_start(
        rig, FH_YARD("{\"shape\": \"box\", \"size\": [2, 2, 2], \"position\": [0, 1, -7]}", ""));
    fh_seat *seat = join_at_rest(rig, "rtt=200");
    fh_client_audit(seat->client);
    uint64_t rollbacks = fh_seat_stats(seat).rollbacks;
    fh_seat_fire(seat, 0, 0);
    fh_rig_run(rig, 0.8);
    cr_assert_eq(
        fh_count_events(&seat->events, fh_seat_pawn(seat), &fh_rocket_blast, FH_EVENT_CONFIRMED),
        1);
    cr_assert_lt(fh_metres(fh_body_on_server(rig, 1).position.z), -7.5);
    cr_assert(seat->corrections.count == 0 && fh_seat_stats(seat).rollbacks == rollbacks);
    fh_rig_destroy(rig);
}

Test(body_prediction, another_player_s_push_is_counted_as_unchecked) {
    fh_rig *rig = fh_rig_hosting(FH_YARD(FH_CRATE("[6, 0.5, 0]"), ""));
    fh_seat *watcher = fh_rig_join(rig, "rtt=100"), *pusher = join_at_rest(rig, "rtt=100");
    pusher->input.move = fh_vec(-1, 0, 0);
    fh_rig_run(rig, 3.5);
    cr_assert_gt(fh_seat_stats(watcher).unchecked_rollbacks, 0);
    cr_assert_gt(fh_seat_stats(watcher).corrections_by_cause[FH_CAUSE_BODY_CONTACT], 0);
    cr_assert_eq(fh_seat_stats(watcher).corrections_by_cause[FH_CAUSE_UNEXPLAINED] +
                     fh_seat_stats(pusher).corrections_by_cause[FH_CAUSE_UNEXPLAINED],
                 0);
    fh_rig_destroy(rig);
}

Test(body_prediction, a_seat_that_is_taken_is_seen_to_be) {
    fh_rig *rig = fh_rig_hosting(FH_YARD(
        "{\"shape\": \"box\", \"size\": [8, 0.6, 4], \"position\": [5, 0.8, -1], \"mass\": 1000,"
        "\"drive\": \"car\"}",
        ""));
    fh_seat *driver = fh_rig_join(rig, "rtt=200"), *late = join_at_rest(rig, "rtt=200");
    driver->input.use = true;
    fh_rig_run(rig, 1);
    cr_assert(fh_seat_sees(late, fh_seat_pawn(driver), &(fh_pawn){0}));
    late->input.use = true;
    fh_rig_run(rig, 1);
    cr_assert_eq(fh_body_on_server(rig, 1).driver, fh_seat_pawn(driver));
    cr_assert_eq(fh_body_on_client(late, 1).driver, fh_seat_pawn(driver));
    cr_assert_eq(driver->corrections.count + late->corrections.count, 0);
    fh_rig_destroy(rig);
}

static bool is_predicted_as_it_drives_past(double aside) {
    fh_rig *rig = fh_rig_hosting(FH_YARD(
        "{\"shape\": \"box\", \"size\": [1.8, 0.6, 4], \"position\": [2, 0.8, 0], \"mass\": 1000,"
        "\"drive\": \"car\"}",
        ""));
    fh_seat *driver = fh_rig_join(rig, "rtt=100"), *watcher = fh_rig_join(rig, "rtt=100");
    fh_rig_teleport(rig, fh_seat_pawn(watcher), 2 + aside, 0, -20);
    driver->input = (fh_input){.move = forward.move, .use = true};
    bool was_predicted = false;
    while (fh_metres(fh_body_on_server(rig, 1).position.z) > -20) {
        cr_assert_lt(fh_rig_now(rig), 20);
        fh_rig_run(rig, 0.1);
        was_predicted = fh_body_on_client(watcher, 1).predicted;
    }
    fh_rig_destroy(rig);
    return was_predicted;
}

Test(body_prediction, another_s_car_is_predicted_only_if_it_comes_at_the_player) {
    cr_assert(is_predicted_as_it_drives_past(1.5));
    cr_assert_not(is_predicted_as_it_drives_past(6));
}
