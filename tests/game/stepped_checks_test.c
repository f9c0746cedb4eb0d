/* Objects with a step under the checks and the other back end: faults, the sync test, the soak,
 * replays and desync dumps. */
#include "tests/support/rocket.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/desync.h>
#include <foothold/recording.h>
#include <foothold/replay.h>
#include <foothold/solo.h>
#include <foothold/test.h>
#include <stdio.h>
#include <string.h>

static char logged[8192];

static void keep_line(void *user, fh_log_level level, const char *line) {
    (void)user, (void)level;
    size_t used = strlen(logged);
    (void)snprintf(logged + used, sizeof logged - used, "%s\n", line);
}

static const fh_logger logger = {keep_line};

/* ---- Faults ---- */

/* Two shots, after which the match goes on as ever. Returns the blasts that the server had. */
static int fire_twice(fh_rig *rig, const char *fault) {
    rig->def.logger = logger;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=100");
    for (int i = 0; i < 2; i++) {
        fh_seat_fire(seat, 0, 10);
        fh_rig_run(rig, 0.1);
    }
    fh_rig_run(rig, 2);
    fh_assert_contains(logged, fault);
    int blasts =
        fh_count_events(&rig->events, fh_seat_pawn(seat), &fh_rocket_blast, FH_EVENT_FINAL);
    cr_assert_eq(
        fh_count_events(&seat->events, fh_seat_pawn(seat), &fh_rocket_blast, FH_EVENT_CONFIRMED),
        blasts);
    cr_assert(seat->corrections.count == 0 && fh_client_game_statistics(seat->client).objects == 0);
    cr_assert_eq(fh_server_objects(rig->server, NULL, &(fh_object){0}, 1), 0);
    fh_rig_destroy(rig);
    return blasts;
}

Test(stepped_faults, too_many_spawns_in_a_tick) {
    fh_quirks.extra_spawns = 20;
    cr_assert_eq(fire_twice(fh_rocket_rig(1), "rocket: too many spawns in one tick"), 16);
}

Test(stepped_faults, a_full_table) {
    fh_rig *rig = fh_rocket_rig(1);
    rig->def.max_objects = 1;
    cr_assert_eq(fire_twice(rig, "rocket: there is no room for another object"), 1);
}

static void spoil(fh_rocket *rocket) {
    rocket->velocity.x = NAN;
}

Test(stepped_faults, a_nan_in_a_spawn) {
    fh_quirks.on_fire = spoil;
    cr_assert_eq(fire_twice(fh_rocket_rig(1), "velocity: an object's field is not finite"), 0);
}

static void spoil_once(fh_object_step *step, fh_rocket *rocket) {
    (void)step;
    if (rocket->ticks_left == 50) {
        spoil(rocket);
    }
}

Test(stepped_faults, a_nan_from_its_step) {
    fh_quirks.on_step = spoil_once;
    cr_assert_eq(fire_twice(fh_rocket_rig(1), "cast: a cast is not finite"), 2);
}

static void flood(fh_object_step *step, fh_rocket *rocket) {
    for (int i = 0; rocket->ticks_left == 50 && i < 20; i++) {
        fh_object_order(step, step->owner, &(fh_order){&fh_effect_velocity});
    }
}

Test(stepped_faults, too_many_orders) {
    fh_quirks.on_step = flood;
    cr_assert_eq(fire_twice(fh_rocket_rig(1), "velocity: too many orders for one pawn"), 2);
}

Test(stepped_faults, a_type_with_no_position_is_refused) {
    fh_object_type nowhere = fh_rocket_type;
    nowhere.table.fields++;
    nowhere.table.field_count--;
    fh_rules *rules = fh_rules_create(NULL);
    fh_error error;
    cr_assert_not(fh_rules_add_object(rules, &nowhere, &error));
    fh_assert_contains(error.message, "with a step, it needs an FH_FIELD_POINT");
    fh_rules_destroy(rules);
}

/* ---- The sync test and the soak ---- */

static void shoot(void *user, fh_test_player *player, const fh_pawn *pawn, fh_input *input) {
    (void)user;
    fh_tick tick = fh_world_tick(pawn->world);
    input->view_pitch = tick / 30 % 2 ? -80 : -5;
    fh_rocket_trigger trigger = {tick % 30 == 15 && fh_test_player_may_press(player)};
    cr_assert(fh_test_player_input(player, &fh_rocket_trigger_block, &trigger));
}

static fh_test_def test_def(void) {
    static const char *const require[] = {"events.blast>=10", "events.launch>=5", NULL};
    fh_test_def def = fh_test_defaults();
    def.rules = fh_rocket_rules();
    def.players = 3;
    def.duration = 4;
    def.bot = shoot;
    def.require = require;
    def.logger = logger;
    def.check_geometry = false;
    return def;
}

Test(stepped_checks, a_pure_step_passes_the_sync_test_and_a_soak) {
    fh_test_def def = test_def();
    def.report_path = fh_test_path("report.json");
    fh_error error;
    cr_assert(fh_synctest(&def, &error), "%s", error.message);
    cr_assert(fh_soak(&def, &error), "%s", error.message);
    fh_assert_contains(fh_test_read(def.report_path, NULL), "\"object_effect\"");
}

static void assert_caught(const char *field) {
    fh_test_def def = test_def();
    fh_error error;
    cr_assert_not(fh_synctest(&def, &error));
    fh_assert_contains(error.message, field);
    def.report_path = fh_test_path("report.json");
    cr_assert_not(fh_soak(&def, &error));
    fh_assert_contains(error.message, field);
    fh_assert_contains(logged, "unexplained");
}

static void drift(fh_object_step *step, fh_rocket *rocket) {
    static int calls;
    (void)step;
    rocket->position.x += calls++ % 7;
}

Test(stepped_checks, an_impure_step_fails_the_sync_test_and_is_unexplained_in_a_soak) {
    fh_quirks.on_step = drift;
    assert_caught("rocket.position.x");
}

static float waver(const fh_object_step *step) {
    static int calls;
    (void)step;
    return 5 + (float)(calls++ % 7) / 4;
}

Test(stepped_checks, so_is_one_whose_orders_alone_are_impure) {
    fh_quirks.blast_speed = waver;
    assert_caught("launch");
}

Test(stepped_checks, a_fault_in_its_step_fails_both) {
    fh_quirks.on_step = spoil_once;
    fh_test_def def = test_def();
    def.level = fh_test_level(FH_FLOOR);
    fh_error error;
    cr_assert_not(fh_synctest(&def, &error));
    fh_assert_contains(error.message, "a cast is not finite");
    cr_assert_not(fh_soak(&def, &error));
    fh_assert_contains(error.message, "a cast is not finite");
    fh_level_destroy((fh_level *)def.level);
}

/* ---- Replays and desync dumps ---- */

static const fh_world *server_world;

static void drift_on_the_server(fh_object_step *step, fh_rocket *rocket) {
    rocket->position.x += step->world == server_world && rocket->ticks_left == 80;
}

Test(stepped_checks, a_server_that_steps_it_differently_is_unexplained_and_dumped) {
    fh_quirks.on_step = drift_on_the_server;
    fh_rig *rig = fh_rocket_rig(1);
    fh_rig_start(rig, FH_FLOOR);
    server_world = fh_server_world(rig->server);
    fh_seat *seat = fh_rig_join(rig, "rtt=100");
    fh_desync_saver *saver = fh_desync_saver_create(seat->client, fh_test_path(""), logger, NULL);
    fh_seat_fire(seat, 0, 10);
    fh_rig_run(rig, 1);
    cr_assert_eq(fh_seat_corrected_only_by(seat, FH_CAUSE_UNEXPLAINED), 1);
    const fh_correction *correction = seat->corrections.items;
    cr_assert_str_eq(correction->field, "rocket.position.x");
    const char *path = fh_test_path(fh_test_format("desync-1-%d.replay", (int)correction->tick));
    fh_rig_destroy(rig);
    fh_desync_saver_destroy(saver);
    server_world = NULL;

    fh_error error;
    cr_assert_not(fh_replay_verify(path, fh_rocket_rules(), logger, &error));
    fh_assert_contains(error.message, "rocket.position.x differs: client 0, server 0.000122");
    fh_assert_contains(logged, "the client's state, so the server stepped differently");
}

/* A hit, a rocket jump, and a rocket that the game adds and then turns. */
static const char *record(void) {
    fh_rig *rig = fh_rocket_rig(1);
    fh_rig_start(rig, FH_FLOOR);
    const char *path = fh_test_path("rockets.replay");
    fh_seat *shooter = fh_rig_join(rig, "lan"), *victim = fh_rig_join(rig, "lan");
    fh_recording *recording = fh_recording_create(rig->server, path, logger, NULL);
    fh_seat_fire(shooter, -90, 0);
    fh_rocket added = {fh_point_at(5, 9, 5), {0, 1, 0}, 400};
    fh_object_id id =
        fh_server_add_object(rig->server, &(fh_new_object){&fh_rocket_type, &added}, NULL);
    fh_rig_run(rig, 0.7);
    added.velocity.y = -20;
    cr_assert(fh_server_set_object(rig->server, id, &added, NULL));
    fh_seat_fire(shooter, 0, -89);
    fh_rig_run(rig, 0.7);
    cr_assert_eq(fh_seat_corrected_only_by(victim, FH_CAUSE_OBJECT_EFFECT), 1);
    fh_rig_destroy(rig);
    fh_recording_destroy(recording);
    return path;
}

static float weaker(const fh_object_step *step) {
    (void)step;
    return 5;
}

static void slower(fh_rocket *rocket) {
    rocket->ticks_left--;
}

static void assert_differs(const char *path, fh_rocket_quirks quirks, const char *part) {
    fh_error error;
    fh_quirks = quirks;
    cr_assert_not(fh_replay_verify(path, fh_rocket_rules(), logger, &error));
    fh_assert_contains(error.message, part);
}

Test(stepped_checks, a_replay_verifies_their_spawns_steps_and_orders) {
    const char *path = record();
    fh_error error;
    cr_assert(fh_replay_verify(path, fh_rocket_rules(), logger, &error), "%s", error.message);
    assert_differs(path, (fh_rocket_quirks){.on_fire = slower}, "rocket.ticks_left differs");
    assert_differs(path, (fh_rocket_quirks){.on_step = drift}, "rocket.position.x differs");
    assert_differs(path, (fh_rocket_quirks){.blast_speed = weaker}, "an object's order to pawn 2");
}

static void assert_plays_three_blasts(const char *path) {
    fh_error error;
    fh_replay_player *player = fh_replay_player_create(path, fh_rocket_rules(), &error);
    cr_assert_not_null(player, "%s", error.message);
    int blasts = 0, most = 0;
    for (const fh_replay_frame *frame; (frame = fh_replay_player_next(player, &error));) {
        most = frame->object_count > most ? frame->object_count : most;
        for (const fh_event *event = frame->events; event < frame->events + frame->event_count;
             event++) {
            fh_point at;
            if (fh_event_read(event, &fh_rocket_blast, &at)) {
                const fh_replay_object_news *end = &frame->news[0];
                cr_assert(end->news == FH_OBJECT_REMOVED && end->object.id == event->object);
                cr_assert_arr_eq(&at, end->object.data, sizeof at);
                blasts++;
            }
        }
    }
    cr_assert(error.status == FH_OK && blasts == 3 && most == 2, "%d, %d", blasts, most);
    fh_replay_player_destroy(player);
}

Test(stepped_checks, a_replay_shows_them_and_their_events) {
    assert_plays_three_blasts(record());
    assert_plays_three_blasts(FH_TEST_SAMPLE("rockets-v2.replay"));
}

/* ---- The standalone back end ---- */

Test(stepped_checks, with_no_network_a_rocket_flies_smoothly_and_throws_a_pawn) {
    fh_solo_def def = fh_solo_defaults();
    fh_level *level = fh_test_level(FH_FLOOR);
    def.level = level;
    def.rules = fh_rocket_rules();
    fh_solo *solo = fh_solo_create(&def, NULL);
    fh_level_destroy(level);
    fh_pawn_id shooter = fh_solo_spawn(solo, fh_point_at(0, 0, 0), 0, NULL);
    fh_pawn_id victim = fh_solo_spawn(solo, fh_point_at(0, 0, -12), 0, NULL);
    cr_assert(fh_solo_input_block(solo, shooter, &fh_rocket_trigger_block,
                                  &(fh_rocket_trigger){true}, NULL));
    double last = 0;
    int frames = 0;
    fh_object drawn = {0};
    for (int frame = 0; frame < 200; frame++) {
        fh_solo_update(solo, frame / 240.0);
        if (fh_solo_objects(solo, &fh_rocket_type, &drawn, 1) == 1) {
            double gone = -fh_metres(((const fh_rocket *)drawn.data)->position.z);
            cr_assert(gone >= last && gone - last < 1.01 * FH_ROCKET_SPEED / 240);
            last = gone;
            frames++;
        }
    }
    cr_assert(frames > 110 && frames < 130 && last > 11.4, "%d, %g", frames, last);
    cr_assert(drawn.owner == shooter && drawn.cause == &fh_rocket_fired);
    int blasts = 0, launches = 0;
    for (fh_event event; fh_solo_next_event(solo, &event);) {
        blasts += event.type == &fh_rocket_blast && event.object == drawn.id;
        launches += event.type == &fh_event_launch && event.pawn == victim;
    }
    cr_assert(blasts == 1 && launches == 1);
    fh_solo_destroy(solo);
}
