#include "proto/replay/journal.h"

#include "proto/replay/tick.h"
#include "shared/base/report.h"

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

static void read_types(fh_byte_reader *reader, fh_stored_types *types, fh_arena *memory) {
    types->count = fh_get_count(reader, FH_MAX_PARTS_OF_A_KIND);
    for (int i = 0; i < types->count; i++) {
        char *name = fh_arena_text(memory, fh_get_text(reader, FH_MAX_NAME_BYTES));
        if (name) {
            fh_make_printable(name);
        }
        types->names[i] = name;
        types->layouts[i] = fh_layout_read(reader, FH_MAX_RECORD_WORDS, memory);
        reader->failed |= !types->names[i];
    }
}

static bool read_entry(const fh_journal *from, fh_byte_reader *reader, fh_entry *entry) {
    *entry = (fh_entry){.tick = fh_get_uint(reader, INT64_MAX), .cause = ""};
    entry->kind = (fh_entry_kind)fh_get_uint(reader, FH_ENTRY_MESSAGE);
    const fh_stored_types *types =
        entry->kind == FH_ENTRY_MESSAGE ? &from->messages : &from->objects;
    int type = (int)fh_get_uint(reader, FH_MAX_PARTS_OF_A_KIND);
    if (type >= types->count) {
        return false;
    }
    entry->type = types->names[type];
    entry->type_index = type;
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

bool fh_journal_open(fh_journal *journal, const fh_block_file *blocks, fh_error *error) {
    journal->blocks = blocks;
    int index = 0;
    while (index < blocks->count && blocks->entries[index].label.kind != FH_BLOCK_GAME_TYPES) {
        index++;
    }
    if (index == blocks->count) {
        return true;
    }
    uint8_t *content = fh_blocks_load(blocks, index, error);
    if (!content) {
        return false;
    }
    fh_byte_reader reader = {content, blocks->entries[index].size};
    read_types(&reader, &journal->objects, &journal->memory);
    read_types(&reader, &journal->messages, &journal->memory);
    free(content);
    return !reader.failed || fh_blocks_fail(blocks->entries[index].offset, error);
}

void fh_journal_close(fh_journal *journal) {
    free(journal->content);
    fh_arena_free(&journal->memory);
}

void fh_journal_rewind(fh_journal *journal) {
    journal->next_block = 0;
    journal->unread = (fh_byte_reader){0};
}

bool fh_journal_next(fh_journal *journal, fh_tick last, fh_entry *entry, fh_error *error) {
    const fh_block_file *blocks = journal->blocks;
    error->status = FH_OK;
    for (; journal->unread.left == 0; journal->next_block++) {
        if (journal->next_block == blocks->count) {
            return false;
        }
        const fh_block_entry *block = &blocks->entries[journal->next_block];
        if (block->label.kind != FH_BLOCK_GAME) {
            continue;
        }
        if (block->label.first_tick > last) {
            return false;
        }
        free(journal->content);
        journal->content = fh_blocks_load(blocks, journal->next_block, error);
        if (!journal->content) {
            return false;
        }
        journal->unread = (fh_byte_reader){journal->content, block->size};
    }
    fh_byte_reader reader = journal->unread;
    if (!read_entry(journal, &reader, entry)) {
        return fh_blocks_fail(blocks->entries[journal->next_block - 1].offset, error);
    }
    if (entry->tick <= last) {
        journal->unread = reader;
    }
    return entry->tick <= last;
}

bool fh_journal_read(const char *path, bool (*visit)(void *user, const fh_entry *entry), void *user,
                     fh_error *error) {
    fh_block_file blocks = {0};
    fh_journal journal = {0};
    fh_error cause = {FH_OK};
    bool wants_more =
        fh_blocks_open(&blocks, path, &cause) && fh_journal_open(&journal, &blocks, &cause);
    for (fh_entry entry; wants_more && fh_journal_next(&journal, UINT64_MAX, &entry, &cause);) {
        wants_more = visit(user, &entry);
    }
    if (wants_more && cause.status == FH_OK && blocks.damaged_at) {
        (void)fh_blocks_fail(blocks.damaged_at, &cause);
    }
    fh_journal_close(&journal);
    fh_blocks_close(&blocks);
    return cause.status == FH_OK || fh_fail(error, cause.status, "%s", cause.message);
}
