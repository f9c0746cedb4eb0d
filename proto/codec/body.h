/* A rigid body's state, exact or coarse, as its difference from one that the reader has. The three
 * parts of a vector change together, so they share one width. A quaternion's largest part follows
 * from the other three. What is read is always within the ranges of fh_body_layout. */
#ifndef FH_CODEC_BODY_H
#define FH_CODEC_BODY_H

#include "proto/codec/stream.h"
#include "shared/schema/body_layout.h"

/* Enough to draw it: to 4 mm, and to about a third of a degree. */
typedef struct fh_coarse_body {
    int32_t position[3];
    int32_t largest;     /* the part of the quaternion that is left out, and is positive */
    int32_t rotation[3]; /* the others */
    int32_t impact[3];   /* as in the state */
} fh_coarse_body;

fh_coarse_body fh_coarsen_body(const fh_body_state *state);
/* It is awake, and has no velocity. */
fh_body_state fh_refine_body(const fh_coarse_body *coarse);

/* Three words, each of at most `limit` either way. So are those of the base. */
void fh_code_vector(fh_stream *stream, const int32_t *base, int32_t *words, int32_t limit);
void fh_code_body_pose(fh_stream *stream, const fh_body_pose *base, fh_body_pose *pose);
void fh_code_exact_body(fh_stream *stream, const fh_body_state *base, fh_body_state *state);
void fh_code_coarse_body(fh_stream *stream, const fh_coarse_body *base, fh_coarse_body *coarse);

#endif
