#include "server/input_buffer.h"

#include "server/prefetch.h"
#include "shared/schema/rules.h"

#include <stdlib.h>
#include <string.h>

typedef struct input {
    fh_tick after; /* the command's tick plus one, or 0 */
    int32_t words[];
} input;

static input *input_at(const fh_input_buffer *input_buffer, fh_tick tick) {
    return (input *)(input_buffer->inputs +
                     tick % FH_INPUT_BUFFER_TICKS * input_buffer->input_bytes);
}

bool fh_input_buffer_init(fh_input_buffer *input_buffer, const fh_rules *rules, int tick_rate) {
    *input_buffer = (fh_input_buffer){
        .rules = rules, .tick_rate = tick_rate, .words = fh_command_layout(rules).count};
    input_buffer->input_bytes =
        sizeof(input) + (size_t)(input_buffer->words + 1) / 2 * sizeof(fh_tick);
    input_buffer->inputs = calloc(FH_INPUT_BUFFER_TICKS, input_buffer->input_bytes);
    return input_buffer->inputs != NULL;
}

void fh_input_buffer_free(fh_input_buffer *input_buffer) {
    free(input_buffer->inputs);
}

void fh_input_buffer_clear(fh_input_buffer *input_buffer) {
    memset(input_buffer->inputs, 0, FH_INPUT_BUFFER_TICKS * input_buffer->input_bytes);
    input_buffer->run_from = input_buffer->run_to = 0;
    input_buffer->ack = (fh_input_ack){0};
}

void fh_input_buffer_prefetch(const fh_input_buffer *input_buffer, fh_tick from, fh_tick to) {
    for (fh_tick tick = from; tick < to; tick++) {
        fh_prefetch(input_at(input_buffer, tick), input_buffer->input_bytes);
    }
}

const int32_t *fh_input_buffer_find(const fh_input_buffer *input_buffer, fh_tick tick) {
    const input *found = input_at(input_buffer, tick);
    return found->after != 0 && found->after == tick + 1 ? found->words : NULL;
}

static double ticks_early(fh_tick tick, fh_server_time now) {
    return (double)fh_ticks_between(now.tick, tick) - now.overdue;
}

/* The oldest of the new ones is the one that loss or a hitch has delayed most. */
static void note_arrival(fh_input_buffer *input_buffer, fh_tick tick, fh_server_time now) {
    fh_input_ack *ack = &input_buffer->ack;
    if (!ack->any) {
        ack->any = true;
        input_buffer->first = tick;
    } else if (tick <= input_buffer->furthest) {
        return;
    }
    input_buffer->furthest = tick;
    if (!ack->has_sample) {
        ack->has_sample = true;
        ack->sample = tick;
        ack->sample_early = (int)lround(ticks_early(tick, now) * FH_TICK_PARTS);
    }
}

/* A late command still says best what is held. Its presses wait for one that is on time, since
 * only that knows how late they are. */
static void hold_late(fh_input_buffer *input_buffer, fh_tick tick, const fh_command *command) {
    if (tick > input_buffer->held_tick) {
        fh_command late = *command;
        fh_command_copy_presses(input_buffer->rules, &late, &input_buffer->held);
        input_buffer->held = late;
        input_buffer->held_tick = tick;
    }
}

static void store(fh_input_buffer *input_buffer, fh_tick tick, const fh_command *command,
                  fh_server_time now, fh_player_counts *counts) {
    input *place = input_at(input_buffer, tick);
    if ((tick >= input_buffer->run_from && tick < input_buffer->run_to) || place->after > tick) {
        return;
    }
    if (tick >= input_buffer->run_to) {
        input_buffer->run_from = tick == input_buffer->run_to ? input_buffer->run_from : tick;
        input_buffer->run_to = tick + 1;
    }
    place->after = tick + 1;
    memcpy(place->words, command->words, (size_t)input_buffer->words * sizeof(int32_t));
    if (!input_buffer->ack.has_newest || tick > input_buffer->ack.newest) {
        input_buffer->ack.has_newest = true;
        input_buffer->ack.newest = tick;
    }
    if (tick < now.tick) {
        counts->late_inputs++;
        hold_late(input_buffer, tick, command);
    } else {
        counts->inputs++;
        counts->input_wait_ticks += fmax(0, ticks_early(tick, now));
    }
}

void fh_input_buffer_put(fh_input_buffer *input_buffer, const fh_inputs *inputs, fh_tick newest,
                         fh_server_time now, fh_player_counts *counts) {
    input_buffer->ack.generation = inputs->generation;
    input_buffer->baseline = newest - (fh_tick)inputs->baseline_age;
    input_buffer->ack.echo = newest;
    input_buffer->echo_came = now;
    for (int i = 0; i < inputs->count; i++) {
        fh_tick tick = newest - (fh_tick)(inputs->count - 1 - i);
        bool is_news = !input_buffer->ack.any || tick > input_buffer->furthest;
        note_arrival(input_buffer, tick, now);
        if (fh_ticks_between(now.tick, tick) < input_buffer->tick_rate) {
            store(input_buffer, tick, &inputs->commands[i], now, counts);
        } else if (is_news) {
            counts->early_inputs++;
        }
    }
}

bool fh_input_buffer_take(fh_input_buffer *input_buffer, fh_tick tick, fh_command *command) {
    const int32_t *words = fh_input_buffer_find(input_buffer, tick);
    if (words) {
        memcpy(input_buffer->held.words, words, (size_t)input_buffer->words * sizeof(int32_t));
        input_buffer->held_tick = tick;
    } else if (fh_ticks_between(input_buffer->held_tick, tick) >
               fh_ticks_in_ms(input_buffer->tick_rate, FH_LATE_INPUT_MS)) {
        fh_command_neutralise(input_buffer->rules, &input_buffer->held);
    }
    *command = input_buffer->held;
    return words != NULL;
}

bool fh_input_buffer_expects(const fh_input_buffer *input_buffer, fh_tick tick) {
    return input_buffer->ack.any && tick >= input_buffer->first;
}

int fh_input_buffer_waiting(const fh_input_buffer *input_buffer, fh_tick tick) {
    int count = 0;
    for (int i = 0; i < FH_INPUT_BUFFER_TICKS; i++) {
        count += input_at(input_buffer, (fh_tick)i)->after > tick;
    }
    return count;
}

fh_input_ack fh_input_buffer_ack(fh_input_buffer *input_buffer, fh_server_time now) {
    fh_input_ack ack = input_buffer->ack;
    if (ack.has_newest) {
        double held = ticks_early(now.tick, input_buffer->echo_came) + now.overdue;
        ack.echo_held = (int)lround(fmin(fmax(held, 0), UINT16_MAX) * FH_TICK_PARTS);
    }
    input_buffer->ack.has_sample = false;
    return ack;
}
