/* What the server lately fed one player's steps, kept so that the player can prove why its
 * prediction was wrong. */
#ifndef FH_SERVER_LEDGER_H
#define FH_SERVER_LEDGER_H

#include "proto/message/snapshot.h"

enum { FH_LEDGER_ORDERS = FH_MAX_FEED_ORDERS - FH_MAX_SCHEDULED_ORDERS };

typedef struct fh_ledger {
    int size, words;
    fh_tick from; /* it is complete from here on, as far as its size allows */
    fh_fed_tick *ticks;
    int32_t *commands;
    fh_scheduled_order *orders;
    int order_count;
} fh_ledger;

bool fh_ledger_init(fh_ledger *ledger, const fh_rules *rules, int tick_rate);
void fh_ledger_free(fh_ledger *ledger);
/* The steps from `from` up to `to`. */
void fh_ledger_prefetch(const fh_ledger *ledger, fh_tick from, fh_tick to);
void fh_ledger_record(fh_ledger *ledger, fh_tick tick, const fh_command *command, bool substituted,
                      const fh_outside *outside);
/* The client has restarted its timeline, and no longer knows the commands that it sent. */
void fh_ledger_disown(fh_ledger *ledger);
/* The steps from `from`, or the oldest one held, up to `to`, with their orders. */
void fh_ledger_fill(const fh_ledger *ledger, fh_tick from, fh_tick to, fh_feed *feed);

#endif
