/* What the window needs to know of a pawn that drives, or that could. */
#ifndef FH_SOURCE_VEHICLES_H
#define FH_SOURCE_VEHICLES_H

#include <foothold/world.h>

/* False if it is on foot. Unlike a body's `driver`, this holds for every pawn that is shown. */
bool fh_find_vehicle_of(const fh_pawn *pawn, fh_body_info *vehicle);
/* A drone goes where its driver looks. Any other vehicle is taken to be steered as a car is. */
bool fh_is_drone(const fh_body_info *vehicle);
/* What `use` would do for the first of these pawns, such as "drive the car". False for nothing. */
bool fh_describe_use(const fh_pawn *pawns, int pawn_count, char *text, size_t size);

#endif
