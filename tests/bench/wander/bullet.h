/* Bullet's btKinematicCharacterController on the wander workload. */
#ifndef FH_BENCH_BULLET_H
#define FH_BENCH_BULLET_H

#include "tests/bench/wander/workload.h"

FH_BEGIN_C

typedef struct bullet_herd bullet_herd;

bullet_herd *bullet_create(const workload *work, float speed);
void bullet_tick(bullet_herd *herd, int tick);
void bullet_destroy(bullet_herd *herd);

FH_END_C
#endif
