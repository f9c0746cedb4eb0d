#ifndef FH_BUILT_IN_BUILT_IN_H
#define FH_BUILT_IN_BUILT_IN_H

#include <foothold/mover.h>

bool fh_rules_enter_built_in(fh_rules *rules, fh_error *error);

#endif
