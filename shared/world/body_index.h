/* Finds the bodies that may be in a box, or along a cast. The ground is cut into strips along X and
 * along Z, which repeat, and each has a bit for every body that reaches into it. Those near a place
 * are in one of its strips each way. A body that moves costs a few bits, and nothing is rebuilt. */
#ifndef FH_WORLD_BODY_INDEX_H
#define FH_WORLD_BODY_INDEX_H

#include "shared/base/limits.h"
#include "shared/math/box.h"

enum { FH_BODY_STRIPS = 128, FH_BODY_MASK_WORDS = (FH_MAX_BODIES + 63) / 64 };

typedef struct fh_body_mask {
    uint64_t words[FH_BODY_MASK_WORDS];
} fh_body_mask;

/* Start from zero. */
typedef struct fh_body_index {
    int room;         /* for the ids below this */
    int words;        /* in each strip */
    fh_box *bounds;   /* by id */
    uint64_t *strips; /* those along X, and then those along Z */
} fh_body_index;

/* Raises its room. False for want of memory, with nothing changed. */
bool fh_body_index_reserve(fh_body_index *index, int room);
void fh_body_index_free(fh_body_index *index);
/* An empty box takes the body out. */
void fh_body_index_put(fh_body_index *index, fh_body_id body, fh_box bounds);

typedef struct fh_body_search {
    const fh_body_index *index;
    fh_box box;
    fh_body_mask left;
    int word;
} fh_body_search;

/* For a box that moves by `travel`. */
void fh_body_search_begin(fh_body_search *search, const fh_body_index *index, fh_box box,
                          fh_vec3 travel);
/* By rising id, and then 0. It gives every body that the box touches on its way, and some more. */
fh_body_id fh_body_search_next(fh_body_search *search);

#endif
