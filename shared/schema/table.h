/* Between a struct that a field table describes and its words. */
#ifndef FH_SCHEMA_TABLE_H
#define FH_SCHEMA_TABLE_H

#include "shared/schema/registry.h"

typedef struct fh_range {
    int32_t min, max;
} fh_range;

static inline int fh_field_word_count(const fh_field *field) {
    if (field->type == FH_FIELD_VEC3 || field->type == FH_FIELD_POINT) {
        return 3;
    }
    return field->type == FH_FIELD_PRESS ? 2 : 1;
}

/* Of each of the field's words. It may leave out 0. */
fh_range fh_field_range(const fh_field *field);
/* The kind of part that a field points to, or FH_KIND_NONE. */
fh_kind fh_field_target(const fh_field *field);

/* False, leaving the words alone, for a value that is not finite or a part that is not registered.
 * A press is left to the caller. */
bool fh_field_pack(const fh_rules *rules, const fh_field *field, const void *owner, int32_t *words);
/* Any words give a valid value. */
void fh_field_unpack(const fh_rules *rules, const fh_field *field, const int32_t *words,
                     void *owner);

/* Packs all that it can, and returns the first field that it could not, or NULL. */
const fh_field *fh_table_pack(const fh_rules *rules, const fh_table *table, const void *owner,
                              int32_t *words);
void fh_table_unpack(const fh_rules *rules, const fh_table *table, const int32_t *words,
                     void *owner);
/* Fails, naming the field, if packing would clamp a number of `defaults`, which may be NULL. */
bool fh_table_check_defaults(const fh_table *table, const void *defaults, fh_error *error);

#endif
