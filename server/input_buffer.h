/* One player's commands, from their arrival to the tick that uses them. */
#ifndef FH_SERVER_INPUT_BUFFER_H
#define FH_SERVER_INPUT_BUFFER_H

#include "proto/message/inputs.h"
#include "proto/message/snapshot.h"

#include <foothold/server.h>

/* The tick that is stepped next, and how many ticks ago it fell due: negative until it does. */
typedef struct fh_server_time {
    fh_tick tick;
    double overdue;
} fh_server_time;

typedef struct fh_input_buffer {
    const fh_rules *rules;
    int tick_rate, words;
    size_t input_bytes;
    char *inputs; /* a ring; used ones stay, as baselines */

    fh_tick run_from, run_to; /* it has had all between these, so repeats need no look */
    fh_tick baseline;         /* of the last message */

    fh_input_ack ack;
    fh_tick first;    /* of this generation */
    fh_tick furthest; /* heard of, even if refused */
    fh_server_time echo_came;

    fh_tick held_tick;
    fh_command held; /* what a missing command is replaced by */
} fh_input_buffer;

bool fh_input_buffer_init(fh_input_buffer *input_buffer, const fh_rules *rules, int tick_rate);
void fh_input_buffer_free(fh_input_buffer *input_buffer);
/* Forgets every command that is waiting. */
void fh_input_buffer_clear(fh_input_buffer *input_buffer);

/* The commands from `from` up to `to`. */
void fh_input_buffer_prefetch(const fh_input_buffer *input_buffer, fh_tick from, fh_tick to);
/* The words of the command of a tick, or NULL. */
const int32_t *fh_input_buffer_find(const fh_input_buffer *input_buffer, fh_tick tick);
void fh_input_buffer_put(fh_input_buffer *input_buffer, const fh_inputs *inputs, fh_tick newest,
                         fh_server_time now, fh_player_counts *counts);
/* Gives the command for a tick. False if that is a substitute. */
bool fh_input_buffer_take(fh_input_buffer *input_buffer, fh_tick tick, fh_command *command);
/* Whether the player was due to send a command for this tick. */
bool fh_input_buffer_expects(const fh_input_buffer *input_buffer, fh_tick tick);
int fh_input_buffer_waiting(const fh_input_buffer *input_buffer, fh_tick tick);
/* For a snapshot. Each timing sample is given once. */
fh_input_ack fh_input_buffer_ack(fh_input_buffer *input_buffer, fh_server_time now);

#endif
