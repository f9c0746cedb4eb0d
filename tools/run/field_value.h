/* The value of a game's field, as a scenario compares it and a trace shows it. */
#ifndef FH_RUN_FIELD_VALUE_H
#define FH_RUN_FIELD_VALUE_H

#include "shared/schema/table.h"

typedef struct fh_field_value {
    const fh_field *field;
    double numbers[3]; /* as many as it has words; a point is in metres */
    const char *name;  /* of a choice or a part, or NULL */
} fh_field_value;

/* `words` are the field's own. */
fh_field_value fh_field_value_of(const fh_rules *rules, const fh_field *field,
                                 const int32_t *words);

#endif
