/* Keeps a test near one marker. Its bots stay there by themselves. The server brings back a player
 * that is elsewhere all the same, and a body that has been lost from there. It announces both in
 * time, so they correct nobody. */
#ifndef FH_PLAYERS_AREA_H
#define FH_PLAYERS_AREA_H

#include "tools/players/player.h"

enum { FH_LEAST_AREA_RADIUS = 2, FH_USUAL_AREA_RADIUS = 20, FH_MOST_AREA_RADIUS = 10000 };

typedef struct fh_test_area {
    const fh_test_def *def;
    fh_test_player *players;
    fh_random random;
    fh_tick next_check;
} fh_test_area;

/* Whether the def has no area, or one that the level has. */
bool fh_test_area_check(const fh_test_def *def, const fh_level *level, fh_error *error);
void fh_test_area_init(fh_test_area *area, const fh_test_def *def, fh_test_player *players);
/* Before each tick. A change made at `safe_tick` reaches every player in time. */
void fh_test_area_update(fh_test_area *area, fh_world *world, fh_tick safe_tick);

#endif
