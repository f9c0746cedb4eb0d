/* What cJSON cannot do: allow comments and trailing commas, say what is wrong, and say where. */
#ifndef FH_BASE_JSON_SYNTAX_H
#define FH_BASE_JSON_SYNTAX_H

#include <foothold/base.h>

/* Turns typed JSON into strict JSON in place, by blanking what is extra. `text[size]` must be 0.
 * The message of an error starts with "line:column". */
bool fh_json_make_strict(char *text, size_t size, fh_error *error);

typedef struct fh_json_position {
    int line, column;
} fh_json_position;

/* Where a value, or its key, starts in strict text. Values count from 0 in the order written. */
fh_json_position fh_json_locate(char *text, size_t size, size_t value_index);

#endif
