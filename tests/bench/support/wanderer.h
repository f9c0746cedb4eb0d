/* Endless input at 60 Hz: a new heading every 0.5 to 2 s, and a jump about every 3 s. */
#ifndef FH_BENCH_WANDERER_H
#define FH_BENCH_WANDERER_H

#include "shared/base/hash.h"

#include <foothold/pawn.h>

/* Start from zero, with a seeded generator. */
typedef struct fh_wanderer {
    fh_random random;
    int ticks_left;
    float yaw;
} fh_wanderer;

static inline fh_input fh_wander(fh_wanderer *wanderer) {
    if (--wanderer->ticks_left <= 0) {
        wanderer->ticks_left = 30 + fh_random_below(&wanderer->random, 91);
        wanderer->yaw = (float)fh_random_between(&wanderer->random, -180, 180);
    }
    return (fh_input){.move = {0, 0, -1},
                      .view_yaw = wanderer->yaw,
                      .jump = fh_random_below(&wanderer->random, 180) == 0};
}

#endif
