/* The cost of one pawn's whole step, on each level given or else on the showcase. The contenders
 * take turns a second of game time at a time, so that a busy machine slows them all alike. */
#include "platform/cli/files.h"
#include "tests/bench/support/results.h"
#include "tests/bench/wander/bullet.h"
#include "tests/bench/wander/herd.h"

#include <stdlib.h>
#include <string.h>

enum { VECTOR, SCALAR, AIDED, FAST, TIMED, CHECKED_AIDED = TIMED, CHECKED_FAST, CHECKED, HERDS };
enum { BULLET_SLOW, BULLET_FAST, BULLETS };

static const herd_def herd_defs[HERDS] = {[VECTOR] = {0, "6"},
                                          [SCALAR] = {1, "6"},
                                          [AIDED] = {0, "6", .aided = true},
                                          [FAST] = {0, "30"},
                                          [CHECKED] = {0, "6", .checked = true},
                                          [CHECKED_AIDED] = {0, "6", true, true},
                                          [CHECKED_FAST] = {0, "30", .checked = true}};

typedef struct race {
    herd_totals ours[HERDS];
    double bullet_seconds[BULLETS];
} race;

/* Products over the levels so far, for geometric means. */
typedef struct ratios {
    double over_scalar, aided, over_bullet[BULLETS];
    double deepest;
    int tunnelled, levels;
} ratios;

#ifdef FH_BENCH_BULLET
enum { RIVALS = BULLETS };
#else
enum { RIVALS = 0 };
#define bullet_create(work, speed) ((void)(speed), NULL)
#define bullet_tick(herd, tick) ((void)0)
#define bullet_destroy(herd) ((void)(herd))
#endif

static void take_turns(herd *const *herds, bullet_herd *const *rivals, race *result) {
    for (int first = 0; first < WANDER_TICKS; first += WANDER_RATE) {
        for (int i = 0; i < HERDS * WANDER_RATE; i++) {
            herd_tick(herds[i / WANDER_RATE], first + i % WANDER_RATE);
        }
        for (int i = 0; i < BULLETS && rivals[i]; i++) {
            double began = fh_cpu_seconds();
            for (int tick = first; tick < first + WANDER_RATE; tick++) {
                bullet_tick(rivals[i], tick);
            }
            result->bullet_seconds[i] += fh_cpu_seconds() - began;
        }
    }
}

static bool run_race(const workload *work, race *result, fh_error *error) {
    herd *herds[HERDS] = {NULL};
    bool is_ready = true;
    for (int i = 0; i < HERDS && is_ready; i++) {
        herds[i] = herd_create(work, herd_defs[i], error);
        is_ready = herds[i] != NULL;
    }
    if (is_ready) {
        bullet_herd *rivals[BULLETS] = {bullet_create(work, 6), bullet_create(work, 30)};
        take_turns(herds, rivals, result);
        bullet_destroy(rivals[BULLET_SLOW]);
        bullet_destroy(rivals[BULLET_FAST]);
    }
    for (int i = 0; i < HERDS; i++) {
        result->ours[i] = herd_finish(herds[i]);
    }
    return is_ready && (result->ours[VECTOR].hash == result->ours[SCALAR].hash ||
                        fh_fail(error, FH_ERROR_CHECK, "the vector and scalar hashes differ"));
}

static void report_level(fh_results *results, const race *result, ratios *all) {
    static const char *const names[TIMED] = {"vector", "scalar", "with mantling and guides",
                                             "at 30 m/s"};
    static const char *const rival_names[BULLETS] = {"Bullet", "Bullet at 30 m/s"};
    const double to_ns = 1e9 / WANDERERS / WANDER_TICKS;
    const herd_totals *ours = result->ours;
    for (int i = 0; i < TIMED; i++) {
        fh_results_figure(results, names[i], ours[i].seconds * to_ns, "ns");
    }
    for (int i = 0; i < RIVALS; i++) {
        fh_results_figure(results, rival_names[i], result->bullet_seconds[i] * to_ns, "ns");
        all->over_bullet[i] *= result->bullet_seconds[i] / ours[i ? FAST : VECTOR].seconds;
    }
    fh_results_figure(results, "mantles", ours[AIDED].mantles, "");
    fh_results_figure(results, "guides entered", ours[AIDED].guide_entries, "");
    all->levels++;
    all->over_scalar *= ours[SCALAR].seconds / ours[VECTOR].seconds;
    all->aided *= ours[AIDED].seconds / ours[VECTOR].seconds;
    for (int i = TIMED; i < HERDS; i++) {
        all->deepest = fmax(all->deepest, ours[i].deepest);
        all->tunnelled += ours[i].tunnelled;
    }
}

static void report_means(fh_results *results, const ratios *all) {
    double root = 1.0 / all->levels;
    fh_results_heading(results, "Wander, geometric means");
    fh_results_figure(results, "speed over scalar", pow(all->over_scalar, root), "times");
    if (RIVALS > 0) {
        fh_results_at_least(results, "speed over Bullet", pow(all->over_bullet[BULLET_SLOW], root),
                            "times", 25);
        fh_results_at_least(results, "speed over Bullet at 30 m/s",
                            pow(all->over_bullet[BULLET_FAST], root), "times", 15);
    } else {
        (void)fputs("Install libbullet-dev to see Bullet beside these.\n", stderr);
    }
    fh_results_at_most(results, "more time with mantling and guides",
                       100 * (pow(all->aided, root) - 1), "%", 40);
    fh_results_at_most(results, "deepest penetration", all->deepest * 1000, "mm", 1);
    fh_results_at_most(results, "steps that tunnelled", all->tunnelled, "", 0);
}

static bool measure(const char *path, fh_results *results, ratios *all, fh_error *error) {
    fh_level *level = fh_load_level_observed(path, (fh_level_observer){{NULL}}, error);
    workload *work = level ? workload_create(level, error) : NULL;
    race result = {0};
    bool has_run = work && run_race(work, &result, error);
    if (has_run) {
        fh_results_heading(results, "Wander on %s, for each pawn-tick",
                           path ? basename(path) : "the showcase");
        report_level(results, &result, all);
    }
    free(work);
    fh_level_destroy(level);
    return has_run;
}

int main(int argc, char **argv) {
    fh_results *results = fh_results_open(argv[0]);
    ratios all = {1, 1, {1, 1}};
    fh_error error = {FH_ERROR_MEMORY, "out of memory"};
    for (int i = 1; i == 1 || i < argc; i++) {
        if (!measure(argv[i], results, &all, &error)) {
            (void)fprintf(stderr, "%s\n", error.message);
            fh_results_close(results);
            return error.status == FH_ERROR_CHECK ? 1 : 2;
        }
    }
    report_means(results, &all);
    return fh_results_close(results);
}
