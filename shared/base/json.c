#include "shared/base/json.h"

#include "shared/base/arena.h"
#include "shared/base/json_syntax.h"
#include "shared/base/limits.h"
#include "shared/base/suggest.h"
#include "shared/base/utf8.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_BYTES = 160, NAMES_BYTES = 256 };

struct fh_json_file {
    fh_arena arena;
    const char *name;
    char *text;
    size_t size;
    cJSON *root;
    fh_error fault;
};

/* Visits every value in the order written. */
typedef struct walk {
    const cJSON *trail[FH_MAX_JSON_DEPTH + 1];
    int depth;
} walk;

static const cJSON *walk_on(walk *path) {
    if (path->trail[path->depth]->child) {
        path->trail[path->depth + 1] = path->trail[path->depth]->child;
        return path->trail[++path->depth];
    }
    while (path->depth > 0 && !path->trail[path->depth]->next) {
        path->depth--;
    }
    if (path->depth == 0) {
        return NULL;
    }
    path->trail[path->depth] = path->trail[path->depth]->next;
    return path->trail[path->depth];
}

static void spell_path(const walk *path, char out[PATH_BYTES]) {
    out[0] = '\0';
    for (int depth = 1; depth <= path->depth; depth++) {
        const cJSON *node = path->trail[depth];
        size_t used = strlen(out);
        if (node->string) {
            (void)snprintf(out + used, PATH_BYTES - used, "%s%.40s", used ? "." : "", node->string);
            continue;
        }
        int index = 0;
        for (const cJSON *item = path->trail[depth - 1]->child; item != node; item = item->next) {
            index++;
        }
        (void)snprintf(out + used, PATH_BYTES - used, "[%d]", index);
    }
}

void fh_json_blame(fh_json value, const fh_error *cause) {
    fh_json_file *file = value.file;
    if (file->fault.status != FH_OK) {
        return;
    }
    walk path = {{file->root}};
    size_t index = 0;
    for (const cJSON *at = file->root; value.node && at && at != value.node; at = walk_on(&path)) {
        index++;
    }
    char spelled[PATH_BYTES];
    spell_path(&path, spelled);
    fh_json_position position = fh_json_locate(file->text, file->size, index);
    fh_error_set(&file->fault, cause->status, "%s:%d:%d: %s%s%s", file->name, position.line,
                 position.column, spelled, *spelled ? ": " : "", cause->message);
}

void fh_json_adopt(fh_json_file *file, const fh_error *fault) {
    if (file->fault.status == FH_OK) {
        file->fault = *fault;
    }
}

void fh_json_fail(fh_json value, const char *format, ...) {
    fh_error cause = {.status = FH_ERROR_INVALID};
    FH_PRINT_ARGUMENTS(cause.message, format);
    fh_json_blame(value, &cause);
}

static void blame_memory(fh_json value) {
    fh_error cause;
    (void)fh_fail_memory(&cause);
    fh_json_blame(value, &cause);
}

void *fh_json_memory(fh_json value, size_t count, size_t size) {
    void *memory = fh_arena_take(&value.file->arena, count, size);
    if (!memory) {
        blame_memory(value);
    }
    return memory;
}

typedef struct keyed {
    fh_json value;
    int index;
} keyed;

static int by_key_then_order(const void *left, const void *right) {
    const keyed *a = left;
    const keyed *b = right;
    int order = strcmp(fh_json_key(a->value), fh_json_key(b->value));
    return order ? order : a->index - b->index;
}

static void refuse_duplicates(fh_json object, fh_list *scratch) {
    scratch->count = 0;
    fh_json_each (value, object) {
        keyed next = {value, scratch->count};
        if (!fh_list_push(scratch, &next, NULL)) {
            blame_memory(object);
        }
    }
    if (scratch->count < 2) {
        return;
    }
    keyed *members = scratch->items;
    qsort(members, (size_t)scratch->count, sizeof *members, by_key_then_order);
    for (int i = 1; i < scratch->count; i++) {
        const char *key = fh_json_key(members[i].value);
        if (strcmp(fh_json_key(members[i - 1].value), key) == 0) {
            fh_json_fail(members[i].value, "duplicate key \"%.60s\"", key);
        }
    }
}

static bool build_tree(fh_json_file *file, fh_error *error) {
    if (!fh_json_make_strict(file->text, file->size, error)) {
        return error && fh_fail(error, error->status, "%s:%s", file->name, error->message);
    }
    file->root = cJSON_ParseWithLength(file->text, file->size + 1);
    if (!file->root) { /* cJSON takes all text that is strict, so it has no other reason */
        return fh_fail(error, FH_ERROR_MEMORY, "%s: out of memory", file->name);
    }
    fh_list scratch = {0};
    walk path = {{file->root}};
    for (const cJSON *node = file->root; node; node = walk_on(&path)) {
        if (cJSON_IsObject(node)) {
            refuse_duplicates((fh_json){file, node}, &scratch);
        } else if (cJSON_IsNumber(node) && !isfinite(node->valuedouble)) {
            fh_json_fail((fh_json){file, node}, "the number is too large");
        }
    }
    free(scratch.items);
    return fh_json_ok(file, error);
}

fh_json_file *fh_json_parse(const char *name, const char *text, size_t size, fh_error *error) {
    fh_json_file *file = calloc(1, sizeof *file);
    if (file) {
        file->size = size - fh_bom_length(text, size);
        file->name = fh_arena_text(&file->arena, name);
        file->text = fh_arena_take(&file->arena, file->size + 1, 1);
    }
    bool has_memory = file && file->name && file->text;
    if (has_memory && size > 0) {
        memcpy(file->text, text + (size - file->size), file->size);
    }
    if (has_memory ? build_tree(file, error) : fh_fail_memory(error)) {
        return file;
    }
    fh_json_destroy(file);
    return NULL;
}

void fh_json_destroy(fh_json_file *file) {
    if (file) {
        cJSON_Delete(file->root);
        fh_arena_free(&file->arena);
        free(file);
    }
}

const char *fh_json_name(const fh_json_file *file) {
    return file->name;
}

fh_json fh_json_root(fh_json_file *file) {
    return (fh_json){file, file->root};
}

bool fh_json_ok(const fh_json_file *file, fh_error *error) {
    if (file->fault.status != FH_OK && error) {
        *error = file->fault;
    }
    return file->fault.status == FH_OK;
}

bool fh_json_has(fh_json value) {
    return value.node && value.file->fault.status == FH_OK;
}

fh_json_type fh_json_type_of(fh_json value) {
    switch (fh_json_has(value) ? value.node->type : cJSON_Invalid) {
    case cJSON_NULL:
        return FH_JSON_NULL;
    case cJSON_True:
    case cJSON_False:
        return FH_JSON_BOOL;
    case cJSON_Number:
        return FH_JSON_NUMBER;
    case cJSON_String:
        return FH_JSON_TEXT;
    case cJSON_Array:
        return FH_JSON_LIST;
    case cJSON_Object:
        return FH_JSON_OBJECT;
    default:
        return FH_JSON_ABSENT;
    }
}

/* Whether the value is there and of the type. If it is of another, that is a fault. */
static bool is_a(fh_json value, fh_json_type wanted) {
    static const char *const names[] = {"nothing",  "null",     "true or false", "a number",
                                        "\"text\"", "a [list]", "an {object}"};
    fh_json_type found = fh_json_type_of(value);
    if (found == FH_JSON_TEXT && wanted != found) {
        fh_json_fail(value, "expected %s, but found the text \"%.40s\"", names[wanted],
                     value.node->valuestring);
    } else if (found != FH_JSON_ABSENT && wanted != found) {
        fh_json_fail(value, "expected %s, but found %s", names[wanted], names[found]);
    }
    return found == wanted;
}

/* The index of `typed` among the names. If it is not there, that is a fault, and the result -1. */
static int find_name(fh_json value, const char *what, const char *typed, const char *const *names) {
    for (int i = 0; names[i]; i++) {
        if (strcmp(typed, names[i]) == 0) {
            return i;
        }
    }
    fh_suggestion nearest = fh_suggest_for(typed);
    char all[NAMES_BYTES] = "; expected one of";
    for (int i = 0; names[i]; i++) {
        fh_suggest(&nearest, names[i]);
        size_t used = strlen(all);
        (void)snprintf(all + used, sizeof all - used, "%s %s", i ? "," : "", names[i]);
    }
    fh_json_fail(value, "unknown %s \"%.60s\"%s", what, typed, *nearest.hint ? nearest.hint : all);
    return -1;
}

fh_json fh_json_object(fh_json value) {
    (void)is_a(value, FH_JSON_OBJECT);
    return value;
}

void fh_json_keys(fh_json object, const char *const *known) {
    fh_json_each (value, fh_json_object(object)) {
        (void)find_name(value, "key", fh_json_key(value), known);
    }
}

fh_json fh_json_get(fh_json object, const char *key) {
    bool is_object = is_a(object, FH_JSON_OBJECT);
    return (fh_json){object.file,
                     is_object ? cJSON_GetObjectItemCaseSensitive(object.node, key) : NULL};
}

fh_json fh_json_need(fh_json object, const char *key) {
    fh_json value = fh_json_get(object, key);
    if (fh_json_has(object) && !value.node) {
        fh_json_fail(object, "the key \"%s\" is missing", key);
    }
    return value;
}

fh_json fh_json_list(fh_json value, int min_count, int max_count) {
    if (!is_a(value, FH_JSON_LIST)) {
        return value;
    }
    int count = fh_json_count(value);
    if (count != min_count && min_count == max_count) {
        fh_json_fail(value, "expected %d items, but found %d", min_count, count);
    } else if (count < min_count) {
        fh_json_fail(value, "expected at least %d items, but found %d", min_count, count);
    } else if (count > max_count) {
        fh_error cause;
        fh_error_set(&cause, FH_ERROR_LIMIT, "%d items, but the limit is %d", count, max_count);
        fh_json_blame(value, &cause);
    }
    return value;
}

int fh_json_count(fh_json value) {
    return fh_json_has(value) ? cJSON_GetArraySize(value.node) : 0;
}

fh_json fh_json_first(fh_json list_or_object) {
    return (fh_json){list_or_object.file,
                     fh_json_has(list_or_object) ? list_or_object.node->child : NULL};
}

fh_json fh_json_next(fh_json item) {
    return (fh_json){item.file, fh_json_has(item) ? item.node->next : NULL};
}

const char *fh_json_key(fh_json member) {
    return member.node && member.node->string ? member.node->string : "";
}

bool fh_json_bool(fh_json value, bool fallback) {
    return is_a(value, FH_JSON_BOOL) ? cJSON_IsTrue(value.node) : fallback;
}

double fh_json_number(fh_json value, double min, double max, double fallback) {
    if (!is_a(value, FH_JSON_NUMBER)) {
        return fallback;
    }
    double number = value.node->valuedouble;
    if (number < min || number > max) {
        fh_json_fail(value, "%.12g is out of range: it must be from %.12g to %.12g", number, min,
                     max);
        return fallback;
    }
    return number;
}

int fh_json_int(fh_json value, int min, int max, int fallback) {
    double number = fh_json_number(value, min, max, fallback);
    if (number != floor(number)) {
        fh_json_fail(value, "expected a whole number, but found %.12g", number);
        return fallback;
    }
    return (int)number;
}

const char *fh_json_text(fh_json value, size_t max_bytes, const char *fallback) {
    if (!is_a(value, FH_JSON_TEXT)) {
        return fallback;
    }
    if (strlen(value.node->valuestring) > max_bytes) {
        fh_json_fail(value, "the text is longer than the limit of %lu bytes",
                     (unsigned long)max_bytes);
        return fallback;
    }
    return value.node->valuestring;
}

int fh_json_choice(fh_json value, const char *const *choices, int fallback) {
    const char *typed = fh_json_text(value, SIZE_MAX, NULL);
    int index = typed ? find_name(value, "value", typed, choices) : -1;
    return index < 0 ? fallback : index;
}

void fh_json_numbers(fh_json value, int count, double min, double max, double *out) {
    fh_json_each (item, fh_json_list(value, count, count)) {
        *out++ = fh_json_number(item, min, max, min);
    }
}

const char *fh_json_print(fh_json value) {
    if (!fh_json_has(value)) {
        return "";
    }
    char *printed = cJSON_PrintUnformatted(value.node);
    const char *kept = printed ? fh_arena_text(&value.file->arena, printed) : NULL;
    cJSON_free(printed);
    if (!kept) {
        blame_memory(value);
    }
    return kept ? kept : "";
}
