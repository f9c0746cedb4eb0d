#include "client/source/playback.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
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

static void start(viewing *seen, const char *path) {
    *seen = (viewing){.options = {.replay = path, .seek_seconds = 1, .duration = INFINITY}};
    fh_error error;
    seen->source = fh_source_open(&seen->options, &seen->report, &error);
    cr_assert_not_null(seen->source, "%s", error.message);
    seen->playback = fh_source_playback(seen->source);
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
