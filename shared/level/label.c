#include "shared/level/label.h"

#include "shared/base/json.h"
#include "shared/base/limits.h"
#include "shared/base/utf8.h"

#include <stdlib.h>
#include <string.h>

bool fh_check_count(const char *what, const void *items, int count, int limit, fh_error *error) {
    if (count > limit) {
        return fh_fail(error, FH_ERROR_LIMIT, "%d %s, but the limit is %d", count, what, limit);
    }
    return count == 0 || (count > 0 && items) ||
           fh_fail(error, FH_ERROR_INVALID, "the count of %s is %d, but they are not there", what,
                   count);
}

static bool keep_text(fh_arena *arena, const char *what, const char *text, int limit,
                      const char **out, fh_error *error) {
    if (!text || !*text) {
        *out = "";
        return true;
    }
    if (strlen(text) > (size_t)limit) {
        return fh_fail(error, FH_ERROR_LIMIT, "%s is longer than the limit of %d bytes", what,
                       limit);
    }
    if (!fh_is_utf8(text)) {
        return fh_fail(error, FH_ERROR_INVALID, "%s is not UTF-8", what);
    }
    *out = fh_arena_text(arena, text);
    return *out || fh_fail_memory(error);
}

bool fh_name_keep(fh_arena *arena, const char *what, const char *name, const char **out,
                  fh_error *error) {
    return keep_text(arena, what, name, FH_MAX_LABEL_BYTES, out, error);
}

static bool append_text(fh_list *bytes, const char *text, fh_error *error) {
    return fh_list_add(bytes, text, (int)strlen(text) + 1, 1, error);
}

static bool parse_properties(fh_arena *arena, fh_label *label, fh_error *error) {
    fh_json_file *file =
        fh_json_parse("properties", label->properties, strlen(label->properties), error);
    if (!file) {
        return false;
    }
    fh_list pairs = {0};
    fh_properties parsed = {0};
    bool ok = true;
    fh_json_each (value, fh_json_object(fh_json_root(file))) {
        bool is_text = fh_json_type_of(value) == FH_JSON_TEXT;
        ok = ok && append_text(&pairs, fh_json_key(value), error) &&
             append_text(&pairs, is_text ? fh_json_text(value, SIZE_MAX, "") : fh_json_print(value),
                         error);
        parsed.count++;
    }
    ok = ok && fh_json_ok(file, error);
    if (ok && parsed.count > 0) {
        parsed.pairs = fh_arena_copy(arena, pairs.items, (size_t)pairs.count, 1);
        label->parsed = fh_arena_copy(arena, &parsed, 1, sizeof parsed);
        ok = (parsed.pairs && label->parsed) || fh_fail_memory(error);
    }
    free(pairs.items);
    fh_json_destroy(file);
    return ok;
}

static bool keep_tags(fh_arena *arena, fh_label *label, fh_error *error) {
    if (!fh_check_count("tags", label->tags, label->tag_count, FH_MAX_LABEL_TAGS, error)) {
        return false;
    }
    if (label->tag_count == 0) {
        label->tags = NULL;
        return true;
    }
    const char **tags = fh_arena_take(arena, (size_t)label->tag_count, sizeof *tags);
    if (!tags) {
        return fh_fail_memory(error);
    }
    for (int i = 0; i < label->tag_count; i++) {
        if (!fh_name_keep(arena, "a tag", label->tags[i], &tags[i], error)) {
            return false;
        }
    }
    label->tags = tags;
    return true;
}

bool fh_label_keep(fh_arena *arena, fh_label *label, fh_error *error) {
    label->parsed = NULL;
    return fh_name_keep(arena, "the name", label->name, &label->name, error) &&
           keep_tags(arena, label, error) &&
           keep_text(arena, "the text of the properties", label->properties,
                     FH_MAX_PROPERTIES_BYTES, &label->properties, error) &&
           (!*label->properties || parse_properties(arena, label, error));
}

void fh_label_write(fh_byte_writer *writer, const fh_label *label) {
    fh_put_text(writer, label->name);
    fh_put_uint(writer, (uint64_t)label->tag_count);
    for (int i = 0; i < label->tag_count; i++) {
        fh_put_text(writer, label->tags[i]);
    }
    fh_put_text(writer, label->properties);
}

fh_label fh_label_read(fh_byte_reader *reader, const char *tags[FH_MAX_LABEL_TAGS]) {
    fh_label label = {.name = fh_get_text(reader, FH_MAX_LABEL_BYTES), .tags = tags};
    label.tag_count = fh_get_count(reader, FH_MAX_LABEL_TAGS);
    for (int i = 0; i < label.tag_count; i++) {
        tags[i] = fh_get_text(reader, FH_MAX_LABEL_BYTES);
    }
    label.properties = fh_get_text(reader, FH_MAX_PROPERTIES_BYTES);
    return label;
}

bool fh_check_intact(const fh_byte_reader *reader, fh_error *error) {
    return !reader->failed || fh_fail(error, FH_ERROR_INVALID, "cut short, or holds a bad value");
}
