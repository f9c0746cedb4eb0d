/* Walled squares with a spawn for each player. */
#ifndef FH_BENCH_FIELD_H
#define FH_BENCH_FIELD_H

#include <foothold/level.h>

/* `spacing` is the metres between spawns. A furnished field has a box, a ramp or a flight of stairs
 * for each player. */
fh_level *field_create(int players, double spacing, bool furnished);

#endif
