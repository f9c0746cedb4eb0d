#include "server/connection/external_history.h"

#include "shared/schema/rules.h"

#include <stdlib.h>
#include <string.h>

bool fh_external_history_init(fh_external_history *history, const fh_rules *rules, int tick_rate) {
    int ticks = fh_history_ticks(tick_rate);
    history->size = ticks < FH_MAX_EXTERNAL_TICKS ? ticks : FH_MAX_EXTERNAL_TICKS;
    history->words = fh_command_layout(rules).count;
    history->ticks = calloc((size_t)history->size, sizeof *history->ticks);
    history->commands = calloc((size_t)history->size * (size_t)history->words, sizeof(int32_t));
    history->orders = calloc(FH_EXTERNAL_HISTORY_ORDERS, sizeof *history->orders);
    return history->ticks && history->commands && history->orders;
}

void fh_external_history_free(fh_external_history *history) {
    free(history->ticks);
    free(history->commands);
    free(history->orders);
}

static size_t place_of(const fh_external_history *history, fh_tick tick) {
    return (size_t)(tick & (fh_tick)(history->size - 1));
}

static void record_order(fh_external_history *history, fh_tick tick, const fh_packed_order *order) {
    if (history->order_count == FH_EXTERNAL_HISTORY_ORDERS) {
        if (history->from <= history->orders[0].tick) {
            history->from = history->orders[0].tick + 1;
        }
        history->order_count--;
        memmove(history->orders, history->orders + 1,
                (size_t)history->order_count * sizeof *history->orders);
    }
    history->orders[history->order_count++] = (fh_scheduled_order){tick, *order};
}

void fh_external_history_record(fh_external_history *history, fh_tick tick,
                                const fh_command *command, bool substituted,
                                const fh_external_input *external) {
    size_t at = place_of(history, tick);
    history->ticks[at] = (fh_external_tick){.push = {external->push[0], external->push[1]},
                                            .substituted = substituted,
                                            .has_target = external->has_target,
                                            .target = external->target,
                                            .stack = external->stack};
    memcpy(&history->commands[at * (size_t)history->words], command->words,
           (size_t)history->words * sizeof(int32_t));
    for (int i = 0; i < external->order_count; i++) {
        record_order(history, tick, &external->orders[i]);
    }
}

void fh_external_history_revise_push(fh_external_history *history, fh_tick tick,
                                     const int32_t push[2]) {
    memcpy(history->ticks[place_of(history, tick)].push, push, 2 * sizeof *push);
}

void fh_external_history_disown(fh_external_history *history) {
    for (int i = 0; i < history->size; i++) {
        history->ticks[i].substituted = true;
    }
}

void fh_external_history_fill(const fh_external_history *history, fh_tick from, fh_tick to,
                              fh_external_window *window) {
    from = from > history->from ? from : history->from;
    window->count = to - from < (fh_tick)history->size ? (int)(to - from) : history->size;
    from = to - (fh_tick)window->count;
    for (int i = 0; i < window->count; i++) {
        size_t at = place_of(history, from + (fh_tick)i);
        window->ticks[i] = history->ticks[at];
        if (window->ticks[i].substituted) {
            memcpy(window->commands[i].words, &history->commands[at * (size_t)history->words],
                   (size_t)history->words * sizeof(int32_t));
        }
    }
    window->order_count = 0;
    for (int i = 0; i < history->order_count; i++) {
        if (history->orders[i].tick >= from) {
            window->orders[window->order_count++] = history->orders[i];
        }
    }
}
