/* FH_CHAOS_PARTS: orders of every built-in kind, and changes to guides, solids and settings, at
 * seeded times. Half are announced in time, and half come as a surprise. */
#ifndef FH_PLAYERS_FAULT_INJECTOR_H
#define FH_PLAYERS_FAULT_INJECTOR_H

#include "tools/players/player.h"

/* Start from zero, with the first three set. */
typedef struct fh_fault_injector {
    fh_random random;
    fh_test_player *players;
    int player_count;
    fh_tick solids_rest_until;
    uint64_t count;
} fh_fault_injector;

/* Before each tick. A change made at `safe_tick` reaches every player in time. */
void fh_fault_injector_update(fh_fault_injector *injector, fh_world *world, fh_tick safe_tick);

#endif
