/* What the server does to a test's players unasked: launches, teleports, power-ups, and changes of
 * settings and guides. Some are aimed at mantles and guide blends, so that rollbacks land in them.
 */
#ifndef FH_PLAYERS_SURPRISE_H
#define FH_PLAYERS_SURPRISE_H

#include "server/inspect.h"
#include "tools/players/player.h"

typedef struct fh_surprises fh_surprises;

/* In memory from malloc. `def` says which kinds there are, and must outlive it. */
fh_surprises *fh_surprises_create(const fh_test_def *def, fh_test_player *players);

/* After each step of a player's pawn. */
void fh_surprises_observe(fh_surprises *surprises, const fh_world *world, int player,
                          const fh_pawn_step *step);
/* Before each tick. A change made at `safe_tick` reaches every player in time. */
void fh_surprises_update(fh_surprises *surprises, fh_world *world, fh_tick safe_tick);
uint64_t fh_surprises_count(const fh_surprises *surprises);

bool fh_state_in_mantle(const fh_world *world, const fh_state *state);
/* A guide's weight or axis is on its way. */
bool fh_state_in_blend(const fh_state *state);

/* FH_CHAOS_PARTS: orders of every built-in kind, and changes to guides, solids and settings, at
 * seeded times. Half are announced in time, and half come as a surprise. Start from zero, with the
 * first three set. */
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
