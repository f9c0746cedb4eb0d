#include "server/connection/input_buffer.h"

#include "shared/base/assert.h"

#include <stdlib.h>
#include <string.h>

static size_t command_bytes(const fh_input_buffer *buffer) {
    return fh_delta_bytes(&buffer->match->codecs.command);
}

bool fh_input_buffer_init(fh_input_buffer *buffer, const fh_match *match) {
    *buffer = (fh_input_buffer){match};
    size_t unit = sizeof(fh_input_slot);
    buffer->slot_bytes = unit + (command_bytes(buffer) + unit - 1) / unit * unit;
    buffer->slots = calloc(FH_INPUT_BUFFER_TICKS, buffer->slot_bytes);
    return buffer->slots != NULL;
}

void fh_input_buffer_free(fh_input_buffer *buffer) {
    free(buffer->slots);
}

void fh_input_buffer_clear(fh_input_buffer *buffer) {
    memset(buffer->slots, 0, FH_INPUT_BUFFER_TICKS * buffer->slot_bytes);
    buffer->run_from = buffer->run_to = 0;
    buffer->ack = (fh_input_ack){0};
}

/* The words of the command of a tick, or NULL. */
static const int32_t *find(const fh_input_buffer *buffer, fh_tick tick) {
    const fh_input_slot *slot = fh_input_slot_at(buffer, tick);
    return slot->after != 0 && slot->after == tick + 1 ? slot->words : NULL;
}

/* ---- Arriving ---- */

static double ticks_early(const fh_match *match, fh_tick tick) {
    return (double)fh_ticks_between(match->tick, tick) - fh_match_overdue(match);
}

/* The client steers its clock by how early its commands arrive. The oldest of the new ones is the
 * one that loss or a hitch has delayed most. */
static void note_arrival(fh_input_buffer *buffer, fh_tick tick) {
    fh_input_ack *ack = &buffer->ack;
    buffer->first = ack->any ? buffer->first : tick;
    buffer->furthest = tick;
    ack->any = true;
    if (!ack->has_sample) {
        ack->has_sample = true;
        ack->sample = tick;
        ack->sample_early = (int)lround(ticks_early(buffer->match, tick) * FH_TICK_PARTS);
    }
}

/* A late command still says best what is held. Its presses wait for one that is on time, since
 * only that knows how late they are. */
static void hold_late(fh_input_buffer *buffer, fh_tick tick, const fh_command *command) {
    if (tick > buffer->held_tick) {
        fh_command late = *command;
        fh_command_copy_presses(buffer->match->rules, &late, &buffer->held);
        buffer->held = late;
        buffer->held_tick = tick;
    }
}

static void store(fh_input_buffer *buffer, fh_tick tick, const fh_command *command,
                  fh_player_counts *counts) {
    fh_input_slot *slot = fh_input_slot_at(buffer, tick);
    if ((tick >= buffer->run_from && tick < buffer->run_to) || slot->after > tick) {
        return;
    }
    /* Nothing is accepted so early that it would overwrite a command that is still waiting. */
    FH_ASSERT(slot->after <= buffer->match->tick);
    if (tick >= buffer->run_to) {
        buffer->run_from = tick == buffer->run_to ? buffer->run_from : tick;
        buffer->run_to = tick + 1;
    }
    slot->after = tick + 1;
    memcpy(slot->words, command->words, command_bytes(buffer));
    if (!buffer->ack.has_newest || tick > buffer->ack.newest) {
        buffer->ack.has_newest = true;
        buffer->ack.newest = tick;
    }
    if (tick < buffer->match->tick) {
        counts->late_inputs++;
        hold_late(buffer, tick, command);
    } else {
        counts->inputs++;
        counts->input_wait_ticks += fmax(0, ticks_early(buffer->match, tick));
    }
}

/* A message repeats the commands that are not acknowledged, so most are here already. */
static void store_all(fh_input_buffer *buffer, const fh_inputs *inputs, fh_tick newest,
                      fh_player_counts *counts) {
    const fh_match *match = buffer->match;
    buffer->ack.generation = inputs->generation;
    buffer->baseline = newest - (fh_tick)inputs->baseline_age;
    buffer->ack.echo = newest;
    buffer->echo_tick = match->tick;
    buffer->echo_overdue = fh_match_overdue(match);
    for (int i = 0; i < inputs->count; i++) {
        fh_tick tick = newest - (fh_tick)(inputs->count - 1 - i);
        bool is_news = !buffer->ack.any || tick > buffer->furthest;
        if (is_news) {
            note_arrival(buffer, tick);
        }
        if (fh_ticks_between(match->tick, tick) < match->def.tick_rate) {
            store(buffer, tick, &inputs->commands[i], counts);
        } else if (is_news) {
            counts->early_inputs++;
        }
    }
}

fh_inputs_outcome fh_input_buffer_read(fh_input_buffer *buffer, fh_stream *stream, bool is_newest,
                                       fh_inputs *inputs, fh_player_counts *counts) {
    const fh_match *match = buffer->match;
    fh_code_inputs_head(stream, inputs);
    fh_tick newest = fh_widen(inputs->newest_tick, match->tick);
    if (stream->failed || newest + 1 < (fh_tick)inputs->count) {
        return FH_INPUTS_MALFORMED;
    }
    bool restarts = buffer->ack.any && inputs->generation != buffer->ack.generation;
    const int32_t *baseline =
        inputs->baseline_age ? find(buffer, newest - (fh_tick)inputs->baseline_age) : NULL;
    if (inputs->epoch != (match->epoch & FH_NIBBLE_MASK) || (restarts && !is_newest) ||
        (inputs->baseline_age && !baseline)) {
        return FH_INPUTS_OUTDATED;
    }
    fh_code_inputs_body(stream, &match->codecs, baseline, inputs);
    if (!fh_stream_ended(stream)) {
        return FH_INPUTS_MALFORMED;
    }
    if (restarts) {
        fh_input_buffer_clear(buffer);
    }
    store_all(buffer, inputs, newest, counts);
    return restarts ? FH_INPUTS_RESTARTED : FH_INPUTS_STORED;
}

/* ---- Being used ---- */

bool fh_input_buffer_take(fh_input_buffer *buffer, fh_command *command) {
    const fh_match *match = buffer->match;
    const int32_t *words = find(buffer, match->tick);
    if (words) {
        memcpy(buffer->held.words, words, command_bytes(buffer));
        buffer->held_tick = match->tick;
    } else if (fh_ticks_between(buffer->held_tick, match->tick) >
               fh_ticks_in_ms(match->def.tick_rate, FH_LATE_INPUT_MS)) {
        fh_command_neutralise(match->rules, &buffer->held);
    }
    *command = buffer->held;
    return words != NULL;
}

bool fh_input_buffer_expects(const fh_input_buffer *buffer) {
    return buffer->ack.any && buffer->match->tick >= buffer->first;
}

int fh_input_buffer_waiting(const fh_input_buffer *buffer) {
    int count = 0;
    for (int i = 0; i < FH_INPUT_BUFFER_TICKS; i++) {
        count += fh_input_slot_at(buffer, (fh_tick)i)->after > buffer->match->tick;
    }
    return count;
}

int fh_input_buffer_peek(const fh_input_buffer *buffer, fh_command *commands, int capacity) {
    for (int count = 0;; count++) {
        const int32_t *words = find(buffer, buffer->match->tick + (fh_tick)count);
        if (!words || count == capacity) {
            return count;
        }
        memcpy(commands[count].words, words, command_bytes(buffer));
    }
}

fh_input_ack fh_input_buffer_ack(fh_input_buffer *buffer) {
    fh_input_ack ack = buffer->ack;
    if (ack.has_newest) {
        double held = (double)fh_ticks_between(buffer->echo_tick, buffer->match->tick) -
                      buffer->echo_overdue + fh_match_overdue(buffer->match);
        ack.echo_held = (int)lround(fmin(fmax(held, 0), UINT16_MAX) * FH_TICK_PARTS);
    }
    buffer->ack.has_sample = false;
    return ack;
}
