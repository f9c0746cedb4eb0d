#include "shared/schema/layout.h"

#include "shared/base/hash.h"
#include "shared/math/round.h"

#include <string.h>

uint64_t fh_words_hash(fh_layout layout, const int32_t *words) {
    uint64_t hash = FH_HASH_START;
    int i = 0;
    for (; i + 1 < layout.count; i += 2) {
        hash = fh_hash_add(hash, (uint64_t)(uint32_t)words[i + 1] << 32 | (uint32_t)words[i]);
    }
    if (i < layout.count) {
        hash = fh_hash_add(hash, (uint32_t)words[i]);
    }
    return fh_scramble(hash);
}

int fh_words_differ(fh_layout layout, const int32_t *a, const int32_t *b) {
    if (memcmp(a, b, (size_t)layout.count * sizeof *a) == 0) {
        return -1;
    }
    int index = 0;
    while (a[index] == b[index]) {
        index++;
    }
    return index;
}

fh_difference fh_words_compare(fh_layout layout, const int32_t *first, const int32_t *second) {
    int index = fh_words_differ(layout, first, second);
    if (index < 0) {
        return (fh_difference){0};
    }
    const fh_word *word = &layout.words[index];
    return (fh_difference){word->name, fh_word_value(word, first[index]),
                           fh_word_value(word, second[index])};
}

static float float_of(int32_t word) {
    float value = 0;
    memcpy(&value, &word, sizeof value);
    return value;
}

bool fh_words_in_range(fh_layout layout, const int32_t *words) {
    for (int i = 0; i < layout.count; i++) {
        const fh_word *word = &layout.words[i];
        if (words[i] < word->min || words[i] > word->max ||
            (word->kind == FH_WORD_FLOAT && !fh_is_finite(float_of(words[i])))) {
            return false;
        }
    }
    return true;
}

static int32_t blend(const fh_word *word, int32_t from, int32_t to, float share) {
    switch (word->jumps ? FH_WORD_DISCRETE : word->kind) {
    case FH_WORD_NUMBER:
        return fh_round_within(from + ((double)to - from) * share, word->min, word->max);
    case FH_WORD_ANGLE: {
        int32_t shortest_way = ((to - from + 32768) & 0xFFFF) - 32768;
        return (from + fh_round((double)shortest_way * share, 1 << 24)) & 0xFFFF;
    }
    case FH_WORD_FLOAT: {
        float value = float_of(from) + (float_of(to) - float_of(from)) * share;
        if (fh_is_finite(value)) {
            memcpy(&to, &value, sizeof to);
        }
        return to;
    }
    default:
        return share < 1 ? from : to;
    }
}

void fh_words_blend(fh_layout layout, const int32_t *from, const int32_t *to, float share,
                    int32_t *out) {
    enum { RUN = 8 }; /* most of two states is equal */
    for (int first = 0; first < layout.count; first += RUN) {
        int end = first + RUN < layout.count ? first + RUN : layout.count;
        if (end - first == RUN && memcmp(from + first, to + first, RUN * sizeof *to) == 0) {
            memmove(out + first, to + first, RUN * sizeof *to);
            continue;
        }
        for (int i = first; i < end; i++) {
            out[i] = from[i] == to[i] ? to[i] : blend(&layout.words[i], from[i], to[i], share);
        }
    }
}

double fh_word_value(const fh_word *word, int32_t value) {
    switch (word->kind) {
    case FH_WORD_NUMBER:
        return (double)value * word->step;
    case FH_WORD_ANGLE:
        return fh_angle_degrees(value);
    case FH_WORD_FLOAT:
        return float_of(value);
    default:
        return value;
    }
}

int32_t fh_word_coarsen(const fh_word *word, int32_t value) {
    int64_t rounded = (int64_t)value + ((INT64_C(1) << word->coarse) >> 1);
    return (int32_t)((word->kind == FH_WORD_ANGLE ? rounded & 0xFFFF : rounded) >> word->coarse);
}

int32_t fh_word_refine(const fh_word *word, int32_t coarse) {
    int64_t value = coarse * (INT64_C(1) << word->coarse);
    return word->kind == FH_WORD_ANGLE ? (int32_t)(value & 0xFFFF)
                                       : fh_clamp_int(value, word->min, word->max);
}
