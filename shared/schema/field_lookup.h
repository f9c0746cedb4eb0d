/* A game's fields by name: "stamina", or with its block, "vitals.stamina". */
#ifndef FH_SCHEMA_FIELD_LOOKUP_H
#define FH_SCHEMA_FIELD_LOOKUP_H

#include "shared/schema/registry.h"

typedef struct fh_named_field {
    const fh_part *block;
    const fh_field *field;
    int word; /* its first, in the state or the command */
} fh_named_field;

/* The fields of a game's own blocks of one kind, from 0; all NULL past the last. */
fh_named_field fh_game_field(const fh_rules *rules, fh_kind kind, int index);
/* All NULL if no field has that name, or several do. */
fh_named_field fh_find_game_field(const fh_rules *rules, fh_kind kind, const char *name,
                                  fh_error *error);

#endif
