/* What a game's objects cost a server: 32 players stand still on the virtual network, among objects
 * that are all in their view. */
#include "tests/bench/support/must.h"
#include "tests/bench/support/results.h"
#include "tools/harness/harness.h"

#include <foothold/game_server.h>

enum { PLAYERS = 32, MOST_OBJECTS = 1000, SECONDS = 10 };

typedef struct mote {
    fh_point position;
} mote;

static const fh_field mote_fields[] = {
    {FH_FIELD(mote, position, FH_FIELD_POINT), .flags = FH_FIELD_SHARED, .shared_step = 0.01F}};
static const fh_object_type mote_type = {"mote", FH_TABLE(mote, mote_fields)};

typedef struct workload {
    const char *name;
    bool has_type;
    int still, moving;
    fh_object_id ids[MOST_OBJECTS];
} workload;

/* On a circle of 10 m, at about 10 m/s. */
static mote mote_at(int index, fh_tick tick) {
    return (mote){fh_point_offset((fh_point){0},
                                  fh_turn(fh_vec(10, 2, 0), (float)(tick + (fh_tick)index * 7)))};
}

static void move_motes(void *user, fh_server *server, fh_tick tick) {
    workload *work = user;
    for (int i = 0; i < (tick == 0 ? work->still + work->moving : work->moving); i++) {
        mote now = mote_at(i, tick);
        if (tick == 0) {
            work->ids[i] = fh_server_add_object(server, &(fh_new_object){&mote_type, &now}, NULL);
        }
        fh_must(fh_server_set_object(server, work->ids[i], &now, NULL), "an object was refused");
    }
}

static void run_for(fh_harness *harness, double seconds) {
    double end = harness->now + seconds;
    while (harness->now < end) {
        fh_harness_advance(harness);
    }
}

/* Returns the microseconds of a tick with snapshots, which every second one has. */
static double measure(fh_results *results, workload *work, double plain) {
    fh_rules *rules = fh_rules_create(NULL);
    fh_must(rules && (!work->has_type || fh_rules_add_object(rules, &mote_type, NULL)), "no rules");
    fh_harness_def def = fh_harness_defaults(PLAYERS, &(fh_link_spec){.rtt_ms = 100});
    def.server.rules = def.client.rules = rules;
    def.server.on_tick = move_motes;
    def.server.user = work;
    def.report = fh_report_create();
    fh_harness *harness = fh_harness_create(&def, NULL);
    fh_must(harness && fh_harness_settle(harness, 60), "the players did not join");
    run_for(harness, 5);
    fh_game_stats before = fh_server_game_statistics(harness->server);
    fh_harness_start_counting(harness);
    run_for(harness, SECONDS);
    fh_game_stats after = fh_server_game_statistics(harness->server);
    double bytes = (double)(after.object_bytes - before.object_bytes);
    double tick = fh_histogram_percentile(&harness->tick_us, 0.7);

    fh_results_heading(results, "%s", work->name);
    fh_results_figure(results, "tick with snapshots", tick, "us");
    fh_results_figure(results, "against no types", plain > 0 ? tick / plain : 1, "x");
    fh_results_figure(results, "objects to each player", bytes / PLAYERS / SECONDS, "B/s");
    if (work->moving > 0) {
        fh_results_figure(results, "an update",
                          bytes / (double)(after.object_updates - before.object_updates), "B");
    }
    fh_harness_destroy(harness);
    cJSON_Delete(def.report);
    fh_rules_destroy(rules);
    return tick;
}

int main(int argc, char **argv) {
    (void)argc;
    fh_results *results = fh_results_open(argv[0]);
    double plain = measure(results, &(workload){"No types of object"}, 0);
    measure(results, &(workload){"A type, and no objects", true}, plain);
    measure(results, &(workload){"1,000 objects at rest", true, MOST_OBJECTS}, plain);
    measure(results, &(workload){"50 moving objects", true, 0, 50}, plain);
    return fh_results_close(results);
}
