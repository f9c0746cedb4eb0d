/* How many random goals a walker reaches in each way of steering, and how good its paths are.
 * Usage: paths [LEVEL]... With VERBOSE set, each failure is printed: start, goal and end. */
#include "platform/cli/files.h"
#include "shared/base/hash.h"
#include "tests/bench/support/results.h"
#include "tests/support/trip.h"

#include <foothold/parts.h>
#include <stdlib.h>
#include <string.h>

enum { GOALS = 200, PATIENCE_SECONDS = 180, RAMBLE_TICKS = 3600 };

#define REACHED 0.5F

typedef struct tally {
    int reached[2]; /* freely, and with eight keys */
    double length[2];
    double key_turns, key_seconds;
} tally;

static void print_failure(const char *what, fh_point from, fh_point goal, fh_point end) {
    const fh_point points[] = {from, goal, end};
    for (int i = 0; getenv("VERBOSE") && i < FH_COUNT(points); i++) {
        (void)fprintf(stderr, "%s [%.3f, %.3f, %.3f]%s", i == 0 ? what : "", fh_metres(points[i].x),
                      fh_metres(points[i].y), fh_metres(points[i].z), i == 2 ? "\n" : "");
    }
}

static bool reaches(fh_solo *solo, fh_nav *nav, fh_point from, fh_nav_goal goal, fh_trip *trip) {
    *trip = fh_take_trip(solo, nav, from, goal, PATIENCE_SECONDS);
    fh_vec3 off = fh_between(trip->end, goal.position);
    bool is_there = trip->status == FH_NAV_ARRIVED && trip->respawns == 0 &&
                    fh_length(fh_flat(off)) < REACHED && fabsf(off.y) < REACHED;
    if (!is_there) {
        print_failure(goal.eight_way ? "eight-way" : "free", from, goal.position, trip->end);
    }
    return is_there;
}

static void try_goal(fh_solo *solo, fh_nav *nav, fh_point from, fh_point to, tally *sum) {
    fh_trip free_trip;
    fh_trip key_trip;
    bool freely = reaches(solo, nav, from, (fh_nav_goal){to}, &free_trip);
    bool by_keys = reaches(solo, nav, from, (fh_nav_goal){to, .eight_way = true}, &key_trip);
    sum->reached[0] += freely;
    sum->reached[1] += by_keys && key_trip.kept_to_keys;
    if (freely && by_keys) {
        sum->length[0] += free_trip.length;
        sum->length[1] += key_trip.length;
        sum->key_turns += key_trip.turns;
        sum->key_seconds += key_trip.seconds;
    }
}

/* Where a pawn that knows nothing of the mesh gets to by walking at random for a minute, without a
 * jump or a fall of over a metre. This shows what the mesh leaves out. */
static fh_point ramble(fh_solo *solo, fh_point from, fh_random *random) {
    fh_pawn_id id = fh_solo_spawn(solo, from, 0, NULL);
    fh_point last = from;
    fh_pawn pawn;
    for (int tick = 0; tick < RAMBLE_TICKS && fh_solo_pawn(solo, id, &pawn); tick++) {
        if (tick % 90 == 0) {
            fh_input input = {fh_direction_vector(1 + fh_random_below(random, 8))};
            (void)fh_solo_input(solo, id, &input, NULL);
        }
        fh_solo_tick(solo);
        if (!fh_solo_pawn(solo, id, &pawn) || pawn.mode != &fh_mode_walking) {
            if (fh_between(last, pawn.position).y < -1) {
                break;
            }
            continue;
        }
        last = pawn.position;
    }
    (void)fh_solo_remove(solo, id, NULL);
    for (fh_event event; fh_solo_next_event(solo, &event);) {
    }
    return last;
}

static void measure(fh_results *results, fh_solo *solo, fh_nav *nav) {
    fh_random random = fh_random_from(1, 0);
    tally mesh_goals = {0};
    int rambles_retraced = 0;
    for (uint32_t i = 0; i < GOALS; i++) {
        fh_point spawn = fh_world_spawn(fh_solo_world(solo), i).position;
        fh_point goal = spawn;
        (void)fh_nav_random_place(nav, spawn, &goal);
        fh_point start = spawn;
        if (i % 2) {
            (void)fh_nav_random_place(nav, spawn, &start);
        }
        try_goal(solo, nav, start, goal, &mesh_goals);
        fh_nav_waypoint first;
        fh_point end = ramble(solo, spawn, &random);
        bool has_path = fh_nav_find_path(nav, spawn, end, &first, 1) > 0;
        rambles_retraced += has_path;
        if (!has_path) {
            print_failure("no path", spawn, end, end);
        }
    }
    fh_results_at_least(results, "goals reached, free", 100.0 * mesh_goals.reached[0] / GOALS, "%",
                        98);
    fh_results_at_least(results, "goals reached, eight-way", 100.0 * mesh_goals.reached[1] / GOALS,
                        "%", 98);
    fh_results_figure(results, "mean free path", mesh_goals.length[0] / GOALS, "m");
    fh_results_at_most(results, "eight-way paths are longer by",
                       100 * (mesh_goals.length[1] / mesh_goals.length[0] - 1), "%", 10);
    fh_results_at_most(results, "eight-way changes of direction",
                       mesh_goals.key_turns / mesh_goals.key_seconds, "a second", 2);
    fh_results_figure(results, "random walks whose end has a path",
                      100.0 * rambles_retraced / GOALS, "%");
}

static bool run_level(fh_results *results, const char *path, fh_error *error) {
    fh_level *level = fh_load_level(path, error);
    fh_solo_def def = fh_solo_defaults();
    def.level = level;
    fh_solo *solo = level ? fh_solo_create(&def, error) : NULL;
    double start = fh_cpu_seconds();
    fh_nav *nav = solo ? fh_nav_create(fh_solo_world(solo), NULL, error) : NULL;
    bool is_baked = nav != NULL;
    if (is_baked) {
        fh_results_heading(results, "Paths on %s", path ? basename(path) : "the showcase");
        fh_results_figure(results, "baking", fh_cpu_seconds() - start, "s");
        measure(results, solo, nav);
    }
    fh_nav_destroy(nav);
    fh_solo_destroy(solo);
    fh_level_destroy(level);
    return is_baked;
}

int main(int argc, char **argv) {
    fh_results *results = fh_results_open(argv[0]);
    for (int i = 1; i < argc || i == 1; i++) {
        fh_error error;
        if (!run_level(results, argv[i], &error)) {
            (void)fprintf(stderr, "%s\n", error.message);
            (void)fh_results_close(results);
            return 2;
        }
    }
    return fh_results_close(results);
}
