/* Checking and copying the names, tags and properties that things in a level carry. */
#ifndef FH_LEVEL_LABEL_H
#define FH_LEVEL_LABEL_H

#include "shared/base/arena.h"

#include <foothold/level.h>

/* NULL is kept as "". `what` names it in a message. */
bool fh_name_keep(fh_arena *arena, const char *what, const char *name, const char **out,
                  fh_error *error);
/* Repoints the label at copies. */
bool fh_label_keep(fh_arena *arena, fh_label *label, fh_error *error);
/* For an array that a caller hands in. */
bool fh_check_count(const char *what, const void *items, int count, int limit, fh_error *error);

#endif
