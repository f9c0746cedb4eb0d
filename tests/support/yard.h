/* Levels with rigid bodies, and what a rig's ends know of them. */
#ifndef FH_TESTS_YARD_H
#define FH_TESTS_YARD_H

#include "tests/support/rig.h"

#define FH_YARD(bodies, rest) FH_FLOOR_WITH("", ", \"version\": 2, \"bodies\": [" bodies "]" rest)
#define FH_CRATE(position)                                                                         \
    "{\"shape\": \"box\", \"size\": [1, 1, 1], \"mass\": 20, \"position\": " position "}"

/* These fail the test unless that end knows the body. */
fh_body_info fh_body_on_server(const fh_rig *rig, fh_body_id body);
fh_body_info fh_body_on_client(const fh_seat *seat, fh_body_id body);
/* Layers of 4 by 4 crates of 0.6 m, dropped from above a place. */
void fh_drop_pile(fh_rig *rig, int count, double x, double z);

#endif
