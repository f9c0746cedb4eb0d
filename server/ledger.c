#include "server/ledger.h"

#include "server/prefetch.h"
#include "shared/mover/rules.h"

#include <stdlib.h>
#include <string.h>

bool fh_ledger_init(fh_ledger *ledger, const fh_rules *rules, int tick_rate) {
    int history = fh_history_ticks(tick_rate);
    ledger->size = history < FH_MAX_FEED_TICKS ? history : FH_MAX_FEED_TICKS;
    ledger->words = fh_command_layout(rules).count;
    ledger->ticks = calloc((size_t)ledger->size, sizeof *ledger->ticks);
    ledger->commands = calloc((size_t)ledger->size * (size_t)ledger->words, sizeof(int32_t));
    ledger->orders = calloc(FH_LEDGER_ORDERS, sizeof *ledger->orders);
    return ledger->ticks && ledger->commands && ledger->orders;
}

void fh_ledger_free(fh_ledger *ledger) {
    free(ledger->ticks);
    free(ledger->commands);
    free(ledger->orders);
}

static size_t place_of(const fh_ledger *ledger, fh_tick tick) {
    return (size_t)(tick & (fh_tick)(ledger->size - 1));
}

void fh_ledger_prefetch(const fh_ledger *ledger, fh_tick from, fh_tick to) {
    for (fh_tick tick = from; tick < to && tick - from < (fh_tick)ledger->size; tick++) {
        fh_prefetch_line(&ledger->ticks[place_of(ledger, tick)]);
    }
    fh_prefetch(&ledger->commands[place_of(ledger, to - 1) * (size_t)ledger->words],
                (size_t)ledger->words * sizeof(int32_t));
}

static void record_order(fh_ledger *ledger, fh_tick tick, const fh_packed_order *order) {
    if (ledger->order_count == FH_LEDGER_ORDERS) {
        if (ledger->from <= ledger->orders[0].tick) {
            ledger->from = ledger->orders[0].tick + 1;
        }
        ledger->order_count--;
        memmove(ledger->orders, ledger->orders + 1,
                (size_t)ledger->order_count * sizeof *ledger->orders);
    }
    ledger->orders[ledger->order_count++] = (fh_scheduled_order){tick, *order};
}

void fh_ledger_record(fh_ledger *ledger, fh_tick tick, const fh_command *command, bool substituted,
                      const fh_outside *outside) {
    size_t at = place_of(ledger, tick);
    ledger->ticks[at] = (fh_fed_tick){.push = {outside->push[0], outside->push[1]},
                                      .substituted = substituted,
                                      .has_target = outside->has_target,
                                      .target = outside->target};
    memcpy(&ledger->commands[at * (size_t)ledger->words], command->words,
           (size_t)ledger->words * sizeof(int32_t));
    for (int i = 0; i < outside->order_count; i++) {
        record_order(ledger, tick, &outside->orders[i]);
    }
}

void fh_ledger_disown(fh_ledger *ledger) {
    for (int i = 0; i < ledger->size; i++) {
        ledger->ticks[i].substituted = true;
    }
}

void fh_ledger_fill(const fh_ledger *ledger, fh_tick from, fh_tick to, fh_feed *feed) {
    from = from > ledger->from ? from : ledger->from;
    feed->count = to - from < (fh_tick)ledger->size ? (int)(to - from) : ledger->size;
    from = to - (fh_tick)feed->count;
    for (int i = 0; i < feed->count; i++) {
        size_t at = place_of(ledger, from + (fh_tick)i);
        feed->ticks[i] = ledger->ticks[at];
        if (feed->ticks[i].substituted) {
            memcpy(feed->commands[i].words, &ledger->commands[at * (size_t)ledger->words],
                   (size_t)ledger->words * sizeof(int32_t));
        }
    }
    feed->order_count = 0;
    for (int i = 0; i < ledger->order_count; i++) {
        if (ledger->orders[i].tick >= from) {
            feed->orders[feed->order_count++] = ledger->orders[i];
        }
    }
}
