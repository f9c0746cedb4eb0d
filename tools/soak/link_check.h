/* Checks that the clients measure the link that was asked for. A soak on another proves nothing. */
#ifndef FH_SOAK_LINK_CHECK_H
#define FH_SOAK_LINK_CHECK_H

#include "tools/harness/harness.h"

typedef struct fh_link_check fh_link_check;

/* For a harness whose clients are playing, and that has just started counting. Free it with free.
 */
fh_link_check *fh_link_check_create(const fh_harness *harness, int tick_rate);
/* After each advance of the harness. */
void fh_link_check_update(fh_link_check *check);
/* Adds a failure of kind "link" for the round trip or the loss, if it is far from the link's. */
void fh_link_check_judge(const fh_link_check *check);

#endif
