/* The wander workload: pawns spread over a level, each taking a new heading every 0.5 to 2 s and
 * jumping about every 3 s. Every contender gets the same starts and the same inputs. */
#ifndef FH_BENCH_WORKLOAD_H
#define FH_BENCH_WORKLOAD_H

#include <foothold/level.h>

FH_BEGIN_C

enum { WANDERERS = 256, WANDER_TICKS = 1200, WANDER_RATE = 60 };

typedef struct wander_input {
    float yaw;
    bool jump;
} wander_input;

typedef struct workload {
    const fh_level *level;
    fh_point starts[WANDERERS];
    wander_input inputs[WANDER_TICKS][WANDERERS];
} workload;

/* From malloc. */
workload *workload_create(const fh_level *level, fh_error *error);

FH_END_C
#endif
