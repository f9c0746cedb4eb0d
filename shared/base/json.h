/* The one reader for JSON that people type: levels, scenarios and configs. It accepts a BOM, CRLF,
 * comments and trailing commas, and refuses duplicate keys.
 *
 * The first fault sticks to the file, as "name:line:column: path: cause". From then on every value
 * reads as absent, so read straight through and ask fh_json_ok once:
 *
 *     fh_json root = fh_json_root(file);
 *     fh_json_keys(root, FH_JSON_NAMES("ticks", "pawns"));
 *     int ticks = fh_json_int(fh_json_need(root, "ticks"), 1, 1000, 0);
 *     fh_json_each(pawn, fh_json_list(fh_json_get(root, "pawns"), 0, 64)) { ... }
 *     return fh_json_ok(file, error); */
#ifndef FH_BASE_JSON_H
#define FH_BASE_JSON_H

#include "shared/base/report.h"

typedef struct fh_json_file fh_json_file;

/* A value in a file, or an absent one. It lives as long as the file, and so does its text. */
typedef struct fh_json {
    fh_json_file *file;
    const struct cJSON *node;
} fh_json;

typedef enum fh_json_type {
    FH_JSON_ABSENT,
    FH_JSON_NULL,
    FH_JSON_BOOL,
    FH_JSON_NUMBER,
    FH_JSON_TEXT,
    FH_JSON_LIST,
    FH_JSON_OBJECT
} fh_json_type;

#define FH_JSON_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* `name` is for messages. `text` need not end with a zero. */
fh_json_file *fh_json_parse(const char *name, const char *text, size_t size, fh_error *error);
void fh_json_destroy(fh_json_file *file);
const char *fh_json_name(const fh_json_file *file);
fh_json fh_json_root(fh_json_file *file);
/* False, with the first fault, if there was one. */
bool fh_json_ok(const fh_json_file *file, fh_error *error);

/* Records a fault at a value, or at the root if that is absent. */
FH_PRINTF(2, 3) void fh_json_fail(fh_json value, const char *format, ...);
/* The same, with the status and the message of an error from elsewhere. */
void fh_json_blame(fh_json value, const fh_error *cause);
/* The same, for an error that names its own place. */
void fh_json_adopt(fh_json_file *file, const fh_error *fault);
/* Zeroed memory that lives as long as the file. NULL, with a fault, if there is none. */
void *fh_json_memory(fh_json value, size_t count, size_t size);

fh_json_type fh_json_type_of(fh_json value);
bool fh_json_has(fh_json value);

/* Faults unless the value is absent or an object. Returns it. */
fh_json fh_json_object(fh_json value);
/* The same, and faults on a key that is not among `known`, which ends with NULL. */
void fh_json_keys(fh_json object, const char *const *known);
fh_json fh_json_get(fh_json object, const char *key);
/* Faults if the object is there and the key is not. */
fh_json fh_json_need(fh_json object, const char *key);

/* Faults unless the value is absent or a list of that many items. Returns it. */
fh_json fh_json_list(fh_json value, int min_count, int max_count);
/* Of a list or an object; linear in the count. */
int fh_json_count(fh_json value);
fh_json fh_json_first(fh_json list_or_object);
fh_json fh_json_next(fh_json item);
/* The key of an object's member, or "". */
const char *fh_json_key(fh_json member);
#define fh_json_each(item, of)                                                                     \
    for (fh_json item = fh_json_first(of); fh_json_has(item); (item) = fh_json_next(item))

/* Each gives `fallback` for an absent or faulty value. Ranges include their ends. */
bool fh_json_bool(fh_json value, bool fallback);
double fh_json_number(fh_json value, double min, double max, double fallback);
int fh_json_int(fh_json value, int min, int max, int fallback);
const char *fh_json_text(fh_json value, size_t max_bytes, const char *fallback);
/* The index of a text among `choices`, which ends with NULL. */
int fh_json_choice(fh_json value, const char *const *choices, int fallback);
/* A list of exactly `count` numbers. If it is absent, `out` stays as it is. */
void fh_json_numbers(fh_json value, int count, double min, double max, double *out);
/* Any value as compact JSON; "" if it is absent. */
const char *fh_json_print(fh_json value);

#endif
