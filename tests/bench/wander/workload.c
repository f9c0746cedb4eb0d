#include "tests/bench/wander/workload.h"

#include "shared/base/hash.h"
#include "shared/base/report.h"
#include "shared/level/cooked.h"
#include "shared/world/timeline.h"

#include <stdlib.h>

enum { MOST_TRIES = 100000 };

/* On the first floor below a random point of the level's box, if a pawn can stand there. */
static bool find_start(const fh_world *world, fh_random *random, fh_point *start) {
    const fh_cooked *cooked = fh_level_cooked(fh_world_level(world));
    fh_vec3 size = fh_between(cooked->low, cooked->high);
    size.y += 2;
    for (int i = 0; i < MOST_TRIES; i++) {
        fh_vec3 offset;
        offset.x = (float)fh_random_between(random, 0, size.x);
        offset.y = (float)fh_random_between(random, 0, size.y);
        offset.z = (float)fh_random_between(random, 0, size.z);
        fh_hit floor;
        if (fh_world_ray(world, fh_point_offset(cooked->low, offset), fh_vec(0, -size.y, 0),
                         FH_ALL_LAYERS, &floor) &&
            floor.normal.y > 0.8F) {
            *start = fh_point_offset(floor.point, fh_vec(0, 0.1F, 0));
            if (!fh_world_overlaps(world, (fh_capsule){*start, 0.3F, 1.8F}, FH_ALL_LAYERS)) {
                return true;
            }
        }
    }
    return false;
}

static void write_script(workload *work, int pawn, fh_random *random) {
    float yaw = 0;
    for (int tick = 0, next_turn = 0; tick < WANDER_TICKS; tick++) {
        if (tick == next_turn) {
            yaw = (float)fh_random_between(random, -180, 180);
            next_turn += (int)(fh_random_between(random, 0.5, 2) * WANDER_RATE);
        }
        work->inputs[tick][pawn] =
            (wander_input){yaw, fh_random_below(random, 3 * WANDER_RATE) == 0};
    }
}

workload *workload_create(const fh_level *level, fh_error *error) {
    fh_world *world = fh_world_create(&(fh_world_def){level, .tick_rate = WANDER_RATE}, error);
    workload *work = world ? calloc(1, sizeof *work) : NULL;
    for (int pawn = 0; work && pawn < WANDERERS; pawn++) {
        fh_random random = fh_random_from(1, (uint64_t)pawn);
        work->level = level;
        write_script(work, pawn, &random);
        if (!find_start(world, &random, &work->starts[pawn])) {
            fh_error_set(error, FH_ERROR_INVALID, "the level has nowhere to stand");
            free(work);
            work = NULL;
        }
    }
    fh_world_destroy(world);
    return work;
}
