#include "shared/world/body_index.h"

#include "shared/math/round.h"

#include <stdlib.h>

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

static uint64_t *strip_at(const fh_body_index *index, int axis, uint32_t strip) {
    return index->strips +
           ((size_t)axis * FH_BODY_STRIPS + strip % FH_BODY_STRIPS) * (size_t)index->words;
}

static void flip(fh_body_index *index, fh_body_id body, int axis, span strips) {
    const uint32_t bit = (uint32_t)body - 1;
    for (uint32_t i = 0; i < strips.count; i++) {
        strip_at(index, axis, strips.first + i)[bit / 64] ^= UINT64_C(1) << bit % 64;
    }
}

void fh_body_index_put(fh_body_index *index, fh_body_id body, fh_box bounds) {
    for (int axis = 0; axis < 2; axis++) {
        flip(index, body, axis, span_of(index->bounds[body], axis));
        flip(index, body, axis, span_of(bounds, axis));
    }
    index->bounds[body] = bounds;
}

bool fh_body_index_reserve(fh_body_index *index, int room) {
    fh_body_index grown = {room, (room + 63) / 64, calloc((size_t)room, sizeof(fh_box))};
    grown.strips = calloc((size_t)grown.words * 2 * FH_BODY_STRIPS, sizeof(uint64_t));
    if (!grown.bounds || !grown.strips) {
        fh_body_index_free(&grown);
        return false;
    }
    for (fh_body_id id = 1; id < room; id++) {
        grown.bounds[id] = fh_box_empty();
        if (id < index->room) {
            fh_body_index_put(&grown, id, index->bounds[id]);
        }
    }
    fh_body_index_free(index);
    *index = grown;
    return true;
}

void fh_body_index_free(fh_body_index *index) {
    free(index->bounds);
    free(index->strips);
}

static void add_those_in(fh_body_search *search, fh_box box) {
    const int words = search->index->words;
    fh_body_mask found[2] = {{{0}}};
    for (int axis = 0; axis < 2; axis++) {
        const span strips = span_of(box, axis);
        for (uint32_t i = 0; i < strips.count; i++) {
            const uint64_t *strip = strip_at(search->index, axis, strips.first + i);
            for (int word = 0; word < words; word++) {
                found[axis].words[word] |= strip[word];
            }
        }
    }
    for (int word = 0; word < words; word++) {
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
    for (; search->word < search->index->words; search->word++) {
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
