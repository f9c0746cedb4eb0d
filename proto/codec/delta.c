#include "proto/codec/delta.h"

#include "shared/math/round.h"
#include "shared/schema/registry.h"
#include "shared/schema/rules.h"
#include "shared/schema/stepped.h"

#include <string.h>

enum { WHOLE_VALUE = 3, FEW_BITS = 6 };

static const int32_t zeros[FH_MAX_COARSE_WORDS];

/* As coarse as the angles of the body. */
static const fh_word view_pitch_word = {"view_pitch", FH_WORD_ANGLE, .max = UINT16_MAX,
                                        .coarse = 8};

static int64_t sign_extend(uint32_t value, int bits) {
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return (int64_t)((value & (2 * sign - 1)) ^ sign) - (int64_t)sign;
}

int32_t fh_word_step(const fh_word *word, int32_t from, int32_t to) {
    return from == to ? 0 : (int32_t)sign_extend((uint32_t)to - (uint32_t)from, word->bits);
}

/* `value` counts from the word's minimum. */
static void read_value(fh_stream *stream, const fh_word *word, uint32_t value, int32_t *out) {
    int32_t read = (int32_t)(value + (uint32_t)word->min);
    fh_stream_require(stream, fh_words_in_range((fh_layout){word, 1}, &read));
    *out = stream->failed ? *out : read;
}

void fh_read_step(fh_stream *stream, const fh_word *word, int32_t from, int32_t step,
                  int32_t *out) {
    uint32_t value = (uint32_t)from - (uint32_t)word->min + (uint32_t)step;
    read_value(stream, word, (uint32_t)(value & ((UINT64_C(1) << word->bits) - 1)), out);
}

static uint32_t size_for(const fh_delta_code *code, const fh_word *word, int32_t step) {
    int needed = fh_bits_for(fh_zigzag(step));
    uint32_t size = 0;
    while (size < WHOLE_VALUE && code->widths[size] < needed) {
        size++;
    }
    return size < WHOLE_VALUE && code->widths[size] < word->bits ? size : WHOLE_VALUE;
}

void fh_code_word(fh_stream *stream, const fh_delta_code *code, int index, const int32_t *baseline,
                  int32_t *words) {
    const fh_word *word = &code->layout.words[index];
    int32_t step = word->bits == 1 ? 1 : fh_word_step(word, baseline[index], words[index]);
    uint32_t size = WHOLE_VALUE;
    if (word->bits > FEW_BITS) {
        size = fh_code_bits(stream, size_for(code, word, step), 2);
    }
    if (size == WHOLE_VALUE && word->bits != 1) {
        uint32_t value =
            fh_code_bits(stream, (uint32_t)words[index] - (uint32_t)word->min, word->bits);
        if (stream->reading) {
            read_value(stream, word, value, &words[index]);
        }
        return;
    }
    if (size < WHOLE_VALUE) {
        step = fh_unzigzag(fh_code_bits(stream, fh_zigzag(step), code->widths[size]));
    }
    if (stream->reading) {
        fh_read_step(stream, word, baseline[index], step, &words[index]);
    }
}

/* The first word from `at` on that differs, or `count`. Most of a state does not. */
static int next_change(const int32_t *baseline, const int32_t *words, int at, int count) {
    enum { RUN = 4 };
    while (at + RUN <= count && memcmp(words + at, baseline + at, RUN * sizeof *words) == 0) {
        at += RUN;
    }
    while (at < count && words[at] == baseline[at]) {
        at++;
    }
    return at;
}

void fh_code_changes(fh_stream *stream, const fh_delta_code *code, int first,
                     const int32_t *baseline, int32_t *words) {
    int count = code->layout.count;
    for (int at = first; at < count && !stream->failed; at++) {
        int next = stream->reading ? at : next_change(baseline, words, at, count);
        if (!fh_code_flag(stream, next < count)) {
            return;
        }
        at += fh_code_count(stream, next - at, count - 1 - at);
        fh_code_word(stream, code, at, baseline, words);
    }
}

void fh_code_delta(fh_stream *stream, const fh_delta_code *code, const int32_t *baseline,
                   int32_t *words) {
    baseline = baseline ? baseline : zeros;
    if (stream->reading) {
        memmove(words, baseline, fh_delta_bytes(code));
    }
    if (!fh_code_flag(stream,
                      !stream->reading && memcmp(words, baseline, fh_delta_bytes(code)) != 0)) {
        return;
    }
    for (int i = 0; i < code->busy_words; i++) {
        if (fh_code_flag(stream, words[i] != baseline[i])) {
            fh_code_word(stream, code, i, baseline, words);
        }
    }
    fh_code_changes(stream, code, code->busy_words, baseline, words);
    FH_ASSERT(!stream->reading || fh_words_in_range(code->layout, words) ||
              !fh_words_in_range(code->layout, baseline));
}

static fh_word coarse_word(const fh_word *exact) {
    fh_word word = *exact;
    int64_t unit = INT64_C(1) << exact->coarse;
    word.min = (int32_t)((exact->min - (unit - 1)) / unit);
    word.max = (int32_t)((exact->max + (exact->kind == FH_WORD_ANGLE ? 0 : unit - 1)) / unit);
    word.bits = (uint8_t)fh_bits_for((uint64_t)((int64_t)word.max - word.min));
    return word;
}

void fh_codecs_init(fh_codecs *codecs, const fh_rules *rules) {
    fh_layout state = fh_state_layout(rules);
    int count = 0;
    codecs->coarse_warps = 0;
    for (int i = 0; i < state.count; i++) {
        if (state.words[i].shared) {
            codecs->coarse_warps = i == FH_CORE_WORD(warps) ? count : codecs->coarse_warps;
            codecs->coarse_sources[count] = (uint16_t)i;
            codecs->coarse_words[count++] = coarse_word(&state.words[i]);
        }
    }
    codecs->coarse_words[count++] = coarse_word(&view_pitch_word);
    codecs->coarse_words[count++] = (fh_word){.name = "pawn", .max = INT32_MAX, .bits = 31};

    codecs->state = (fh_delta_code){state, FH_CORE_WORD(yaw) + 1, {6, 12, 16}};
    codecs->coarse = (fh_delta_code){{codecs->coarse_words, count}, 4, {6, 8, 10}};
    codecs->command = (fh_delta_code){fh_command_layout(rules), 0, {4, 8, 11}};
    codecs->order = (fh_delta_code){fh_order_layout(rules), 0, {6, 16, 22}};
    codecs->stepping = fh_rules_step_objects(rules) ? rules : NULL;
    codecs->event_types = rules->kind_count[FH_KIND_EVENT];
    fh_redaction_init(&codecs->redaction, rules);
    for (int i = 0; i < codecs->event_types; i++) {
        fh_layout data = fh_event_layout(rules, i);
        codecs->events[i] = (fh_delta_code){data, data.count, {6, 16, 22}};
    }
}

/* The coarse words that come from the state. The view's pitch is the next. */
static int shared_count(const fh_codecs *codecs) {
    return codecs->coarse.layout.count - 2;
}

void fh_coarsen(const fh_codecs *codecs, fh_pawn_id pawn, const fh_state *state, int32_t *coarse) {
    int count = shared_count(codecs);
    for (int i = 0; i < count; i++) {
        int source = codecs->coarse_sources[i];
        coarse[i] = fh_word_coarsen(&codecs->state.layout.words[source], state->words[source]);
    }
    coarse[count] = 0;
    coarse[count + 1] = (int32_t)pawn;
}

void fh_coarse_set_view_pitch(const fh_codecs *codecs, const fh_command *command, int32_t *coarse) {
    coarse[shared_count(codecs)] =
        fh_word_coarsen(&view_pitch_word, command->words[FH_VIEW_PITCH_WORD]);
}

float fh_coarse_view_pitch(const fh_codecs *codecs, const int32_t *coarse) {
    return fh_angle_degrees(fh_word_refine(&view_pitch_word, coarse[shared_count(codecs)]));
}

void fh_refine(const fh_codecs *codecs, const int32_t *coarse, fh_state *state) {
    memset(state->words, 0, fh_delta_bytes(&codecs->state));
    for (int i = 0; i < shared_count(codecs); i++) {
        int source = codecs->coarse_sources[i];
        state->words[source] = fh_word_refine(&codecs->state.layout.words[source], coarse[i]);
    }
}
