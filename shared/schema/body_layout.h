/* Bodies' states as words with names and ranges, to save, compare and store. */
#ifndef FH_SCHEMA_BODY_LAYOUT_H
#define FH_SCHEMA_BODY_LAYOUT_H

#include "shared/base/arena.h"
#include "shared/schema/body_state.h"
#include "shared/schema/layout.h"

enum { FH_BODY_WORDS = sizeof(fh_body_state) / sizeof(int32_t) };

typedef struct fh_saved_body {
    fh_body_id id;
    union {
        fh_body_state state;
        int32_t words[FH_BODY_WORDS];
    };
} fh_saved_body;

/* By rising id. */
typedef struct fh_saved_bodies {
    const fh_saved_body *items;
    int count;
} fh_saved_bodies;

static inline fh_saved_bodies fh_saved_bodies_in(const fh_list *list) {
    return (fh_saved_bodies){list->items, list->count};
}

fh_layout fh_body_layout(void);
/* NULL if it is not among them. */
const fh_saved_body *fh_saved_body_find(fh_saved_bodies bodies, fh_body_id id);
/* Replaces what a list holds. Without the memory, it is left empty. */
bool fh_saved_bodies_copy(fh_list *to, fh_saved_bodies from);
/* Of the bodies that both have. If they differ, `body` says in which; it may be NULL. */
fh_difference fh_saved_bodies_compare(fh_saved_bodies first, fh_saved_bodies second,
                                      fh_body_id *body);

#endif
