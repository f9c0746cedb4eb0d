/* Prediction is exact, and each correction is given its true cause. */
#include "tests/support/rig.h"

#include "shared/schema/rules.h"
#include "shared/world/timeline.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>

#define DOOR                                                                                       \
    ",{\"shape\": \"box\", \"name\": \"door\", \"size\": [8, 3, 1], \"position\": [0, 1.5, -3]}"
#define LEDGE ",{\"shape\": \"box\", \"size\": [8, 1.5, 8], \"position\": [0, 0.75, -4.5]}"

static const fh_vec3 north = {0, 0, -1};
static const fh_impulse upward = {.velocity = {2, 6, 0}};

Test(causes, delay_alone_corrects_nobody_at_any_tick_rate) {
    const int rates[] = {20, 60, 128};
    for (int i = 0; i < FH_COUNT(rates); i++) {
        fh_rig *rig = fh_rig_create((uint64_t)i);
        rig->def.tick_rate = rates[i];
        fh_rig_start(rig, NULL);
        fh_seat *seat = fh_rig_join(rig, "rtt=200");
        seat->is_bot = true;
        fh_rig_run(rig, 15);
        cr_assert_gt(fh_seat_stats(seat).presses, 0);
        cr_assert_eq(fh_seat_stats(seat).rollbacks, 0);
        fh_rig_destroy(rig);
    }
}

Test(causes, a_surprise_is_one_server_effect) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=200");
    fh_rig_effect(rig, fh_seat_pawn(seat), 0, &fh_effect_launch, &upward);
    fh_rig_run(rig, 3);
    cr_assert_eq(fh_seat_corrected_only_by(seat, FH_CAUSE_SERVER_EFFECT), 1);
    const fh_correction *correction = seat->corrections.items;
    cr_assert_str_eq(correction->field, "position.x");
    cr_assert(correction->predicted == 0 && correction->actual > 0 && correction->distance > 1);
    cr_assert(correction->rollback_ticks >= 12 && correction->rollback_ticks <= 18);
    fh_rig_destroy(rig);
}

Test(causes, orders_announced_in_time_correct_nobody) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, FH_LOSSY);
    fh_pawn_id pawn = fh_seat_pawn(seat);
    for (int i = 0; i < 20; i++) {
        fh_tick tick = fh_server_safe_tick(rig->server, pawn);
        cr_assert_lt(tick - fh_rig_tick(rig), 40);
        fh_rig_effect(rig, pawn, tick + (i % 2 ? 200 : 0), &fh_effect_launch, &upward);
        fh_rig_run(rig, 0.77);
    }
    fh_rig_run(rig, 5);
    cr_assert_eq(fh_count_events(&seat->events, pawn, &fh_event_launch, FH_EVENT_CONFIRMED), 20);
    cr_assert_eq(seat->corrections.count, 0);
    fh_rig_destroy(rig);
}

Test(causes, a_moving_target_is_a_server_effect) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, FH_LOSSY);
    fh_order chase = {.move = &fh_move_chase, .duration = 2};
    cr_assert(fh_server_order(rig->server, fh_seat_pawn(seat), 0, &chase, NULL));
    for (int i = 0; i < 150; i++) {
        fh_point target = fh_point_at(i * 0.05, 0, -8);
        cr_assert(fh_server_target(rig->server, fh_seat_pawn(seat), &target, NULL));
        fh_rig_run(rig, 1.0 / 60);
    }
    cr_assert_gt(fh_seat_corrected_only_by(seat, FH_CAUSE_SERVER_EFFECT), 10);
    fh_rig_destroy(rig);
}

Test(causes, other_gravity_and_an_announced_change_correct_nobody) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.settings = &(fh_setting){"gravity", "4"};
    rig->def.setting_count = 1;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *early = fh_rig_join(rig, FH_LOSSY);
    early->input.jump = true;
    fh_tick tick = fh_rig_tick(rig) + 60;
    cr_assert(
        fh_world_set(fh_server_world(rig->server), tick, 0, (fh_setting){"gravity", "15"}, NULL));
    fh_rig_run(rig, 8);
    fh_seat *late = fh_rig_join(rig, FH_LOSSY);
    early->input.jump = late->input.jump = true;
    fh_rig_run(rig, 2);
    cr_assert_eq(fh_world_settings(fh_client_world(late->client), 0)->gravity, 15);
    cr_assert(early->corrections.count == 0 && late->corrections.count == 0);
    fh_rig_destroy(rig);
}

Test(causes, a_door_that_opens_at_once_is_a_world_change) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        fh_rig *rig = fh_rig_create(seed);
        fh_rig_start(rig, FH_FLOOR_WITH(DOOR, ""));
        fh_seat *seat = fh_rig_join(rig, "rtt=150,jitter=20,loss=8");
        seat->input.move = north;
        fh_rig_run(rig, 2);
        cr_assert(fh_world_switch_solid(fh_server_world(rig->server), 0, "door", false, NULL));
        fh_rig_run(rig, 3);
        cr_assert_eq(fh_seat_corrected_only_by(seat, FH_CAUSE_WORLD_CHANGE), 1);
        cr_assert_lt(fh_metres(fh_seat_position(seat).z), -10);
        fh_rig_destroy(rig);
    }
}

Test(causes, a_world_that_changes_every_tick_is_still_reconciled) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, FH_LOSSY);
    seat->input.move = north;
    for (int i = 0; i < 400; i++) {
        fh_setting speed = {"max_speed", i % 3 ? "3" : "5"};
        cr_assert(fh_world_set(fh_server_world(rig->server), 0, 0, speed, NULL));
        fh_rig_run(rig, 1.0 / 60);
    }
    cr_assert_gt(fh_seat_corrected_only_by(seat, FH_CAUSE_WORLD_CHANGE), 20);
    fh_rig_destroy(rig);
}

Test(causes, changes_to_the_world_arrive_over_an_awful_link_before_the_history_runs_out) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR_WITH(DOOR, ""));
    fh_seat *seat = fh_rig_join(rig, "awful");
    for (int i = 0; i < 30; i++) {
        cr_assert(fh_world_switch_solid(fh_server_world(rig->server), 0, "door", i % 2, NULL));
        fh_rig_run(rig, 2);
    }
    cr_assert_eq(seat->corrections.count, 0);
    fh_rig_destroy(rig);
}

static int corrections_in_a_collision(bool predict_remotes) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    for (int i = 0; i < 2; i++) {
        fh_seat *seat = fh_rig_seat(rig, "rtt=150");
        seat->def.predict_remotes = predict_remotes;
        fh_rig_connect(seat);
        fh_rig_settle(rig);
    }
    rig->seats[0].input.move = fh_vec(1, 0, 0);
    rig->seats[1].input.move = fh_vec(-1, 0, 0);
    fh_rig_run(rig, 3);
    int count = fh_seat_corrected_only_by(&rig->seats[0], FH_CAUSE_PAWN_CONTACT);
    fh_rig_destroy(rig);
    return count;
}

Test(causes, a_collision_is_pawn_contact_unless_the_other_pawn_is_predicted) {
    cr_assert_gt(corrections_in_a_collision(false), 2);
    cr_assert_eq(corrections_in_a_collision(true), 0);
}

static void move_target(fh_seat *seat) {
    fh_point target = fh_point_at(fh_rig_now(seat->rig), 50, 50);
    cr_assert(fh_server_target(seat->rig->server, fh_seat_pawn(seat), &target, NULL));
}

static void change_swimming(fh_seat *seat) {
    fh_setting speed = {"swim_speed", fh_rig_tick(seat->rig) % 2 ? "2" : "3"};
    cr_assert(fh_world_set(fh_server_world(seat->rig->server), 0, 0, speed, NULL));
}

Test(causes, a_target_that_nobody_chases_or_a_setting_that_nobody_uses_takes_no_blame) {
    void (*const bystanders[])(fh_seat *) = {move_target, change_swimming};
    for (int i = 0; i < FH_COUNT(bystanders); i++) {
        fh_rig *rig = fh_rig_hosting(FH_FLOOR);
        fh_seat *seat = fh_rig_join(rig, "rtt=150");
        fh_server_spawn(rig->server, NULL, fh_point_at(0, 0, -3), 0, NULL);
        seat->input.move = north;
        seat->after_frame = bystanders[i];
        fh_rig_run(rig, 3);
        cr_assert_gt(fh_seat_corrected_only_by(seat, FH_CAUSE_PAWN_CONTACT), 2);
        fh_rig_destroy(rig);
    }
}

/* Each step's target takes a dozen bytes of a snapshot. */
static void throw_target_about(fh_seat *seat) {
    double far = fh_rig_tick(seat->rig) % 2 ? 3000 : -3000;
    fh_point target = fh_point_at(far, far, far);
    cr_assert(fh_server_target(seat->rig->server, fh_seat_pawn(seat), &target, NULL));
}

static void surprise_in_an_outage(int tick_rate, double seconds, void (*after_frame)(fh_seat *),
                                  fh_cause cause) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.tick_rate = tick_rate;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "lan");
    seat->frame_seconds = 1.0 / tick_rate;
    seat->after_frame = after_frame;
    fh_machine_block(seat->machine, FH_DOWN, seconds);
    fh_rig_effect(rig, fh_seat_pawn(seat), 0, &fh_effect_launch, &upward);
    fh_rig_run(rig, seconds + 1);
    cr_assert_eq(fh_seat_corrected_only_by(seat, cause), 1);
    fh_rig_destroy(rig);
}

Test(causes, evidence_that_was_trimmed_to_fit_is_unproved_and_only_a_long_gap_is_a_resync) {
    surprise_in_an_outage(128, 1.5, NULL, FH_CAUSE_SERVER_EFFECT);
    surprise_in_an_outage(128, 1.5, throw_target_about, FH_CAUSE_UNPROVED);
    /* At this rate the client's history outlasts the server's. */
    surprise_in_an_outage(128, 2.5, NULL, FH_CAUSE_RESYNC);
}

Test(causes, a_wrong_guess_while_joining_is_counted_apart) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_seat(rig, "rtt=400");
    fh_rig_connect(seat);
    fh_rig_await(seat, FH_CLIENT_PLAYING, 10);
    uint64_t before = fh_seat_stats(seat).joining_mismatches;
    fh_rig_effect(rig, fh_seat_pawn(seat), 0, &fh_effect_launch, &upward);
    fh_rig_settle(rig);
    cr_assert_eq(fh_seat_stats(seat).joining_mismatches, before + 1);
    cr_assert_eq(fh_seat_stats(seat).corrections, 0);
    fh_rig_destroy(rig);
}

/* A crowd on a lossy link, so that honest corrections never stop. */
static fh_seat *join_a_crush(fh_rig *rig) {
    fh_seat *seat = fh_rig_join(rig, "rtt=150,jitter=20,loss=10");
    fh_rig_teleport(rig, fh_seat_pawn(seat), 0, 0, -2);
    seat->input.move = north;
    for (int i = 0; i < 3; i++) {
        fh_pawn_id pusher = fh_server_spawn(rig->server, NULL, fh_point_at(0, 0, i), 0, NULL);
        cr_assert(fh_server_input(rig->server, pusher, &(fh_input){.move = north}, NULL));
    }
    return seat;
}

static void jostle(fh_seat *seat, int times) {
    for (int i = 0; i < times; i++) {
        fh_rig_effect(seat->rig, fh_seat_pawn(seat), 0, &fh_effect_velocity,
                      &(fh_impulse){.velocity = {0, 0, 3}});
        fh_rig_run(seat->rig, 0.05);
    }
}

typedef struct dump_check {
    int dumps;
    bool reproduces;
} dump_check;

static void check_dump(void *user, const fh_desync *desync) {
    dump_check *check = user;
    fh_workspace *workspace = fh_workspace_create(0, NULL);
    fh_state state = *desync->confirmed;
    for (int i = 0; i < desync->tick_count; i++) {
        fh_step_result result;
        fh_step_pawn(desync->world, workspace, desync->pawn, &state, &desync->commands[i],
                     &desync->externals[i], &result);
    }
    fh_workspace_destroy(workspace);
    fh_layout layout = fh_state_layout(fh_world_rules(desync->world));
    check->dumps++;
    check->reproduces = fh_words_differ(layout, state.words, desync->actual->words) < 0;
}

Test(causes, many_corrections_raise_no_alarm_and_one_flipped_bit_raises_exactly_one) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR_WITH(DOOR, ""));
    fh_seat *seat = join_a_crush(rig);
    dump_check check = {0};
    fh_client_add_probe(seat->client, &(fh_client_probe){.desynced = check_dump, .user = &check});
    jostle(seat, 100);
    fh_client_stats stats = fh_seat_stats(seat);
    cr_assert_gt(stats.corrections, 80);
    cr_assert_gt(stats.corrections_by_cause[FH_CAUSE_PAWN_CONTACT], 0);
    for (uint64_t flips = 0; flips < 5; flips++) {
        cr_assert_eq(fh_seat_stats(seat).corrections_by_cause[FH_CAUSE_UNEXPLAINED], flips);
        fh_client_disturb(seat->client);
        jostle(seat, 21);
    }
    cr_assert(check.dumps == 5 && check.reproduces);
    fh_rig_destroy(rig);
}

static void forget_velocity(void *user, fh_tick tick, fh_state *state) {
    (void)user;
    state->core.velocity[2] = tick % 40 == 0 ? 1 : state->core.velocity[2];
}

Test(causes, a_planted_bug_is_not_blamed_on_contact_or_loss) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR_WITH(DOOR, ""));
    fh_seat *seat = join_a_crush(rig);
    fh_client_add_probe(seat->client, &(fh_client_probe){.predicted = forget_velocity});
    jostle(seat, 100);
    cr_assert_geq(fh_seat_stats(seat).corrections_by_cause[FH_CAUSE_UNEXPLAINED], 6);
    fh_rig_destroy(rig);
}

static void count_rollback(void *user, const fh_pawn *pawn, fh_tick_info info) {
    *(int *)user += pawn->is_local && pawn->mode == &fh_mode_mantling && info.first_resimulated;
}

/* A neighbour that keeps changing its mind forces a rollback at every snapshot, which is every
 * tick here. */
Test(causes, a_mantle_is_the_same_after_a_rollback_to_each_of_its_ticks) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.snapshot_rate = 60;
    fh_rig_start(rig, FH_FLOOR_WITH(LEDGE, ""));
    fh_pawn_id fidget = fh_server_spawn(rig->server, NULL, fh_point_at(0, 0, 3), 0, NULL);
    int rollbacks_in_mantle = 0;
    fh_seat *seat = fh_rig_seat(rig, "rtt=150");
    seat->def.predict_remotes = true;
    seat->def.hooks = (fh_hooks){.after_rollback = count_rollback, .user = &rollbacks_in_mantle};
    fh_rig_connect(seat);
    fh_rig_settle(rig);
    seat->input.jump = true;
    for (int tick = 0; tick < 120; tick++) {
        fh_server_input(rig->server, fidget, &(fh_input){.view_yaw = (float)tick}, NULL);
        fh_rig_run(rig, 1.0 / 60);
    }
    cr_assert_float_eq(fh_metres(fh_seat_position(seat).y), 1.5, 0.03);
    cr_assert_geq(rollbacks_in_mantle, 40);
    cr_assert_eq(seat->corrections.count, 0);
    const fh_event_type *types[] = {&fh_event_mantle_start, &fh_event_mantle_end};
    for (int i = 0; i < FH_COUNT(types); i++) {
        for (fh_certainty how = FH_EVENT_FINAL; how <= FH_EVENT_CANCELLED; how++) {
            cr_assert_eq(fh_count_events(&seat->events, fh_seat_pawn(seat), types[i], how),
                         how == FH_EVENT_PREDICTED || how == FH_EVENT_CONFIRMED);
        }
    }
    fh_rig_destroy(rig);
}
