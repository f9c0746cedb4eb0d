#include "tools/level/import/map.h"

#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/base/utf8.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 63, LONGEST_QUOTE = 30 };

#define LARGEST_NUMBER 1e12

typedef struct reader {
    const char *at, *end;
    int line;
    fh_map *map;
    fh_error *error;
} reader;

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* The next character that matters, or 0 at the end. */
static char peek(reader *in) {
    bool in_comment = false;
    for (; in->at < in->end; in->at++) {
        bool has_next = in->at + 1 < in->end;
        char c = *in->at;
        if (c == '\n' || (c == '\r' && !(has_next && in->at[1] == '\n'))) {
            in->line++;
            in_comment = false;
        } else if (c == ';' || (c == '/' && has_next && in->at[1] == '/')) {
            in_comment = true;
        } else if (!in_comment && !is_blank(c)) {
            return c;
        }
    }
    return '\0';
}

static fh_map_text word_here(const reader *in, const char *stops) {
    const char *end = in->at;
    while (end < in->end && !is_blank(*end) && !strchr(stops, *end)) {
        end++;
    }
    return (fh_map_text){in->at, (size_t)(end - in->at)};
}

static bool expected(reader *in, const char *what) {
    if (!peek(in)) {
        return fh_fail(in->error, FH_ERROR_INVALID,
                       "%d: expected %s, but the file ends here; it seems cut short", in->line,
                       what);
    }
    size_t length = word_here(in, "").length;
    return fh_fail(in->error, FH_ERROR_INVALID, "%d: expected %s, but found `%.*s`", in->line, what,
                   length < LONGEST_QUOTE ? (int)length : LONGEST_QUOTE, in->at);
}

static bool past_limit(const reader *in, int limit, const char *what) {
    return fh_fail(in->error, FH_ERROR_LIMIT, "%d: past the limit of %d %s", in->line, limit, what);
}

static bool take(reader *in, char mark) {
    bool is_next = peek(in) == mark;
    in->at += is_next;
    return is_next;
}

static bool need(reader *in, char mark) {
    const char quoted[] = {'`', mark, '`', '\0'};
    return take(in, mark) || expected(in, quoted);
}

static bool take_word(reader *in, const char *word) {
    (void)peek(in);
    fh_map_text next = word_here(in, "{");
    bool is_next = next.length == strlen(word) && memcmp(next.start, word, next.length) == 0;
    in->at += is_next ? next.length : 0;
    return is_next;
}

static bool read_number(reader *in, double *out) {
    (void)peek(in);
    fh_map_text word = word_here(in, "()[]{}/");
    char digits[LONGEST_NUMBER + 1] = "";
    memcpy(digits, word.start, word.length <= LONGEST_NUMBER ? word.length : 0);
    char *end = NULL;
    *out = strtod(digits, &end);
    if (end == digits || *end) {
        return expected(in, "a number");
    }
    in->at += word.length;
    return true;
}

static bool read_bare(reader *in, int count, double *out) {
    for (int i = 0; i < count; i++) {
        if (!read_number(in, &out[i])) {
            return false;
        }
    }
    return true;
}

static bool read_numbers(reader *in, char opener, int count, double *out, char closer) {
    return need(in, opener) && read_bare(in, count, out) && need(in, closer);
}

/* Whatever follows X, Y and Z is dropped. */
static bool read_point(reader *in, int count, fh_dvec *out) {
    double numbers[5];
    if (!read_numbers(in, '(', count, numbers, ')')) {
        return false;
    }
    *out = fh_dvec_of(numbers);
    return fh_dlength(*out) <= LARGEST_NUMBER ||
           fh_fail(in->error, FH_ERROR_INVALID, "%d: a point is too far out", in->line);
}

/* Editors differ on whether a backslash escapes a quote. It does not if that quote is the last on
 * its line, as when a path ends with a backslash. */
static bool is_escaped_quote(const reader *in) {
    const char *at = in->at;
    if (in->end - at <= 2 || at[0] != '\\' || at[1] != '"') {
        return false;
    }
    for (at += 2; at < in->end && *at != '"' && *at != '\r' && *at != '\n';) {
        at++;
    }
    return at < in->end && *at == '"';
}

static bool read_quoted(reader *in, fh_map_text *out) {
    if (!need(in, '"')) {
        return false;
    }
    out->start = in->at;
    while (in->at < in->end && *in->at != '"' && *in->at != '\n') {
        in->at += 1 + is_escaped_quote(in);
    }
    if (in->at == in->end || *in->at != '"') {
        return fh_fail(in->error, FH_ERROR_INVALID, "%d: this text has no closing quote", in->line);
    }
    out->length = (size_t)(in->at++ - out->start);
    return true;
}

/* A texture's name may start with a bracket, or with anything else. */
static bool read_texture(reader *in, fh_map_text *out) {
    if (peek(in) == '"') {
        return read_quoted(in, out);
    }
    *out = word_here(in, "");
    in->at += out->length;
    return out->length > 0 || expected(in, "a texture's name");
}

/* The texture and how it is laid on: by a matrix, by Valve's two axes, or by five numbers. */
static bool read_surface(reader *in, bool has_matrix, fh_map_face *face) {
    double ignored[5];
    if (has_matrix) {
        return need(in, '(') && read_numbers(in, '(', 3, ignored, ')') &&
               read_numbers(in, '(', 3, ignored, ')') && need(in, ')') &&
               read_texture(in, &face->texture);
    }
    if (!read_texture(in, &face->texture)) {
        return false;
    }
    if (peek(in) != '[') {
        return read_bare(in, 5, ignored);
    }
    bool ok = true;
    for (int axis = 0; ok && axis < 2; axis++) {
        ok = read_numbers(in, '[', 4, ignored, ']');
    }
    return ok && read_bare(in, 3, ignored);
}

static bool read_face(reader *in, bool has_matrix) {
    fh_map_face face = {0};
    if (!read_point(in, 3, &face.points[0]) || !read_point(in, 3, &face.points[1]) ||
        !read_point(in, 3, &face.points[2]) || !read_surface(in, has_matrix, &face)) {
        return false;
    }
    for (int i = 0; peek(in) && !strchr("(}", peek(in)); i++) {
        double flags = 0;
        if (!read_number(in, &flags)) {
            return false;
        }
        if (i < 2 && fabs(flags) <= UINT32_MAX) {
            *(i == 0 ? &face.contents : &face.surface) = (uint32_t)(int64_t)flags;
        }
    }
    return in->map->faces.count < FH_MAX_TRIANGLES ? fh_list_push(&in->map->faces, &face, in->error)
                                                   : past_limit(in, FH_MAX_TRIANGLES, "faces");
}

static bool read_faces(reader *in, bool has_matrix, fh_map_brush *brush) {
    for (; peek(in) == '('; brush->face_count++) {
        if (brush->face_count == FH_MAX_BRUSH_FACES) {
            return past_limit(in, FH_MAX_BRUSH_FACES, "faces in a brush");
        }
        if (!read_face(in, has_matrix)) {
            return false;
        }
    }
    return take(in, '}') || expected(in, "a face or `}`");
}

static bool is_patch_size(double size) {
    return size >= 3 && size <= FH_MAX_PATCH_SIDE && fmod(size, 2) == 1;
}

static bool read_patch(reader *in, fh_map_brush *brush) {
    double sizes[5];
    if (!need(in, '{') || !read_texture(in, &brush->patch_texture) ||
        !read_numbers(in, '(', FH_COUNT(sizes), sizes, ')') || !need(in, '(')) {
        return false;
    }
    if (!is_patch_size(sizes[0]) || !is_patch_size(sizes[1])) {
        return fh_fail(in->error, FH_ERROR_INVALID,
                       "%d: a patch's sides must be odd numbers from 3 to %d", in->line,
                       FH_MAX_PATCH_SIDE);
    }
    brush->rows = (int)sizes[0];
    brush->columns = (int)sizes[1];
    bool ok = true;
    for (int row = 0; ok && row < brush->rows; row++) {
        ok = need(in, '(');
        for (int column = 0; ok && column < brush->columns; column++) {
            fh_dvec point;
            ok = read_point(in, 5, &point) && fh_list_push(&in->map->controls, &point, in->error);
        }
        ok = ok && need(in, ')');
    }
    return ok && need(in, ')') && need(in, '}');
}

static bool read_brush(reader *in) {
    fh_map *map = in->map;
    fh_map_brush brush = {in->line, map->faces.count, .first_control = map->controls.count};
    if (map->brushes.count == FH_MAX_SOLIDS) {
        return past_limit(in, FH_MAX_SOLIDS, "brushes");
    }
    bool ok = false;
    if (take_word(in, "patchDef2")) {
        ok = read_patch(in, &brush) && need(in, '}');
    } else if (take_word(in, "brushDef")) {
        ok = need(in, '{') && read_faces(in, true, &brush) && need(in, '}');
    } else {
        ok = read_faces(in, false, &brush);
    }
    return ok && fh_list_push(&map->brushes, &brush, in->error);
}

static bool read_pair(reader *in, fh_map_entity *entity) {
    if (entity->pair_count++ == FH_MAX_NODE_PROPERTIES) {
        return past_limit(in, FH_MAX_NODE_PROPERTIES, "keys in an entity");
    }
    fh_map_pair pair;
    return read_quoted(in, &pair.key) && read_quoted(in, &pair.value) &&
           fh_list_push(&in->map->pairs, &pair, in->error);
}

static bool read_entity(reader *in) {
    fh_map *map = in->map;
    fh_map_entity entity = {in->line, map->pairs.count, .first_brush = map->brushes.count};
    if (map->entities.count == FH_MAX_MARKERS) {
        return past_limit(in, FH_MAX_MARKERS, "entities");
    }
    bool ok = true;
    while (ok && !take(in, '}')) {
        if (peek(in) == '"') {
            ok = read_pair(in, &entity);
        } else {
            ok = take(in, '{') ? read_brush(in) : expected(in, "a key, a brush or `}`");
            entity.brush_count++;
        }
    }
    return ok && fh_list_push(&map->entities, &entity, in->error);
}

bool fh_map_parse(const char *text, size_t size, fh_map *map, fh_error *error) {
    if (fh_is_utf16(text, size)) {
        return fh_fail(error, FH_ERROR_INVALID, "1: the file is UTF-16; save it as UTF-8");
    }
    /* Some tools pad the end with zeros or with DOS's end-of-file mark. */
    while (size > 0 && (text[size - 1] == '\0' || text[size - 1] == '\x1A')) {
        size--;
    }
    if (size == 0 || memchr(text, 0, size)) {
        return fh_fail(error, FH_ERROR_INVALID, "1: the file is %s",
                       size == 0 ? "empty" : "not text, so not a Quake .map");
    }
    reader in = {text + fh_bom_length(text, size), text + size, 1, map, error};
    do {
        if (!(take(&in, '{') ? read_entity(&in) : expected(&in, "`{`, which starts an entity"))) {
            return false;
        }
    } while (peek(&in));
    return true;
}

fh_map_text fh_map_value(const fh_map *map, const fh_map_entity *entity, const char *key) {
    const fh_map_pair *pairs = map->pairs.items;
    for (int i = entity->first_pair + entity->pair_count - 1; i >= entity->first_pair; i--) {
        if (pairs[i].key.length == strlen(key) &&
            memcmp(pairs[i].key.start, key, strlen(key)) == 0) {
            return pairs[i].value;
        }
    }
    return (fh_map_text){"", 0};
}

void fh_map_free(fh_map *map) {
    free(map->entities.items);
    free(map->pairs.items);
    free(map->brushes.items);
    free(map->faces.items);
    free(map->controls.items);
}
