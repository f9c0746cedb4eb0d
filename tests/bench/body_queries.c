/* What a ray, a sweep and an overlap cost in a world that holds the most bodies, against the same
 * queries with those bodies hidden. */
#include "shared/base/hash.h"
#include "shared/base/limits.h"
#include "shared/world/bodies.h"
#include "shared/world/timeline.h"
#include "tests/bench/support/results.h"

#include <stdio.h>

enum { RAY, SWEEP, OVERLAP, KINDS, ROUNDS = 20, QUERIES = 2000 };

static fh_point any_place(fh_random *random) {
    double x = fh_random_between(random, -40, 40);
    double y = fh_random_between(random, 0.5, 3);
    return fh_point_at(x, y, fh_random_between(random, -40, 40));
}

static bool scatter_bodies(fh_world *world, fh_error *error) {
    static const fh_shape_kind shapes[] = {FH_SHAPE_BOX, FH_SHAPE_SPHERE, FH_SHAPE_CAPSULE};
    fh_random random = fh_random_from(1, 0);
    while (fh_world_body_slots(world) < FH_MAX_BODIES) {
        fh_point at = any_place(&random);
        fh_body_def def = fh_body_defaults(shapes[fh_world_body_slots(world) % FH_COUNT(shapes)]);
        def.shape = (fh_shape_def){def.shape.kind,
                                   {fh_metres(at.x), fh_metres(at.y), fh_metres(at.z)},
                                   .size = {1, 1, 1},
                                   .radius = 0.4,
                                   .height = 1.5};
        def.mass = 10;
        fh_body_id id = fh_world_add_body(world, 0, &def, error);
        if (!id) {
            return false;
        }
        fh_body_state state = fh_body_first_state(fh_world_body_form(world, id));
        fh_world_show_body(world, id, &(fh_shown_body){true, .state = state});
    }
    return true;
}

/* A ray crosses the level, and a sweep goes 2 m. */
static double seconds_for(const fh_world *world, int kind, int round) {
    fh_random random = fh_random_from((uint64_t)round, 1);
    const double began = fh_cpu_seconds();
    for (int i = 0; i < QUERIES; i++) {
        fh_capsule capsule = {any_place(&random), 0.3F, 1.8F};
        fh_vec3 travel = fh_between(capsule.position, any_place(&random));
        if (kind == RAY) {
            (void)fh_world_ray(world, capsule.position, travel, FH_ALL_LAYERS, NULL);
        } else if (kind == SWEEP) {
            (void)fh_world_sweep(world, capsule, fh_limit(travel, 2), FH_ALL_LAYERS, NULL);
        } else {
            (void)fh_world_overlaps(world, capsule, FH_ALL_LAYERS);
        }
    }
    return fh_cpu_seconds() - began;
}

int main(int argc, char **argv) {
    static const char *const names[KINDS] = {"A ray", "A sweep", "An overlap"};
    (void)argc;
    fh_error error;
    fh_world *world = fh_world_create(&(fh_world_def){.tick_rate = 60}, &error);
    if (!world || !scatter_bodies(world, &error)) {
        (void)fprintf(stderr, "%s\n", error.message);
        fh_world_destroy(world);
        return 2;
    }
    fh_results *results = fh_results_open(argv[0]);
    for (int kind = 0; kind < KINDS; kind++) {
        double seconds[2] = {0};
        for (int i = 0; i < 2 * ROUNDS; i++) {
            fh_world_hide_bodies(world, i % 2);
            seconds[i % 2] += seconds_for(world, kind, i / 2);
        }
        fh_results_heading(results, "%s in the showcase", names[kind]);
        fh_results_figure(results, "among 1,024 bodies", seconds[0] * 1e9 / ROUNDS / QUERIES, "ns");
        fh_results_figure(results, "cost over none", seconds[0] / seconds[1], "times");
    }
    fh_world_destroy(world);
    return fh_results_close(results);
}
