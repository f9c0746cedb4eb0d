#include "proto/replay/dump.h"
#include "shared/world/timeline.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/desync.h>
#include <foothold/replay.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>

static char last_line[1024];

static void note_line(void *user, fh_log_level level, const char *message) {
    (void)user, (void)level;
    (void)snprintf(last_line, sizeof last_line, "%s", message);
}

static const fh_logger logger = {note_line};

static size_t count_dumps(void) {
    glob_t found;
    size_t count = glob(fh_test_path("desync-*.replay"), 0, NULL, &found) ? 0 : found.gl_pathc;
    globfree(&found);
    return count;
}

static fh_correction last_unexplained(const fh_seat *seat) {
    const fh_correction *all = seat->corrections.items;
    int index = seat->corrections.count - 1;
    while (index >= 0 && all[index].cause != FH_CAUSE_UNEXPLAINED) {
        index--;
    }
    cr_assert_geq(index, 0);
    return all[index];
}

Test(dump, reproduces_each_unexplained_correction_up_to_the_limit) {
    fh_rig *rig = fh_rig_hosting(NULL);
    fh_seat *seat = fh_rig_join(rig, FH_LOSSY);
    seat->is_bot = true;
    fh_desync_saver *saver = fh_desync_saver_create(seat->client, fh_test_path(""), logger, NULL);
    fh_rig_teleport(rig, fh_seat_pawn(seat), 0, 3, 0);
    fh_rig_run(rig, 2);
    cr_assert_gt(seat->corrections.count, 0);
    cr_assert_eq(count_dumps(), 0, "a correction with a cause was dumped");
    for (int round = 1; round <= FH_MAX_DUMPS_A_CLIENT + 1; round++) {
        /* The dump must carry the world as it has become. */
        fh_setting setting = {"max_speed", fh_test_format("%d", 2 + round)};
        cr_assert(fh_world_set(fh_server_world(rig->server), 0, 0, setting, NULL));
        fh_rig_run(rig, 1);
        fh_client_disturb(seat->client);
        fh_rig_run(rig, 1);
        if (round > FH_MAX_DUMPS_A_CLIENT) {
            break;
        }
        fh_correction correction = last_unexplained(seat);
        fh_pawn_id pawn = fh_seat_pawn(seat);
        const char *path =
            fh_test_path(fh_test_format("desync-%u-%" PRIu64 ".replay", pawn, correction.tick));
        size_t size = 0;
        fh_test_read(path, &size);
        cr_assert_lt(size, 16384);
        fh_error error;
        cr_assert_not(fh_replay_verify(path, NULL, logger, &error));
        cr_assert_eq(error.status, FH_ERROR_CHECK, "%s", error.message);
        fh_assert_contains(error.message, fh_test_format("tick %" PRIu64 ", pawn %u: %s differs",
                                                         correction.tick, pawn, correction.field));
        fh_assert_contains(last_line, "gives the state of the client's own replay");
    }
    cr_assert_eq(count_dumps(), FH_MAX_DUMPS_A_CLIENT);
    fh_rig_destroy(rig);
    fh_desync_saver_destroy(saver);
}

Test(dump, that_cannot_be_written_is_logged_and_play_goes_on) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "lan");
    fh_desync_saver *saver = fh_desync_saver_create(seat->client, fh_test_path("no"), logger, NULL);
    fh_client_disturb(seat->client);
    fh_rig_run(rig, 1);
    fh_assert_contains(last_line, "could not save a desync dump");
    cr_assert_eq(fh_client_state(seat->client).phase, FH_CLIENT_PLAYING);
    fh_rig_destroy(rig);
    fh_desync_saver_destroy(saver);
}

Test(dump, says_which_end_went_astray) {
    fh_level *level = fh_test_level(FH_FLOOR);
    fh_world *world = fh_world_create(&(fh_world_def){level, .tick_rate = 60}, NULL);
    fh_workspace *workspace = fh_workspace_create(0, NULL);
    fh_command command = {{0}};
    fh_external_input external = {.push = {40, 0}};
    fh_state start, right;
    fh_step_result result;
    fh_state_spawn(world, 1, (fh_point){0, FH_GRID, 0}, 0, 1, &start);
    right = start;
    fh_step_pawn(world, workspace, 1, &right, &command, &external, &result);
    fh_state high = right, low = right;
    high.core.position.y++;
    low.core.position.y--;
    const struct {
        const fh_state *client, *server;
        const char *verdict;
        bool is_own_replay;
    } cases[] = {{&high, &right, "the client's prediction went astray"},
                 {&right, &high, "the server stepped differently"},
                 {&high, &low, "neither end's state"},
                 {&high, &right, "the client's prediction went astray", true},
                 {&right, &high, "depends on something that it is not given", true}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const char *path = fh_test_path(fh_test_format("%d.replay", i));
        fh_dump dump = {1,
                        0,
                        1,
                        &start,
                        &command,
                        &external,
                        cases[i].client,
                        cases[i].server,
                        cases[i].is_own_replay};
        fh_error error;
        cr_assert(fh_dump_save(path, world, &dump, NULL));
        cr_assert_not(fh_dump_save(path, world, &dump, NULL));
        cr_assert_not(fh_replay_verify(path, NULL, logger, &error));
        fh_assert_contains(error.message, "tick 1, pawn 1: position.y differs");
        fh_assert_contains(last_line, cases[i].verdict);
    }
    fh_workspace_destroy(workspace);
    fh_world_destroy(world);
    fh_level_destroy(level);
}
