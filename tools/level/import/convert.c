#include "tools/level/import/convert.h"

#include "shared/base/limits.h"
#include "shared/level/cooked.h"
#include "shared/level/path.h"
#include "tools/level/import/write.h"

#include <stdlib.h>
#include <string.h>

/* Levels outside these widths are more often in the wrong unit than not. */
#define SMALLEST_USUAL 2.5
#define LARGEST_USUAL 800

/* With the wrong axis up, the floors stand as walls that face Z, and the level is tall. */
static bool seems_tipped(const fh_cooked *level, fh_dvec size) {
    double facing_y = 0;
    double facing_z = 0;
    for (int i = 0; i < level->triangle_count; i++) {
        const fh_point *p = level->triangles[i].corners;
        fh_vec3 area = fh_cross(fh_between(p[0], p[1]), fh_between(p[0], p[2]));
        facing_y += fabsf(area.y);
        facing_z += fabsf(area.z);
    }
    return facing_z > 2 * facing_y && size.y > 1.5 * size.z;
}

static void warn_of_size(const fh_import *import, const char *path, const fh_cooked *level) {
    fh_dvec size = fh_dsub(fh_dvec_at(level->high), fh_dvec_at(level->low));
    double width = fmax(fmax(size.x, size.y), size.z);
    if (width < SMALLEST_USUAL || width > LARGEST_USUAL) {
        fh_log(import->logger, FH_LOG_WARNING,
               "%s: the level is %.4g m across, and a pawn is 1.8 m tall. If the unit is wrong, "
               "give --scale: 1 for metres, 0.01 for centimetres, 0.0254 for inches",
               path, width);
    }
    if (seems_tipped(level, size)) {
        fh_log(import->logger, FH_LOG_WARNING,
               "%s: the level seems to stand on its side. If the up axis is wrong, give --up %s",
               path, import->up == FH_UP_Y ? "z" : "y");
    }
}

char *fh_import_as_text(const fh_level_def *def, size_t *size, fh_error *error) {
    int64_t numbers = 0;
    for (int i = 0; i < def->solid_count; i++) {
        numbers += 3 * (def->solids[i].shape.vertex_count + def->solids[i].shape.triangle_count);
    }
    char *text = fh_level_text(def, NULL, size, error);
    if (text && (*size > FH_MAX_TEXT_FILE_BYTES || numbers > FH_MAX_JSON_VALUES / 10 * 9)) {
        fh_error_set(error, FH_ERROR_LIMIT, "too large for a JSON level; give --cooked");
        free(text);
        return NULL;
    }
    return text;
}

fh_level *fh_import_cook(fh_import *import, const char *path, fh_level_def *def, fh_error *error) {
    if (!fh_import_file(import, path, error)) {
        return NULL;
    }
    *def = fh_import_level(import);
    const char *base = fh_path_base(path);
    def->name =
        fh_import_text(import, base, (size_t)(strrchr(base, '.') - base), FH_MAX_LABEL_BYTES);
    fh_level *level = fh_level_create(def, error);
    if (!level) {
        fh_error_prefix(error, "%s", path);
        return NULL;
    }
    warn_of_size(import, path, fh_level_cooked(level));
    return level;
}
