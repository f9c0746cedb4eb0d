/* A game's types of object and message, and its aimed inputs, as the netcode sees them. */
#ifndef FH_GAME_CATALOG_H
#define FH_GAME_CATALOG_H

#include "proto/codec/delta.h"
#include "shared/base/arena.h"
#include "shared/schema/registry.h"

#include <foothold/game.h>

typedef struct fh_record_type {
    int index;
    const char *name;
    const void *def;
    const fh_table *table;
    fh_delta_code exact;
    fh_delta_code shared; /* as many words, but rounded, and always 0 where they are the owner's */
    int place;            /* the first word of its position, or -1 */
    bool has_step;
} fh_record_type;

typedef struct fh_record_types {
    fh_record_type *items;
    int count;
} fh_record_types;

typedef struct fh_aimed_field {
    int first, count; /* its words in a command */
    bool is_press;
} fh_aimed_field;

typedef struct fh_catalog {
    const fh_rules *rules;
    fh_record_types objects, messages;
    fh_aimed_field aimed[FH_MAX_INPUT_WORDS];
    int aimed_count;
    fh_arena arena;
} fh_catalog;

/* The rules must outlive it. Free it even if this fails. */
bool fh_catalog_init(fh_catalog *catalog, const fh_rules *rules, fh_error *error);
void fh_catalog_free(fh_catalog *catalog);

/* Both fail for a type that is not registered. */
const fh_record_type *fh_catalog_object(const fh_catalog *catalog, const fh_object_type *type,
                                        fh_error *error);
const fh_record_type *fh_catalog_message(const fh_catalog *catalog, const fh_message_type *type,
                                         fh_error *error);

/* `data` may be NULL for zeros. */
bool fh_record_pack(const fh_catalog *catalog, const fh_record_type *type, const void *data,
                    int32_t *words, fh_error *error);
void fh_record_unpack(const fh_catalog *catalog, const fh_record_type *type, const int32_t *words,
                      fh_record_memory *data);
/* From exact words to shared ones, and back as far as that goes. */
void fh_record_coarsen(const fh_record_type *type, const int32_t *exact, int32_t *shared);
void fh_record_refine(const fh_record_type *type, const int32_t *shared, int32_t *exact);

#endif
