#include "shared/world/body_index.h"

#include "shared/math/round.h"

/* A strip is 2 m wide. */
enum { STRIP_SHIFT = 14, MOST_PIECES = 32 };
_Static_assert(1 << STRIP_SHIFT == 2 * FH_GRID, "the grid has changed");

#define PIECE_METRES 6.0F

typedef struct span {
    uint32_t first, count;
} span;

static span span_of(fh_box box, int axis) {
    int32_t low = (axis ? box.low.z : box.low.x) >> STRIP_SHIFT;
    int32_t high = (axis ? box.high.z : box.high.x) >> STRIP_SHIFT;
    return (span){(uint32_t)low, (uint32_t)fh_clamp_int(high - low + 1, 0, FH_BODY_STRIPS)};
}

void fh_body_index_init(fh_body_index *index) {
    for (int id = 0; id <= FH_MAX_BODIES; id++) {
        index->bounds[id] = fh_box_empty();
    }
}

static void flip(fh_body_index *index, fh_body_id body, int axis, span strips) {
    const uint32_t bit = (uint32_t)body - 1;
    for (uint32_t i = 0; i < strips.count; i++) {
        index->strips[axis][(strips.first + i) % FH_BODY_STRIPS].words[bit / 64] ^= UINT64_C(1)
                                                                                    << bit % 64;
    }
}

void fh_body_index_put(fh_body_index *index, fh_body_id body, fh_box bounds) {
    for (int axis = 0; axis < 2; axis++) {
        flip(index, body, axis, span_of(index->bounds[body], axis));
        flip(index, body, axis, span_of(bounds, axis));
    }
    index->bounds[body] = bounds;
}

static void add_those_in(fh_body_search *search, fh_box box) {
    fh_body_mask found[2] = {{{0}}};
    for (int axis = 0; axis < 2; axis++) {
        const span strips = span_of(box, axis);
        for (uint32_t i = 0; i < strips.count; i++) {
            const fh_body_mask *strip =
                &search->index->strips[axis][(strips.first + i) % FH_BODY_STRIPS];
            for (int word = 0; word < FH_BODY_MASK_WORDS; word++) {
                found[axis].words[word] |= strip->words[word];
            }
        }
    }
    for (int word = 0; word < FH_BODY_MASK_WORDS; word++) {
        search->left.words[word] |= found[0].words[word] & found[1].words[word];
    }
}

static fh_box moved(fh_box box, fh_vec3 travel) {
    return (fh_box){fh_point_offset(box.low, travel), fh_point_offset(box.high, travel)};
}

/* A long cast is taken in pieces, or a slanting one would find all that is in its box. */
void fh_body_search_begin(fh_body_search *search, const fh_body_index *index, fh_box box,
                          fh_vec3 travel) {
    *search = (fh_body_search){index, fh_box_union(box, moved(box, travel))};
    const float shorter_way = fh_min(fabsf(travel.x), fabsf(travel.z));
    const int pieces = 1 + (int)fh_min(shorter_way / PIECE_METRES, MOST_PIECES - 1);
    if (pieces == 1) {
        add_those_in(search, search->box);
        return;
    }
    fh_box from = box;
    for (int i = 1; i <= pieces; i++) {
        fh_box to = moved(box, fh_scale(travel, (float)i / (float)pieces));
        add_those_in(search, fh_box_union(from, to));
        from = to;
    }
}

fh_body_id fh_body_search_next(fh_body_search *search) {
    for (; search->word < FH_BODY_MASK_WORDS; search->word++) {
        for (uint64_t *bits = &search->left.words[search->word]; *bits;) {
            fh_body_id body = 64 * search->word + __builtin_ctzll(*bits) + 1;
            *bits &= *bits - 1;
            if (fh_boxes_touch(search->index->bounds[body], search->box)) {
                return body;
            }
        }
    }
    return 0;
}
