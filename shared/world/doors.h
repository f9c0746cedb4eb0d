/* Opening doors. A door's place is a function of the tick and of when it was last asked to open.
 *
 * The authority records an ask as a change. A client cannot wait for that, so it keeps the asks of
 * its own predicted steps as guesses, which go through the same rule and so give the same bits. An
 * ask that finds the door opening does nothing, so a guess and its change together count as one. */
#ifndef FH_WORLD_DOORS_H
#define FH_WORLD_DOORS_H

#include <foothold/world.h>

enum { FH_MOST_DOOR_GUESSES = 16 };

typedef struct fh_door_guess {
    fh_solid_id door;
    uint32_t tick[2]; /* from which it opens; the low half first */
} fh_door_guess;

/* By rising tick. Unused words are zero, so two compare with memcmp. */
typedef struct fh_door_guesses {
    int32_t count;
    fh_door_guess guesses[FH_MOST_DOOR_GUESSES];
} fh_door_guesses;

/* Whether the solid is a door, and asking in this tick would do anything to it or to those that
 * open with it. Asks that were made in this same tick do not count. */
bool fh_world_door_needs_asking(const fh_world *world, fh_solid_id door);
/* For the tick after the world's. The authority makes a change, and a replica a guess. */
void fh_world_ask_door(fh_world *world, fh_solid_id door);

const fh_door_guesses *fh_world_door_guesses(const fh_world *world);
/* NULL means none. */
void fh_world_set_door_guesses(fh_world *world, const fh_door_guesses *guesses);
/* Drops those that were made in the steps before that tick. */
void fh_world_settle_door_guesses(fh_world *world, fh_tick confirmed);

#endif
