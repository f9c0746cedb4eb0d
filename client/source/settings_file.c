/* A file is read through a strict copy, whose comments and trailing commas are blanks. Everything
 * has the same offset in both, so places that are found in the copy can be edited in the file. */
#include "client/source/settings_file.h"

#include "platform/cli/files.h"
#include "platform/cli/system.h"
#include "shared/base/arena.h"
#include "shared/base/json.h"
#include "shared/base/json_syntax.h"

#include <cJSON.h>
#include <errno.h>
#include <foothold/parts.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

typedef struct editor {
    const char *text, *strict;
    size_t copied; /* how much of `text` has gone into `out`, or been replaced */
    fh_list out;
    bool is_short; /* of memory */
} editor;

/* Offsets. Past an object's last member, `key` is at the closing brace. */
typedef struct member {
    size_t key, value, end;
} member;

/* ---- Finding ---- */

static size_t skip_text(const char *strict, size_t at) {
    for (at++; strict[at] != '"'; at++) {
        at += strict[at] == '\\';
    }
    return at + 1;
}

static size_t skip_value(const char *strict, size_t at) {
    if (!strchr("\"[{", strict[at])) {
        return at + strcspn(strict + at, BLANKS ",]}");
    }
    int depth = 0;
    do {
        depth +=
            (strict[at] == '[' || strict[at] == '{') - (strict[at] == ']' || strict[at] == '}');
        at = strict[at] == '"' ? skip_text(strict, at) : at + 1;
    } while (depth > 0);
    return at;
}

/* `at` is just after an opening brace or a value. */
static member member_after(const char *strict, size_t at) {
    member found = {at + strspn(strict + at, BLANKS ",")};
    if (strict[found.key] != '}') {
        found.value = skip_text(strict, found.key);
        found.value += strspn(strict + found.value, BLANKS ":");
        found.end = skip_value(strict, found.value);
    }
    return found;
}

static bool has_key(const char *strict, member item, const char *key) {
    size_t length = strlen(key);
    return strncmp(strict + item.key + 1, key, length) == 0 && strict[item.key + 1 + length] == '"';
}

/* A level may give a built-in setting with the prefix even where no game has taken its name. */
static bool holds(const char *strict, member item, const fh_setting_info *setting) {
    char prefixed[sizeof setting->name + sizeof "foothold:"];
    (void)snprintf(prefixed, sizeof prefixed, "foothold:%s", setting->name);
    return has_key(strict, item, setting->name) ||
           (setting->block == &fh_settings_block && has_key(strict, item, prefixed));
}

/* Its `end` is 0 if there is none. */
static member find_member(const char *strict, size_t object, const fh_setting_info *setting) {
    member item = member_after(strict, object + 1);
    while (item.end && !holds(strict, item, setting)) {
        item = member_after(strict, item.end);
    }
    return item;
}

/* ---- Writing ---- */

static void put_bytes(editor *self, const char *bytes, size_t size) {
    self->is_short |= size > 0 && !fh_list_add(&self->out, bytes, (int)size, 1, NULL);
}

static void put(editor *self, const char *text) {
    put_bytes(self, text, strlen(text));
}

static void copy_to(editor *self, size_t at) {
    put_bytes(self, self->text + self->copied, at - self->copied);
    self->copied = at;
}

static void put_quoted(editor *self, const char *text) {
    cJSON *value = cJSON_CreateString(text);
    char *quoted = cJSON_PrintUnformatted(value);
    self->is_short |= !quoted;
    put(self, quoted ? quoted : "");
    cJSON_free(quoted);
    cJSON_Delete(value);
}

static void put_value(editor *self, const fh_setting_info *setting) {
    fh_field_type type = setting->field->type;
    bool is_bare = type == FH_FIELD_BOOL || type == FH_FIELD_INT || type == FH_FIELD_FLOAT ||
                   type == FH_FIELD_ANGLE;
    (is_bare ? put : put_quoted)(self, setting->value);
}

static void put_setting(editor *self, const fh_setting_info *setting) {
    put_quoted(self, setting->name);
    put(self, ": ");
    put_value(self, setting);
}

/* What comes between two members of an object: the line ending and the indent before its first, or
 * nothing if that is on the line of the brace. */
typedef struct spacing {
    const char *text;
    size_t size;
} spacing;

/* New members go first, where they come between no comment and what it is about. */
static spacing begin_members(editor *self, size_t object) {
    size_t key = member_after(self->strict, object + 1).key, line = key;
    while (line > object && self->strict[line] != '\n') {
        line--;
    }
    size_t at = object + 1, line_end = at + strcspn(self->text + at, "\r\n");
    if (line == object) {
        copy_to(self, at);
        return (spacing){"", 0};
    }
    /* A comment on the line of the brace stays there, unless it may go on beyond it. */
    copy_to(self, memchr(self->text + at, '*', line_end - at) ? at : line_end);
    size_t start = line - (self->text[line - 1] == '\r');
    return (spacing){self->text + start, line + 1 - start + strspn(self->text + line + 1, " \t")};
}

static void add_object(editor *self, size_t root, const fh_setting_info *settings, int count) {
    spacing space = begin_members(self, root);
    put_bytes(self, space.text, space.size);
    put(self, "\"settings\": {");
    for (int i = 0; i < count; i++) {
        put(self, i > 0 ? ", " : "");
        put_setting(self, &settings[i]);
    }
    put(self, space.size > 0 ? "}," : "}, ");
}

static void edit_object(editor *self, size_t object, const fh_setting_info *settings, int count) {
    spacing space = begin_members(self, object);
    member item = member_after(self->strict, object + 1);
    for (int i = 0; i < count; i++) {
        if (!find_member(self->strict, object, &settings[i]).end) {
            put_bytes(self, space.text, space.size);
            put_setting(self, &settings[i]);
            if (item.end || i + 1 < count) {
                put(self, space.size > 0 ? "," : ", ");
            }
        }
    }
    for (; item.end; item = member_after(self->strict, item.end)) {
        for (int i = 0; i < count; i++) {
            if (holds(self->strict, item, &settings[i])) {
                copy_to(self, item.value);
                put_value(self, &settings[i]);
                self->copied = item.end;
            }
        }
    }
}

/* ---- Files ---- */

static bool includes(fh_json root, const char *name) {
    bool does = false;
    fh_json_each (item, fh_json_list(fh_json_get(root, "include"), 0, FH_MAX_LEVEL_FILES)) {
        does |= strcmp(fh_json_text(item, FH_MAX_PATH_BYTES, ""), name) == 0;
    }
    return does;
}

/* That it is a JSON object, with settings that are one too, and with `included` unless NULL. */
static bool check(const char *path, const char *text, size_t size, const char *included,
                  fh_error *error) {
    if (memchr(text, '\0', size)) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "%s: a cooked level cannot be edited; tune the file that it was made from",
                       path);
    }
    fh_json_file *file = fh_json_parse(path, text, size, error);
    if (!file) {
        return false;
    }
    fh_json root = fh_json_object(fh_json_root(file));
    (void)fh_json_object(fh_json_get(root, "settings"));
    if (included && !includes(root, included)) {
        fh_json_fail(root, "this file would take the settings, but it does not include \"%s\"",
                     included);
    }
    bool is_sound = fh_json_ok(file, error);
    fh_json_destroy(file);
    return is_sound;
}

static bool edit_and_write(const char *path, const char *text, size_t size,
                           const fh_setting_info *settings, int count, fh_error *error) {
    char *strict = fh_allocate(size + 1, error);
    if (!strict) {
        return false;
    }
    memcpy(strict, text, size);
    if (strncmp(strict, "\xEF\xBB\xBF", 3) == 0) {
        memset(strict, ' ', 3);
    }
    editor self = {text, strict};
    bool is_saved = fh_json_make_strict(strict, size, error);
    if (is_saved) {
        size_t root = strspn(strict, BLANKS);
        member object = member_after(strict, root + 1);
        while (object.end && !has_key(strict, object, "settings")) {
            object = member_after(strict, object.end);
        }
        (object.end ? edit_object : add_object)(&self, object.end ? object.value : root, settings,
                                                count);
        copy_to(&self, size);
        size = (size_t)self.out.count;
        is_saved = (!self.is_short || fh_fail_memory(error)) &&
                   check(path, self.out.items, size, NULL, error) &&
                   fh_write_file(path, self.out.items, size, error);
    }
    free(self.out.items);
    free(strict);
    return is_saved;
}

fh_settings_path fh_settings_path_of(const char *level) {
    fh_settings_path path;
    (void)snprintf(path.text, sizeof path.text, "%s%s", level,
                   fh_editor_format_of(level) == FH_FORMAT_NONE ? "" : ".json");
    return path;
}

static const char *base_name(const char *path) {
    for (const char *at = path; *at; at++) {
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    }
    return path;
}

static bool is_absent(const char *path) {
    FILE *file = fopen(path, "rb");
    if (file) {
        (void)fclose(file);
    }
    return !file && errno == ENOENT;
}

/* In memory from malloc. */
static char *new_file(const char *included, size_t *size, fh_error *error) {
    editor self = {0};
    put(&self, "{\n  \"include\": [");
    put_quoted(&self, included);
    put(&self, "]\n}\n");
    *size = (size_t)self.out.count;
    put_bytes(&self, "", 1);
    if (self.is_short) {
        free(self.out.items);
        (void)fh_fail_memory(error);
        return NULL;
    }
    return self.out.items;
}

bool fh_settings_file_save(const char *level, const fh_setting_info *settings, int count,
                           fh_error *error) {
    fh_settings_path path = fh_settings_path_of(level);
    const char *included = fh_editor_format_of(level) == FH_FORMAT_NONE ? NULL : base_name(level);
    if (fh_system_is_stream(path.text)) {
        return fh_fail(error, FH_ERROR_IO, "%s: cannot write: it is not a file", path.text);
    }
    size_t size = 0;
    char *text = included && is_absent(path.text)
                     ? new_file(included, &size, error)
                     : fh_read_file(path.text, FH_MAX_TEXT_FILE_BYTES, &size, error);
    bool is_saved = text && check(path.text, text, size, included, error) &&
                    edit_and_write(path.text, text, size, settings, count, error);
    free(text);
    return is_saved;
}
