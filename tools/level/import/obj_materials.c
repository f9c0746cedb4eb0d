/* The colours of an OBJ file's materials, from its MTL files. */
#include "shared/base/limits.h"
#include "shared/base/utf8.h"
#include "shared/level/path.h"
#include "tools/level/import/obj.h"
#include "tools/level/import/objects.h"

#include <stdlib.h>
#include <string.h>

typedef struct material {
    const char *name; /* first, so that by_name serves materials and plain names alike */
    double rgb[3];
    bool has_color, is_textured;
} material;

typedef struct palette {
    fh_arena arena;
    fh_list materials;
    size_t bytes_left;
    fh_error missing; /* the first file that could not be read */
} palette;

static int by_name(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* One number stands for all three. */
static void read_color(const char *numbers, material *out) {
    for (int i = 0; i < 3; i++) {
        char *end = NULL;
        double value = strtod(numbers, &end);
        out->rgb[i] = end > numbers ? value : out->rgb[0];
        out->has_color = out->has_color || end > numbers;
        numbers = end;
    }
}

static bool read_materials(palette *p, char *text, size_t size, fh_error *error) {
    material *latest = NULL;
    int line = 0;
    for (const char *in = text + fh_bom_length(text, size); *in;) {
        in = fh_obj_copy_statement(in, text, &line);
        const char *name = fh_obj_arguments(text, "newmtl");
        const char *color = fh_obj_arguments(text, "Kd");
        if (name) {
            material added = {fh_arena_text(&p->arena, name)};
            if (!added.name || !fh_list_push(&p->materials, &added, error)) {
                return fh_fail_memory(error);
            }
            latest = (material *)p->materials.items + p->materials.count - 1;
        } else if (latest && color) {
            read_color(color, latest);
        } else if (latest && fh_obj_arguments(text, "map_Kd")) {
            latest->is_textured = true;
        }
    }
    return true;
}

/* A file that cannot be read is no error. */
static bool read_library(palette *p, const char *model, const char *name, fh_error *error) {
    const char *path = fh_path_beside(&p->arena, model, name);
    if (!path) {
        return fh_fail_memory(error);
    }
    size_t size = 0;
    char *text = fh_read_companion(path, p->bytes_left, &size,
                                   p->missing.status == FH_OK ? &p->missing : &(fh_error){0});
    p->bytes_left -= text ? size : 0;
    bool ok = !text || read_materials(p, text, size, error);
    free(text);
    return ok;
}

/* Renaming a model and its material file leaves the old name inside the model. */
static bool read_namesake(palette *p, const char *model, fh_error *error) {
    const char *base = fh_path_base(model);
    char name[FH_MAX_PATH_BYTES + 1];
    (void)snprintf(name, sizeof name, "%.*s.mtl", (int)(strlen(base) - strlen(".obj")), base);
    return read_library(p, model, name, error);
}

static bool read_libraries(palette *p, fh_obj *obj, const char *path, fh_error *error) {
    const char **names = obj->libraries.items;
    if (!names) {
        return true;
    }
    qsort((void *)names, (size_t)obj->libraries.count, sizeof *names, by_name);
    for (int i = 0; i < obj->libraries.count; i++) {
        if ((i == 0 || strcmp(names[i - 1], names[i]) != 0) &&
            !read_library(p, path, names[i], error)) {
            return false;
        }
    }
    return p->missing.status == FH_OK || read_namesake(p, path, error);
}

bool fh_obj_paint(fh_obj *obj, const char *path, fh_logger logger, fh_error *error) {
    palette p = {.bytes_left = FH_MAX_IMPORT_BYTES};
    bool ok = read_libraries(&p, obj, path, error);
    if (p.missing.status != FH_OK) {
        fh_log(logger, FH_LOG_INFO, "going on without %s", p.missing.message);
    }
    size_t count = (size_t)p.materials.count;
    if (count > 0) {
        qsort(p.materials.items, count, sizeof(material), by_name);
    }
    fh_obj_run *runs = obj->runs.items;
    for (int i = 0; i < obj->runs.count; i++) {
        const material *found = count > 0 && runs[i].material
                                    ? bsearch((const void *)&runs[i].material, p.materials.items,
                                              count, sizeof *found, by_name)
                                    : NULL;
        runs[i].color = found && found->has_color
                            ? fh_material_color(found->rgb, false, found->is_textured)
                            : fh_solid_defaults(FH_SHAPE_MESH).color;
    }
    free(p.materials.items);
    fh_arena_free(&p.arena);
    return ok;
}
