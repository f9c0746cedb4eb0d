#include "tools/level/import.h"

#include "platform/cli/files.h"
#include "platform/cli/importer.h"
#include "shared/base/limits.h"

#include <stdlib.h>
#include <string.h>

void fh_import_assume(fh_import *import, double scale, fh_up_axis up) {
    import->scale = import->scale > 0 ? import->scale : scale;
    import->up = import->up != FH_UP_USUAL ? import->up : up;
}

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

bool fh_import_file(fh_import *import, const char *path, fh_error *error) {
    fh_editor_format format = fh_editor_format_of(path);
    if (format == FH_FORMAT_NONE) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "%s: only .obj, .gltf, .glb and .map files can be imported", path);
    }
    size_t size = 0;
    char *bytes = fh_read_file(path, FH_MAX_IMPORT_BYTES, &size, error);
    if (!bytes) {
        return false;
    }
    bool is_read = format == FH_FORMAT_MAP ? fh_import_map(import, path, bytes, size, error)
                                           : fh_import_model(import, path, bytes, size, error);
    free(bytes);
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
    return def;
}

void fh_import_free(fh_import *import) {
    void *lists[] = {import->solids.items,  import->guides.items,  import->water.items,
                     import->volumes.items, import->spawns.items,  import->markers.items,
                     import->tallies.items, import->entities.items};
    for (int i = 0; i < FH_COUNT(lists); i++) {
        free(lists[i]);
    }
    fh_arena_free(&import->arena);
}
