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
    free(history->bodies);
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

bool fh_external_history_expect_bodies(fh_external_history *history) {
    if (!history->bodies) {
        history->bodies = calloc((size_t)history->size, sizeof *history->bodies);
    }
    return history->bodies != NULL;
}

static void record_bodies(fh_external_history *history, fh_tick tick, const fh_body_input *input) {
    if ((input->count | input->knock[0] | input->knock[1] | input->knock[2]) != 0) {
        history->bodies_until = tick + 1;
        history->from = fh_external_history_expect_bodies(history) ? history->from : tick + 1;
    }
    /* After that, the ring has been cleared all the way round. */
    if (history->bodies && tick < history->bodies_until + (fh_tick)history->size) {
        history->bodies[place_of(history, tick)] = *input;
    }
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
    record_bodies(history, tick, &external->bodies);
}

void fh_external_history_revise(fh_external_history *history, fh_tick tick,
                                const fh_external_input *external) {
    memcpy(history->ticks[place_of(history, tick)].push, external->push, sizeof external->push);
    record_bodies(history, tick, &external->bodies);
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
    window->has_bodies = history->bodies && from < history->bodies_until;
    for (int i = 0; i < window->count; i++) {
        size_t at = place_of(history, from + (fh_tick)i);
        if (window->has_bodies) {
            window->bodies[i] = history->bodies[at];
        }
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
