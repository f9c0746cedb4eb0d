#include "platform/cli/files.h"
#include "shared/level/cooked.h"
#include "shared/level/path.h"
#include "tools/level/commands.h"
#include "tools/level/import.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROGRAM "foothold level import"

/* Levels outside these widths are more often in the wrong unit than not. */
#define SMALLEST_USUAL 2.5
#define LARGEST_USUAL 800

typedef struct options {
    const char *path, *output;
    double scale;
    int up;
    bool cooked, quiet;
} options;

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

/* A file that is too large to load again is no use. */
static char *as_text(const fh_level_def *def, size_t *size, fh_error *error) {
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

static bool save(const options *chosen, const fh_level_def *def, const fh_level *level,
                 fh_error *error) {
    size_t size = 0;
    void *bytes = chosen->cooked ? (void *)fh_level_encode(level, &size, error)
                                 : (void *)as_text(def, &size, error);
    bool is_saved = bytes && fh_write_file(chosen->output, bytes, size, error);
    free(bytes);
    return is_saved;
}

static bool convert(const options *chosen, fh_import *import, fh_error *error) {
    if (!fh_import_file(import, chosen->path, error)) {
        return false;
    }
    fh_level_def def = fh_import_level(import);
    const char *base = fh_path_base(chosen->path);
    def.name =
        fh_import_text(import, base, (size_t)(strrchr(base, '.') - base), FH_MAX_LABEL_BYTES);
    fh_level *level = fh_level_create(&def, error);
    if (!level) {
        fh_error_prefix(error, "%s", chosen->path);
        return false;
    }
    warn_of_size(import, chosen->path, fh_level_cooked(level));
    bool is_saved = save(chosen, &def, level, error);
    if (is_saved && !chosen->quiet) {
        (void)fh_level_warn(level, import->logger);
        fh_print_level(level);
        const fh_import_counts *tallies = import->tallies.items;
        for (int i = 0; i < import->tallies.count; i++) {
            (void)printf("%s: %d\n", tallies[i].what, tallies[i].count);
        }
    }
    fh_level_destroy(level);
    return is_saved;
}

int fh_level_import_main(int argc, char **argv) {
    options chosen = {.up = -1};
    static const char *const axes[] = {"y", "z", NULL};
    const fh_flag flags[] = {
        {"FILE", NULL, "An .obj, .gltf, .glb or .map file.", .required = true,
         .text = &chosen.path},
        fh_level_output_flag(&chosen.output, "The level to write."),
        {"--scale", "METRES_PER_UNIT", "The file's unit (default 1, and 1/48 for a .map).",
         .number = &chosen.scale, .min = 1e-6, .max = 1e4},
        {"--up", "y|z", "The file's up axis (default y, and z for a .map).", .choice = &chosen.up,
         .choices = axes},
        {"--cooked", NULL, "Write the compact binary form, which loads faster, in place of JSON.",
         .given = &chosen.cooked},
        {"--quiet", NULL, "Print only warnings and errors.", .given = &chosen.quiet},
    };
    const fh_usage usage = {
        PROGRAM, "Turns an editor's file into a level, and says what it kept and skipped.", flags,
        FH_COUNT(flags),
        "foothold level import castle.map -o castle.geometry.json\n"
        "foothold level import scan.obj -o scan.json --scale 0.01 --up z"};
    int status = FH_EXIT_OK;
    if (!fh_parse_flags(&usage, argc, argv, &status)) {
        return status;
    }
    if (fh_is_same_file(chosen.path, chosen.output)) {
        return fh_usage_error(PROGRAM, "the output would replace the file being imported");
    }
    fh_import import = {chosen.scale, (fh_up_axis)(FH_UP_Y + chosen.up),
                        fh_console_logger(chosen.quiet ? FH_LOG_WARNING : FH_LOG_INFO)};
    fh_error error;
    status = convert(&chosen, &import, &error) ? FH_EXIT_OK : fh_console_fail(PROGRAM, &error);
    fh_import_free(&import);
    return status;
}
