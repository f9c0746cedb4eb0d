/* Predicting other pawns, of a game whose fields are partly secret. */
#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <foothold/mover.h>

typedef struct pace {
    float open, secret; /* the speed is multiplied by both */
    bool is_hurried;    /* shared, and worked out from the secret */
} pace;

static const fh_field pace_fields[] = {
    {FH_FIELD(pace, open, FH_FIELD_FLOAT), .flags = FH_FIELD_MOVEMENT},
    {FH_FIELD(pace, secret, FH_FIELD_FLOAT)},
    {FH_FIELD(pace, is_hurried, FH_FIELD_BOOL), .flags = FH_FIELD_SHARED}};
static const fh_field secret_fields[] = {{FH_FIELD(pace, secret, FH_FIELD_FLOAT)}};
static const fh_field open_fields[] = {
    {FH_FIELD(pace, open, FH_FIELD_FLOAT), .flags = FH_FIELD_MOVEMENT}};
static const pace usual = {1, 1};
static const fh_block pace_block = {"pace", FH_TABLE(pace, pace_fields), &usual};

static void set_pace(fh_step *step, const void *data) {
    *(pace *)fh_step_block(step, &pace_block) = *(const pace *)data;
}

static void keep_pace(fh_step *step, fh_wish *wish) {
    pace *own = fh_step_block(step, &pace_block);
    own->is_hurried = own->secret > 1;
    wish->drift = fh_add_scaled(wish->drift, fh_flat(wish->velocity), own->open * own->secret - 1);
}

static bool drift_east(fh_step *step, fh_instance *move, fh_wish *wish) {
    (void)step;
    wish->drift.x = ((const pace *)move->data)->open;
    return true;
}

static const fh_effect pace_effect = {"set_pace", FH_TABLE(pace, pace_fields), set_pace};
static const fh_adjuster pacing = {"pacing", keep_pace};
static const fh_tag marked = {"marked"};
static const fh_modifier mark = {"mark", FH_TABLE(pace, secret_fields), {&marked}};
static const fh_move wind = {"wind", FH_TABLE(pace, open_fields), .mix = FH_MIX_ADD,
                             .propose = drift_east};

static fh_rules *rules;
static fh_rig *rig;
static fh_seat *watcher, *runner; /* 10 m apart along X */

static fh_seat *join(const char *link) {
    fh_seat *seat = fh_rig_seat(rig, link);
    seat->def.rules = rules;
    seat->def.predict_remotes = true;
    fh_rig_connect(seat);
    fh_client_audit(seat->client);
    fh_rig_settle(rig);
    return seat;
}

static void start(const char *watchers_link, const char *runners_link, pace runners) {
    fh_error error;
    rules = fh_rules_create(&error);
    cr_assert(fh_rules_add_state(rules, &pace_block, &error) &&
                  fh_rules_add_effect(rules, &pace_effect, &error) &&
                  fh_rules_add_adjuster(rules, &pacing, &error) &&
                  fh_rules_add_tag(rules, &marked, &error) &&
                  fh_rules_add_modifier(rules, &mark, &error) &&
                  fh_rules_add_move(rules, &wind, &error),
              "%s", error.message);
    rig = fh_rig_create(1);
    rig->def.rules = rules;
    fh_rig_start(rig, FH_FLOOR);
    watcher = join(watchers_link);
    runner = join(runners_link);
    fh_pawn_id pawn = fh_seat_pawn(runner);
    fh_rig_effect(rig, pawn, fh_server_safe_tick(rig->server, pawn), &pace_effect, &runners);
    fh_rig_run(rig, 2);
}

static void stop(void) {
    fh_rig_destroy(rig);
    fh_rules_destroy(rules);
}

TestSuite(neighbours, .fini = stop);

static int corrections_when_run_into(void) {
    runner->input.move = fh_vec(-1, 0, 0);
    fh_rig_run(rig, 3);
    cr_assert_lt(fh_metres(fh_seat_position(watcher).x), -0.1, "it was never pushed");
    return fh_seat_corrected_only_by(watcher, FH_CAUSE_PAWN_CONTACT);
}

Test(neighbours, a_field_that_is_marked_is_predicted_and_a_secret_is_taken_at_its_default) {
    start("rtt=150", "rtt=150", (pace){1.5F, 1});
    cr_assert_eq(corrections_when_run_into(), 0);
}

Test(neighbours, a_secret_that_changes_a_bump_is_a_proved_pawn_contact) {
    start("rtt=150", "rtt=150", (pace){1, 0.7F});
    cr_assert_gt(corrections_when_run_into(), 0);
}

Test(neighbours, and_hides_no_desync_of_the_own_pawn) {
    start("rtt=150", "rtt=150", (pace){1, 0.7F});
    runner->input.move = fh_vec(-1, 0, 0);
    for (int i = 0; i < 300 && watcher->corrections.count == 0; i++) {
        fh_rig_run(rig, 0.01);
    }
    cr_assert(fh_client_disturb(watcher->client));
    fh_rig_run(rig, 1);
    fh_client_stats stats = fh_seat_stats(watcher);
    cr_assert_gt(stats.corrections_by_cause[FH_CAUSE_PAWN_CONTACT], 0);
    cr_assert_eq(stats.corrections_by_cause[FH_CAUSE_UNEXPLAINED], 1);
}

static void give(fh_order order) {
    fh_pawn_id pawn = fh_seat_pawn(runner);
    cr_assert(
        fh_server_order(rig->server, pawn, fh_server_safe_tick(rig->server, pawn), &order, NULL));
}

Test(neighbours, a_move_whose_data_is_marked_is_predicted) {
    start("rtt=150", "rtt=150", usual);
    give((fh_order){.move = &wind, .data = &(pace){-4}, .duration = FH_UNTIL_CANCELLED});
    fh_rig_run(rig, 4);
    cr_assert_lt(fh_metres(fh_seat_position(watcher).x), -0.1);
    cr_assert_eq(watcher->corrections.count, 0);
}

static void see_only_what_is_shared(fh_seat *seat) {
    fh_pawn pawn;
    pace seen;
    cr_assert(fh_seat_sees(seat, fh_seat_pawn(runner), &pawn));
    cr_assert(fh_client_predicts(seat->client, pawn.id) && fh_pawn_read(&pawn, &pace_block, &seen));
    cr_assert(seen.open == 0.5F && seen.secret == 0 && seen.is_hurried);
    cr_assert(fh_pawn_has_tag(&pawn, &marked));
}

Test(neighbours, what_a_secret_decides_is_drawn_as_the_server_told_it) {
    start("rtt=150", "rtt=150", (pace){0.5F, 2});
    give((fh_order){.modifier = &mark});
    fh_rig_teleport(rig, fh_seat_pawn(runner), 3, 0, 0);
    fh_rig_run(rig, 1);
    uint64_t rollbacks = fh_seat_stats(watcher).rollbacks;
    watcher->after_frame = see_only_what_is_shared;
    fh_rig_run(rig, 1);
    cr_assert_eq(fh_seat_stats(watcher).rollbacks, rollbacks, "a pawn at rest was rolled back");
}

/* The runner's jitter makes it send its inputs further ahead than the watcher predicts. */
Test(neighbours, inputs_that_wait_at_the_server_foretell_a_change_of_mind) {
    start("lan", "rtt=200,jitter=60", usual);
    fh_rig_teleport(rig, fh_seat_pawn(runner), 0.7, 0, 0);
    fh_rig_run(rig, 5);
    for (int i = 0; i < 20; i++) {
        fh_vec3 away = fh_between(fh_seat_position(watcher), fh_seat_position(runner));
        runner->input.move = fh_scale(fh_unit(away), i % 3 == 2 ? 1 : -1);
        fh_rig_run(rig, 0.15);
    }
    cr_assert_lt(fh_metres(fh_seat_position(watcher).x), -0.3);
    cr_assert_eq(watcher->corrections.count, 0);
}
