/* The floor under any server on ENet: it reads a message from each client every tick, and sends
 * each a message every other tick, without looking at either. */
#ifndef FH_BENCH_BARE_H
#define FH_BENCH_BARE_H

#include <stddef.h>

typedef struct bare bare;

bare *bare_create(int clients, size_t input_bytes, size_t snapshot_bytes);
/* Returns the server's CPU seconds. */
double bare_run(bare *running, int ticks);
void bare_destroy(bare *running);

#endif
