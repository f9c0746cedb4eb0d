/* What the objects and groups of an OBJ file mean in a level. A group is its object's child. */
#include "tools/level/import/obj.h"

#include "shared/base/limits.h"
#include "tools/level/import/objects.h"

#include <stdlib.h>

typedef struct converter {
    fh_import *import;
    const fh_obj *obj;
    const char *path;
    fh_error *error;
} converter;

static fh_dvec corner_at(const converter *c, int corner) {
    const fh_dvec *vertices = c->obj->vertices.items;
    return fh_import_point(c->import, vertices[((const int *)c->obj->corners.items)[corner]]);
}

static bool weld_element(const converter *c, fh_obj_element element, fh_welder *faces,
                         fh_welder *lines) {
    int first = element.first_corner;
    if (element.count >= 3) {
        fh_dvec corners[FH_MAX_FACE_CORNERS];
        for (int i = 0; i < element.count; i++) {
            corners[i] = corner_at(c, first + i);
        }
        return fh_weld_polygon(faces, corners, element.count, c->error);
    }
    bool ok = true;
    for (int i = 1; ok && i < abs(element.count); i++) {
        ok = fh_weld_line(lines, corner_at(c, first + i - 1), corner_at(c, first + i), c->error);
    }
    return ok;
}

static int by_color(const void *left, const void *right) {
    const fh_obj_run *a = left;
    const fh_obj_run *b = right;
    return a->color != b->color ? (a->color > b->color) - (a->color < b->color)
                                : a->first_element - b->first_element;
}

/* One piece for each colour, however often the file goes back and forth between them. */
static bool add_shapes(const converter *c, fh_obj_run *runs, int count, fh_level_entity *entity) {
    qsort(runs, (size_t)count, sizeof *runs, by_color);
    const fh_obj_element *elements = c->obj->elements.items;
    fh_welder faces = {0};
    fh_welder lines = {0};
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        for (int k = 0; ok && k < runs[i].element_count; k++) {
            ok = weld_element(c, elements[runs[i].first_element + k], &faces, &lines);
        }
        if (ok && (i + 1 == count || runs[i + 1].color != runs[i].color)) {
            ok = fh_import_add_piece(c->import, entity, &faces, runs[i].color, entity->traits,
                                     c->error);
            fh_welder_free(&faces);
            faces = (fh_welder){0};
        }
    }
    ok = ok && fh_join_lines(&lines, &c->import->arena, &entity->curves, c->error);
    fh_welder_free(&faces);
    fh_welder_free(&lines);
    return ok;
}

static fh_level_entity *add_object(const converter *c, const char *name, fh_level_entity *parent,
                                   bool *has_children) {
    fh_level_entity *entity =
        fh_import_add_entity(c->import, c->error, "%.150s: object \"%.80s\"", c->path, name);
    if (entity) {
        entity->parent = parent;
    }
    return entity && fh_mark_object(c->import, entity, name, false, has_children, c->error) ? entity
                                                                                            : NULL;
}

static int count_alike(const fh_obj_run *runs, int most) {
    int count = 1;
    while (count < most && runs[count].object == runs->object && runs[count].group == runs->group) {
        count++;
    }
    return count;
}

static bool add_objects(const converter *c, fh_obj_run *runs, int run_count) {
    fh_level_entity *object = NULL;
    bool has_children = true;
    for (int i = 0, count = 0; i < run_count; i += count) {
        const fh_obj_run run = runs[i];
        count = count_alike(&runs[i], run_count - i);
        if (run.object ? i == 0 || run.object != runs[i - 1].object : !run.group) {
            object = add_object(c, run.object ? run.object : "defaultobject", NULL, &has_children);
            if (!object) {
                return false;
            }
        }
        fh_level_entity *entity = object;
        if (run.group && has_children) {
            entity = add_object(c, run.group, run.object ? object : NULL, &(bool){true});
        }
        if (!entity) {
            return false;
        }
        if (entity->kind != FH_IMPORT_IGNORED && !add_shapes(c, &runs[i], count, entity)) {
            fh_error_prefix(c->error, "%s", entity->place);
            return false;
        }
    }
    return true;
}

bool fh_import_obj(fh_import *import, const char *path, char *text, size_t size, fh_error *error) {
    import->scale = import->scale > 0 ? import->scale : 1;
    import->up = import->up != FH_UP_USUAL ? import->up : FH_UP_Y;
    fh_obj obj = {0};
    bool ok = fh_obj_parse(path, text, size, &obj, error) &&
              fh_obj_paint(&obj, path, import->logger, error) &&
              add_objects(&(converter){import, &obj, path, error}, obj.runs.items, obj.runs.count);
    fh_obj_free(&obj);
    return ok && fh_finish_objects(import, error);
}
