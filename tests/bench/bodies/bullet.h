/* Bullet's btDiscreteDynamicsWorld on a pile, with no body allowed to sleep. */
#ifndef FH_BENCH_BODIES_BULLET_H
#define FH_BENCH_BODIES_BULLET_H

#include "tests/bench/bodies/pile.h"

FH_BEGIN_C

typedef struct bullet_pile bullet_pile;

/* One that `is_rebuilt` keeps only the shapes, poses and velocities from one tick to the next, as
 * it must if a rollback is to repeat a tick exactly. */
bullet_pile *bullet_pile_create(const pile *work, int substeps, bool is_rebuilt);
void bullet_pile_tick(bullet_pile *own);
void bullet_pile_destroy(bullet_pile *own);

FH_END_C
#endif
