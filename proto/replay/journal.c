#include "proto/replay/journal.h"

#include "proto/replay/block.h"
#include "proto/replay/tick.h"

#include <stdlib.h>

static const int32_t zeros[FH_MAX_RECORD_WORDS];

static void write_types(fh_byte_writer *writer, const fh_record_types *types) {
    fh_put_uint(writer, (uint64_t)types->count);
    for (int i = 0; i < types->count; i++) {
        fh_put_text(writer, types->items[i].name);
        fh_layout_write(types->items[i].exact.layout, writer);
    }
}

void fh_journal_write_types(fh_byte_writer *writer, const fh_catalog *catalog) {
    write_types(writer, &catalog->objects);
    write_types(writer, &catalog->messages);
}

static void write_record(fh_byte_writer *writer, const fh_catalog *catalog,
                         const fh_record_type *type, const void *data) {
    int32_t words[FH_MAX_RECORD_WORDS] = {0};
    fh_record_pack(catalog, type, data, words, NULL);
    fh_put_uint(writer, (uint64_t)type->index);
    fh_put_words(writer, type->exact.layout, zeros, words);
}

void fh_journal_write_object(fh_byte_writer *writer, const fh_catalog *catalog, fh_tick tick,
                             const fh_object *object, bool removed) {
    fh_put_uint(writer, tick);
    fh_put_uint(writer, removed ? FH_ENTRY_REMOVAL : FH_ENTRY_OBJECT);
    write_record(writer, catalog, fh_catalog_object(catalog, object->type, NULL), object->data);
    fh_put_uint(writer, object->id);
    fh_put_uint(writer, object->owner);
    fh_put_text(writer, object->cause ? object->cause->name : "");
    fh_put_uint(writer, object->occurrence);
}

void fh_journal_write_message(fh_byte_writer *writer, const fh_catalog *catalog, fh_tick tick,
                              const fh_message *message, fh_pawn_id to) {
    fh_put_uint(writer, tick);
    fh_put_uint(writer, FH_ENTRY_MESSAGE);
    write_record(writer, catalog, fh_catalog_message(catalog, message->type, NULL), message->data);
    fh_put_uint(writer, message->sender);
    fh_put_uint(writer, to);
    fh_put_uint(writer, message->tick);
    fh_put_uint(writer, message->size);
    fh_put_bytes(writer, message->bytes, message->size);
}

/* ---- Reading ---- */

typedef struct stored_types {
    int count;
    const char *names[FH_MAX_PARTS_OF_A_KIND];
    fh_layout layouts[FH_MAX_PARTS_OF_A_KIND];
} stored_types;

typedef struct journal {
    stored_types objects, messages;
    fh_arena memory;
    bool (*visit)(void *user, const fh_entry *entry);
    void *user;
    bool wants_more;
} journal;

static void read_types(fh_byte_reader *reader, stored_types *types, fh_arena *memory) {
    types->count = fh_get_count(reader, FH_MAX_PARTS_OF_A_KIND);
    for (int i = 0; i < types->count; i++) {
        types->names[i] = fh_arena_text(memory, fh_get_text(reader, FH_MAX_NAME_BYTES));
        types->layouts[i] = fh_layout_read(reader, FH_MAX_RECORD_WORDS, memory);
        reader->failed |= !types->names[i];
    }
}

static bool read_entry(const journal *from, fh_byte_reader *reader, fh_entry *entry) {
    *entry = (fh_entry){.tick = fh_get_uint(reader, INT64_MAX), .cause = ""};
    entry->kind = (fh_entry_kind)fh_get_uint(reader, FH_ENTRY_MESSAGE);
    const stored_types *types = entry->kind == FH_ENTRY_MESSAGE ? &from->messages : &from->objects;
    int type = (int)fh_get_uint(reader, FH_MAX_PARTS_OF_A_KIND);
    if (type >= types->count) {
        return false;
    }
    entry->type = types->names[type];
    entry->layout = types->layouts[type];
    fh_get_words(reader, entry->layout, zeros, entry->words);
    if (entry->kind == FH_ENTRY_MESSAGE) {
        entry->from = (fh_pawn_id)fh_get_uint(reader, UINT32_MAX);
        entry->to = (fh_pawn_id)fh_get_uint(reader, UINT32_MAX);
        entry->stamp = fh_get_uint(reader, UINT64_MAX);
        entry->size = (size_t)fh_get_count(reader, FH_MAX_MESSAGE_BYTES);
        entry->bytes = reader->at;
        reader->at += entry->size;
        reader->left -= entry->size;
    } else {
        entry->object = (fh_object_id)fh_get_uint(reader, UINT32_MAX);
        entry->owner = (fh_pawn_id)fh_get_uint(reader, UINT32_MAX);
        entry->cause = fh_get_text(reader, FH_MAX_NAME_BYTES);
        entry->occurrence = (uint8_t)fh_get_uint(reader, UINT8_MAX);
    }
    return !reader->failed;
}

static bool read_block(journal *from, const fh_block_file *blocks, int index, fh_error *error) {
    const fh_block_entry *block = &blocks->entries[index];
    if (block->label.kind != FH_BLOCK_GAME_TYPES && block->label.kind != FH_BLOCK_GAME) {
        return true;
    }
    uint8_t *content = fh_blocks_load(blocks, index, error);
    if (!content) {
        return false;
    }
    fh_byte_reader reader = {content, block->size};
    if (block->label.kind == FH_BLOCK_GAME_TYPES) {
        fh_arena_free(&from->memory);
        read_types(&reader, &from->objects, &from->memory);
        read_types(&reader, &from->messages, &from->memory);
    }
    while (block->label.kind == FH_BLOCK_GAME && from->wants_more && reader.left > 0 &&
           !reader.failed) {
        fh_entry entry;
        reader.failed = !read_entry(from, &reader, &entry);
        from->wants_more = reader.failed || from->visit(from->user, &entry);
    }
    free(content);
    return !reader.failed || fh_blocks_fail(block->offset, error);
}

bool fh_journal_read(const char *path, bool (*visit)(void *user, const fh_entry *entry), void *user,
                     fh_error *error) {
    journal from = {.visit = visit, .user = user, .wants_more = true};
    fh_block_file blocks = {0};
    bool is_valid = fh_blocks_open(&blocks, path, error);
    for (int i = 0; is_valid && from.wants_more && i < blocks.count; i++) {
        is_valid = read_block(&from, &blocks, i, error);
    }
    if (is_valid && from.wants_more && blocks.damaged_at) {
        is_valid = fh_blocks_fail(blocks.damaged_at, error);
    }
    fh_blocks_close(&blocks);
    fh_arena_free(&from.memory);
    return is_valid;
}
