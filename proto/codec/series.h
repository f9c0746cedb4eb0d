/* The commands of consecutive ticks, coded a word at a time. Most words never change, a key changes
 * once, and a mouse changes a little in every tick. */
#ifndef FH_CODEC_SERIES_H
#define FH_CODEC_SERIES_H

#include "proto/codec/delta.h"
#include "shared/schema/command.h"

/* `count` is from 1 to FH_MAX_INPUTS_A_MESSAGE, and `baseline` may be NULL for zeros. What is read
 * is always within the layout's ranges. */
void fh_code_series(fh_stream *stream, const fh_delta_code *code, const int32_t *baseline,
                    fh_command *commands, int count);

#endif
