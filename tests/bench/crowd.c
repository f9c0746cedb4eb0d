/* What a tick of 2,000 wandering walkers costs on one thread: searching, steering, avoiding,
 * pushing and stepping. Then the same in the real server. Usage: crowd [LEVEL]... */
#include "platform/cli/files.h"
#include "tests/bench/crowd/hosted.h"
#include "tests/bench/support/results.h"
#include "tests/support/trip.h"

#include <foothold/parts.h>
#include <stdlib.h>
#include <string.h>

enum { WALKERS = 2000, PLAYERS = 4, WARM_TICKS = 180, TICKS = 600 };

#define TICK_MS (1000.0 / 60)

typedef struct variant {
    const char *name;
    fh_nav_goal goal;
    int players;
} variant;

typedef struct crowd {
    fh_pawn_id ids[WALKERS + PLAYERS];
    fh_pawn pawns[WALKERS + PLAYERS];
    double tick_ms[TICKS];
    double speed, cheap; /* summed over walkers and ticks */
    int arrivals, failures;
} crowd;

static int ascending(const void *first, const void *second) {
    const double *a = first;
    const double *b = second;
    return (*a > *b) - (*a < *b);
}

static void tally(crowd *all, const fh_nav *nav) {
    for (int i = 0; i < WALKERS; i++) {
        fh_nav_status status = fh_nav_steer(nav, all->ids[i]).status;
        all->arrivals += status == FH_NAV_ARRIVED;
        all->failures += status == FH_NAV_STUCK || status == FH_NAV_UNREACHABLE;
        all->speed += fh_length(fh_flat(all->pawns[i].velocity));
        all->cheap += all->pawns[i].mode == &fh_mode_nav_walking;
    }
}

static void run(crowd *all, fh_solo *solo, fh_nav *nav, const variant *kind) {
    int count = WALKERS + kind->players;
    for (int i = 0; i < count; i++) {
        fh_point place = fh_world_spawn(fh_solo_world(solo), (uint32_t)i).position;
        (void)fh_nav_random_place(nav, place, &place);
        all->ids[i] = fh_solo_spawn(solo, place, 0, NULL);
        if (i < WALKERS) {
            (void)fh_nav_go(nav, all->ids[i], &kind->goal, NULL);
        }
    }
    for (int tick = -WARM_TICKS; tick < TICKS; tick++) {
        double start = fh_cpu_seconds();
        fh_tick_walkers(solo, nav, all->ids, all->pawns, count);
        if (tick >= 0) {
            all->tick_ms[tick] = 1000 * (fh_cpu_seconds() - start);
            tally(all, nav);
        }
    }
}

static void report(fh_results *results, crowd *all) {
    qsort(all->tick_ms, TICKS, sizeof *all->tick_ms, ascending);
    fh_results_figure(results, "median tick", all->tick_ms[TICKS / 2], "ms");
    fh_results_at_most(results, "99th percentile", all->tick_ms[TICKS * 99 / 100], "ms", TICK_MS);
    fh_results_figure(results, "nav-walking", 100 * all->cheap / (WALKERS * TICKS), "%");
    fh_results_figure(results, "mean speed", all->speed / (WALKERS * TICKS), "m/s");
    fh_results_figure(results, "goals reached", all->arrivals, "");
    fh_results_figure(results, "goals given up", all->failures, "");
}

static bool measure(fh_results *results, const char *path, const variant *kind, fh_error *error) {
    fh_level *level = fh_load_level(path, error);
    fh_solo_def def = fh_solo_defaults();
    def.level = level;
    fh_solo *solo = level ? fh_solo_create(&def, error) : NULL;
    fh_nav *nav = solo ? fh_nav_create(fh_solo_world(solo), NULL, error) : NULL;
    crowd *all = calloc(1, sizeof *all);
    bool is_ready = nav && (all || fh_fail_memory(error));
    if (is_ready) {
        run(all, solo, nav, kind);
        fh_results_heading(results, "%d walkers on %s, %s", WALKERS,
                           path ? basename(path) : "the showcase", kind->name);
        report(results, all);
    }
    free(all);
    fh_nav_destroy(nav);
    fh_solo_destroy(solo);
    fh_level_destroy(level);
    return is_ready;
}

int main(int argc, char **argv) {
    static const variant variants[] = {
        {"in full", {.wander = true}},
        {"in full, eight-way", {.wander = true, .eight_way = true}},
        {"cheap when far from 4 players", {.wander = true, .may_be_cheap = true}, PLAYERS},
        {"cheap, with no players", {.wander = true, .may_be_cheap = true}},
    };
    fh_results *results = fh_results_open(argv[0]);
    for (int i = 1; i < argc || i == 1; i++) {
        for (int k = 0; k < FH_COUNT(variants); k++) {
            fh_error error;
            if (!measure(results, argv[i], &variants[k], &error)) {
                (void)fprintf(stderr, "%s\n", error.message);
                (void)fh_results_close(results);
                return 2;
            }
        }
        fh_results_heading(results, "%d walkers on %s, in foothold-server", WALKERS,
                           argv[i] ? basename(argv[i]) : "the showcase");
        measure_hosted(results, argv[i], WALKERS);
    }
    return fh_results_close(results);
}
