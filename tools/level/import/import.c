#include "tools/level/import/import.h"

#include "platform/cli/files.h"
#include "shared/base/limits.h"
#include "shared/base/utf8.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

fh_dvec fh_import_point(const fh_import *import, fh_dvec point) {
    fh_dvec upright = import->up == FH_UP_Z ? (fh_dvec){point.x, point.z, -point.y} : point;
    return fh_dscale(upright, import->scale);
}

bool fh_import_tally(fh_import *import, const char *what, int count, fh_error *error) {
    fh_import_counts *tallies = import->tallies.items;
    for (int i = 0; i < import->tallies.count; i++) {
        if (strcmp(tallies[i].what, what) == 0) {
            tallies[i].count += count;
            return true;
        }
    }
    fh_import_counts first = {what, count};
    return count == 0 || fh_list_push(&import->tallies, &first, error);
}

void fh_import_warn(fh_import *import, const char *place, const char *format, ...) {
    if (import->warning_count++ < FH_MAX_IMPORT_WARNINGS) {
        char text[sizeof(fh_error){0}.message];
        FH_PRINT_ARGUMENTS(text, format);
        fh_log(import->logger, FH_LOG_WARNING, "%s: %s", place, text);
    }
}

const char *fh_import_text(fh_import *import, const char *text, size_t length, size_t limit) {
    char *copy = fh_arena_take(&import->arena, 2 * length + 1, 1);
    if (!copy) {
        return NULL;
    }
    memcpy(copy, text, length);
    if (!fh_is_utf8(copy)) {
        unsigned char *out = (unsigned char *)copy;
        for (size_t i = 0; i < length; i++) {
            unsigned char latin = (unsigned char)text[i];
            if (latin >= 0x80) {
                *out++ = (unsigned char)(0xC0 | latin >> 6);
            }
            *out++ = latin >= 0x80 ? latin & 0xBF : latin;
        }
    }
    if (strlen(copy) > limit) {
        while ((copy[limit] & 0xC0) == 0x80) {
            limit--;
        }
        copy[limit] = '\0';
    }
    return copy;
}

char *fh_read_companion(const char *path, size_t most_bytes, size_t *size, fh_error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        fh_error_set(error, FH_ERROR_IO, "%s: not an ordinary file", path);
        return NULL;
    }
    return fh_read_file(path, most_bytes, size, error);
}

static bool check_format(fh_editor_format format, const char *path, fh_error *error) {
    if (format == FH_FORMAT_BLEND) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "%s: only Blender can read this. There, choose File > Export > glTF 2.0, "
                       "tick Visible Objects, Custom Properties, Apply Modifiers and Loose Edges, "
                       "and use the .glb",
                       path);
    }
    return format != FH_FORMAT_NONE ||
           fh_fail(error, FH_ERROR_INVALID,
                   "%s: only .obj, .gltf, .glb, .fbx and .map files can be imported", path);
}

bool fh_import_file(fh_import *import, const char *path, fh_error *error) {
    fh_editor_format format = fh_editor_format_of(path);
    size_t size = 0;
    char *bytes = check_format(format, path, error)
                      ? fh_read_file(path, FH_MAX_IMPORT_BYTES, &size, error)
                      : NULL;
    if (!bytes) {
        return false;
    }
    bool is_read = false;
    if (format == FH_FORMAT_MAP) {
        is_read = fh_import_map(import, path, bytes, size, error);
    } else if (format == FH_FORMAT_OBJ) {
        is_read = fh_import_obj(import, path, bytes, size, error);
    } else {
        is_read = fh_import_model(import, path, bytes, size, error);
    }
    free(bytes);
    if (import->warning_count > FH_MAX_IMPORT_WARNINGS) {
        fh_log(import->logger, FH_LOG_WARNING, "%s: %d more warnings are not shown", path,
               import->warning_count - FH_MAX_IMPORT_WARNINGS);
    }
    return is_read && (import->solids.count > 0 ||
                       fh_fail(error, FH_ERROR_INVALID, "%s: it holds no solid geometry", path));
}

fh_level_def fh_import_level(const fh_import *import) {
    fh_level_def def = fh_level_defaults();
    def.solids = import->solids.items;
    def.solid_count = import->solids.count;
    def.guides = import->guides.items;
    def.guide_count = import->guides.count;
    def.water = import->water.items;
    def.water_count = import->water.count;
    def.volumes = import->volumes.items;
    def.volume_count = import->volumes.count;
    def.spawns = import->spawns.items;
    def.spawn_count = import->spawns.count;
    def.markers = import->markers.items;
    def.marker_count = import->markers.count;
    def.bodies = import->bodies.items;
    def.body_count = import->bodies.count;
    def.joints = import->joints.items;
    def.joint_count = import->joints.count;
    return def;
}

void fh_import_free(fh_import *import) {
    void *lists[] = {import->solids.items,  import->guides.items,   import->water.items,
                     import->volumes.items, import->spawns.items,   import->markers.items,
                     import->tallies.items, import->entities.items, import->by_name.items,
                     import->by_stem.items, import->bodies.items,   import->joints.items};
    for (int i = 0; i < FH_COUNT(lists); i++) {
        free(lists[i]);
    }
    fh_arena_free(&import->arena);
}
