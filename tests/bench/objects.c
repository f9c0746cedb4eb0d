/* What a game's objects cost a server: 32 players stand still on the virtual network, among objects
 * that are all in their view. Flying ones bounce about the showcase, and sweep against it and
 * against the pawns in every tick. */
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

typedef struct projectile {
    fh_point position;
    fh_vec3 velocity;
} projectile;

static const fh_field projectile_fields[] = {
    {FH_FIELD(projectile, position, FH_FIELD_POINT), .flags = FH_FIELD_SHARED,
     .shared_step = 0.01F},
    {FH_FIELD(projectile, velocity, FH_FIELD_VEC3), .min = -50, .max = 50, .step = 0.01F}};

/* It turns back from what it meets, and from the edge of a ball of 25 m. */
static bool fly(fh_object_step *step, void *data) {
    projectile *own = data;
    fh_cast cast = {own->position, fh_scale(own->velocity, step->seconds), 0.1F,
                    .layers = FH_ALL_LAYERS};
    fh_point next = fh_point_offset(cast.from, cast.travel);
    if (fh_object_cast(step, &cast, NULL) || fh_length(fh_between((fh_point){0}, next)) > 25) {
        own->velocity = fh_scale(own->velocity, -1);
    } else {
        own->position = next;
    }
    return true;
}

static const fh_object_type projectile_type = {
    "projectile", FH_TABLE(projectile, projectile_fields), .step = fly};

typedef struct workload {
    const char *name;
    bool has_type;
    int still, moving, flying;
    fh_object_id ids[MOST_OBJECTS];
} workload;

/* On a circle of 10 m, at about 10 m/s. */
static mote mote_at(int index, fh_tick tick) {
    return (mote){fh_point_offset((fh_point){0},
                                  fh_turn(fh_vec(10, 2, 0), (float)(tick + (fh_tick)index * 7)))};
}

static void move_motes(void *user, fh_server *server, fh_tick tick) {
    workload *work = user;
    for (int i = 0; tick == 0 && i < work->flying; i++) {
        fh_vec3 velocity = fh_turn(fh_vec(0, -(float)(i % 5), 25), (float)i * 13);
        projectile made = {mote_at(i, 0).position, velocity};
        fh_must(fh_server_add_object(server, &(fh_new_object){&projectile_type, &made}, NULL),
                "a projectile was refused");
    }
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

/* In microseconds. Every second tick has snapshots. */
typedef struct tick_cost {
    double with_snapshots, without;
} tick_cost;

static tick_cost measure(fh_results *results, workload *work, tick_cost plain) {
    const fh_object_type *type = work->flying > 0 ? &projectile_type : &mote_type;
    fh_rules *rules = fh_rules_create(NULL);
    fh_must(rules && (!work->has_type || fh_rules_add_object(rules, type, NULL)), "no rules");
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
    tick_cost tick = {fh_histogram_percentile(&harness->tick_us, 0.7),
                      fh_histogram_percentile(&harness->tick_us, 0.25)};
    plain = work->has_type ? plain : tick;

    fh_results_heading(results, "%s", work->name);
    fh_results_figure(results, "tick with snapshots", tick.with_snapshots, "us");
    fh_results_figure(results, "against no types", tick.with_snapshots / plain.with_snapshots, "x");
    if (work->flying > 0) {
        fh_results_figure(results, "added to a tick with snapshots",
                          tick.with_snapshots - plain.with_snapshots, "us");
        fh_results_figure(results, "added to one without", tick.without - plain.without, "us");
    }
    fh_results_figure(results, "objects to each player", bytes / PLAYERS / SECONDS, "B/s");
    if (work->moving + work->flying > 0) {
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
    tick_cost plain = measure(results, &(workload){"No types of object"}, (tick_cost){0});
    measure(results, &(workload){"A type, and no objects", true}, plain);
    measure(results, &(workload){"1,000 objects at rest", true, MOST_OBJECTS}, plain);
    measure(results, &(workload){"50 moving objects", true, 0, 50}, plain);
    measure(results, &(workload){"500 flying projectiles", true, .flying = 500}, plain);
    return fh_results_close(results);
}
