/* Arrays of words, coded as their differences from a baseline. A word that has not changed costs
 * nothing, so neither does a part of the mover that a pawn is not using. */
#ifndef FH_CODEC_DELTA_H
#define FH_CODEC_DELTA_H

#include "proto/codec/redaction.h"
#include "proto/codec/stream.h"

typedef struct fh_delta_code {
    fh_layout layout;
    int busy_words;    /* the first few, which change so often that each has a flag of its own */
    uint8_t widths[3]; /* the sizes in bits that a difference may take */
} fh_delta_code;

/* `baseline` may be NULL for zeros. What is read is always within the layout's ranges. */
void fh_code_delta(fh_stream *stream, const fh_delta_code *code, const int32_t *baseline,
                   int32_t *words);
/* The tail of that code: each word from `first` on that differs. A reader's `words` must already
 * equal the baseline there. */
void fh_code_changes(fh_stream *stream, const fh_delta_code *code, int first,
                     const int32_t *baseline, int32_t *words);
/* One word that is known to differ from the baseline's. */
void fh_code_word(fh_stream *stream, const fh_delta_code *code, int index, const int32_t *baseline,
                  int32_t *words);

/* The commands of consecutive ticks. `count` is from 1 to FH_MAX_INPUTS_A_MESSAGE, and `baseline`
 * may be NULL for zeros. What is read is always within the layout's ranges. */
void fh_code_series(fh_stream *stream, const fh_delta_code *code, const int32_t *baseline,
                    fh_command *commands, int count);

/* A difference wraps at the word's width, so an angle goes the short way round. */
int32_t fh_word_step(const fh_word *word, int32_t from, int32_t to);
/* Where a step leads. Out of the word's range, it fails the stream and leaves `out` alone. */
void fh_read_step(fh_stream *stream, const fh_word *word, int32_t from, int32_t step, int32_t *out);

enum { FH_MAX_COARSE_WORDS = FH_MAX_STATE_WORDS + 2 };

/* The codes for one set of rules, which must outlive it. It points into itself. */
typedef struct fh_codecs {
    fh_delta_code state, command, order;
    /* What other players see: a state's shared words and the view's pitch, rounded, and last the
     * pawn's id. */
    fh_delta_code coarse;
    fh_word coarse_words[FH_MAX_COARSE_WORDS];
    uint16_t coarse_sources[FH_MAX_STATE_WORDS];
    int coarse_warps; /* the place of that word */
    int event_types;
    fh_delta_code events[FH_MAX_PARTS_OF_A_KIND]; /* their data */
    fh_redaction redaction;
    const fh_rules *stepping; /* the rules if a type of object has a step, or else NULL */
} fh_codecs;

void fh_codecs_init(fh_codecs *codecs, const fh_rules *rules);
void fh_coarsen(const fh_codecs *codecs, fh_pawn_id pawn, const fh_state *state, int32_t *coarse);
/* The pitch is input, and no part of the state: a guess at it that is wrong corrects nobody. It is
 * 0 until it is set. */
void fh_coarse_set_view_pitch(const fh_codecs *codecs, const fh_command *command, int32_t *coarse);
float fh_coarse_view_pitch(const fh_codecs *codecs, const int32_t *coarse);
/* Words that are not shared become zero. */
void fh_refine(const fh_codecs *codecs, const int32_t *coarse, fh_state *state);

static inline fh_pawn_id fh_coarse_pawn(const fh_codecs *codecs, const int32_t *coarse) {
    return (fh_pawn_id)coarse[codecs->coarse.layout.count - 1];
}

static inline size_t fh_delta_bytes(const fh_delta_code *code) {
    return (size_t)code->layout.count * sizeof(int32_t);
}

/* A coarse state, coded as its difference from where the pawn would be had it kept going. Most of
 * a snapshot is these, so position and yaw have a code of their own. */

enum { FH_MOVING_WORDS = 4 }; /* those, which come first */

/* Two earlier states that the reader is known to have: the baseline, and the baseline's own. */
typedef struct fh_delta_predictor {
    uint8_t age; /* snapshots since the baseline; with 0, the rest is unused */
    uint8_t gap; /* snapshots from the older one to the baseline; with 0 they are the same */
    const int32_t *baseline, *older;
    /* A writer may know that since the older one only position and yaw have changed. The states
     * may then end after those. */
    bool has_only_moved;
} fh_delta_predictor;

/* The older state is left out once it has left the `kept` snapshots that the server remembers. */
static inline uint8_t fh_usable_gap(int age, uint8_t gap, int kept) {
    return age + gap < kept ? gap : 0;
}

/* What is read is always within the layout's ranges. */
void fh_code_coarse(fh_stream *stream, const fh_codecs *codecs, const fh_delta_predictor *predictor,
                    int32_t *words);

#endif
