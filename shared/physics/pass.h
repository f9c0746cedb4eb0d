/* Passes: finding the contacts once, and running the substeps for which they hold.
 *
 * Contacts are found as far out as each body is expected to go, so a pass is shorter for a fast
 * island. If a blow sends a body further than that, the substep is taken back and the pass ends, so
 * that the body meets what lies in its new way. */
#ifndef FH_PHYSICS_PASS_H
#define FH_PHYSICS_PASS_H

#include "shared/physics/island.h"

/* Until `end` substeps of the tick are done. */
void fh_run_passes(fh_body_island *island, int end);

#endif
