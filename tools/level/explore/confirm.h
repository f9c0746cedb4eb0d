/* The second, denser search, which tries to disprove what the first one suggests. */
#ifndef FH_EXPLORE_CONFIRM_H
#define FH_EXPLORE_CONFIRM_H

#include "tools/level/explore/areas.h"

/* Aims for each marker that has not been reached, from the nodes nearest to it. */
void fh_confirm_markers(fh_level_search *search);
/* Tries to get out of every area that looks stuck, a trap or cut off. `areas` are then those of
 * the graph as it is left; one that is not confirmed ran out of steps. */
bool fh_confirm_areas(fh_level_search *search, fh_areas *areas, fh_error *error);

#endif
