/* The commands of consecutive ticks, coded a word at a time. Most words never change, a key changes
 * once, and a mouse changes a little in every tick. */
#include "proto/codec/delta.h"

#include <string.h>

enum { WIDTH_BITS = 4, WIDEST = 1 << WIDTH_BITS };

typedef enum column_code {
    SPARSE, /* a flag for each command, and the word where it has changed */
    DENSE,  /* the first like that, and then every step in one width */
    ECHO    /* the same steps as an earlier word, as when a pawn faces where its player looks */
} column_code;

typedef struct series {
    fh_stream *stream;
    const fh_delta_code *code;
    const int32_t *baseline;
    fh_command *commands;
    int count;
} series;

static const int32_t *row_before(const series *all, int row) {
    return row == 0 ? all->baseline : all->commands[row - 1].words;
}

static int32_t step_at(const series *all, int row, int word) {
    return fh_word_step(&all->code->layout.words[word], row_before(all, row)[word],
                        all->commands[row].words[word]);
}

static void take_step(const series *all, int row, int word, int32_t step) {
    if (all->stream->reading) {
        fh_read_step(all->stream, &all->code->layout.words[word], row_before(all, row)[word], step,
                     &all->commands[row].words[word]);
    }
}

static bool is_constant(const series *all, int word) {
    int32_t differs = 0;
    for (int row = 0; row < all->count; row++) {
        differs |= all->commands[row].words[word] ^ all->baseline[word];
    }
    return differs == 0;
}

/* The nearest earlier word that takes the same steps, or -1. */
static int echoed_by(const series *all, int word) {
    for (int source = word - 1; source >= 0; source--) {
        int row = 0;
        while (row < all->count && step_at(all, row, source) == step_at(all, row, word)) {
            row++;
        }
        if (row == all->count) {
            return source;
        }
    }
    return -1;
}

/* The bits that hold every step after the first, or 0 if flags would be shorter. */
static int dense_width(const series *all, int word) {
    uint32_t steps = 0;
    int changes = 0;
    for (int row = 1; row < all->count; row++) {
        steps |= fh_zigzag(step_at(all, row, word));
        changes += step_at(all, row, word) != 0;
    }
    int width = fh_bits_for(steps);
    bool pays = WIDTH_BITS + (all->count - 1) * (width - 1) < changes * (width + 3);
    return pays && width <= WIDEST ? width : 0;
}

static void code_column(const series *all, int word) {
    fh_stream *stream = all->stream;
    int source = stream->reading ? -1 : echoed_by(all, word);
    int width = stream->reading ? 0 : dense_width(all, word);
    column_code chosen = width > 0 ? DENSE : SPARSE;
    chosen = (column_code)fh_code_choice(stream, (int)(source >= 0 ? ECHO : chosen), ECHO);
    if (chosen == ECHO) {
        source = word - 1 - fh_code_count(stream, word - 1 - source, word - 1);
    } else if (chosen == DENSE) {
        width = 1 + (int)fh_code_bits(stream, (uint32_t)width - 1, WIDTH_BITS);
    }
    for (int row = 0; row < all->count && !stream->failed; row++) {
        const int32_t *before = row_before(all, row);
        int32_t *words = all->commands[row].words;
        if (chosen == ECHO) {
            take_step(all, row, word, step_at(all, row, source));
        } else if (chosen == DENSE && row > 0) {
            uint32_t zigzag = fh_code_bits(stream, fh_zigzag(step_at(all, row, word)), width);
            take_step(all, row, word, fh_unzigzag(zigzag));
        } else if (fh_code_flag(stream, words[word] != before[word])) {
            fh_code_word(stream, all->code, word, before, words);
        } else {
            words[word] = before[word];
        }
    }
}

void fh_code_series(fh_stream *stream, const fh_delta_code *code, const int32_t *baseline,
                    fh_command *commands, int count) {
    static const fh_command zeros;
    FH_ASSERT(count >= 1 && count <= FH_MAX_INPUTS_A_MESSAGE);
    series all = {stream, code, baseline ? baseline : zeros.words, commands, count};
    for (int row = 0; stream->reading && row < count; row++) {
        memcpy(commands[row].words, all.baseline, fh_delta_bytes(code));
    }
    int words = code->layout.count;
    for (int at = 0; at < words && !stream->failed; at++) {
        int next = at;
        while (!stream->reading && next < words && is_constant(&all, next)) {
            next++;
        }
        if (!fh_code_flag(stream, next < words)) {
            return;
        }
        at += fh_code_count(stream, next - at, words - 1 - at);
        code_column(&all, at);
    }
}
