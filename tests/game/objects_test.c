#include "shared/base/hash.h"
#include "tests/support/game.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

static uint64_t object_bytes(const fh_rig *rig) {
    return fh_server_game_statistics(rig->server).object_bytes;
}

static void set(fh_rig *rig, fh_object_id id, const void *data) {
    if (!fh_server_set_object(rig->server, id, data, NULL)) {
        cr_assert_fail("object %u cannot be set", id);
    }
}

Test(objects, one_appears_changes_and_goes_with_one_notice_each) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *seat = fh_toy_join(rig, "awful");
    fh_object_id id =
        fh_toy_add(rig, &fh_toy_ball, &(fh_toy){fh_point_at(1, 2, 3), 7, -90, 0.3F}, 0);
    fh_rig_run(rig, 3);
    const fh_toy *drawn = fh_toy_drawn(seat, id);
    cr_assert(drawn && drawn->number == 7 && drawn->angle == -90 && drawn->weight == 0.3F);
    cr_assert_eq(drawn->position.z, 3 * FH_GRID);
    set(rig, id, &(fh_toy){fh_point_at(4, 2, 3), 8});
    cr_assert(fh_server_remove_object(rig->server, id, NULL));
    fh_rig_run(rig, 5);
    cr_assert_null(fh_toy_drawn(seat, id));
    const fh_heard_object *notices = fh_heard_by(seat)->objects.items;
    cr_assert_eq(fh_heard_by(seat)->objects.count, 2);
    cr_assert(notices[0].news == FH_OBJECT_APPEARED && notices[1].news == FH_OBJECT_REMOVED);
    cr_assert_eq(notices[1].toy.position.x, 4 * FH_GRID, "it goes in its last state");
    fh_toy_destroy(rig);
}

Test(objects, one_that_lives_for_no_time_is_still_seen_once) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *seat = fh_toy_join(rig, "awful");
    fh_object_id ids[40];
    for (int i = 0; i < FH_COUNT(ids); i++) {
        ids[i] = fh_toy_add(rig, &fh_toy_ball, NULL, 0);
        fh_server_remove_object(rig->server, ids[i], NULL);
        fh_rig_run(rig, 0.05);
    }
    fh_rig_run(rig, 4);
    for (int i = 0; i < FH_COUNT(ids); i++) {
        cr_assert_eq(fh_toy_notices(seat, ids[i], FH_OBJECT_APPEARED), 1);
        cr_assert_eq(fh_toy_notices(seat, ids[i], FH_OBJECT_REMOVED), 1);
    }
    fh_toy_destroy(rig);
}

static uint64_t bytes_at_rest(int object_count) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *seat = fh_toy_join(rig, "rtt=100");
    fh_toy toy = {fh_point_at(1, 2, 3), 7};
    fh_object_id last = 0;
    for (int i = 0; i < object_count; i++) {
        last = fh_toy_add(rig, &fh_toy_ball, &toy, 0);
    }
    fh_rig_run(rig, 4);
    cr_assert_eq(fh_client_game_statistics(seat->client).objects, object_count);
    fh_player_counts before = fh_seat_on_server(seat).counts;
    uint64_t before_objects = object_bytes(rig);
    for (int i = 0; i < 50; i++) {
        fh_server_set_object(rig->server, last, &toy, NULL);
        fh_rig_run(rig, 0.1);
    }
    cr_assert_eq(object_bytes(rig), before_objects);
    fh_player_counts after = fh_seat_on_server(seat).counts;
    fh_toy_destroy(rig);
    return after.bytes_sent - before.bytes_sent;
}

Test(objects, those_that_never_change_cost_no_bytes) {
    cr_assert_eq(bytes_at_rest(1000), bytes_at_rest(0));
}

Test(objects, a_change_costs_a_delta_however_long_it_was_at_rest) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_toy_join(rig, "lan");
    fh_toy toy = {fh_point_at(50, 20, 30), 123456789, 45, 0.123F};
    fh_object_id ids[50];
    for (int i = 0; i < FH_COUNT(ids); i++) {
        ids[i] = fh_toy_add(rig, &fh_toy_ball, &toy, 0);
    }
    fh_rig_run(rig, 10);
    fh_game_stats whole = fh_server_game_statistics(rig->server);
    toy.number++;
    for (int i = 0; i < FH_COUNT(ids); i++) {
        set(rig, ids[i], &toy);
    }
    fh_rig_run(rig, 1);
    fh_game_stats both = fh_server_game_statistics(rig->server);
    cr_assert_eq(both.object_updates - whole.object_updates, FH_COUNT(ids));
    cr_assert_lt(both.object_bytes - whole.object_bytes, whole.object_bytes / 3);
    fh_toy_destroy(rig);
}

static fh_object_id runner;

static void move_runner(void *user, fh_server *server, fh_tick tick) {
    (void)user;
    fh_server_set_object(server, runner, &(fh_toy){fh_point_at((double)(tick + 1) / 20, 0, 0)},
                         NULL);
}

static void check_runner(fh_seat *seat) {
    fh_moment moment = fh_client_remote_moment(seat->client);
    double expected = ((double)moment.tick + moment.fraction) / 20;
    int *counts = seat->user;
    counts[fabs(fh_metres(fh_toy_drawn(seat, runner)->position.x) - expected) < 0.01]++;
}

Test(objects, a_moving_one_is_drawn_at_the_moment_of_the_other_pawns) {
    fh_rig *rig = fh_toy_rig(1);
    rig->def.on_tick = move_runner;
    fh_rig_start(rig, FH_FLOOR);
    runner = fh_toy_add(rig, &fh_toy_ball, NULL, 0);
    fh_seat *seat = fh_toy_join(rig, "rtt=130,jitter=11");
    fh_rig_run(rig, 1);
    int counts[2] = {0};
    seat->user = counts;
    seat->frame_seconds = 1.0 / 144;
    seat->after_frame = check_runner;
    fh_rig_run(rig, 5);
    cr_assert(counts[true] > 700 && counts[false] == 0, "%d right, %d wrong", counts[true],
              counts[false]);
    fh_toy_destroy(rig);
}

static void check_no_way_between(fh_seat *seat) {
    int32_t x = fh_toy_drawn(seat, runner)->position.x;
    cr_assert(x == 0 || x == 10 * FH_GRID, "at %.2f", fh_metres(x));
}

Test(objects, a_lone_change_is_a_jump) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    runner = fh_toy_add(rig, &fh_toy_ball, NULL, 0);
    fh_seat *seat = fh_toy_join(rig, "wifi");
    fh_rig_run(rig, 1);
    seat->frame_seconds = 1.0 / 240;
    seat->after_frame = check_no_way_between;
    set(rig, runner, &(fh_toy){fh_point_at(10, 0, 0)});
    fh_rig_run(rig, 1);
    cr_assert_eq(fh_toy_drawn(seat, runner)->position.x, 10 * FH_GRID);
    fh_toy_destroy(rig);
}

Test(objects, a_player_hears_of_those_near_it_its_own_and_those_that_are_nowhere) {
    fh_rig *rig = fh_toy_rig(1);
    rig->def.view_distance = 30;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *seat = fh_toy_join(rig, FH_LOSSY);
    fh_toy far = {fh_point_at(100, 0, 0), .secret = 5};
    fh_object_id ball = fh_toy_add(rig, &fh_toy_ball, &far, 0);
    fh_object_id own = fh_toy_add(rig, &fh_toy_ball, &far, fh_seat_pawn(seat));
    fh_object_id tally = fh_toy_add(rig, &fh_toy_tally, NULL, 0);
    for (int visits = 1; visits <= 2; visits++) {
        fh_rig_teleport(rig, fh_seat_pawn(seat), 90, 0, 0);
        fh_rig_run(rig, 1);
        cr_assert_eq(fh_toy_drawn(seat, ball)->secret, 0);
        fh_rig_teleport(rig, fh_seat_pawn(seat), 0, 0, 0);
        fh_rig_run(rig, 1);
        cr_assert(!fh_toy_drawn(seat, ball) && fh_toy_drawn(seat, tally));
        cr_assert_eq(fh_toy_drawn(seat, own)->secret, 5);
        cr_assert_eq(fh_toy_notices(seat, ball, FH_OBJECT_APPEARED), visits);
        cr_assert_eq(fh_toy_notices(seat, ball, FH_OBJECT_OUT_OF_VIEW), visits);
    }
    fh_toy_destroy(rig);
}

static void count_ticks_in_all(void *user, fh_server *server, fh_tick tick) {
    (void)user;
    fh_object objects[512];
    for (int i = fh_server_objects(server, NULL, objects, FH_COUNT(objects)); i-- > 0;) {
        fh_toy toy = *(const fh_toy *)objects[i].data;
        toy.number = (int32_t)tick;
        fh_server_set_object(server, objects[i].id, &toy, NULL);
    }
}

Test(objects, on_a_very_thin_link_they_do_not_starve_the_snapshots) {
    fh_rig *rig = fh_toy_rig(1);
    rig->def.on_tick = count_ticks_in_all;
    rig->def.max_bytes_a_second = 1500;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *seat = fh_toy_join(rig, "rtt=50");
    fh_toy_add(rig, &fh_toy_ball, NULL, 0);
    fh_rig_run(rig, 1);
    uint64_t before = fh_seat_stats(seat).snapshots;
    fh_rig_run(rig, 4);
    cr_assert_geq(fh_seat_stats(seat).snapshots - before, 4 * (uint64_t)FH_MIN_SNAPSHOT_RATE);
    cr_assert_eq(fh_client_state(seat->client).phase, FH_CLIENT_PLAYING);
    fh_toy_destroy(rig);
}

Test(objects, on_a_full_link_priority_decides_and_nothing_starves) {
    fh_rig *rig = fh_toy_rig(1);
    rig->def.on_tick = count_ticks_in_all;
    rig->def.max_bytes_a_second = 10000;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *seat = fh_toy_join(rig, "rtt=50");
    fh_object_id ids[3][100];
    for (int i = 0; i < 100; i++) {
        ids[0][i] = fh_toy_add(rig, &fh_toy_beacon, &(fh_toy){fh_point_at(20, 0, 0)}, 0);
        ids[1][i] = fh_toy_add(rig, &fh_toy_ball, &(fh_toy){fh_point_at(20, 0, 0)}, 0);
        ids[2][i] = fh_toy_add(rig, &fh_toy_ball, &(fh_toy){fh_point_at(100, 0, 0)}, 0);
    }
    fh_rig_run(rig, 5);
    fh_player_counts before = fh_seat_on_server(seat).counts;
    double ages[3] = {0};
    for (int look = 0; look < 20; look++) {
        fh_rig_run(rig, 0.25);
        for (int i = 0; i < 300; i++) {
            const fh_toy *drawn = fh_toy_drawn(seat, ids[i % 3][i / 3]);
            double age = (double)fh_rig_tick(rig) - drawn->number;
            ages[i % 3] = fmax(ages[i % 3], age);
        }
    }
    cr_assert(2 * ages[0] < ages[1] && 2 * ages[1] < ages[2] && ages[2] < 10 * 60, "%g, %g, %g",
              ages[0], ages[1], ages[2]);
    fh_player_counts after = fh_seat_on_server(seat).counts;
    cr_assert_geq(after.snapshots - before.snapshots, 149);
    cr_assert_leq(after.bytes_sent - before.bytes_sent, 5 * 10000);
    fh_toy_destroy(rig);
}

Test(objects, one_answers_the_predicted_event_that_it_was_made_for) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *thrower = fh_toy_join(rig, FH_LOSSY), *other = fh_toy_join(rig, "lan");
    for (int i = 0; i < 2; i++) {
        fh_client_input_block(thrower->client, &fh_toy_trigger_block, &(fh_toy_trigger){true});
        fh_rig_run(rig, 0.5);
    }
    fh_event predicted[2] = {0}, happened = {0};
    for (int i = 0, found = 0; i < thrower->events.count; i++) {
        const fh_event *event = (const fh_event *)thrower->events.items + i;
        if (event->type == &fh_toy_fired && event->certainty == FH_EVENT_PREDICTED) {
            predicted[found++ % 2] = *event;
        }
    }
    for (int i = 0; i < rig->events.count; i++) {
        const fh_event *event = (const fh_event *)rig->events.items + i;
        happened = event->type == &fh_toy_fired ? *event : happened;
    }
    fh_object_id id =
        fh_server_add_object(rig->server, &(fh_new_object){&fh_toy_ball, .cause = &happened}, NULL);
    fh_rig_run(rig, 1);
    fh_object object;
    cr_assert(fh_client_object(thrower->client, id, &object));
    cr_assert(!fh_object_answers(&object, &predicted[0]) &&
              fh_object_answers(&object, &predicted[1]));
    cr_assert(fh_client_object(other->client, id, &object) && object.owner == 0 && !object.cause);
    fh_toy_destroy(rig);
}

static void churn(fh_rig *rig, fh_random *random, fh_pawn_id owner) {
    fh_object objects[16];
    int count = fh_server_objects(rig->server, NULL, objects, FH_COUNT(objects));
    fh_toy toy = {fh_point_at(fh_random_below(random, 60), 0, 0), fh_random_below(random, 3),
                  .secret = fh_random_below(random, 3)};
    int deed = fh_random_below(random, 4);
    if (count == 0 || deed == 0) {
        fh_server_add_object(
            rig->server,
            &(fh_new_object){&fh_toy_ball, &toy, fh_random_below(random, 3) ? 0 : owner}, NULL);
    } else if (deed == 1 && count > 8) {
        fh_server_remove_object(rig->server, objects[fh_random_below(random, count)].id, NULL);
    } else {
        set(rig, objects[fh_random_below(random, count)].id, &toy);
    }
}

static void assert_same_objects(const fh_rig *rig, const fh_seat *seat) {
    fh_object objects[16];
    int drawn_count = 0;
    for (int i = fh_server_objects(rig->server, NULL, objects, FH_COUNT(objects)); i-- > 0;) {
        const fh_toy *held = objects[i].data, *drawn = fh_toy_drawn(seat, objects[i].id);
        bool is_own = objects[i].owner != 0;
        cr_assert(drawn || (!is_own && held->position.x > 30 * FH_GRID));
        cr_assert(!drawn ||
                  (drawn->position.x == held->position.x && drawn->number == held->number &&
                   drawn->secret == (is_own ? held->secret : 0)));
        drawn_count += drawn != NULL;
    }
    cr_assert_eq(fh_client_objects(seat->client, NULL, objects, FH_COUNT(objects)), drawn_count);
    int balance = 0;
    for (int i = 0; i < fh_heard_by(seat)->objects.count; i++) {
        balance += ((const fh_heard_object *)fh_heard_by(seat)->objects.items)[i].news ==
                           FH_OBJECT_APPEARED
                       ? 1
                       : -1;
    }
    cr_assert_eq(balance, drawn_count);
    cr_assert_eq(fh_seat_stats(seat).malformed, 0);
}

/* So few slots that each is taken again before the client has heard the last of it. */
Test(objects, any_churn_on_any_link_ends_in_agreement) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        fh_rig *rig = fh_toy_rig(seed);
        rig->def.max_objects = 12;
        rig->def.view_distance = 30;
        rig->def.start_tick = 65000;
        fh_rig_start(rig, FH_FLOOR);
        fh_seat *seat = fh_toy_join(rig, seed % 2 ? "awful" : "wifi");
        fh_random random = fh_random_from(seed, 0);
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < 600; i++) {
                churn(rig, &random, fh_seat_pawn(seat));
                fh_rig_run(rig, fh_random_below(&random, 3) * 0.005);
                if (i == 300 && round > 0) {
                    fh_machine_block(seat->machine, seed % 3 ? FH_DOWN : FH_UP,
                                     round == 1 ? 1.5 : 7);
                }
            }
            fh_rig_run(rig, 7);
            fh_rig_settle(rig);
            fh_rig_run(rig, 5);
            assert_same_objects(rig, seat);
        }
        fh_toy_destroy(rig);
    }
}

Test(objects, more_removals_in_one_frame_than_there_are_slots_leave_nothing_behind) {
    fh_rig *rig = fh_toy_rig(1);
    rig->def.max_objects = 8;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *seat = fh_toy_join(rig, "wifi");
    for (int extra = 7; extra < 20; extra++) {
        fh_object_id ids[8];
        for (int i = 0; i < 8; i++) {
            ids[i] = fh_toy_add(rig, &fh_toy_ball, NULL, 0);
        }
        fh_rig_run(rig, 1.5);
        for (int i = 0; i < 8 + extra; i++) {
            fh_toy far = {fh_point_at(i % 2 * 900, 0, 0)};
            cr_assert(fh_server_remove_object(
                rig->server, i < 8 ? ids[i] : fh_toy_add(rig, &fh_toy_ball, &far, 0), NULL));
        }
        fh_rig_run(rig, 1);
        assert_same_objects(rig, seat);
        cr_assert_eq(fh_toy_notices(seat, ids[0], FH_OBJECT_REMOVED), 1);
    }
    fh_toy_destroy(rig);
}

Test(objects, a_new_level_keeps_only_those_that_are_nowhere) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *seat = fh_toy_join(rig, FH_LOSSY);
    fh_object_id ball = fh_toy_add(rig, &fh_toy_ball, NULL, 0);
    fh_object_id tally = fh_toy_add(rig, &fh_toy_tally, &(fh_toy_number){3}, 0);
    fh_rig_run(rig, 1);
    cr_assert(fh_server_change_level(rig->server, NULL, NULL));
    fh_rig_run(rig, 5);
    fh_object object;
    cr_assert(!fh_server_object(rig->server, ball, &object) && !fh_toy_drawn(seat, ball));
    cr_assert_eq(fh_toy_notices(seat, ball, FH_OBJECT_OUT_OF_VIEW), 1);
    cr_assert(fh_client_object(seat->client, tally, &object));
    cr_assert_eq(((const fh_toy_number *)object.data)->number, 3);
    fh_toy_destroy(rig);
}

Test(objects, too_many_a_stale_id_and_a_bad_value_are_errors_that_change_nothing) {
    fh_rig *rig = fh_toy_rig(1);
    rig->def.max_objects = 2;
    fh_rig_start(rig, FH_FLOOR);
    fh_server *server = rig->server;
    fh_object_id kept = fh_toy_add(rig, &fh_toy_ball, &(fh_toy){.number = 1}, 0);
    fh_object_id stale = fh_toy_add(rig, &fh_toy_ball, NULL, 0);
    fh_error error;
    cr_assert(!fh_server_add_object(server, &(fh_new_object){&fh_toy_ball}, &error) &&
              error.status == FH_ERROR_LIMIT);
    fh_assert_contains(error.message, "max_objects");
    cr_assert(fh_server_remove_object(server, stale, NULL));
    for (int i = 0; i < 20; i++) {
        fh_object_id next = fh_toy_add(rig, &fh_toy_ball, NULL, 0);
        cr_assert(!fh_server_set_object(server, stale, NULL, &error) &&
                  error.status == FH_ERROR_NOT_FOUND);
        cr_assert(!fh_server_remove_object(server, stale, NULL) &&
                  fh_server_remove_object(server, next, NULL));
    }
    cr_assert(!fh_server_remove_object(server, 0, NULL) &&
              !fh_server_remove_object(server, UINT32_MAX, NULL));
    cr_assert(!fh_server_set_object(server, kept, &(fh_toy){.number = 2, .weight = NAN}, &error));
    fh_assert_contains(error.message, "ball.weight");
    const fh_object_type unknown = {"ghost"};
    cr_assert(!fh_server_add_object(server, &(fh_new_object){&unknown}, &error));
    fh_assert_contains(error.message, "\"ghost\" is not registered");
    cr_assert(!fh_server_add_object(server, &(fh_new_object){&fh_toy_ball, .owner = 9}, &error));
    fh_assert_contains(error.message, "no pawn 9");
    fh_object left[2];
    cr_assert_eq(fh_server_objects(server, NULL, left, 2), 1);
    cr_assert_eq(((const fh_toy *)left->data)->number, 1);
    fh_toy_destroy(rig);
}

Test(objects, a_client_with_other_types_is_told_which) {
    fh_rig *rig = fh_toy_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_seat(rig, "lan");
    fh_rig_connect(seat);
    fh_rig_await(seat, FH_CLIENT_CLOSED, 5);
    fh_assert_contains(fh_client_state(seat->client).message, "object \"ball\"");
    fh_toy_destroy(rig);
}
