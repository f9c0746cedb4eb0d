#include "proto/replay/dump.h"

#include "proto/replay/block.h"
#include "proto/replay/bodies.h"
#include "proto/replay/writer.h"
#include "shared/base/report.h"

#include <stdlib.h>

/* What follows the steps; and after those, objects, if there is anything more. */
enum { IS_OWN_REPLAY = 1, HAS_BODIES = 2, HAS_DOORS = 4 };
enum { DOOR_WORDS = sizeof(fh_door_guesses) / sizeof(int32_t) };

static const fh_external_words zeros;

_Static_assert(sizeof zeros >= sizeof(fh_state) && sizeof zeros >= sizeof(fh_command),
               "one array of zeros serves as the base of each kind");

static void write_set(const fh_schema *schema, const fh_stepped_set *set, fh_byte_writer *writer) {
    fh_put_uint(writer, (uint64_t)set->count);
    for (int i = 0; i < set->count; i++) {
        fh_put_stepped(writer, schema, NULL, &set->items[i]);
    }
}

static const fh_stepped_set *read_set(const fh_schema *schema, fh_arena *memory,
                                      fh_byte_reader *reader) {
    fh_stepped_set set = {fh_get_count(reader, FH_MAX_PREDICTED_OBJECTS)};
    for (int i = 0; i < set.count; i++) {
        fh_get_stepped(reader, schema, NULL, &set.items[i]);
    }
    const fh_stepped_set *kept = fh_arena_copy(memory, &set, 1, sizeof set);
    reader->failed |= !kept;
    return kept;
}

static fh_saved_bodies read_bodies(fh_arena *memory, fh_byte_reader *reader) {
    fh_list list = {0};
    fh_get_bodies(reader, (fh_saved_bodies){0}, &list);
    const fh_saved_body *kept =
        list.count > 0 ? fh_arena_copy(memory, list.items, (size_t)list.count, sizeof *kept) : NULL;
    reader->failed |= list.count > 0 && !kept;
    free(list.items);
    return (fh_saved_bodies){kept, kept ? list.count : 0};
}

static void write_doors(const fh_door_guesses *doors, fh_byte_writer *writer) {
    int32_t words[DOOR_WORDS];
    memcpy(words, doors, sizeof words);
    fh_put_uint(writer, DOOR_WORDS);
    for (int i = 0; i < DOOR_WORDS; i++) {
        fh_put_int(writer, words[i]);
    }
}

/* They mean something only to the build that wrote them, which is the only one that steps them. */
static const fh_door_guesses *read_doors(fh_arena *memory, fh_byte_reader *reader) {
    int32_t words[DOOR_WORDS] = {0};
    for (int i = 0, count = fh_get_count(reader, UINT16_MAX); i < count; i++) {
        words[i % DOOR_WORDS] = (int32_t)fh_get_int(reader, INT32_MIN, INT32_MAX);
    }
    const fh_door_guesses *kept = fh_arena_copy(memory, words, 1, sizeof words);
    reader->failed |= !kept;
    return kept;
}

static void write_dump(const fh_schema *schema, const fh_dump *dump, fh_byte_writer *writer) {
    fh_put_uint(writer, dump->pawn);
    fh_put_uint(writer, (uint64_t)dump->tick_count);
    fh_put_words(writer, schema->state, zeros.words, dump->confirmed->words);
    fh_put_words(writer, schema->state, zeros.words, dump->predicted->words);
    fh_put_words(writer, schema->state, zeros.words, dump->actual->words);
    for (int i = 0; i < dump->tick_count; i++) {
        fh_external_words external_words = {dump->externals[i]};
        fh_put_words(writer, schema->command, zeros.words, dump->commands[i].words);
        fh_put_words(writer, schema->external, zeros.words, external_words.words);
    }
    bool has_bodies = dump->bodies.confirmed.count > 0;
    fh_put_uint(writer, (dump->is_own_replay ? IS_OWN_REPLAY : 0U) |
                            (has_bodies ? HAS_BODIES : 0U) | (dump->doors ? HAS_DOORS : 0U));
    if (has_bodies) {
        fh_put_bodies(writer, (fh_saved_bodies){0}, dump->bodies.confirmed);
        fh_put_bodies(writer, (fh_saved_bodies){0}, dump->bodies.predicted);
        fh_put_bodies(writer, (fh_saved_bodies){0}, dump->bodies.actual);
    }
    if (dump->doors) {
        write_doors(dump->doors, writer);
    }
    if (dump->objects.confirmed) {
        write_set(schema, dump->objects.confirmed, writer);
        write_set(schema, dump->objects.predicted, writer);
        write_set(schema, dump->objects.actual, writer);
    }
}

bool fh_dump_save(const char *path, const fh_world *world, const fh_dump *dump, fh_error *error) {
    fh_replay_writer *writer = fh_replay_writer_create(path, world, error);
    if (!writer) {
        return false;
    }
    fh_byte_writer content = {0};
    write_dump(fh_replay_writer_schema(writer), dump, &content);
    fh_replay_write_block(writer, world, FH_BLOCK_DESYNC, dump->first_tick, &content);
    free(content.bytes.items);
    if (!fh_replay_writer_close(writer, error)) {
        fh_error_prefix(error, "%s", path);
        (void)remove(path);
        return false;
    }
    return true;
}

bool fh_dump_load(fh_replay *replay, fh_arena *memory, fh_dump *dump, fh_error *error) {
    const fh_schema *schema = &fh_replay_about(replay)->schema;
    fh_byte_reader reader;
    fh_tick first_tick = 0;
    if (!fh_replay_read_block(replay, FH_BLOCK_DESYNC, &reader, &first_tick, error)) {
        return false;
    }
    fh_pawn_id pawn = (fh_pawn_id)fh_get_uint(&reader, UINT32_MAX);
    int count = fh_get_count(&reader, FH_MAX_DUMP_TICKS);
    fh_state *states = fh_arena_take(memory, 3, sizeof *states);
    fh_command *commands = fh_arena_take(memory, (size_t)count, sizeof *commands);
    fh_external_input *externals = fh_arena_take(memory, (size_t)count, sizeof *externals);
    if (!states || !commands || !externals) {
        return fh_fail_memory(error);
    }
    for (int i = 0; i < 3; i++) {
        fh_get_words(&reader, schema->state, zeros.words, states[i].words);
    }
    for (int i = 0; i < count; i++) {
        fh_external_words external_words = {0};
        fh_get_words(&reader, schema->command, zeros.words, commands[i].words);
        fh_get_words(&reader, schema->external, zeros.words, external_words.words);
        externals[i] = external_words.external;
    }
    *dump = (fh_dump){pawn, first_tick, count, states, commands, externals, states + 1, states + 2};
    uint64_t parts =
        reader.left > 0 ? fh_get_uint(&reader, IS_OWN_REPLAY | HAS_BODIES | HAS_DOORS) : 0;
    dump->is_own_replay = parts & IS_OWN_REPLAY;
    if (parts & HAS_BODIES) {
        dump->bodies.confirmed = read_bodies(memory, &reader);
        dump->bodies.predicted = read_bodies(memory, &reader);
        dump->bodies.actual = read_bodies(memory, &reader);
    }
    dump->doors = parts & HAS_DOORS ? read_doors(memory, &reader) : NULL;
    if (reader.left > 0 && schema->object_count > 0) {
        dump->objects.confirmed = read_set(schema, memory, &reader);
        dump->objects.predicted = read_set(schema, memory, &reader);
        dump->objects.actual = read_set(schema, memory, &reader);
    }
    return !reader.failed ||
           fh_fail(error, FH_ERROR_INVALID, "its record of the desync is damaged");
}
