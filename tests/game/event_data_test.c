/* Events that carry a table of fields, in every place that an event reaches. */
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/recording.h>
#include <foothold/replay.h>
#include <foothold/solo.h>
#include <foothold/test.h>
#include <string.h>

typedef struct mark {
    fh_point place;
    fh_vec3 velocity;
    const fh_mode *mode;
    int32_t tick;
} mark;

static const fh_field mark_fields[] = {{FH_FIELD(mark, place, FH_FIELD_POINT)},
                                       {FH_FIELD(mark, velocity, FH_FIELD_VEC3)},
                                       {FH_FIELD(mark, mode, FH_FIELD_MODE)},
                                       {FH_FIELD(mark, tick, FH_FIELD_INT)}};
static const fh_event_type marked = {"marked", .data = FH_TABLE(mark, mark_fields)};

static int marks_a_tick; /* beside those of a dash */
static float noise;      /* what no step may depend on */
static bool is_noisy;

/* For a dash in the positive half of the floor. */
static void leave_mark(fh_step *step) {
    bool dashes = fh_step_input(step)->dash && fh_step_position(step).z > -FH_GRID;
    fh_step_input(step)->dash = false;
    for (int i = 0; i < dashes + marks_a_tick; i++) {
        noise += (float)is_noisy;
        mark made = {fh_step_position(step), fh_vec(0.1F + noise, 0.2F, 0.3F), fh_step_mode(step),
                     (int32_t)fh_step_tick(step)};
        fh_step_emit_data(step, &marked, &made);
    }
}

static void stamp(fh_step *step, const void *data) {
    fh_step_emit_data(step, &marked, data);
}

static const fh_effect stamping = {"stamp", FH_TABLE(mark, mark_fields), stamp};

static fh_rules *rules;

static void set_up(void) {
    static const fh_adjuster marking = {"marking", .before = leave_mark};
    rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_event(rules, &marked, NULL) &&
              fh_rules_add_adjuster(rules, &marking, NULL) &&
              fh_rules_add_effect(rules, &stamping, NULL));
}

static void tear_down(void) {
    fh_rules_destroy(rules);
}

TestSuite(event_data, .init = set_up, .fini = tear_down);

static fh_rig *host(void) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.rules = rules;
    fh_rig_start(rig, FH_FLOOR);
    return rig;
}

/* Of the only such event. */
static mark only_mark(const fh_list *events, fh_certainty certainty) {
    mark found = {0};
    int count = 0;
    for (const fh_event *event = events->items;
         event < (const fh_event *)events->items + events->count; event++) {
        count += event->certainty == certainty && fh_event_read(event, &marked, &found);
    }
    cr_assert_eq(count, 1, "%d events of certainty %d", count, certainty);
    return found;
}

static void assert_mark_at(mark made, double x, double z) {
    cr_assert(made.place.x == x * FH_GRID && made.place.z == z * FH_GRID, "at %d, %d", made.place.x,
              made.place.z);
    cr_assert(made.velocity.x == 0.1F && made.velocity.z == 0.3F && made.mode == &fh_mode_walking);
}

Test(event_data, it_reaches_the_owner_the_server_and_other_players) {
    fh_rig *rig = host();
    fh_seat *other = fh_rig_join(rig, FH_LOSSY), *seat = fh_rig_join(rig, "rtt=150");
    seat->input.dash = true;
    fh_rig_run(rig, 2);
    const mark marks[] = {
        only_mark(&rig->events, FH_EVENT_FINAL), only_mark(&seat->events, FH_EVENT_PREDICTED),
        only_mark(&seat->events, FH_EVENT_CONFIRMED), only_mark(&other->events, FH_EVENT_FINAL)};
    for (int i = 0; i < FH_COUNT(marks); i++) {
        assert_mark_at(marks[i], 10, 0);
        cr_assert(marks[i].tick > 0 && marks[i].tick == marks[0].tick);
    }
    fh_rig_destroy(rig);
}

Test(event_data, the_server_sends_values_of_its_own_through_an_effect) {
    fh_rig *rig = host();
    fh_seat *other = fh_rig_join(rig, FH_LOSSY), *seat = fh_rig_join(rig, "rtt=150");
    const mark given = {fh_point_at(-3, 0, 8), {0.1F, 0.2F, 0.3F}, &fh_mode_walking};
    fh_rig_effect(rig, fh_seat_pawn(seat), 0, &stamping, &given);
    fh_rig_run(rig, 2);
    assert_mark_at(only_mark(&rig->events, FH_EVENT_FINAL), -3, 8);
    assert_mark_at(only_mark(&seat->events, FH_EVENT_FINAL), -3, 8);
    assert_mark_at(only_mark(&other->events, FH_EVENT_FINAL), -3, 8);
    fh_rig_destroy(rig);
}

static fh_seat *dash_as_the_server_moves_it(fh_rig *rig, double z) {
    fh_seat *seat = fh_rig_join(rig, "rtt=200");
    fh_rig_teleport(rig, fh_seat_pawn(seat), 5, 0, z);
    seat->input.dash = true;
    fh_rig_run(rig, 2);
    assert_mark_at(only_mark(&seat->events, FH_EVENT_PREDICTED), 0, 0);
    return seat;
}

Test(event_data, a_confirmed_one_has_the_servers_values) {
    fh_rig *rig = host();
    assert_mark_at(only_mark(&dash_as_the_server_moves_it(rig, 7)->events, FH_EVENT_CONFIRMED), 5,
                   7);
    fh_rig_destroy(rig);
}

Test(event_data, a_cancelled_one_has_the_predicted_values) {
    fh_rig *rig = host();
    assert_mark_at(only_mark(&dash_as_the_server_moves_it(rig, -7)->events, FH_EVENT_CANCELLED), 0,
                   0);
    cr_assert_eq(fh_count_events(&rig->events, 1, &marked, FH_EVENT_FINAL), 0);
    fh_rig_destroy(rig);
}

Test(event_data, more_of_them_than_fit_a_snapshot_hold_up_no_pawn) {
    marks_a_tick = 4;
    fh_rig *rig = host();
    fh_seat *seat = fh_rig_join(rig, "rtt=200");
    fh_pawn_id runner = fh_server_spawn(rig->server, "runner", fh_point_at(5, 0, 0), 0, NULL);
    cr_assert(fh_server_input(rig->server, runner, &(fh_input){.move = {0, 0, 1}}, NULL));
    fh_rig_run(rig, 4);
    fh_pawn drawn, real;
    cr_assert(fh_seat_sees(seat, runner, &drawn) && fh_server_pawn(rig->server, runner, &real));
    cr_assert_lt(fh_length(fh_between(drawn.position, real.position)), 3);
    cr_assert_eq(seat->corrections.count, 0);
    fh_rig_destroy(rig);
}

static void keep_warning(void *user, fh_log_level level, const char *line) {
    (void)level;
    *(const char **)user = fh_test_format("%s", line);
}

Test(event_data, it_reaches_the_standalone_back_end_and_a_nan_is_a_fault) {
    const char *warning = "";
    fh_solo_def def = fh_solo_defaults();
    fh_level *level = fh_test_level(FH_FLOOR);
    def.level = level;
    def.rules = rules;
    def.logger = (fh_logger){keep_warning, (void *)&warning};
    fh_solo *solo = fh_solo_create(&def, NULL);
    fh_pawn_id pawn = fh_solo_spawn(solo, fh_point_at(3, 0, 4), 0, NULL);
    mark made[2] = {0};
    for (int i = 0; i < 2; i++) {
        noise = i == 0 ? 0 : NAN;
        cr_assert(fh_solo_input(solo, pawn, &(fh_input){.dash = true}, NULL));
        fh_solo_tick(solo);
        for (fh_event event; fh_solo_next_event(solo, &event);) {
            cr_assert_eq(fh_event_read(&event, &marked, &made[i]), event.type == &marked);
        }
    }
    assert_mark_at(made[0], 3, 4);
    cr_assert(made[1].place.x == 3 * FH_GRID && made[1].velocity.x == 0);
    fh_assert_contains(warning, "velocity: an event's data is not finite");
    fh_solo_destroy(solo);
    fh_level_destroy(level);
}

static void assert_holds_a_mark(const char *path) {
    fh_error error = {0};
    fh_replay_player *player = fh_replay_player_create(path, rules, &error);
    cr_assert_not_null(player, "%s", error.message);
    int count = 0;
    for (const fh_replay_frame *frame; (frame = fh_replay_player_next(player, &error));) {
        for (int i = 0; i < frame->event_count; i++) {
            mark made;
            if (fh_event_read(&frame->events[i], &marked, &made)) {
                assert_mark_at(made, 5, 7);
                cr_assert_eq((fh_tick)made.tick, frame->events[i].tick);
                count++;
            }
        }
    }
    cr_assert(count == 1 && error.status == FH_OK, "%d marks: %s", count, error.message);
    fh_replay_player_destroy(player);
}

Test(event_data, a_replay_holds_it_and_checks_it) {
    fh_rig *rig = host();
    const char *path = fh_test_path("marks.replay");
    fh_recording *recording = fh_recording_create(rig->server, path, (fh_logger){0}, NULL);
    cr_assert_not_null(recording);
    dash_as_the_server_moves_it(rig, 7);
    fh_rig_destroy(rig);
    fh_recording_destroy(recording);
    assert_holds_a_mark(path);
    fh_error error;
    cr_assert(fh_replay_verify(path, rules, (fh_logger){0}, &error), "%s", error.message);
    noise = 1;
    cr_assert_not(fh_replay_verify(path, rules, (fh_logger){0}, &error));
    fh_assert_contains(error.message, "the events differ");
}

Test(event_data, a_replay_of_version_2_still_holds_it) {
    assert_holds_a_mark(FH_TEST_SAMPLE("events-v2.replay"));
}

Test(event_data, the_sync_test_names_a_field_that_does_not_repeat) {
    marks_a_tick = 1;
    fh_test_def test = fh_test_defaults();
    test.rules = rules;
    test.duration = 1;
    fh_error error;
    cr_assert(fh_synctest(&test, &error), "%s", error.message);
    is_noisy = true;
    cr_assert_not(fh_synctest(&test, &error));
    fh_assert_contains(error.message, "marked.velocity.x");
}

Test(event_data, too_large_a_table_is_refused) {
    static const fh_field points[] = {
        {"a", FH_FIELD_POINT, 0}, {"b", FH_FIELD_POINT, 12}, {"c", FH_FIELD_POINT, 24}};
    static const fh_event_type types[] = {{"many", .data = {36, points, 3}},
                                          {"wide", .data = {65, points, 1}}};
    for (int i = 0; i < FH_COUNT(types); i++) {
        fh_error error;
        cr_assert_not(fh_rules_add_event(rules, &types[i], &error));
        fh_assert_contains(error.message, "8 numbers in 64 bytes");
    }
}
