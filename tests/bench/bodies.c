/* The cost of an awake body in a pile, on each level given or else on the showcase. The contenders
 * take turns half a second of game time at a time, so that a busy machine slows them all alike. */
#include "shared/world/bodies.h"
#include "platform/cli/files.h"
#include "shared/sim/body_contacts.h"
#include "tests/bench/bodies/bullet.h"
#include "tests/bench/support/must.h"
#include "tests/bench/support/results.h"

enum { PILES = 3, TICKS = 6 * PILE_RATE, TURN = PILE_RATE / 2, LONGEST_SETTLING = 60 * PILE_RATE };

/* The first is the baseline. With no caches, it is substeps that keep a stack standing. */
static const struct {
    const char *name;
    int substeps;
    bool is_rebuilt;
} rivals[] = {{"Bullet rebuilt, 4 substeps", 4, true},
              {"Bullet rebuilt, 1 substep", 1, true},
              {"Bullet with caches, 4 substeps", 4, false},
              {"Bullet with caches, 1 substep", 1, false}};

#ifdef FH_BENCH_BULLET
enum { RIVALS = FH_COUNT(rivals) };
#else
enum { RIVALS = 0 };
#define bullet_pile_create(work, substeps, is_rebuilt) NULL
#define bullet_pile_tick(own) ((void)0)
#define bullet_pile_destroy(own) ((void)(own))
#endif

typedef struct totals {
    double awake_seconds, asleep_seconds, rival_seconds[FH_COUNT(rivals)];
    int slowest_settling, escaped;
} totals;

typedef struct ours {
    pile work;
    fh_body_stepper *stepper;
    fh_physics_body bodies[PILE_BODIES];
} ours;

static void start_over(ours *own) {
    for (int i = 0; i < PILE_BODIES; i++) {
        const fh_body_id id =
            (fh_body_id)(fh_world_body_slots(own->work.world) - PILE_BODIES + 1 + i);
        own->bodies[i] =
            (fh_physics_body){id, fh_body_first_state(fh_world_body_form(own->work.world, id))};
    }
}

/* Returns the CPU time that it took. */
static double run(ours *own, int ticks, bool wakes) {
    const double began = fh_cpu_seconds();
    for (int tick = 0; tick < ticks; tick++) {
        for (int i = 0; i < PILE_BODIES; i++) {
            own->bodies[i].wakes = wakes;
        }
        fh_step_bodies(own->stepper, own->work.world, own->bodies, PILE_BODIES, NULL, 0, NULL);
        fh_world_seek(own->work.world, fh_world_tick(own->work.world) + 1);
    }
    return fh_cpu_seconds() - began;
}

static void race(ours *own, totals *sum) {
    bullet_pile *theirs[FH_COUNT(rivals)];
    for (int i = 0; i < RIVALS; i++) {
        theirs[i] = bullet_pile_create(&own->work, rivals[i].substeps, rivals[i].is_rebuilt);
    }
    start_over(own);
    for (int first = 0; first < TICKS; first += TURN) {
        sum->awake_seconds += run(own, TURN, true);
        for (int i = 0; i < RIVALS; i++) {
            const double began = fh_cpu_seconds();
            for (int tick = 0; tick < TURN; tick++) {
                bullet_pile_tick(theirs[i]);
            }
            sum->rival_seconds[i] += fh_cpu_seconds() - began;
        }
    }
    for (int i = 0; i < RIVALS; i++) {
        bullet_pile_destroy(theirs[i]);
    }
}

static void settle(ours *own, totals *sum) {
    start_over(own);
    int ticks = 0;
    for (bool sleeps = false; !sleeps && ticks < LONGEST_SETTLING; ticks++) {
        run(own, 1, false);
        sleeps = true;
        for (int i = 0; i < PILE_BODIES; i++) {
            sleeps &= fh_body_sleeps(&own->bodies[i].state);
        }
    }
    sum->slowest_settling = ticks > sum->slowest_settling ? ticks : sum->slowest_settling;
    sum->asleep_seconds += run(own, TICKS, false);
    for (int i = 0; i < PILE_BODIES; i++) {
        sum->escaped += !pile_holds(&own->work, own->bodies[i].state.pose.position);
    }
}

static totals measure(const char *path) {
    fh_error error;
    fh_level *level = fh_load_level_observed(path, (fh_level_observer){{NULL}}, &error);
    ours own = {.stepper = level ? fh_body_stepper_create(1, &error) : NULL};
    fh_must(own.stepper, error.message);
    totals sum = {0};
    for (int i = 0; i < PILES; i++) {
        own.work = pile_create(level, (uint64_t)i + 1);
        race(&own, &sum);
        settle(&own, &sum);
        fh_world_destroy(own.work.world);
    }
    fh_body_stepper_destroy(own.stepper);
    fh_level_destroy(level);
    return sum;
}

int main(int argc, char **argv) {
    fh_results *results = fh_results_open(argv[0]);
    const double to_ns = 1e9 / (PILES * TICKS * PILE_BODIES);
    for (int level = 1; level == 1 || level < argc; level++) {
        const totals sum = measure(argv[level]);
        fh_results_heading(results, "Piles of %d on %s, for each body-tick", PILE_BODIES,
                           argv[level] ? basename(argv[level]) : "the showcase");
        fh_results_figure(results, "awake", sum.awake_seconds * to_ns, "ns");
        fh_results_figure(results, "asleep", sum.asleep_seconds * to_ns, "ns");
        for (int i = 0; i < RIVALS; i++) {
            fh_results_figure(results, rivals[i].name, sum.rival_seconds[i] * to_ns, "ns");
        }
        if (RIVALS > 0) {
            fh_results_at_least(results, "speed over Bullet rebuilt",
                                sum.rival_seconds[0] / sum.awake_seconds, "times", 5);
        }
        fh_results_at_most(results, "longest time to fall asleep",
                           (double)sum.slowest_settling / PILE_RATE, "s", 20);
        fh_results_at_most(results, "bodies that left the pen", sum.escaped, "", 0);
    }
    if (RIVALS == 0) {
        (void)fputs("Install libbullet-dev to see Bullet beside these.\n", stderr);
    }
    return fh_results_close(results);
}
