/* Which guides may be near a place, so that a step need not look at them all.
 *
 * The world is cut into strips along X and along Z, whose numbers wrap. Each strip has a bit for
 * every guide that has ever reached into it, and ids that are 64 apart share a bit. So a bit that
 * is set proves nothing, and one that is clear proves that the guide is not there. */
#ifndef FH_WORLD_GUIDE_STRIPS_H
#define FH_WORLD_GUIDE_STRIPS_H

#include "shared/math/box.h"

enum { FH_GUIDE_STRIPS = 64, FH_GUIDE_STRIP_SHIFT = 14, FH_GUIDE_BITS = 64 };

/* Start from zero. */
typedef struct fh_guide_strips {
    uint64_t x[FH_GUIDE_STRIPS], z[FH_GUIDE_STRIPS];
} fh_guide_strips;

static inline void fh_strips_mark(uint64_t *strips, int32_t low, int32_t high, uint64_t bit) {
    const int first = low >> FH_GUIDE_STRIP_SHIFT, last = high >> FH_GUIDE_STRIP_SHIFT;
    for (int i = first; i <= last && i - first < FH_GUIDE_STRIPS; i++) {
        strips[(unsigned)i % FH_GUIDE_STRIPS] |= bit;
    }
}

static inline void fh_guide_strips_add(fh_guide_strips *strips, uint32_t id, fh_box bounds) {
    const uint64_t bit = UINT64_C(1) << (id - 1) % FH_GUIDE_BITS;
    fh_strips_mark(strips->x, bounds.low.x, bounds.high.x, bit);
    fh_strips_mark(strips->z, bounds.low.z, bounds.high.z, bit);
}

static inline uint64_t fh_strips_between(const uint64_t *strips, int32_t low, int32_t high) {
    const int first = low >> FH_GUIDE_STRIP_SHIFT, last = high >> FH_GUIDE_STRIP_SHIFT;
    uint64_t bits =
        strips[(unsigned)first % FH_GUIDE_STRIPS] | strips[(unsigned)last % FH_GUIDE_STRIPS];
    for (int i = first + 1; i < last; i++) {
        bits |= strips[(unsigned)i % FH_GUIDE_STRIPS];
    }
    return bits;
}

/* Bit 0 is for the ids 1, 65 and so on. */
static inline uint64_t fh_guides_near(const fh_guide_strips *strips, const fh_box *box) {
    return fh_strips_between(strips->x, box->low.x, box->high.x) &
           fh_strips_between(strips->z, box->low.z, box->high.z);
}

#endif
