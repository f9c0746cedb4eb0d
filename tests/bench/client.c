/* What one player costs: bytes each way, and the CPU time of a rollback. A real client plays among
 * wandering pawns on the virtual network, on flat ground, the showcase and each level given. */
#include "client/client.h"
#include "platform/cli/files.h"
#include "server/inspect.h"
#include "shared/world/timeline.h"
#include "tests/bench/support/must.h"
#include "tests/bench/support/results.h"
#include "tests/bench/support/wanderer.h"
#include "tools/virtual/network.h"

#include <string.h>

enum { OTHERS = 32, RATE = 60, WARMING_TICKS = 4 * RATE, TICKS = 60 * RATE };
enum { DEPTH = 12, REPEATS = 8 };

typedef struct session {
    fh_virtual *network;
    fh_server *server;
    fh_client *client;
    fh_pawn_id others[OTHERS];
    fh_wanderer wanderers[OTHERS], own;
    bool mouse;
    float view_yaw, view_pitch;
    int ticks;
} session;

/* The view turns toward each new heading, and a hand never holds it quite still. */
static fh_input with_mouse(session *play, fh_input input) {
    fh_random *random = &play->own.random;
    play->view_yaw += fh_wrap_degrees(input.view_yaw - play->view_yaw) / 10 +
                      (float)fh_random_between(random, -0.5, 0.5);
    play->view_pitch += (float)fh_random_between(random, -0.5, 0.5) - play->view_pitch / 30;
    input.face = true;
    input.view_yaw = input.face_yaw = play->view_yaw;
    input.view_pitch = play->view_pitch;
    return input;
}

static fh_input with_keys(fh_input input) {
    input.move = fh_direction_vector(fh_direction_of_yaw(input.view_yaw, 0));
    input.view_yaw = 0;
    return input;
}

static void run(session *play, int ticks) {
    for (int end = play->ticks + ticks; play->ticks < end; play->ticks++) {
        for (int i = 0; i < OTHERS; i++) {
            fh_input input = fh_wander(&play->wanderers[i]);
            fh_server_input(play->server, play->others[i], &input, NULL);
        }
        fh_virtual_advance_to(play->network, (double)play->ticks / RATE);
        fh_server_update(play->server, fh_virtual_now(play->network));
        fh_input input = fh_wander(&play->own);
        input = play->mouse ? with_mouse(play, input) : with_keys(input);
        fh_client_input(play->client, &input);
        fh_virtual_advance_to(play->network, (play->ticks + 0.5) / RATE);
        fh_client_update(play->client, fh_virtual_now(play->network));
    }
}

/* Every pawn is near, so every one is in every snapshot. */
static void begin(session *play, const fh_level *level, const char *link) {
    fh_error error = {0};
    *play = (session){fh_virtual_create(1, &error), .own = {fh_random_from(1, OTHERS)}};
    fh_link_spec spec;
    fh_must(play->network && fh_link_parse(link, &spec, &error), error.message);
    fh_server_def def = fh_server_defaults();
    def.level = level;
    def.view_distance = def.near_distance = FH_WORLD_EXTENT;
    play->server = fh_server_create(&def, &error);
    fh_machine *machine = fh_machine_create(play->network, &spec, &error);
    fh_must(play->server && machine, error.message);
    for (uint32_t i = 0; i < OTHERS; i++) {
        fh_place place = fh_world_spawn(fh_server_world(play->server), i + 1);
        play->others[i] = fh_server_spawn(play->server, NULL, place.position, place.yaw, NULL);
        play->wanderers[i].random = fh_random_from(1, i);
    }
    fh_client_def client = fh_client_defaults();
    client.transport = fh_machine_transport(machine);
    play->client = fh_client_create(&client, &error);
    fh_must(play->client != NULL, error.message);
    while (!fh_client_settled(play->client)) {
        fh_must(play->ticks < TICKS, "the client could not join");
        run(play, RATE);
    }
    run(play, WARMING_TICKS);
}

static void end(session *play) {
    fh_client_destroy(play->client);
    fh_server_destroy(play->server);
    fh_virtual_destroy(play->network);
}

typedef struct traffic {
    double update_bytes, kb_down, kb_up;
} traffic;

static traffic measure_traffic(const fh_level *level, const char *link, bool mouse) {
    session play;
    begin(&play, level, link);
    play.mouse = mouse;
    fh_player_counts before = fh_server_statistics(play.server).counts;
    uint64_t sent = fh_client_statistics(play.client).bytes_sent;
    run(&play, TICKS);
    fh_player_counts after = fh_server_statistics(play.server).counts;
    sent = fh_client_statistics(play.client).bytes_sent - sent;
    end(&play);
    const double to_kb_a_second = RATE / 1000.0 / TICKS;
    return (traffic){(double)(after.remote_update_bits - before.remote_update_bits) / 8 /
                         (double)(after.remote_updates - before.remote_updates),
                     (double)(after.bytes_sent - before.bytes_sent) * to_kb_a_second,
                     (double)sent * to_kb_a_second};
}

/* The same ticks from the same state, with nothing recorded. */
static fh_state step_plainly(const fh_prediction *prediction, const fh_kept_snapshot *from) {
    const fh_history *history = &prediction->history;
    fh_state state = from->state;
    for (fh_tick tick = from->summary.tick; tick < history->head; tick++) {
        const fh_predicted_tick *record = fh_history_at(history, tick);
        fh_step_result result;
        fh_world_seek(history->world, tick);
        fh_step_pawn(history->world, prediction->sim.workspaces[0], from->summary.pawn, &state,
                     &record->assumed.command, &record->assumed.external, &result);
    }
    return state;
}

static void measure_rollback(fh_results *results, const fh_level *level) {
    session play;
    begin(&play, level, "rtt=150");
    fh_client *client = play.client;
    double rolling = 0, stepping = 0;
    int count = 0;
    for (int i = 0; i < TICKS; i++) {
        run(&play, 1);
        fh_prediction *prediction = &client->match->prediction;
        const fh_history *history = &prediction->history;
        const fh_kept_snapshot *from = fh_replication_snapshot(
            prediction->replication, history->world, history->confirmed_tick);
        if (!from || history->head - from->summary.tick != DEPTH) {
            continue;
        }
        fh_pawn drawn;
        fh_client_view(client, &drawn, 1);
        fh_prediction_roll_back(prediction, from, history->head);
        fh_state state = step_plainly(prediction, from);
        fh_must(fh_state_equal(history->world, &state, &prediction->own.state),
                "a rollback and plain steps gave different states");
        double began = fh_cpu_seconds();
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            step_plainly(prediction, from);
        }
        double between = fh_cpu_seconds();
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            fh_prediction_roll_back(prediction, from, history->head);
        }
        rolling += fh_cpu_seconds() - between;
        stepping += between - began;
        count += REPEATS;
    }
    end(&play);
    fh_must(count > 0, "the client was never 12 ticks ahead");
    fh_results_figure(results, "a rollback of 12 ticks", rolling * 1e6 / count, "us");
    fh_results_at_most(results, "a rollback over 12 plain steps", rolling / stepping, "times", 1.2);
}

/* `most_bytes` is 0 for no target. */
static void measure(fh_results *results, const char *name, fh_level *level, double most_bytes) {
    static const char *const links[] = {"rtt=100", "rtt=150,jitter=20,loss=5"};
    static const char *const rows[] = {"a remote update at 100 ms",
                                       "a remote update at 150 ms, 5% loss"};
    fh_results_heading(results, "Among %d wandering pawns on %s", OTHERS, name);
    traffic seen = {0};
    for (int i = 0; i < FH_COUNT(links); i++) {
        seen = measure_traffic(level, links[i], false);
        if (most_bytes > 0) {
            fh_results_at_most(results, rows[i], seen.update_bytes, "bytes", most_bytes);
        } else {
            fh_results_figure(results, rows[i], seen.update_bytes, "bytes");
        }
    }
    fh_results_figure(results, "downstream, events and headers too", seen.kb_down, "kB/s");
    fh_results_at_most(results, "upstream with a keyboard", seen.kb_up, "kB/s", 2.6);
    fh_results_at_most(results, "upstream with a mouse",
                       measure_traffic(level, links[1], true).kb_up, "kB/s", 3.5);
    measure_rollback(results, level);
    fh_level_destroy(level);
}

static fh_level *flat_ground(fh_error *error) {
    fh_solid_def floor = fh_solid_defaults(FH_SHAPE_BOX);
    floor.shape.size[0] = floor.shape.size[2] = 1000;
    fh_level_def def = fh_level_defaults();
    def.solids = &floor;
    def.solid_count = 1;
    return fh_level_create(&def, error);
}

int main(int argc, char **argv) {
    fh_results *results = fh_results_open(argv[0]);
    fh_error error = {0};
    fh_level *flat = flat_ground(&error), *showcase = fh_level_showcase(&error);
    fh_must(flat && showcase, error.message);
    measure(results, "flat ground", flat, 3);
    measure(results, "the showcase", showcase, 4);
    for (int i = 1; i < argc; i++) {
        fh_level *level = fh_load_level_observed(argv[i], (fh_level_observer){{NULL}}, &error);
        fh_must(level != NULL, error.message);
        measure(results, basename(argv[i]), level, 0);
    }
    return fh_results_close(results);
}
