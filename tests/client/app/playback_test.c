#include "client/source/playback.h"
#include "platform/cli/game.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/game_server.h>
#include <foothold/parts.h>
#include <foothold/recording.h>

typedef struct viewing {
    fh_client_options options;
    fh_client_report report;
    fh_session_source *source;
    fh_playback *playback;
    double now;
} viewing;

/* Two players; the first ends with four seconds of walking north. Returns where it got to. */
static fh_point record(const char *path, const fh_rules *rules) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.rules = rules;
    fh_rig_start(rig, FH_FLOOR);
    for (int i = 0; i < 2; i++) {
        fh_seat *seat = fh_rig_seat(rig, "lan");
        seat->def.rules = rules;
        seat->def.name = i == 0 ? "ada" : "bo";
        fh_rig_connect(seat);
        fh_rig_settle(rig);
    }
    fh_recording *recording = fh_recording_create(rig->server, path, (fh_logger){0}, NULL);
    cr_assert_not_null(recording);
    rig->seats[0].input.move = fh_direction_vector(1);
    rig->seats[0].input.view_pitch = 45;
    fh_rig_run(rig, 4);
    fh_point end = fh_seat_position(&rig->seats[0]);
    fh_rig_destroy(rig);
    fh_recording_destroy(recording);
    return end;
}

static fh_point watch(viewing *seen, double seconds) {
    fh_source_update(seen->source, &(fh_input){0}, seen->now += seconds);
    return seen->source->pawns->position;
}

static void open_with(viewing *seen, fh_client_options options) {
    *seen = (viewing){options};
    seen->options.duration = INFINITY;
    fh_error error;
    seen->source = fh_source_open(&seen->options, &seen->report, &error);
    cr_assert_not_null(seen->source, "%s", error.message);
    seen->playback = fh_source_playback(seen->source);
}

static void start(viewing *seen, const char *path) {
    open_with(seen, (fh_client_options){.replay = path, .has_seek = true, .seek_seconds = 1});
}

static void finish(viewing *seen) {
    fh_source_close(seen->source);
    cJSON_Delete(seen->report.json);
}

static void assert_walked(fh_point from, fh_point to, double metres) {
    cr_assert_float_eq(-fh_between(from, to).z, metres, 0.003, "%g", -fh_between(from, to).z);
}

static void try_every_control(const fh_rules *rules) {
    const char *path = fh_test_path("match.replay");
    fh_point end = record(path, rules);
    viewing seen;
    start(&seen, path);
    fh_playback *playback = seen.playback;
    cr_assert_eq(playback->is_foreign, rules != NULL);
    fh_point first = watch(&seen, 0);
    cr_assert_eq(seen.source->pawn_count, 2);
    cr_assert_str_eq(seen.source->pawns->name, "ada");
    cr_assert_str_eq(seen.source->pawns->mode->name, "walking");
    cr_assert_eq(seen.source->pawns->view_pitch, 45);

    assert_walked(first, watch(&seen, 0.125), 0.75);
    fh_playback_scale_speed(playback, 2);
    assert_walked(first, watch(&seen, 0.1), 1.95);
    fh_playback_step(playback, 1);
    assert_walked(first, watch(&seen, 0.2), 2);
    fh_playback_step(playback, -1);
    assert_walked(first, watch(&seen, 0.2), 1.9);

    fh_playback_seek(playback, 1e9);
    assert_walked(end, watch(&seen, 0), 0);
    fh_playback_seek(playback, 60);
    assert_walked(first, watch(&seen, 0), 0);
    fh_playback_cycle_pawn(playback, -1);
    (void)watch(&seen, 0);
    cr_assert_str_eq(seen.source->pawns->name, "bo");

    fh_playback_toggle_pause(playback);
    for (int i = 0; i < 20; i++) {
        (void)watch(&seen, 0.2);
    }
    cr_assert(playback->is_paused && playback->position == playback->length);
    fh_playback_toggle_pause(playback);
    cr_assert_eq(playback->position, 0);
    cr_assert(fh_report_ok(seen.report.json));
    finish(&seen);
}

Test(playback, pauses_steps_seeks_and_changes_speed_and_pawn) {
    try_every_control(NULL);
}

Test(playback, shows_what_another_simulation_recorded) {
    static const fh_tag tag = {"glowing"};
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_tag(rules, &tag, NULL));
    try_every_control(rules);
    fh_rules_destroy(rules);
}

/* Twice a second, the server adds a coin and sends a note to everybody and one to its last pawn. */
typedef struct coin {
    fh_point at;
} coin;

static const fh_field coin_fields[] = {
    {FH_FIELD(coin, at, FH_FIELD_POINT), .flags = FH_FIELD_SHARED}};
static const fh_object_type coin_type = {"coin", FH_TABLE(coin, coin_fields)};
static const fh_message_type note = {"note"};

typedef struct heard {
    int coins, notes;
} heard;

static bool add_types(fh_rules *rules, fh_error *error) {
    return fh_rules_add_object(rules, &coin_type, error) &&
           fh_rules_add_message(rules, &note, error);
}

static void remember_player(void *state, const fh_player_notice *notice) {
    *(fh_pawn_id *)state = notice->pawn;
}

static void mint(void *state, fh_server *server, fh_tick tick) {
    if (tick % 30 == 0) {
        (void)fh_server_add_object(server, &(fh_new_object){&coin_type, &(coin){{0}}}, NULL);
        (void)fh_server_send(server, 0, &(fh_message){&note}, NULL);
        (void)fh_server_send(server, *(const fh_pawn_id *)state, &(fh_message){&note}, NULL);
    }
}

static void hear_object(void *state, struct fh_client *client, const fh_object *object,
                        fh_object_news news) {
    (void)client;
    ((heard *)state)->coins += object->type == &coin_type && news == FH_OBJECT_APPEARED;
}

static void hear_message(void *state, struct fh_client *client, const fh_message *message) {
    (void)client;
    ((heard *)state)->notes += message->type == &note;
}

/* Returns how many notes came in that second. */
static int watch_a_second(viewing *seen) {
    static fh_object objects[64];
    const heard *state = seen->source->game_state;
    (void)watch(seen, 0);
    int notes = state->notes;
    for (int i = 0; i < 4; i++) {
        (void)watch(seen, 0.25);
        int coins = seen->source->kind->objects(seen->source, objects, FH_COUNT(objects));
        cr_assert(coins > 0 && state->coins == coins, "%d of %d", state->coins, coins);
    }
    return state->notes - notes;
}

Test(playback, a_game_hears_of_each_object_once_and_the_messages_of_the_pawn_followed) {
    fh_game game = {FH_GAME("mint", "1"),
                    .add_types = add_types,
                    .server_size = sizeof(fh_pawn_id),
                    .server_player = remember_player,
                    .server_tick = mint,
                    .client_size = sizeof(heard),
                    .client_object = hear_object,
                    .client_message = hear_message};
    cr_assert(fh_program_link_game(&game, "test", NULL));
    const char *path = fh_test_path("match.replay");
    (void)record(path, fh_program_rules());
    viewing seen;
    start(&seen, path);
    cr_assert_not(seen.playback->is_foreign);
    cr_assert_eq(watch_a_second(&seen), 2);
    fh_playback_cycle_pawn(seen.playback, 1);
    cr_assert_eq(watch_a_second(&seen), 4);
    cr_assert_geq(((const heard *)seen.source->game_state)->notes, 6, "another pawn is no seek");
    fh_playback_seek(seen.playback, 0);
    cr_assert_eq(watch_a_second(&seen), 4);
    fh_playback_seek(seen.playback, 170);
    cr_assert_eq(watch_a_second(&seen), 4);
    cr_assert_leq(((const heard *)seen.source->game_state)->notes, 6, "a seek starts afresh");
    finish(&seen);
}

Test(playback, plays_up_to_the_damage_and_says_so) {
    const char *path = fh_test_path("match.replay");
    (void)record(path, NULL);
    size_t size = 0;
    char *bytes = fh_test_read(path, &size);
    bytes[size - 200] ^= 0x55;
    viewing seen;
    start(&seen, fh_test_write_bytes("damaged.replay", bytes, size));
    for (int i = 0; i < 30; i++) {
        (void)watch(&seen, 0.2);
    }
    cr_assert_eq(seen.source->pawn_count, 2);
    cr_assert(seen.playback->length >= 120 && seen.playback->length < 240, "%g",
              seen.playback->length);
    cr_assert_neq(seen.playback->damage.status, FH_OK);
    cr_assert_not(fh_report_ok(seen.report.json));
    finish(&seen);
}

/* A bot and a walker play alone for a second. Then ada joins, jumps and dashes. */
static void record_latecomer(const char *path) {
    fh_rig *rig = fh_rig_create(1);
    fh_rig_start(rig, FH_FLOOR);
    fh_recording *recording = fh_recording_create(rig->server, path, (fh_logger){0}, NULL);
    cr_assert(fh_server_spawn(rig->server, "walker 1", fh_point_at(9, 0, 9), 0, NULL));
    for (int i = 0; i < 2; i++) {
        fh_seat *seat = fh_rig_seat(rig, "lan");
        seat->def.name = i == 0 ? "bot 12" : "ada";
        fh_rig_connect(seat);
        fh_rig_settle(rig);
        seat->input.jump = true;
        fh_rig_run(rig, 0.02);
        seat->input.jump = false;
        fh_rig_run(rig, 1.5);
    }
    rig->seats[1].input.dash = true;
    fh_rig_run(rig, 0.02);
    rig->seats[1].input.dash = false;
    fh_rig_run(rig, 0.5);
    fh_rig_destroy(rig);
    fh_recording_destroy(recording);
}

static const char *go_to_mark(viewing *seen, int step) {
    const fh_replay_mark *mark = fh_playback_seek_mark(seen->playback, step);
    (void)watch(seen, 0);
    cr_assert(!mark || seen->playback->frame->tick == mark->tick);
    return mark ? mark->text : "";
}

Test(playback, starts_on_the_first_human_and_goes_from_mark_to_mark) {
    const char *path = fh_test_path("match.replay");
    record_latecomer(path);
    viewing seen;
    open_with(&seen, (fh_client_options){.replay = path});
    (void)watch(&seen, 0);
    cr_assert_str_eq(seen.source->pawns->name, "ada");
    cr_assert_gt(seen.playback->position, 90);

    fh_playback_step(seen.playback, -1);
    for (int i = 0; i < 100 && !seen.playback->marks.is_done; i++) {
        (void)watch(&seen, 0);
    }
    cr_assert_str_eq(go_to_mark(&seen, 1), "ada joins");
    cr_assert_str_eq(seen.source->pawns->name, "ada");
    cr_assert_str_eq(go_to_mark(&seen, 1), "jump");
    cr_assert_eq(seen.source->pawns->mode, &fh_mode_falling);
    fh_playback_toggle_pause(seen.playback);
    fh_playback_seek(seen.playback, 1e9);
    cr_assert_str_eq(go_to_mark(&seen, -1), "dash", "at the end it is not playing");
    fh_playback_toggle_pause(seen.playback);

    fh_playback_cycle_pawn(seen.playback, 1);
    (void)watch(&seen, 0);
    cr_assert_str_eq(seen.source->pawns->name, "walker 1", "the viewer's choice stays");
    cr_assert_str_eq(go_to_mark(&seen, -1), "ada joins");
    cr_assert_str_eq(go_to_mark(&seen, -1), "");
    finish(&seen);
}
