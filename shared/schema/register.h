#ifndef FH_SCHEMA_REGISTER_H
#define FH_SCHEMA_REGISTER_H

#include "shared/schema/registry.h"

/* On failure `rules` may be left half changed. */
bool fh_rules_enter(fh_rules *rules, fh_kind kind, const void *def, fh_error *error);

#endif
