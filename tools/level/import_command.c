#include "platform/cli/files.h"
#include "platform/cli/game.h"
#include "shared/level/cooked.h"
#include "tools/level/commands.h"
#include "tools/level/import/convert.h"

#include <stdio.h>
#include <stdlib.h>

#define PROGRAM "foothold level import"

typedef struct options {
    const char *path, *output;
    double scale;
    int up;
    bool cooked, quiet;
} options;

static bool save(const options *chosen, const fh_level_def *def, const fh_level *level,
                 fh_error *error) {
    size_t size = 0;
    void *bytes = chosen->cooked ? (void *)fh_level_encode(level, &size, error)
                                 : (void *)fh_import_as_text(def, &size, error);
    bool is_saved = bytes && fh_write_file(chosen->output, bytes, size, error);
    free(bytes);
    return is_saved;
}

static bool convert(const options *chosen, fh_import *import, fh_error *error) {
    fh_level_def def;
    fh_level *level = fh_import_cook(import, chosen->path, &def, error);
    if (!level) {
        return false;
    }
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
        {"FILE", NULL, "An .obj, .gltf, .glb, .fbx or .map file.", .required = true,
         .text = &chosen.path},
        fh_level_output_flag(&chosen.output, "The level to write."),
        {"--scale", "METRES_PER_UNIT",
         "The file's unit (default 1, 1/48 for a .map, and an .fbx file's own).",
         .number = &chosen.scale, .min = 1e-6, .max = 1e4},
        {"--up", "y|z", "The file's up axis (default y, z for a .map, and an .fbx file's own).",
         .choice = &chosen.up, .choices = axes},
        {"--cooked", NULL, "Write the compact binary form, which loads faster, in place of JSON.",
         .given = &chosen.cooked},
        {"--quiet", NULL, "Print only warnings and errors.", .given = &chosen.quiet},
        fh_game_flag(),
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
