#include "shared/base/limits.h"
#include "shared/base/utf8.h"
#include "tools/level/import/obj.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct parser {
    fh_obj *obj;
    int line;
    fh_obj_run run; /* the one being read */
    long triangles, highest_index;
    int line_of_highest;
    fh_error *error;
} parser;

static size_t line_break(const char *at) {
    return at[0] == '\r' && at[1] == '\n' ? 2 : at[0] == '\r' || at[0] == '\n';
}

const char *fh_obj_copy_statement(const char *in, char *out, int *line) {
    char *start = out;
    bool in_comment = false;
    for (; *in && !line_break(in); in++) {
        bool follows_blank = out == start || out[-1] == ' ';
        bool continues = !in_comment && *in == '\\' && line_break(in + 1);
        bool is_number_line = out > start && strchr("vfl", *start);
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

const char *fh_obj_arguments(const char *statement, const char *keyword) {
    size_t length = strlen(keyword);
    if (strncmp(statement, keyword, length) != 0 ||
        (statement[length] && statement[length] != ' ')) {
        return NULL;
    }
    return statement + length + (statement[length] == ' ');
}

/* A weight or a colour may follow. */
static bool read_vertex(const parser *p, const char *numbers) {
    double xyz[3];
    for (int i = 0; i < 3; i++) {
        char *end = NULL;
        xyz[i] = strtod(numbers, &end);
        if (!isfinite(xyz[i]) || end == numbers || (*end && *end != ' ')) {
            return fh_fail(p->error, FH_ERROR_INVALID,
                           "a vertex needs three finite numbers, such as `v 1 0.5 -2`");
        }
        numbers = end;
    }
    fh_dvec vertex = fh_dvec_of(xyz);
    return fh_list_push(&p->obj->vertices, &vertex, p->error);
}

/* Drops each corner's texture and normal, which a level has no use for. */
static bool read_element(parser *p, const char *in, bool is_line) {
    fh_obj *obj = p->obj;
    fh_obj_element element = {obj->corners.count};
    for (; *in; element.count++) {
        char *end = NULL;
        long index = strtol(in, &end, 10);
        if (index == 0 || index < -obj->vertices.count || (*end && *end != ' ' && *end != '/')) {
            return fh_fail(p->error, FH_ERROR_INVALID, "a %s's corner must be a vertex's number",
                           is_line ? "line" : "face");
        }
        if (index > p->highest_index) {
            p->highest_index = index;
            p->line_of_highest = p->line;
        }
        int corner = (int)(index < 0 ? obj->vertices.count + index : index - 1);
        if (!fh_list_push(&obj->corners, &corner, p->error)) {
            return false;
        }
        in = end + strcspn(end, " ");
    }
    if (element.count > FH_MAX_FACE_CORNERS && !is_line) {
        return fh_fail(p->error, FH_ERROR_LIMIT, "a face is past the limit of %d corners",
                       FH_MAX_FACE_CORNERS);
    }
    p->triangles += element.count > 2 && !is_line ? element.count - 2 : 0;
    if (p->triangles > FH_MAX_TRIANGLES) {
        return fh_fail(p->error, FH_ERROR_LIMIT, "past the limit of %d triangles",
                       FH_MAX_TRIANGLES);
    }
    element.count *= is_line ? -1 : 1;
    p->run.element_count++;
    return fh_list_push(&obj->elements, &element, p->error);
}

static bool end_run(parser *p) {
    bool ok = p->run.element_count == 0 || fh_list_push(&p->obj->runs, &p->run, p->error);
    p->run.first_element = p->obj->elements.count;
    p->run.element_count = 0;
    return ok;
}

/* Sets `*is_kept` if something now points into the statement. */
static bool read_name(parser *p, const char *text, bool *is_kept) {
    const char *library = fh_obj_arguments(text, "mtllib");
    const char *object = fh_obj_arguments(text, "o");
    const char *group = fh_obj_arguments(text, "g");
    const char *material = fh_obj_arguments(text, "usemtl");
    if (group && (!*group || (p->run.group && strcmp(group, p->run.group) == 0))) {
        group = NULL;
    }
    *is_kept = library || object || group || material;
    if (library) {
        return fh_list_add(&p->obj->libraries, &library, 1, sizeof library, p->error);
    }
    if (*is_kept && !end_run(p)) {
        return false;
    }
    p->run.object = object ? object : p->run.object;
    p->run.group = object || group ? group : p->run.group;
    p->run.material = material ? material : p->run.material;
    return true;
}

static bool read_statement(parser *p, const char *text, bool is_last, bool *is_kept) {
    const char *rest = fh_obj_arguments(text, "v");
    if (rest) {
        return read_vertex(p, rest);
    }
    rest = fh_obj_arguments(text, "f");
    if (rest) {
        long before = p->triangles;
        return read_element(p, rest, false) &&
               (!is_last || p->triangles > before ||
                fh_fail(p->error, FH_ERROR_INVALID,
                        "the file ends inside a face; it is cut short"));
    }
    rest = fh_obj_arguments(text, "l");
    return rest ? read_element(p, rest, true) : read_name(p, text, is_kept);
}

bool fh_obj_parse(const char *path, char *text, size_t size, fh_obj *obj, fh_error *error) {
    if (fh_is_utf16(text, size)) {
        return fh_fail(error, FH_ERROR_INVALID, "%s: the file is UTF-16; save it as UTF-8", path);
    }
    if (strlen(text) < size) {
        return fh_fail(error, FH_ERROR_INVALID, "%s: the file is not text, so not an OBJ", path);
    }
    parser p = {obj, .error = error};
    const char *end = text + size;
    bool ends_a_line = size > 0 && line_break(end - 1);
    char *out = text;
    for (const char *in = text + fh_bom_length(text, size); in < end;) {
        p.line++;
        in = fh_obj_copy_statement(in, out, &p.line);
        bool is_kept = false;
        if (!read_statement(&p, out, in == end && !ends_a_line, &is_kept)) {
            fh_error_prefix(error, "%s:%d", path, p.line);
            return false;
        }
        out += is_kept ? strlen(out) + 1 : 0;
    }
    if (p.highest_index > obj->vertices.count) {
        return fh_fail(error, FH_ERROR_INVALID, "%s:%d: a face names vertex %ld, but there are %d",
                       path, p.line_of_highest, p.highest_index, obj->vertices.count);
    }
    return p.triangles > 0 ? end_run(&p)
                           : fh_fail(error, FH_ERROR_INVALID,
                                     "%s: no faces; it is not an OBJ, or is cut short", path);
}

void fh_obj_free(fh_obj *obj) {
    free(obj->vertices.items);
    free(obj->corners.items);
    free(obj->elements.items);
    free(obj->runs.items);
    free(obj->libraries.items);
}
