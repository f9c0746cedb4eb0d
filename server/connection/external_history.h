/* The external input and the commands of one player's recent steps, kept so that the player can
 * prove why its prediction was wrong. */
#ifndef FH_CONNECTION_EXTERNAL_HISTORY_H
#define FH_CONNECTION_EXTERNAL_HISTORY_H

#include "proto/message/snapshot.h"

enum { FH_EXTERNAL_HISTORY_ORDERS = FH_MAX_EXTERNAL_ORDERS - FH_MAX_SCHEDULED_ORDERS };

typedef struct fh_external_history {
    int size, words;
    fh_tick from; /* it is complete from here on, as far as its size allows */
    fh_external_tick *ticks;
    int32_t *commands;
    fh_scheduled_order *orders;
    int order_count;
    fh_body_input *bodies; /* NULL until one is expected or met */
    fh_tick bodies_until;  /* one past the last tick in which it did */
} fh_external_history;

bool fh_external_history_init(fh_external_history *history, const fh_rules *rules, int tick_rate);
void fh_external_history_free(fh_external_history *history);
void fh_external_history_record(fh_external_history *history, fh_tick tick,
                                const fh_command *command, bool substituted,
                                const fh_external_input *external);
/* Makes the room that meeting a body otherwise would. False for want of memory. */
bool fh_external_history_expect_bodies(fh_external_history *history);
/* The push or the bodies of the tick that was recorded last have changed. */
void fh_external_history_revise(fh_external_history *history, fh_tick tick,
                                const fh_external_input *external);
/* The client has restarted its timeline, and no longer knows the commands that it sent. */
void fh_external_history_disown(fh_external_history *history);
/* The steps from `from`, or the oldest one held, up to `to`, with their orders. */
void fh_external_history_fill(const fh_external_history *history, fh_tick from, fh_tick to,
                              fh_external_window *window);

#endif
