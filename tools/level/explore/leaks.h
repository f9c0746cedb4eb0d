/* Ways out of a level that is otherwise closed.
 *
 * A place is outside if most level rays from the pawn's eyes meet nothing. An exit is an attempt
 * from inside that falls out of the level, or that ends outside at a place from which one can. A
 * level is closed if its spawns are inside, most of what can be walked to is too, and its exits are
 * narrow beside its walls. */
#ifndef FH_EXPLORE_LEAKS_H
#define FH_EXPLORE_LEAKS_H

#include "tools/level/explore/search.h"

typedef struct fh_level_exit {
    int node;
    fh_attempt attempt;
    fh_tick tick; /* at which the pawn is out */
    fh_point position;
    int leak; /* exits that lie together have the index of the plainest of them */
} fh_level_exit;

/* Lists the exits of a closed level in `exits`, plainest first, and none of an open one. */
bool fh_find_leaks(fh_level_search *search, fh_list *exits, bool *is_closed, fh_error *error);

#endif
