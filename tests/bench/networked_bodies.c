/* What rigid bodies cost one player: the CPU time of a rollback, and the bytes of an update. A real
 * client stands beside crates that are thrown into the air again and again, on the virtual network.
 */
#include "client/client.h"
#include "shared/base/hash.h"
#include "tests/bench/support/must.h"
#include "tests/bench/support/results.h"
#include "tools/harness/harness.h"

enum { NEAR = FH_MAX_AWAKE_PREDICTED_BODIES, FAR = 32, RATE = 60, SECONDS = 20 };
enum { DEPTH = 12, REPEATS = 4, TICKS_A_THROW = 90 };

/* The near ones stand round the spawn, and the far ones 25 m from it. */
static fh_level *create_level(void) {
    fh_solid_def floor = fh_solid_defaults(FH_SHAPE_BOX);
    floor.shape.size[0] = floor.shape.size[2] = 200;
    floor.shape.position[1] = -floor.shape.size[1] / 2;
    fh_body_def crates[NEAR + FAR];
    for (int i = 0; i < NEAR + FAR; i++) {
        fh_vec3 at = fh_turn(fh_vec(0, 0, i < NEAR ? 4 : 25),
                             (float)i * 360 / (float)(i < NEAR ? NEAR : FAR));
        crates[i] = fh_body_defaults(FH_SHAPE_BOX);
        crates[i].shape = (fh_shape_def){FH_SHAPE_BOX, {at.x, 0.3, at.z}, .size = {0.6, 0.6, 0.6}};
        crates[i].mass = 10;
    }
    fh_level_def def = fh_level_defaults();
    def.solids = &floor;
    def.solid_count = 1;
    def.bodies = crates;
    def.body_count = NEAR + FAR;
    def.spawns = &(fh_place_def){0};
    def.spawn_count = 1;
    return fh_level_create(&def, NULL);
}

/* Off centre, so that it tumbles. */
static void throw_all(fh_server *server, fh_random *random) {
    fh_world *world = fh_server_world(server);
    fh_body_info body;
    for (fh_body_id id = 1; fh_world_body(world, id, &body); id++) {
        fh_vec3 arm = fh_turn(fh_vec(0.05F, 0, 0), (float)fh_random_between(random, 0, 360));
        fh_point at = fh_point_offset(body.position, arm);
        fh_must(fh_world_push_body(world, 0, id, fh_vec(0, 50, 0), &at, NULL),
                "a push was refused");
    }
}

/* The same ticks from the same states, with nothing saved, drawn or told. */
static void step_plainly(fh_prediction *prediction, const fh_kept_snapshot *from) {
    const fh_history *history = &prediction->history;
    fh_state state = from->state;
    fh_body_set_restore(&prediction->spare_bodies, fh_saved_bodies_in(&from->bodies));
    for (fh_tick tick = from->summary.tick; tick < history->head; tick++) {
        const fh_step_inputs *inputs = &fh_history_at(history, tick)->assumed;
        fh_world_seek(history->world, tick);
        fh_body_set_replay(&prediction->spare_bodies, history->world, prediction->sim.workspaces[0],
                           from->summary.pawn, &state, &inputs->command, &inputs->external);
    }
}

typedef struct timing {
    double rolling, stepping;
    int count;
} timing;

static void time_rollback(fh_prediction *prediction, timing *sum) {
    const fh_history *history = &prediction->history;
    const fh_kept_snapshot *from =
        fh_replication_snapshot(prediction->replication, history->world, history->confirmed_tick);
    if (!from || history->head - from->summary.tick != DEPTH || from->bodies.count != NEAR) {
        return;
    }
    double began = fh_cpu_seconds();
    for (int i = 0; i < REPEATS; i++) {
        step_plainly(prediction, from);
    }
    double between = fh_cpu_seconds();
    for (int i = 0; i < REPEATS; i++) {
        fh_prediction_roll_back(prediction, from, history->head);
    }
    *sum = (timing){sum->rolling + fh_cpu_seconds() - between, sum->stepping + between - began,
                    sum->count + REPEATS};
    fh_must(fh_body_set_hash(&prediction->sim.bodies, 0) ==
                fh_body_set_hash(&prediction->spare_bodies, 0),
            "a rollback and plain steps gave different states");
}

static double bytes_each(uint64_t bits, uint64_t count) {
    return count > 0 ? (double)bits / 8 / (double)count : 0;
}

int main(int argc, char **argv) {
    (void)argc;
    fh_results *results = fh_results_open(argv[0]);
    fh_level *level = create_level();
    fh_harness_def def = fh_harness_defaults(1, &(fh_link_spec){.rtt_ms = 150});
    def.server.level = level;
    def.report = fh_report_create();
    fh_harness *harness = level ? fh_harness_create(&def, NULL) : NULL;
    fh_must(harness && fh_harness_settle(harness, 60), "the player did not join");
    fh_harness_run(harness, 2);

    fh_player_counts before = fh_server_statistics(harness->server).counts;
    fh_random random = fh_random_from(1, 0);
    timing sum = {0};
    for (int tick = 0; tick < SECONDS * RATE; tick++) {
        if (tick % TICKS_A_THROW == 0) {
            throw_all(harness->server, &random);
        }
        fh_harness_run(harness, 1.0 / RATE);
        time_rollback(&harness->clients->client->match->prediction, &sum);
    }
    fh_player_counts after = fh_server_statistics(harness->server).counts;
    fh_must(sum.count > 0 && harness->unexplained == 0, "the client did not predict them");
    fh_results_heading(results, "%d tumbling crates near a player, and %d far, at 150 ms", NEAR,
                       FAR);
    fh_results_figure(results, "a rollback of 12 ticks", sum.rolling * 1e6 / sum.count, "us");
    fh_results_at_most(results, "over 12 plain ticks", sum.rolling / sum.stepping, "times", 1.2);
    fh_results_at_most(results, "an exact update",
                       bytes_each(after.exact_body_bits - before.exact_body_bits,
                                  after.exact_bodies - before.exact_bodies),
                       "bytes", 26);
    fh_results_at_most(results, "a coarse update",
                       bytes_each(after.coarse_body_bits - before.coarse_body_bits,
                                  after.coarse_bodies - before.coarse_bodies),
                       "bytes", 8);
    fh_results_figure(results, "downstream",
                      (double)(after.bytes_sent - before.bytes_sent) / SECONDS / 1000, "kB/s");

    fh_harness_run(harness, 4);
    before = fh_server_statistics(harness->server).counts;
    fh_harness_run(harness, 4);
    after = fh_server_statistics(harness->server).counts;
    fh_results_at_most(results, "updates in 4 s once they sleep",
                       (double)(after.exact_bodies + after.coarse_bodies - before.exact_bodies -
                                before.coarse_bodies),
                       "", 0);
    fh_harness_destroy(harness);
    cJSON_Delete(def.report);
    fh_level_destroy(level);
    return fh_results_close(results);
}
