#include "proto/replay/tick.h"

#include "proto/replay/bodies.h"
#include "shared/base/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const fh_replay_step newcomer;
static const int32_t no_data[FH_MAX_RECORD_WORDS];

void fh_replay_tick_free(fh_replay_tick *present) {
    free(present->steps);
    free(present->objects.items);
    free(present->bodies_before.items);
    free(present->bodies_after.items);
}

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

static void write_event_data(const fh_schema *schema, const fh_step_event *event,
                             fh_byte_writer *writer) {
    if (schema->event_data[event->type].count > 0) {
        fh_put_words(writer, schema->event_data[event->type], no_data, event->data);
    }
}

static void read_event_data(const fh_schema *schema, fh_step_event *event, fh_byte_reader *reader) {
    reader->failed |= event->type >= schema->events.count;
    memset(event->data, 0, sizeof event->data);
    if (!reader->failed && schema->event_data[event->type].count > 0) {
        fh_get_words(reader, schema->event_data[event->type], no_data, event->data);
    }
}

/* ---- Objects ---- */

void fh_put_stepped(fh_byte_writer *writer, const fh_schema *schema, const fh_stepped_state *base,
                    const fh_stepped_state *state) {
    if (!base) {
        fh_put_uint(writer, (uint64_t)state->type);
        fh_put_uint(writer, (uint64_t)state->key);
    }
    fh_put_uint(writer, (uint64_t)state->events);
    fh_put_words(writer, schema->objects[state->type], base ? base->words : no_data, state->words);
}

void fh_get_stepped(fh_byte_reader *reader, const fh_schema *schema, const fh_stepped_state *base,
                    fh_stepped_state *state) {
    *state = (fh_stepped_state){0};
    state->type = base ? base->type : (int32_t)fh_get_uint(reader, FH_MAX_PARTS_OF_A_KIND);
    state->key = base ? base->key : (int32_t)fh_get_uint(reader, (1 << FH_KEY_BITS) - 1);
    state->events = (int32_t)fh_get_uint(reader, UINT8_MAX);
    reader->failed |=
        state->type >= schema->object_count || schema->objects[state->type].count == 0;
    if (!reader->failed) {
        fh_get_words(reader, schema->objects[state->type], base ? base->words : no_data,
                     state->words);
    }
}

enum { STAYED, REMOVED, SPAWNED };

/* Objects keep their order, so each is found in the previous tick after the last one that was. */
static void write_objects(const fh_schema *schema, const fh_list *previous, const fh_list *present,
                          fh_byte_writer *writer) {
    const fh_sim_object *earlier = previous->items;
    fh_put_uint(writer, (uint64_t)present->count);
    for (int i = 0, next = 0; i < present->count; i++) {
        const fh_sim_object *object = (const fh_sim_object *)present->items + i;
        int found = next;
        while (found < previous->count && earlier[found].id != object->id) {
            found++;
        }
        bool is_known = found < previous->count;
        fh_put_uint(writer, is_known ? 1 + (uint64_t)(found - next) : 0);
        if (is_known) {
            next = found + 1;
        } else {
            fh_put_uint(writer, object->id);
            fh_put_uint(writer, object->owner);
        }
        fh_put_uint(writer, object->is_new ? SPAWNED : object->is_removed);
        fh_put_stepped(writer, schema, is_known ? &earlier[found].state : NULL, &object->previous);
        fh_put_stepped(writer, schema, &object->previous, &object->state);
        fh_put_uint(writer, (uint64_t)object->event_count);
        for (int j = 0; j < object->event_count; j++) {
            fh_put_uint(writer, object->events[j].type);
            write_event_data(schema, &object->events[j], writer);
        }
    }
}

static bool read_objects(const fh_schema *schema, const fh_list *previous, fh_list *present,
                         fh_byte_reader *reader) {
    int left = fh_get_count(reader, 2 * FH_MAX_OBJECTS);
    for (int next = 0; left > 0 && !reader->failed; left--) {
        int ahead = (int)fh_get_uint(reader, (uint64_t)(previous->count - next));
        next += ahead;
        const fh_sim_object *base =
            ahead ? (const fh_sim_object *)previous->items + next - 1 : NULL;
        fh_sim_object object = {0};
        object.id = base ? base->id : (fh_object_id)fh_get_uint(reader, UINT32_MAX);
        object.owner = base ? base->owner : (fh_pawn_id)fh_get_uint(reader, UINT32_MAX);
        uint64_t fate = fh_get_uint(reader, SPAWNED);
        object.is_new = fate == SPAWNED;
        object.is_removed = fate == REMOVED;
        fh_get_stepped(reader, schema, base ? &base->state : NULL, &object.previous);
        fh_get_stepped(reader, schema, &object.previous, &object.state);
        object.event_count = fh_get_count(reader, FH_MAX_OBJECT_EVENTS_A_TICK);
        for (int j = 0; j < object.event_count; j++) {
            object.events[j].type = (uint8_t)fh_get_uint(reader, UINT8_MAX);
            object.events[j].occurrence = (uint8_t)(object.previous.events + j + 1);
            read_event_data(schema, &object.events[j], reader);
        }
        if (!fh_list_push(present, &object, NULL)) {
            return false;
        }
    }
    return true;
}

/* ---- Pawns ---- */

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
        write_event_data(schema, &event->step, writer);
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
        read_event_data(schema, &event->step, reader);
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
    if (schema->object_count > 0) {
        write_objects(schema, &previous->objects, &present->objects, writer);
    }
    if (schema->body.count > 0) {
        fh_saved_bodies before = fh_saved_bodies_in(&present->bodies_before);
        fh_put_bodies(writer, fh_saved_bodies_in(&previous->bodies_after), before);
        fh_put_bodies(writer, before, fh_saved_bodies_in(&present->bodies_after));
    }
}

bool fh_replay_tick_read(const fh_schema *schema, const fh_replay_tick *previous,
                         fh_replay_tick *present, fh_byte_reader *reader) {
    fh_replay_tick_clear(present);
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
    if (schema->object_count > 0 &&
        !read_objects(schema, &previous->objects, &present->objects, reader)) {
        return false;
    }
    if (schema->body.count > 0) {
        fh_get_bodies(reader, fh_saved_bodies_in(&previous->bodies_after), &present->bodies_before);
        fh_get_bodies(reader, fh_saved_bodies_in(&present->bodies_before), &present->bodies_after);
    }
    return !reader->failed;
}
