#include "proto/message/inputs.h"

void fh_code_inputs_head(fh_stream *stream, fh_inputs *inputs) {
    inputs->epoch = (uint8_t)fh_code_bits(stream, inputs->epoch, FH_NIBBLE_BITS);
    inputs->generation = (uint8_t)fh_code_bits(stream, inputs->generation, FH_NIBBLE_BITS);
    inputs->acked_sequence = (uint16_t)fh_code_bits(stream, inputs->acked_sequence, 16);
    inputs->loss = (uint8_t)fh_code_count(stream, inputs->loss, 16);
    inputs->predicted_remotes =
        fh_code_count(stream, inputs->predicted_remotes, FH_MAX_PREDICTED_REMOTES);
    inputs->newest_tick = (uint16_t)fh_code_bits(stream, inputs->newest_tick, 16);
    inputs->baseline_age = fh_code_count(stream, inputs->baseline_age, FH_INPUT_BUFFER_TICKS - 1);
    inputs->count = 1 + fh_code_count(stream, inputs->count - 1, FH_MAX_INPUTS_A_MESSAGE - 1);
}

void fh_code_inputs_body(fh_stream *stream, const fh_codecs *codecs, const int32_t *baseline,
                         fh_inputs *inputs) {
    fh_code_series(stream, &codecs->command, baseline, inputs->commands, inputs->count);
}
