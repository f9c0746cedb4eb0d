/* What a client sends every tick: its newest commands, and word of the snapshots that it got. */
#ifndef FH_MESSAGE_INPUTS_H
#define FH_MESSAGE_INPUTS_H

#include "proto/codec/delta.h"
#include "proto/message/protocol.h"
#include "shared/schema/command.h"

typedef struct fh_inputs {
    uint8_t epoch;
    uint8_t generation;      /* changes when the client restarts its timeline, voiding all before */
    uint16_t acked_sequence; /* of the newest snapshot that it has */
    uint8_t loss;            /* of snapshots, in sixteenths */
    int predicted_remotes;   /* how many it would like */
    uint16_t newest_tick;
    int baseline_age; /* ticks from a command that the server has, to the newest; 0 for none */
    int count;
    fh_command commands[FH_MAX_INPUTS_A_MESSAGE]; /* oldest first */
} fh_inputs;

/* All but the commands, which need the baseline that this names. */
void fh_code_inputs_head(fh_stream *stream, fh_inputs *inputs);
void fh_code_inputs_body(fh_stream *stream, const fh_codecs *codecs, const int32_t *baseline,
                         fh_inputs *inputs);

#endif
