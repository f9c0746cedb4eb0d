/* A fault in a body's step must not pass for a contact. Replays and desync dumps show it again. */
#include "client/client.h"
#include "server/server.h"
#include "tests/support/scratch.h"
#include "tests/support/yard.h"

#include <criterion/criterion.h>
#include <foothold/recording.h>
#include <foothold/replay.h>
#include <inttypes.h>
#include <stdio.h>

#define LEVEL FH_YARD(FH_CRATE("[0, 0.5, -2]") "," FH_CRATE("[0, 3, -4]"), "")

static char logged[512];

static void keep_line(void *user, fh_log_level level, const char *line) {
    (void)user, (void)level;
    (void)snprintf(logged, sizeof logged, "%s", line);
}

static fh_seat *start_pushing(fh_rig *rig) {
    fh_seat *seat = fh_rig_join(rig, "rtt=150");
    fh_client_audit(seat->client);
    seat->input.move = fh_vec(0, 0, -1);
    fh_rig_run(rig, 1);
    return seat;
}

/* Changes one body's velocity by 1 cm/s, and returns what the dump is said to show. */
static const char *disturb(fh_rig *rig, fh_seat *seat, fh_body_set *set) {
    fh_desync_saver *saver =
        fh_desync_saver_create(seat->client, fh_test_path("."), (fh_logger){0}, NULL);
    fh_body_set_find(set, 1)->state.velocity[0] += 40;
    fh_rig_run(rig, 1);
    cr_assert_eq(fh_seat_corrected_only_by(seat, FH_CAUSE_UNEXPLAINED), 1);
    const fh_correction *found = seat->corrections.items;
    fh_assert_contains(found->field, "body.");

    char name[64];
    fh_error error;
    (void)snprintf(name, sizeof name, "desync-%" PRIu32 "-%" PRIu64 ".replay", fh_seat_pawn(seat),
                   found->tick);
    cr_assert_not(fh_replay_verify(fh_test_path(name), NULL, (fh_logger){keep_line}, &error));
    fh_assert_contains(error.message, found->field);
    fh_rig_destroy(rig);
    fh_desync_saver_destroy(saver);
    return logged;
}

Test(body_checks, a_server_that_steps_a_body_otherwise_is_unexplained) {
    fh_rig *rig = fh_rig_hosting(LEVEL);
    fh_seat *seat = start_pushing(rig);
    fh_assert_contains(disturb(rig, seat, &rig->server->match.sim.bodies),
                       "the server stepped differently");
}

Test(body_checks, so_is_a_client_that_does) {
    fh_rig *rig = fh_rig_hosting(LEVEL);
    fh_seat *seat = start_pushing(rig);
    fh_assert_contains(disturb(rig, seat, &seat->client->match->prediction.sim.bodies),
                       "the client's prediction went astray");
}

static void nudge(void *user, const fh_world *world, const fh_pawn_step *step) {
    (void)world;
    fh_rig *rig = user;
    fh_body_set_find(&rig->server->match.sim.bodies, 1)->state.pose.position.x += step->tick == 150;
}

static const char *record(bool is_faulty, fh_body_info *last) {
    const char *path = fh_test_path("match.replay");
    fh_rig *rig = fh_rig_hosting(LEVEL);
    fh_recording *recording = fh_recording_create(rig->server, path, (fh_logger){0}, NULL);
    cr_assert(recording);
    if (is_faulty) {
        cr_assert(
            fh_server_add_probe(rig->server, &(fh_server_probe){.stepped = nudge, .user = rig}));
    }
    start_pushing(rig);
    fh_drop_pile(rig, 2, 0, -7);
    cr_assert(fh_world_remove_body(fh_server_world(rig->server), fh_rig_tick(rig) + 20, 2, NULL));
    fh_rig_run(rig, 1.5);
    *last = fh_body_on_server(rig, 1);
    fh_rig_destroy(rig);
    fh_recording_destroy(recording);
    return path;
}

Test(body_checks, a_replay_verifies_and_shows_them) {
    fh_body_info last, shown;
    const char *path = record(false, &last);
    fh_error error;
    cr_assert(fh_replay_verify(path, NULL, (fh_logger){0}, &error), "%s", error.message);

    fh_replay_player *player = fh_replay_player_create(path, NULL, &error);
    cr_assert(player, "%s", error.message);
    const fh_replay_frame *frame = NULL;
    int impacts = 0;
    for (const fh_replay_frame *next; (next = fh_replay_player_next(player, &error));
         frame = next) {
        for (int i = 0; i < next->event_count; i++) {
            impacts += next->events[i].type == &fh_event_body_impact;
        }
    }
    cr_assert(frame && fh_world_body(frame->world, 1, &shown) && impacts > 0);
    cr_assert_arr_eq(&shown.position, &last.position, sizeof last.position);
    cr_assert(!fh_world_body(frame->world, 2, &shown) && fh_world_body(frame->world, 4, &shown));

    fh_replay_player_seek(player, 20);
    cr_assert(fh_replay_player_next(player, &error));
    cr_assert(fh_world_body(fh_replay_player_blend(player, 0.5F)->world, 2, &shown));
    cr_assert(shown.velocity.y < -2 && shown.drawn_position.y > shown.position.y);
    fh_replay_player_destroy(player);
}

Test(body_checks, a_replay_of_a_faulty_step_names_the_body) {
    fh_body_info last;
    fh_error error;
    cr_assert_not(fh_replay_verify(record(true, &last), NULL, (fh_logger){0}, &error));
    fh_assert_contains(error.message, "tick 151, body 1: body.position.x differs");
}

Test(body_checks, a_replay_shows_who_drives) {
    const char *path = fh_test_path("match.replay");
    fh_rig *rig = fh_rig_hosting(
        FH_YARD("{\"shape\": \"box\", \"position\": [0, 0.5, -2], \"drive\": \"drone\"}", ""));
    fh_recording *recording = fh_recording_create(rig->server, path, (fh_logger){0}, NULL);
    fh_seat *seat = fh_rig_join(rig, "lan");
    fh_pawn_id pawn = fh_seat_pawn(seat);
    seat->input.use = true;
    fh_rig_run(rig, 0.5);
    fh_rig_destroy(rig);
    fh_recording_destroy(recording);

    fh_replay_player *player = fh_replay_player_create(path, NULL, NULL);
    cr_assert(player);
    fh_body_info drone = {0};
    for (const fh_replay_frame *frame; (frame = fh_replay_player_next(player, NULL));) {
        cr_assert(fh_world_body(frame->world, 1, &drone));
    }
    cr_assert_eq(drone.driver, pawn);
    fh_replay_player_destroy(player);
}
