#include "proto/replay/schema.h"

#include "shared/base/assert.h"
#include "shared/base/hash.h"
#include "shared/base/report.h"
#include "shared/schema/body_layout.h"
#include "shared/schema/registry.h"
#include "shared/schema/rules.h"
#include "shared/sim/sim.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

enum {
    FIRST_ORDER_WORD = offsetof(fh_external_input, orders) / sizeof(int32_t),
    ORDER_WORDS = sizeof(fh_packed_order) / sizeof(int32_t),
    NEAR_BODY_WORDS = sizeof(fh_near_body) / sizeof(int32_t),
    POSE_WORDS = sizeof(fh_body_pose) / sizeof(int32_t),
    LONGEST_NAME = sizeof(((fh_word *)NULL)->name) - 1,
    MOST_NAMES = 256
};

/* Returns the word after those that it has named. */
static fh_word *name_words(fh_word *words, const char *const *names) {
    for (; *names; names++, words++) {
        (void)snprintf(words->name, sizeof words->name, "%s", *names);
    }
    return words;
}

static bool describe_external(fh_schema *schema, const fh_rules *rules) {
    static const char *const of_pawns[] = {"push.x",
                                           "push.z",
                                           "below",
                                           "head.x",
                                           "head.y",
                                           "head.z",
                                           "head_velocity.x",
                                           "head_velocity.y",
                                           "head_velocity.z",
                                           "head_reach",
                                           "has_ceiling",
                                           "ceiling",
                                           "load",
                                           NULL};
    static const char *const of_bodies[] = {"body_count", "knock.x", "knock.y", "knock.z", NULL};
    static const char *const of_game[] = {"has_target", "target.x",    "target.y",
                                          "target.z",   "order_count", NULL};
    fh_word *words = fh_arena_take(&schema->memory, FH_EXTERNAL_WORDS, sizeof *words);
    if (!words) {
        return false;
    }
    for (int i = 0; i < FH_EXTERNAL_WORDS; i++) {
        words[i] = (fh_word){.step = 1, .min = INT32_MIN, .max = INT32_MAX, .bits = 32};
    }
    fh_word *word = name_words(words, of_pawns);
    word = name_words(word, of_bodies);
    for (int i = 0; i < FH_MAX_NEAR_BODIES * NEAR_BODY_WORDS; i++, word++) {
        int place = i % NEAR_BODY_WORDS - 2;
        (void)snprintf(word->name, sizeof word->name, "near%d.%s%.32s", i / NEAR_BODY_WORDS,
                       place < POSE_WORDS ? "" : "next_",
                       place == -2   ? "body"
                       : place == -1 ? "driver"
                                     : fh_body_layout().words[place % POSE_WORDS].name);
    }
    word = name_words(word, of_game);
    FH_ASSERT(word == words + FIRST_ORDER_WORD);
    const fh_word *order = fh_order_layout(rules).words;
    for (int i = 0; word < words + FH_EXTERNAL_WORDS; i++, word++) {
        (void)snprintf(word->name, sizeof word->name, "order%d.%.48s", i / ORDER_WORDS,
                       order[i % ORDER_WORDS].name);
    }
    schema->external = (fh_layout){words, FH_EXTERNAL_WORDS};
    return true;
}

static bool describe_names(fh_schema *schema, const fh_rules *rules, fh_kind kind,
                           fh_names *names) {
    names->count = rules->kind_count[kind];
    names->names = fh_arena_take(&schema->memory, (size_t)names->count, sizeof *names->names);
    for (int i = 0; names->names && i < names->count; i++) {
        names->names[i] = fh_part_at(rules, kind, i)->name;
    }
    return names->names;
}

static uint64_t hash_types(const fh_rules *rules) {
    uint64_t hash = FH_HASH_START;
    fh_manifest_line line;
    for (int i = 0; fh_rules_manifest(rules, i, &line); i++) {
        hash = fh_hash_add(fh_hash_bytes(hash, line.name, strlen(line.name)), line.hash);
    }
    return hash;
}

static bool copy_layout(fh_schema *schema, fh_layout from, fh_layout *to) {
    *to = (fh_layout){
        fh_arena_copy(&schema->memory, from.words, (size_t)from.count, sizeof *from.words),
        from.count};
    return to->words;
}

static bool make_event_layouts(fh_schema *schema) {
    schema->event_data =
        fh_arena_take(&schema->memory, (size_t)schema->events.count, sizeof(fh_layout));
    return schema->event_data;
}

static bool describe_event_data(fh_schema *schema, const fh_rules *rules) {
    bool is_made = make_event_layouts(schema);
    for (int i = 0; is_made && i < schema->events.count; i++) {
        fh_layout data = fh_event_layout(rules, i);
        is_made = data.count == 0 || copy_layout(schema, data, &schema->event_data[i]);
    }
    return is_made;
}

static bool make_object_layouts(fh_schema *schema, int count) {
    schema->objects = fh_arena_take(&schema->memory, (size_t)count, sizeof(fh_layout));
    schema->object_count = schema->objects ? count : 0;
    return schema->objects;
}

static bool describe_objects(fh_schema *schema, const fh_rules *rules) {
    bool is_made = !fh_rules_step_objects(rules) ||
                   make_object_layouts(schema, rules->kind_count[FH_KIND_OBJECT]);
    for (int i = 0; is_made && i < schema->object_count; i++) {
        fh_layout words = fh_stepped_layout(rules, i);
        is_made = words.count == 0 || copy_layout(schema, words, &schema->objects[i]);
    }
    return is_made;
}

bool fh_schema_describe(fh_schema *schema, const fh_rules *rules, int tick_rate, fh_error *error) {
    schema->release = FH_VERSION;
    schema->types_hash = hash_types(rules);
    schema->tick_rate = tick_rate;
    schema->body = fh_body_layout();
    if (!copy_layout(schema, fh_state_layout(rules), &schema->state) ||
        !copy_layout(schema, fh_command_layout(rules), &schema->command) ||
        !describe_external(schema, rules) ||
        !describe_names(schema, rules, FH_KIND_MODE, &schema->modes) ||
        !describe_names(schema, rules, FH_KIND_TAG, &schema->tags) ||
        !describe_names(schema, rules, FH_KIND_EVENT, &schema->events) ||
        !describe_event_data(schema, rules) || !describe_objects(schema, rules)) {
        return fh_fail_memory(error);
    }
    return fh_simulation_hash(&schema->simulation_hash, error);
}

int fh_layout_find(fh_layout layout, const char *name, int start) {
    for (int tried = 0; tried < layout.count; tried++) {
        int index = (start + tried) % layout.count;
        if (strcmp(layout.words[index].name, name) == 0) {
            return index;
        }
    }
    return -1;
}

void fh_layout_write(fh_layout layout, fh_byte_writer *writer) {
    fh_put_uint(writer, (uint64_t)layout.count);
    for (int i = 0; i < layout.count; i++) {
        const fh_word *word = &layout.words[i];
        fh_put_text(writer, word->name);
        fh_put_uint(writer, word->kind);
        fh_put_float(writer, word->step);
        fh_put_int(writer, word->min);
        fh_put_int(writer, word->max);
        fh_put_uint(writer, word->bits);
        fh_put_uint(writer, word->shared);
        fh_put_uint(writer, word->coarse);
    }
}

fh_layout fh_layout_read(fh_byte_reader *reader, int most, fh_arena *memory) {
    int count = fh_get_count(reader, most);
    fh_word *words = fh_arena_take(memory, (size_t)count, sizeof *words);
    reader->failed |= !words;
    for (int i = 0; words && i < count; i++) {
        fh_word *word = &words[i];
        (void)snprintf(word->name, sizeof word->name, "%s", fh_get_text(reader, LONGEST_NAME));
        word->kind = (fh_word_kind)fh_get_uint(reader, FH_WORD_FLOAT);
        word->step = fh_get_float(reader, 0, FLT_MAX / 0x1p31F);
        word->min = (int32_t)fh_get_int(reader, INT32_MIN, 0);
        word->max = (int32_t)fh_get_int(reader, 0, INT32_MAX);
        word->bits = (uint8_t)fh_get_uint(reader, 32);
        word->shared = fh_get_uint(reader, 1);
        word->coarse = (uint8_t)fh_get_uint(reader, 31);
    }
    return (fh_layout){words, count};
}

static void write_names(fh_names names, fh_byte_writer *writer) {
    fh_put_uint(writer, (uint64_t)names.count);
    for (int i = 0; i < names.count; i++) {
        fh_put_text(writer, names.names[i]);
    }
}

static const char *read_name(fh_byte_reader *reader, fh_arena *memory) {
    char *name = fh_arena_text(memory, fh_get_text(reader, FH_MAX_NAME_BYTES));
    reader->failed |= !name;
    if (name) {
        fh_make_printable(name);
    }
    return name;
}

static fh_names read_names(fh_byte_reader *reader, fh_arena *memory) {
    fh_names names = {.count = fh_get_count(reader, MOST_NAMES)};
    names.names = fh_arena_take(memory, (size_t)names.count, sizeof *names.names);
    reader->failed |= !names.names;
    for (int i = 0; names.names && i < names.count; i++) {
        names.names[i] = read_name(reader, memory);
    }
    return names;
}

void fh_schema_write(const fh_schema *schema, fh_byte_writer *writer) {
    fh_put_text(writer, schema->release);
    fh_put_uint(writer, schema->simulation_hash);
    fh_put_uint(writer, schema->types_hash);
    fh_put_uint(writer, (uint64_t)schema->tick_rate);
    fh_layout_write(schema->state, writer);
    fh_layout_write(schema->command, writer);
    fh_layout_write(schema->external, writer);
    write_names(schema->modes, writer);
    write_names(schema->tags, writer);
    write_names(schema->events, writer);
    for (int i = 0; i < schema->events.count; i++) {
        fh_layout_write(schema->event_data[i], writer);
    }
    fh_put_uint(writer, (uint64_t)schema->object_count);
    for (int i = 0; i < schema->object_count; i++) {
        fh_layout_write(schema->objects[i], writer);
    }
    if (schema->body.count > 0) {
        fh_layout_write(schema->body, writer);
    }
}

bool fh_schema_read(fh_schema *schema, uint32_t version, fh_byte_reader *reader) {
    schema->release = read_name(reader, &schema->memory);
    schema->simulation_hash = fh_get_uint(reader, UINT64_MAX);
    schema->types_hash = fh_get_uint(reader, UINT64_MAX);
    schema->tick_rate = (int)fh_get_uint(reader, FH_MAX_TICK_RATE);
    schema->state = fh_layout_read(reader, FH_MAX_STATE_WORDS, &schema->memory);
    schema->command = fh_layout_read(reader, FH_MAX_INPUT_WORDS, &schema->memory);
    schema->external = fh_layout_read(reader, FH_EXTERNAL_WORDS, &schema->memory);
    schema->modes = read_names(reader, &schema->memory);
    schema->tags = read_names(reader, &schema->memory);
    schema->events = read_names(reader, &schema->memory);
    reader->failed |= !make_event_layouts(schema);
    for (int i = 0; version >= 2 && !reader->failed && i < schema->events.count; i++) {
        schema->event_data[i] = fh_layout_read(reader, FH_MAX_EVENT_WORDS, &schema->memory);
    }
    if (version >= 2 && reader->left > 0) {
        int count = fh_get_count(reader, FH_MAX_PARTS_OF_A_KIND);
        reader->failed |= !make_object_layouts(schema, count);
    }
    for (int i = 0; i < schema->object_count; i++) {
        schema->objects[i] = fh_layout_read(reader, FH_MAX_RECORD_WORDS, &schema->memory);
    }
    if (version >= 2 && reader->left > 0) {
        /* They are shown as they are read, so it is this build's ranges that must hold. */
        reader->failed |=
            fh_layout_read(reader, FH_BODY_WORDS, &schema->memory).count != FH_BODY_WORDS;
        schema->body = fh_body_layout();
    }
    return !reader->failed && schema->tick_rate >= FH_MIN_TICK_RATE;
}

void fh_schema_free(fh_schema *schema) {
    fh_arena_free(&schema->memory);
}

bool fh_schema_check(const fh_schema *schema, const fh_rules *rules, fh_error *error) {
    uint64_t simulation_hash = 0;
    if (!fh_simulation_hash(&simulation_hash, error)) {
        return false;
    }
    const char *difference = NULL;
    if (simulation_hash != schema->simulation_hash) {
        difference = "it moves pawns differently from this build";
    } else if (hash_types(rules) != schema->types_hash ||
               fh_state_layout(rules).count != schema->state.count) {
        difference = "it has other modes, moves or fields than this build";
    }
    return !difference ||
           fh_fail(error, FH_ERROR_REFUSED,
                   "another simulation recorded it (Foothold %s): %s. That is no desync: only the "
                   "build that recorded it can check it, and any can trace it",
                   schema->release, difference);
}
