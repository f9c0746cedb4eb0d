/* One player's commands, from their arrival to the tick that uses them. The client runs ahead, so a
 * command usually waits here for a tick or two. One that has not come by its tick is replaced by
 * the last that did: the server never waits, and never goes back. */
#ifndef FH_CONNECTION_INPUT_BUFFER_H
#define FH_CONNECTION_INPUT_BUFFER_H

#include "proto/message/inputs.h"
#include "server/match/match.h"

typedef struct fh_input_slot {
    fh_tick after; /* the command's tick plus one, or 0 */
    int32_t words[];
} fh_input_slot;

typedef struct fh_input_buffer {
    const fh_match *match;
    size_t slot_bytes;
    char *slots; /* a ring, by tick; used ones stay, as baselines */

    fh_tick run_from, run_to; /* it has had all between these, so repeats need no look */
    fh_tick baseline;         /* of the last message */

    fh_input_ack ack;
    fh_tick first;     /* of this generation */
    fh_tick furthest;  /* heard of, even if refused */
    fh_tick echo_tick; /* the match's tick, and how overdue it was, when the last message came */
    double echo_overdue;

    fh_tick held_tick;
    fh_command held; /* what a missing command is replaced by */
} fh_input_buffer;

static inline fh_input_slot *fh_input_slot_at(const fh_input_buffer *buffer, fh_tick tick) {
    return (fh_input_slot *)(buffer->slots + tick % FH_INPUT_BUFFER_TICKS * buffer->slot_bytes);
}

bool fh_input_buffer_init(fh_input_buffer *buffer, const fh_match *match);
void fh_input_buffer_free(fh_input_buffer *buffer);
/* Forgets every command that is waiting. */
void fh_input_buffer_clear(fh_input_buffer *buffer);

typedef enum fh_inputs_outcome {
    FH_INPUTS_MALFORMED,
    FH_INPUTS_OUTDATED,
    FH_INPUTS_STORED,
    FH_INPUTS_RESTARTED /* stored, as the first of a new generation, which voids all before */
} fh_inputs_outcome;

/* Decodes an inputs message into `inputs`, and stores its commands. `is_newest` says that no
 * datagram which was sent later has overtaken it. */
fh_inputs_outcome fh_input_buffer_read(fh_input_buffer *buffer, fh_stream *stream, bool is_newest,
                                       fh_inputs *inputs, fh_player_counts *counts);
/* Gives the command for the match's tick. False if that is a substitute. */
bool fh_input_buffer_take(fh_input_buffer *buffer, fh_command *command);
/* Whether the player was due to send a command for that tick. */
bool fh_input_buffer_expects(const fh_input_buffer *buffer);
int fh_input_buffer_waiting(const fh_input_buffer *buffer);
/* Copies the commands of the match's tick and the next, up to the first that has not come. Returns
 * how many. */
int fh_input_buffer_peek(const fh_input_buffer *buffer, fh_command *commands, int capacity);
/* For a snapshot. Each timing sample is given once. */
fh_input_ack fh_input_buffer_ack(fh_input_buffer *buffer);

#endif
