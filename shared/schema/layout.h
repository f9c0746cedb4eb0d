/* State and input as the netcode sees them: arrays of 32-bit words, each with a description made
 * from the field tables. A layout is plain data, so a replay can carry it. */
#ifndef FH_SCHEMA_LAYOUT_H
#define FH_SCHEMA_LAYOUT_H

#include "shared/base/limits.h"

#include <foothold/fields.h>

typedef enum fh_word_kind {
    FH_WORD_DISCRETE, /* a flag, an id or a count: never interpolated */
    FH_WORD_NUMBER,   /* worth value * step */
    FH_WORD_ANGLE,    /* likewise, and wraps at 65,536 */
    FH_WORD_FLOAT     /* the bits of a finite float */
} fh_word_kind;

typedef struct fh_word {
    char name[2 * FH_MAX_NAME_BYTES + 8]; /* such as "position.x" or "ladder.rung" */
    fh_word_kind kind;
    float step;
    int32_t min, max; /* every value is in this range, and so is 0 */
    uint8_t bits;     /* enough for value - min; 0 for a word that is always 0 */
    bool shared;      /* other players see it... */
    uint8_t coarse;   /* ...rounded to a multiple of 2^coarse */
    bool jumps;       /* it is blended as a discrete one is; a replay does not store this */
    bool lasts;       /* through a respawn or a change of level; nor this */
} fh_word;

typedef struct fh_layout {
    const fh_word *words;
    int count;
} fh_layout;

uint64_t fh_words_hash(fh_layout layout, const int32_t *words);
/* The index of the first word that differs, or -1. */
int fh_words_differ(fh_layout layout, const int32_t *a, const int32_t *b);

/* The first thing in which two of a kind differ, and its value in each. */
typedef struct fh_difference {
    const char *field; /* NULL if they do not */
    double first, second;
} fh_difference;

fh_difference fh_words_compare(fh_layout layout, const int32_t *first, const int32_t *second);
bool fh_words_in_range(fh_layout layout, const int32_t *words);
/* Numbers and angles are blended, and extrapolated if `share` is past 1; the rest are `from`'s
 * until `share` reaches 1. `out` may be either input. */
void fh_words_blend(fh_layout layout, const int32_t *from, const int32_t *to, float share,
                    int32_t *out);

/* In the field's own unit. */
double fh_word_value(const fh_word *word, int32_t value);
/* In units of 2^coarse, rounded; and back again, within the word's range. */
int32_t fh_word_coarsen(const fh_word *word, int32_t value);
int32_t fh_word_refine(const fh_word *word, int32_t coarse);

#endif
