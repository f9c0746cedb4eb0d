#include "platform/cli/files.h"
#include "platform/cli/game.h"
#include "shared/base/utf8.h"
#include "shared/level/cooked.h"
#include "shared/level/path.h"
#include "shared/world/timeline.h"
#include "tools/level/commands.h"
#include "tools/level/import/write.h"
#include "tools/level/walkways.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROGRAM "foothold level guides"

typedef struct options {
    const char *path, *output;
} options;

/* The output includes the level, so it can be neither a part of it nor made from a cooked one. */
static char *read_part(void *user, const char *path, size_t *size, fh_error *error) {
    const options *chosen = user;
    if (fh_is_same_file(path, chosen->output)) {
        fh_error_set(error, FH_ERROR_INVALID,
                     "%s: the output would replace this part of the level; name another file",
                     path);
        return NULL;
    }
    char *bytes = fh_disk_level_source().read(NULL, path, size, error);
    if (bytes && fh_level_is_encoded((const uint8_t *)bytes, *size)) {
        fh_error_set(error, FH_ERROR_INVALID,
                     "%s: guides cannot be added to a cooked level; name its source", path);
        free(bytes);
        return NULL;
    }
    return bytes;
}

/* With a slash at the end. */
static bool real_folder(fh_arena *arena, const char *file, char out[PATH_MAX + 1]) {
    const char *folder = fh_path_beside(arena, file, ".");
    if (!folder || !realpath(folder, out)) {
        return false;
    }
    if (out[1]) {
        memcpy(out + strlen(out), "/", sizeof "/");
    }
    return true;
}

/* The level's path as seen from the output, so that the two can be moved together. */
static const char *include_path(const options *chosen, fh_arena *arena) {
    char from[PATH_MAX + 1];
    char to[PATH_MAX + 1];
    if (!real_folder(arena, chosen->output, from) || !real_folder(arena, chosen->path, to)) {
        return NULL;
    }
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '/' ? i + 1 : shared;
    }
    const char *base = fh_path_base(chosen->path);
    char path[5 * PATH_MAX] = "";
    shared = shared > 1 ? shared : 0;
    size_t used = 0;
    for (size_t i = shared; shared > 0 && from[i]; i++) {
        used += from[i] == '/' ? (size_t)snprintf(path + used, sizeof path - used, "../") : 0;
    }
    (void)snprintf(path + used, sizeof path - used, "%s%s", to + shared, base);
    return fh_is_utf8(path) ? fh_arena_text(arena, path) : NULL;
}

static bool save(const options *chosen, fh_arena *arena, const fh_list *found, fh_error *error) {
    const char *include = include_path(chosen, arena);
    if (!include) {
        return fh_fail(error, FH_ERROR_INVALID, "%s: a level file cannot name this path",
                       chosen->path);
    }
    fh_guide_def *guides = fh_arena_take(arena, (size_t)found->count, sizeof *guides);
    if (!guides) {
        return fh_fail_memory(error);
    }
    for (int i = 0; i < found->count; i++) {
        guides[i] = ((const fh_suggested_guide *)found->items)[i].guide;
    }
    fh_level_def def = fh_level_defaults();
    def.guides = guides;
    def.guide_count = found->count;
    size_t size = 0;
    char *text = fh_level_text(&def, include, &size, error);
    bool is_saved = text && fh_write_file(chosen->output, text, size, error);
    free(text);
    return is_saved;
}

static void print_guides(const fh_suggested_guide *found, int count) {
    for (int i = 0; i < count; i++) {
        const fh_walkway *way = &found[i].walkway;
        fh_vec3 span = fh_between(way->ends[0], way->ends[1]);
        double length = way->is_curved ? fh_polyline_length(&way->path) - 2 * FH_LEAD_IN
                                       : fh_length(fh_flat(span));
        (void)printf("%-10s from [%.1f, %.1f, %.1f] at yaw %.1f: %.1f m long, %.1f m wide, rises "
                     "%.1f m%s\n",
                     found[i].guide.name, fh_metres(way->ends[0].x), fh_metres(way->ends[0].y),
                     fh_metres(way->ends[0].z), fh_yaw_of(way->axis), length, way->width, span.y,
                     way->is_curved ? ", curved" : "");
    }
    (void)printf("%d guide%s suggested\n", count, count == 1 ? "" : "s");
}

int fh_level_guides_main(int argc, char **argv) {
    options chosen = {0};
    const fh_flag flags[] = {
        {"FILE", NULL, "A level or an editor's file.", .required = true, .text = &chosen.path},
        fh_level_output_flag(&chosen.output, "A level that includes FILE and adds the guides."),
        fh_game_flag(),
    };
    const fh_usage usage = {PROGRAM,
                            "Finds the stairs, ramps and narrow bridges that curve or run between "
                            "the eight directions and have "
                            "no guide, and writes guides for them to keep or edit.",
                            flags, FH_COUNT(flags),
                            "foothold level guides castle.map -o castle.json"};
    int status = FH_EXIT_OK;
    if (!fh_parse_flags(&usage, argc, argv, &status)) {
        return status;
    }
    fh_error error;
    fh_arena arena = {0};
    fh_list found = {0};
    fh_level *level = fh_level_parse(
        chosen.path, &(fh_level_source){read_part, &chosen, fh_program_rules()}, &error);
    fh_world *world = level ? fh_world_of(level, &error) : NULL;
    if (world && fh_suggest_guides(world, &arena, &found, &error) &&
        save(&chosen, &arena, &found, &error)) {
        print_guides(found.items, found.count);
    } else {
        status = fh_console_fail(PROGRAM, &error);
    }
    free(found.items);
    fh_arena_free(&arena);
    fh_world_destroy(world);
    fh_level_destroy(level);
    return status;
}
