#include "server/inbox.h"

#include "server/prefetch.h"
#include "shared/mover/rules.h"

#include <stdlib.h>
#include <string.h>

typedef struct letter {
    fh_tick after; /* the command's tick plus one, or 0 */
    int32_t words[];
} letter;

static letter *letter_at(const fh_inbox *inbox, fh_tick tick) {
    return (letter *)(inbox->letters + tick % FH_INPUT_BUFFER_TICKS * inbox->letter_bytes);
}

bool fh_inbox_init(fh_inbox *inbox, const fh_rules *rules, int tick_rate) {
    *inbox =
        (fh_inbox){.rules = rules, .tick_rate = tick_rate, .words = fh_command_layout(rules).count};
    inbox->letter_bytes = sizeof(letter) + (size_t)(inbox->words + 1) / 2 * sizeof(fh_tick);
    inbox->letters = calloc(FH_INPUT_BUFFER_TICKS, inbox->letter_bytes);
    return inbox->letters != NULL;
}

void fh_inbox_free(fh_inbox *inbox) {
    free(inbox->letters);
}

void fh_inbox_clear(fh_inbox *inbox) {
    memset(inbox->letters, 0, FH_INPUT_BUFFER_TICKS * inbox->letter_bytes);
    inbox->run_from = inbox->run_to = 0;
    inbox->receipt = (fh_receipt){0};
}

void fh_inbox_prefetch(const fh_inbox *inbox, fh_tick from, fh_tick to) {
    for (fh_tick tick = from; tick < to; tick++) {
        fh_prefetch(letter_at(inbox, tick), inbox->letter_bytes);
    }
}

const int32_t *fh_inbox_find(const fh_inbox *inbox, fh_tick tick) {
    const letter *found = letter_at(inbox, tick);
    return found->after != 0 && found->after == tick + 1 ? found->words : NULL;
}

static double ticks_early(fh_tick tick, fh_server_time now) {
    return (double)fh_ticks_between(now.tick, tick) - now.overdue;
}

/* The oldest of the new ones is the one that loss or a hitch has delayed most. */
static void note_arrival(fh_inbox *inbox, fh_tick tick, fh_server_time now) {
    fh_receipt *receipt = &inbox->receipt;
    if (!receipt->any) {
        receipt->any = true;
        inbox->first = tick;
    } else if (tick <= inbox->furthest) {
        return;
    }
    inbox->furthest = tick;
    if (!receipt->has_sample) {
        receipt->has_sample = true;
        receipt->sample = tick;
        receipt->sample_early = (int)lround(ticks_early(tick, now) * FH_TICK_PARTS);
    }
}

/* A late command still says best what is held. Its presses wait for one that is on time, since
 * only that knows how late they are. */
static void hold_late(fh_inbox *inbox, fh_tick tick, const fh_command *command) {
    if (tick > inbox->held_tick) {
        fh_command late = *command;
        fh_command_copy_presses(inbox->rules, &late, &inbox->held);
        inbox->held = late;
        inbox->held_tick = tick;
    }
}

static void store(fh_inbox *inbox, fh_tick tick, const fh_command *command, fh_server_time now,
                  fh_player_counts *counts) {
    letter *place = letter_at(inbox, tick);
    if ((tick >= inbox->run_from && tick < inbox->run_to) || place->after > tick) {
        return;
    }
    if (tick >= inbox->run_to) {
        inbox->run_from = tick == inbox->run_to ? inbox->run_from : tick;
        inbox->run_to = tick + 1;
    }
    place->after = tick + 1;
    memcpy(place->words, command->words, (size_t)inbox->words * sizeof(int32_t));
    if (!inbox->receipt.has_newest || tick > inbox->receipt.newest) {
        inbox->receipt.has_newest = true;
        inbox->receipt.newest = tick;
    }
    if (tick < now.tick) {
        counts->late_inputs++;
        hold_late(inbox, tick, command);
    } else {
        counts->inputs++;
        counts->input_wait_ticks += fmax(0, ticks_early(tick, now));
    }
}

void fh_inbox_put(fh_inbox *inbox, const fh_inputs *inputs, fh_tick newest, fh_server_time now,
                  fh_player_counts *counts) {
    inbox->receipt.generation = inputs->generation;
    inbox->baseline = newest - (fh_tick)inputs->baseline_age;
    inbox->receipt.echo = newest;
    inbox->echo_came = now;
    for (int i = 0; i < inputs->count; i++) {
        fh_tick tick = newest - (fh_tick)(inputs->count - 1 - i);
        bool is_news = !inbox->receipt.any || tick > inbox->furthest;
        note_arrival(inbox, tick, now);
        if (fh_ticks_between(now.tick, tick) < inbox->tick_rate) {
            store(inbox, tick, &inputs->commands[i], now, counts);
        } else if (is_news) {
            counts->early_inputs++;
        }
    }
}

bool fh_inbox_take(fh_inbox *inbox, fh_tick tick, fh_command *command) {
    const int32_t *words = fh_inbox_find(inbox, tick);
    if (words) {
        memcpy(inbox->held.words, words, (size_t)inbox->words * sizeof(int32_t));
        inbox->held_tick = tick;
    } else if (fh_ticks_between(inbox->held_tick, tick) >
               fh_ticks_in_ms(inbox->tick_rate, FH_LATE_INPUT_MS)) {
        fh_command_neutralise(inbox->rules, &inbox->held);
    }
    *command = inbox->held;
    return words != NULL;
}

bool fh_inbox_expects(const fh_inbox *inbox, fh_tick tick) {
    return inbox->receipt.any && tick >= inbox->first;
}

int fh_inbox_waiting(const fh_inbox *inbox, fh_tick tick) {
    int count = 0;
    for (int i = 0; i < FH_INPUT_BUFFER_TICKS; i++) {
        count += letter_at(inbox, (fh_tick)i)->after > tick;
    }
    return count;
}

fh_receipt fh_inbox_receipt(fh_inbox *inbox, fh_server_time now) {
    fh_receipt receipt = inbox->receipt;
    if (receipt.has_newest) {
        double held = ticks_early(now.tick, inbox->echo_came) + now.overdue;
        receipt.echo_held = (int)lround(fmin(fmax(held, 0), UINT16_MAX) * FH_TICK_PARTS);
    }
    inbox->receipt.has_sample = false;
    return receipt;
}
