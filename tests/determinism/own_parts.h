#ifndef FH_TESTS_DETERMINISM_OWN_PARTS_H
#define FH_TESTS_DETERMINISM_OWN_PARTS_H

#include <foothold/mover.h>

/* The built-in parts, and the curves, preset and tags that some of them need a game to bring. */
fh_rules *own_rules_create(fh_error *error);

#endif
