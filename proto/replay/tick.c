#include "proto/replay/tick.h"

#include "shared/base/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const fh_replay_step newcomer;
static const int32_t no_data[FH_MAX_EVENT_WORDS];

fh_replay_step *fh_replay_tick_add(fh_replay_tick *present) {
    if (present->count == present->capacity) {
        int capacity = 2 * present->capacity + 4;
        fh_replay_step *steps = realloc(present->steps, (size_t)capacity * sizeof *steps);
        if (!steps) {
            return NULL;
        }
        memset(steps + present->count, 0, (size_t)(capacity - present->count) * sizeof *steps);
        present->steps = steps;
        present->capacity = capacity;
    }
    return &present->steps[present->count++];
}

void fh_put_words(fh_byte_writer *writer, fh_layout layout, const int32_t *base,
                  const int32_t *words) {
    if (memcmp(base, words, (size_t)layout.count * sizeof *words) != 0) {
        for (int i = 0, last = -1; i < layout.count; i++) {
            if (words[i] != base[i]) {
                fh_put_uint(writer, (uint64_t)(i - last));
                fh_put_int(writer, (int64_t)words[i] - base[i]);
                last = i;
            }
        }
    }
    fh_put_uint(writer, 0);
}

void fh_get_words(fh_byte_reader *reader, fh_layout layout, const int32_t *base, int32_t *words) {
    memcpy(words, base, (size_t)layout.count * sizeof *words);
    int at = -1;
    for (int gap; (gap = (int)fh_get_uint(reader, (uint64_t)(layout.count - 1 - at)));) {
        at += gap;
        const fh_word *word = &layout.words[at];
        int64_t old = base[at];
        words[at] = (int32_t)(old + fh_get_int(reader, word->min - old, word->max - old));
    }
}

/* Pawns mostly keep their order, so the search starts where the last one ended. */
static int find_pawn(const fh_replay_tick *present, fh_pawn_id pawn, int likely) {
    for (int tried = 0; tried < present->count; tried++) {
        int index = (likely + tried) % present->count;
        if (present->steps[index].pawn == pawn) {
            return index;
        }
    }
    return -1;
}

static void write_step(const fh_schema *schema, const fh_replay_step *base,
                       const fh_replay_step *step, fh_byte_writer *writer) {
    fh_put_words(writer, schema->state, base->after.words, step->before.words);
    fh_put_words(writer, schema->command, base->command.words, step->command.words);
    fh_put_words(writer, schema->external, newcomer.external_words.words,
                 step->external_words.words);
    fh_put_words(writer, schema->state, step->before.words, step->after.words);
    fh_put_uint(writer, (uint64_t)step->event_count);
    for (const fh_replay_event *event = step->events; event < step->events + step->event_count;
         event++) {
        fh_put_uint(writer, event->step.type);
        fh_put_uint(writer, event->step.occurrence);
        fh_put_int(writer, event->step.value);
        fh_put_text(writer, event->detail);
        if (schema->event_data[event->step.type].count > 0) {
            fh_put_words(writer, schema->event_data[event->step.type], no_data, event->step.data);
        }
    }
}

static void read_step(const fh_schema *schema, const fh_replay_step *base, fh_replay_step *step,
                      fh_byte_reader *reader) {
    fh_get_words(reader, schema->state, base->after.words, step->before.words);
    fh_get_words(reader, schema->command, base->command.words, step->command.words);
    fh_get_words(reader, schema->external, newcomer.external_words.words,
                 step->external_words.words);
    fh_get_words(reader, schema->state, step->before.words, step->after.words);
    step->event_count = fh_get_count(reader, FH_MAX_EVENTS_A_TICK);
    for (fh_replay_event *event = step->events; event < step->events + step->event_count; event++) {
        event->step.type = (uint8_t)fh_get_uint(reader, UINT8_MAX);
        event->step.occurrence = (uint8_t)fh_get_uint(reader, UINT8_MAX);
        event->step.value = (int32_t)fh_get_int(reader, INT32_MIN, INT32_MAX);
        event->detail = fh_get_text(reader, FH_MAX_LABEL_BYTES);
        reader->failed |= event->step.type >= schema->events.count;
        memset(event->step.data, 0, sizeof event->step.data);
        if (!reader->failed && schema->event_data[event->step.type].count > 0) {
            fh_get_words(reader, schema->event_data[event->step.type], no_data, event->step.data);
        }
    }
}

void fh_replay_tick_write(const fh_schema *schema, const fh_replay_tick *previous,
                          const fh_replay_tick *present, fh_byte_writer *writer) {
    fh_put_uint(writer, (uint64_t)present->count);
    int likely = 0;
    for (const fh_replay_step *step = present->steps; step - present->steps < present->count;
         step++) {
        int index = find_pawn(previous, step->pawn, likely);
        if (index < 0 || strcmp(previous->steps[index].name, step->name) != 0) {
            fh_put_uint(writer, 0);
            fh_put_uint(writer, step->pawn);
            fh_put_text(writer, step->name);
            write_step(schema, &newcomer, step, writer);
            continue;
        }
        fh_put_uint(writer, 1 + (uint64_t)((index - likely + previous->count) % previous->count));
        write_step(schema, &previous->steps[index], step, writer);
        likely = index + 1;
    }
}

bool fh_replay_tick_read(const fh_schema *schema, const fh_replay_tick *previous,
                         fh_replay_tick *present, fh_byte_reader *reader) {
    present->count = 0;
    int likely = 0;
    for (int left = fh_get_count(reader, FH_MAX_PAWNS); left > 0 && !reader->failed; left--) {
        fh_replay_step *step = fh_replay_tick_add(present);
        if (!step) {
            return false;
        }
        const fh_replay_step *base = &newcomer;
        int ahead = (int)fh_get_uint(reader, (uint64_t)previous->count);
        if (ahead > 0) {
            likely = (likely + ahead - 1) % previous->count + 1;
            base = &previous->steps[likely - 1];
            step->pawn = base->pawn;
            memcpy(step->name, base->name, sizeof step->name);
        } else {
            step->pawn = (fh_pawn_id)fh_get_uint(reader, UINT32_MAX);
            (void)snprintf(step->name, sizeof step->name, "%s",
                           fh_get_text(reader, FH_MAX_PLAYER_NAME_BYTES));
            fh_make_printable(step->name);
        }
        read_step(schema, base, step, reader);
    }
    return !reader->failed;
}
