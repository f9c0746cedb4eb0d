#include "proto/game/catalog.h"

#include "shared/base/report.h"
#include "shared/schema/words.h"

enum { BUSY_WORDS = 3 };

static fh_word shared_word(const fh_word *exact) {
    if (!exact->shared) {
        return (fh_word){0};
    }
    fh_word word = *exact;
    if (word.kind == FH_WORD_ANGLE) {
        word.max >>= word.coarse;
    } else {
        word.min = fh_word_coarsen(exact, exact->min);
        word.max = fh_word_coarsen(exact, exact->max);
    }
    word.bits = (uint8_t)fh_bits_for((uint64_t)((int64_t)word.max - word.min));
    return word;
}

static fh_delta_code code_for(const fh_word *words, int count) {
    return (fh_delta_code){{words, count}, count < BUSY_WORDS ? count : BUSY_WORDS, {6, 10, 16}};
}

static bool describe(fh_arena *arena, const fh_part *part, fh_record_type *type) {
    fh_word *exact = fh_arena_take(arena, 2 * (size_t)part->count, sizeof *exact);
    if (!exact) {
        return false;
    }
    *type = (fh_record_type){part->index, part->name, part->def, part->table, .place = -1};
    for (int i = 0, word = 0; i < part->table->field_count; i++) {
        const fh_field *field = &part->table->fields[i];
        fh_describe_field("", field, &exact[word]);
        type->place = type->place < 0 && field->type == FH_FIELD_POINT ? word : type->place;
        word += fh_field_word_count(field);
    }
    fh_word *shared = exact + part->count;
    for (int i = 0; i < part->count; i++) {
        shared[i] = shared_word(&exact[i]);
    }
    type->has_step = part->kind == FH_KIND_OBJECT && ((const fh_object_type *)part->def)->step;
    type->exact = code_for(exact, part->count);
    type->shared = code_for(shared, part->count);
    return true;
}

static bool list_types(fh_catalog *catalog, fh_kind kind, fh_record_types *types) {
    types->count = catalog->rules->kind_count[kind];
    types->items = fh_arena_take(&catalog->arena, (size_t)types->count, sizeof *types->items);
    bool whole = types->items != NULL;
    for (int i = 0; whole && i < types->count; i++) {
        whole = describe(&catalog->arena, fh_part_at(catalog->rules, kind, i), &types->items[i]);
    }
    return whole;
}

static void list_aimed_fields(fh_catalog *catalog) {
    for (int i = 0; i < catalog->rules->kind_count[FH_KIND_INPUT]; i++) {
        const fh_part *block = fh_part_at(catalog->rules, FH_KIND_INPUT, i);
        for (int j = 0, word = block->first; j < block->table->field_count; j++) {
            const fh_field *field = &block->table->fields[j];
            int count = fh_field_word_count(field);
            if (field->flags & FH_FIELD_AIMED) {
                catalog->aimed[catalog->aimed_count++] =
                    (fh_aimed_field){word, count, field->type == FH_FIELD_PRESS};
            }
            word += count;
        }
    }
}

bool fh_catalog_init(fh_catalog *catalog, const fh_rules *rules, fh_error *error) {
    *catalog = (fh_catalog){rules};
    list_aimed_fields(catalog);
    return (list_types(catalog, FH_KIND_OBJECT, &catalog->objects) &&
            list_types(catalog, FH_KIND_MESSAGE, &catalog->messages)) ||
           fh_fail_memory(error);
}

void fh_catalog_free(fh_catalog *catalog) {
    fh_arena_free(&catalog->arena);
}

static const fh_record_type *find(const fh_catalog *catalog, const fh_record_types *types,
                                  fh_kind kind, const void *def, fh_error *error) {
    const fh_part *part = fh_part_of(catalog->rules, def);
    if (part->kind != kind) {
        fh_error_set(error, FH_ERROR_NOT_FOUND, "the %s type \"%.40s\" is not registered",
                     fh_kind_name(kind), def ? fh_name_of(def) : "");
        return NULL;
    }
    return &types->items[part->index];
}

const fh_record_type *fh_catalog_object(const fh_catalog *catalog, const fh_object_type *type,
                                        fh_error *error) {
    return find(catalog, &catalog->objects, FH_KIND_OBJECT, type, error);
}

const fh_record_type *fh_catalog_message(const fh_catalog *catalog, const fh_message_type *type,
                                         fh_error *error) {
    return find(catalog, &catalog->messages, FH_KIND_MESSAGE, type, error);
}

bool fh_record_pack(const fh_catalog *catalog, const fh_record_type *type, const void *data,
                    int32_t *words, fh_error *error) {
    static const fh_record_memory zeros;
    const fh_field *refused =
        fh_table_pack(catalog->rules, type->table, data ? data : &zeros, words);
    return !refused || fh_fail(error, FH_ERROR_INVALID, "%s.%s is not finite, or not registered",
                               type->name, refused->name);
}

void fh_record_unpack(const fh_catalog *catalog, const fh_record_type *type, const int32_t *words,
                      fh_record_memory *data) {
    fh_table_unpack(catalog->rules, type->table, words, data);
}

void fh_record_coarsen(const fh_record_type *type, const int32_t *exact, int32_t *shared) {
    const fh_word *words = type->exact.layout.words;
    for (int i = 0; i < type->exact.layout.count; i++) {
        shared[i] = words[i].shared ? fh_word_coarsen(&words[i], exact[i]) : 0;
    }
}

void fh_record_refine(const fh_record_type *type, const int32_t *shared, int32_t *exact) {
    for (int i = 0; i < type->exact.layout.count; i++) {
        exact[i] = fh_word_refine(&type->exact.layout.words[i], shared[i]);
    }
}
