/* Checking an OBJ file line by line. Assimp names no lines, and skips a vertex that it cannot read,
 * which would shift every later face without a word. */
#include "shared/base/bytes.h"
#include "shared/base/limits.h"
#include "shared/base/utf8.h"
#include "tools/level/import/model_source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct checker {
    int line;
    long vertices, triangles;
    long highest_index;
    int line_of_highest;
} checker;

static size_t line_break(const char *at) {
    return at[0] == '\r' && at[1] == '\n' ? 2 : at[0] == '\r' || at[0] == '\n';
}

/* Copies one statement without its comment, extra blanks or line break, and ends it with a zero.
 * Returns where the next one starts. `out` may be at or before `in`. */
static const char *copy_statement(const char *in, char *out, int *line) {
    char *start = out;
    bool in_comment = false;
    for (; *in && !line_break(in); in++) {
        bool follows_blank = out == start || out[-1] == ' ';
        bool continues = !in_comment && *in == '\\' && line_break(in + 1);
        bool is_number_line = out > start && (*start == 'v' || *start == 'f');
        in_comment = in_comment || (*in == '#' && (out == start || is_number_line));
        if (continues) {
            in += line_break(in + 1);
            ++*line;
        }
        bool is_gap = continues || isblank((unsigned char)*in);
        if (!in_comment && !(is_gap && follows_blank)) {
            *out++ = (char)(is_gap ? ' ' : *in);
        }
    }
    in += line_break(in);
    out -= out > start && out[-1] == ' ';
    *out = '\0';
    return in;
}

/* Cuts off the weight or colour that may follow. */
static bool check_vertex(checker *check, char *numbers, fh_error *error) {
    for (int i = 0; i < 3; i++) {
        char *end = NULL;
        if (!isfinite(strtof(numbers, &end)) || end == numbers || (*end && *end != ' ')) {
            return fh_fail(error, FH_ERROR_INVALID,
                           "a vertex needs three finite numbers, such as `v 1 0.5 -2`");
        }
        numbers = end;
    }
    *numbers = '\0';
    check->vertices++;
    return true;
}

/* Drops each corner's texture and normal, which a level has no use for. */
static bool check_face(checker *check, char *corners, fh_error *error) {
    int count = 0;
    char *out = corners;
    for (char *in = corners; *in; count++) {
        char *end = NULL;
        long index = strtol(in, &end, 10);
        if (index == 0 || index < -check->vertices || (*end && *end != ' ' && *end != '/')) {
            return fh_fail(error, FH_ERROR_INVALID, "a face's corner must be a vertex's number");
        }
        if (index > check->highest_index) {
            check->highest_index = index;
            check->line_of_highest = check->line;
        }
        memmove(out, in, (size_t)(end - in));
        out += end - in;
        in = end + strcspn(end, " ");
    }
    *out = '\0';
    if (count > FH_MAX_FACE_CORNERS) {
        return fh_fail(error, FH_ERROR_LIMIT, "a face is past the limit of %d corners",
                       FH_MAX_FACE_CORNERS);
    }
    check->triangles += count > 2 ? count - 2 : 0;
    return check->triangles <= FH_MAX_TRIANGLES ||
           fh_fail(error, FH_ERROR_LIMIT, "past the limit of %d triangles", FH_MAX_TRIANGLES);
}

static bool is_statement(const char *text, const char *keyword) {
    size_t length = strlen(keyword);
    return strncmp(text, keyword, length) == 0 && (text[length] == ' ' || !text[length]);
}

/* Empties a statement that assimp need not see. */
static bool check_statement(checker *check, char *text, bool is_last, fh_error *error) {
    if (is_statement(text, "v")) {
        return check_vertex(check, text + 1, error);
    }
    if (is_statement(text, "f")) {
        long before = check->triangles;
        return check_face(check, text + 1, error) &&
               (!is_last || check->triangles > before ||
                fh_fail(error, FH_ERROR_INVALID, "the file ends inside a face; it is cut short"));
    }
    if (!is_statement(text, "o") && !is_statement(text, "g") && !is_statement(text, "usemtl") &&
        !is_statement(text, "mtllib")) {
        *text = '\0';
    }
    return true;
}

static bool make_plain(const char *path, char *text, size_t *size, fh_error *error) {
    if (fh_is_utf16(text, *size)) {
        return fh_fail(error, FH_ERROR_INVALID, "%s: the file is UTF-16; save it as UTF-8", path);
    }
    if (strlen(text) < *size) {
        return fh_fail(error, FH_ERROR_INVALID, "%s: the file is not text, so not an OBJ", path);
    }
    checker check = {0};
    const char *end = text + *size;
    bool ends_a_line = *size > 0 && line_break(end - 1);
    char *out = text;
    for (const char *in = text + fh_bom_length(text, *size); in < end;) {
        check.line++;
        in = copy_statement(in, out, &check.line);
        if (!check_statement(&check, out, in == end && !ends_a_line, error)) {
            fh_error_prefix(error, "%s:%d", path, check.line);
            return false;
        }
        if (*out) {
            out += strlen(out);
            *out++ = '\n';
        }
    }
    *size = (size_t)(out - text);
    if (check.highest_index > check.vertices) {
        return fh_fail(error, FH_ERROR_INVALID, "%s:%d: a face names vertex %ld, but there are %ld",
                       path, check.line_of_highest, check.highest_index, check.vertices);
    }
    return check.triangles > 0 || fh_fail(error, FH_ERROR_INVALID,
                                          "%s: no faces; it is not an OBJ, or is cut short", path);
}

/* Assimp takes ".5" for no number, and drops the vertex. `out` stays empty if there is none such.
 */
static void add_leading_zeros(const char *text, size_t size, fh_byte_writer *out) {
    size_t copied = 0;
    bool in_vertex = false;
    for (size_t i = 0; i < size; i++) {
        in_vertex = i == 0 || text[i - 1] == '\n' ? text[i] == 'v' : in_vertex;
        if (in_vertex && text[i] == '.' && text[i - 1] == ' ') {
            fh_put_bytes(out, text + copied, i - copied);
            fh_put_bytes(out, "0", 1);
            copied = i;
        }
    }
    fh_put_bytes(out, text + copied, copied > 0 ? size - copied : 0);
}

bool fh_obj_prepare(fh_model *model, const char *path, char **text, size_t *size, fh_error *error) {
    if (!make_plain(path, *text, size, error)) {
        return false;
    }
    fh_byte_writer longer = {0};
    add_leading_zeros(*text, *size, &longer);
    if (longer.bytes.count > 0) {
        *text = model->longer_text = longer.bytes.items;
        *size = (size_t)longer.bytes.count;
    }
    return !longer.failed || fh_fail_memory(error);
}
