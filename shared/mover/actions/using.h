/* Opening doors by touching them, and the `use` press, which opens one or boards a vehicle. */
#ifndef FH_ACTIONS_USING_H
#define FH_ACTIONS_USING_H

#include <foothold/mover.h>

void fh_touch_doors(fh_step *step);
void fh_use(fh_step *step);

#endif
