#include "proto/codec/delta.h"

#include <string.h>

/* The first words of a coarse state. */
enum { X, Y, Z, YAW, REST = FH_MOVING_WORDS };

/* The sizes in bits that a zigzag-coded difference may take, the commonest first, and which of them
 * holds a difference of so many bits. Any wider one takes the last. */
typedef struct sizes {
    uint8_t bits[6];
    uint8_t choices[13];
    int last;
} sizes;

static const sizes horizontal_sizes = {
    {5, 7, 3, 9, 12, 26}, {2, 2, 2, 2, 0, 0, 1, 1, 3, 3, 4, 4, 4}, 5};
static const sizes height_sizes = {{7, 4, 10, 26}, {1, 1, 1, 1, 1, 0, 0, 0, 2, 2, 2, 3, 3}, 3};

static inline int code_size(fh_stream *stream, const sizes *among, uint32_t zigzag) {
    int needed = fh_bits_for(zigzag);
    int choice = needed < FH_COUNT(among->choices) ? among->choices[needed] : among->last;
    return among->bits[fh_code_choice(stream, choice, among->last)];
}

/* Returns whether the pawn was moving. */
static bool predict_position(const fh_codecs *codecs, const fh_delta_predictor *predictor,
                             int32_t position[3]) {
    const int32_t *from = predictor->older, *to = predictor->baseline;
    bool steady = predictor->gap > 0 && (predictor->has_only_moved ||
                                         from[codecs->coarse_warps] == to[codecs->coarse_warps]);
    int64_t ratio = steady ? predictor->age * 256U / predictor->gap : 0;
    bool moving = false;
    for (int i = X; i <= Z; i++) {
        const fh_word *word = &codecs->coarse_words[i];
        int64_t ahead = to[i] + (((to[i] - from[i]) * ratio + 128) >> 8);
        ahead = ahead < word->min ? word->min : ahead;
        position[i] = (int32_t)(ahead > word->max ? word->max : ahead);
        moving |= position[i] != to[i];
    }
    return moving;
}

/* Rounding alone leaves a pawn that kept going within a step of the spot, on either axis. */
static void code_horizontal(fh_stream *stream, uint32_t *x, uint32_t *z) {
    if (fh_code_flag(stream, *x <= 2 && *z <= 2)) {
        uint32_t around = *x * 3 + *z;
        around = fh_code_flag(stream, around > 0) ? 1 + fh_code_bits(stream, around - 1, 3) : 0;
        *x = around / 3;
        *z = around % 3;
        return;
    }
    int bits = code_size(stream, &horizontal_sizes, *x | *z);
    *x = fh_code_bits(stream, *x, bits);
    *z = fh_code_bits(stream, *z, bits);
}

static uint32_t code_height(fh_stream *stream, uint32_t y) {
    return fh_code_flag(stream, y != 0)
               ? fh_code_bits(stream, y, code_size(stream, &height_sizes, y))
               : 0;
}

void fh_code_coarse(fh_stream *stream, const fh_codecs *codecs, const fh_delta_predictor *predictor,
                    int32_t *words) {
    const fh_delta_code *code = &codecs->coarse;
    if (predictor->age == 0) {
        fh_code_delta(stream, code, NULL, words);
        return;
    }
    const int32_t *baseline = predictor->baseline;
    if (stream->reading) {
        memcpy(words, baseline, fh_delta_bytes(code));
    }
    size_t compared = predictor->has_only_moved ? REST * sizeof *words : fh_delta_bytes(code);
    int32_t predicted[3];
    if (!predict_position(codecs, predictor, predicted) &&
        !fh_code_flag(stream, memcmp(words, baseline, compared) != 0)) {
        return;
    }
    uint32_t off[3] = {fh_zigzag(words[X] - predicted[X]), fh_zigzag(words[Y] - predicted[Y]),
                       fh_zigzag(words[Z] - predicted[Z])};
    code_horizontal(stream, &off[X], &off[Z]);
    off[Y] = code_height(stream, off[Y]);
    int32_t yaw = baseline[YAW];
    if (fh_code_flag(stream, words[YAW] != yaw)) {
        yaw = (int32_t)fh_code_bits(stream, (uint32_t)words[YAW], code->layout.words[YAW].bits);
    }
    if (predictor->has_only_moved) {
        fh_code_flag(stream, false);
    } else {
        fh_code_changes(stream, code, REST, baseline, words);
    }
    if (stream->reading) {
        for (int i = X; i <= Z; i++) {
            words[i] = predicted[i] + fh_unzigzag(off[i]);
        }
        words[YAW] = yaw;
        if (!fh_words_in_range((fh_layout){code->layout.words, REST}, words)) {
            stream->failed = true;
            memcpy(words, baseline, fh_delta_bytes(code));
        }
    }
}
