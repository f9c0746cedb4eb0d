/* A coarse state, coded as its difference from where the pawn would be had it kept going. Most of
 * a snapshot is these, so position and yaw have a code of their own. */
#ifndef FH_CODEC_PREDICTOR_H
#define FH_CODEC_PREDICTOR_H

#include "proto/codec/delta.h"

/* Two earlier states that the reader is known to have: the baseline, and the baseline's own. */
typedef struct fh_delta_predictor {
    uint8_t age; /* snapshots since the baseline; with 0, the rest is unused */
    uint8_t gap; /* snapshots from the older one to the baseline; with 0 they are the same */
    const int32_t *baseline, *older;
} fh_delta_predictor;

/* The older state is left out once it has left the `kept` snapshots that the server remembers. */
static inline uint8_t fh_usable_gap(int age, uint8_t gap, int kept) {
    return age + gap < kept ? gap : 0;
}

/* What is read is always within the layout's ranges. */
void fh_code_coarse(fh_stream *stream, const fh_codecs *codecs, const fh_delta_predictor *predictor,
                    int32_t *words);

#endif
