#include "server/external_history.h"

#include "server/prefetch.h"
#include "shared/schema/rules.h"

#include <stdlib.h>
#include <string.h>

bool fh_external_history_init(fh_external_history *external_history, const fh_rules *rules,
                              int tick_rate) {
    int history = fh_history_ticks(tick_rate);
    external_history->size = history < FH_MAX_EXTERNAL_TICKS ? history : FH_MAX_EXTERNAL_TICKS;
    external_history->words = fh_command_layout(rules).count;
    external_history->ticks =
        calloc((size_t)external_history->size, sizeof *external_history->ticks);
    external_history->commands =
        calloc((size_t)external_history->size * (size_t)external_history->words, sizeof(int32_t));
    external_history->orders = calloc(FH_EXTERNAL_HISTORY_ORDERS, sizeof *external_history->orders);
    return external_history->ticks && external_history->commands && external_history->orders;
}

void fh_external_history_free(fh_external_history *external_history) {
    free(external_history->ticks);
    free(external_history->commands);
    free(external_history->orders);
}

static size_t place_of(const fh_external_history *external_history, fh_tick tick) {
    return (size_t)(tick & (fh_tick)(external_history->size - 1));
}

void fh_external_history_prefetch(const fh_external_history *external_history, fh_tick from,
                                  fh_tick to) {
    for (fh_tick tick = from; tick < to && tick - from < (fh_tick)external_history->size; tick++) {
        fh_prefetch_line(&external_history->ticks[place_of(external_history, tick)]);
    }
    fh_prefetch(&external_history->commands[place_of(external_history, to - 1) *
                                            (size_t)external_history->words],
                (size_t)external_history->words * sizeof(int32_t));
}

static void record_order(fh_external_history *external_history, fh_tick tick,
                         const fh_packed_order *order) {
    if (external_history->order_count == FH_EXTERNAL_HISTORY_ORDERS) {
        if (external_history->from <= external_history->orders[0].tick) {
            external_history->from = external_history->orders[0].tick + 1;
        }
        external_history->order_count--;
        memmove(external_history->orders, external_history->orders + 1,
                (size_t)external_history->order_count * sizeof *external_history->orders);
    }
    external_history->orders[external_history->order_count++] = (fh_scheduled_order){tick, *order};
}

void fh_external_history_record(fh_external_history *external_history, fh_tick tick,
                                const fh_command *command, bool substituted,
                                const fh_external_input *external) {
    size_t at = place_of(external_history, tick);
    external_history->ticks[at] = (fh_external_tick){.push = {external->push[0], external->push[1]},
                                                     .substituted = substituted,
                                                     .has_target = external->has_target,
                                                     .target = external->target};
    memcpy(&external_history->commands[at * (size_t)external_history->words], command->words,
           (size_t)external_history->words * sizeof(int32_t));
    for (int i = 0; i < external->order_count; i++) {
        record_order(external_history, tick, &external->orders[i]);
    }
}

void fh_external_history_disown(fh_external_history *external_history) {
    for (int i = 0; i < external_history->size; i++) {
        external_history->ticks[i].substituted = true;
    }
}

void fh_external_history_fill(const fh_external_history *external_history, fh_tick from, fh_tick to,
                              fh_external_window *externals) {
    from = from > external_history->from ? from : external_history->from;
    externals->count =
        to - from < (fh_tick)external_history->size ? (int)(to - from) : external_history->size;
    from = to - (fh_tick)externals->count;
    for (int i = 0; i < externals->count; i++) {
        size_t at = place_of(external_history, from + (fh_tick)i);
        externals->ticks[i] = external_history->ticks[at];
        if (externals->ticks[i].substituted) {
            memcpy(externals->commands[i].words,
                   &external_history->commands[at * (size_t)external_history->words],
                   (size_t)external_history->words * sizeof(int32_t));
        }
    }
    externals->order_count = 0;
    for (int i = 0; i < external_history->order_count; i++) {
        if (external_history->orders[i].tick >= from) {
            externals->orders[externals->order_count++] = external_history->orders[i];
        }
    }
}
