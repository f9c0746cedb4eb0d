#include "tests/tools/level/editor.h"

#include "platform/cli/files.h"
#include "shared/world/timeline.h"
#include "tools/level/commands.h"
#include "tools/level/import/import.h"
#include "tools/level/import/write.h"

#include <stdlib.h>

const char *fh_quoted(const char *text) {
    char *copy = fh_test_keep(strdup(text));
    for (char *quote = copy; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return copy;
}

const char *fh_brush_with(const char *surface, int x0, int y0, int z0, int x1, int y1, int z1) {
    return fh_test_format(
        "{\n"
        "( %d 0 0 ) ( %d 1 0 ) ( %d 0 1 ) %s\n( %d 0 0 ) ( %d 0 1 ) ( %d 1 0 ) %s\n"
        "( 0 %d 0 ) ( 0 %d 1 ) ( 1 %d 0 ) %s\n( 0 %d 0 ) ( 1 %d 0 ) ( 0 %d 1 ) %s\n"
        "( 0 0 %d ) ( 1 0 %d ) ( 0 1 %d ) %s\n( 0 0 %d ) ( 0 1 %d ) ( 1 0 %d ) %s\n"
        "}\n",
        x0, x0, x0, surface, x1, x1, x1, surface, y0, y0, y0, surface, y1, y1, y1, surface, z0, z0,
        z0, surface, z1, z1, z1, surface);
}

const char *fh_entity_with(const char *pairs, const char *brushes) {
    return fh_test_format("{\n%s\n%s}\n", pairs, brushes);
}

const char *fh_map_with(const char *world_brushes, const char *entities) {
    return fh_test_format("// Game: Foothold\n{\n'classname' 'worldspawn'\n%s%s}\n%s",
                          BRUSH("stone", -240, -240, -48, 240, 240, 0), world_brushes, entities);
}

typedef struct cube {
    float corners[8][3];
    uint16_t indices[36];
} cube;

static const cube unit_cube = {{{-1, -1, -1},
                                {1, -1, -1},
                                {1, 1, -1},
                                {-1, 1, -1},
                                {-1, -1, 1},
                                {1, -1, 1},
                                {1, 1, 1},
                                {-1, 1, 1}},
                               {0, 2, 1, 0, 3, 2, 4, 5, 6, 4, 6, 7, 0, 1, 5, 0, 5, 4,
                                3, 7, 6, 3, 6, 2, 0, 4, 7, 0, 7, 3, 1, 2, 6, 1, 6, 5}};

static const char *scene_text(const char *roots, const char *nodes, const char *uri) {
    return fh_test_format(
        "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[%s]}],'nodes':[%s],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0.2158,0,1]}}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]},"
        "{'primitives':[{'attributes':{'POSITION':0},'indices':1,'material':0}]}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':8,'type':'VEC3'},"
        "{'bufferView':1,'componentType':5123,'count':36,'type':'SCALAR'}],"
        "'bufferViews':[{'buffer':0,'byteLength':96},{'buffer':0,'byteOffset':96,'byteLength':72}],"
        "'buffers':[{%s'byteLength':168}]}",
        roots, nodes, uri);
}

const char *fh_gltf_with(const char *roots, const char *nodes) {
    fh_test_write_bytes("un cub\xC3\xA9.bin", &unit_cube, sizeof unit_cube);
    return scene_text(roots, nodes, "'uri':'un%20cub%C3%A9.bin',");
}

const char *fh_write_glb(const char *name, const char *roots, const char *nodes) {
    const char *json = fh_quoted(fh_test_format("%s   ", scene_text(roots, nodes, "")));
    uint32_t length = (uint32_t)strlen(json) / 4 * 4;
    uint32_t size = 28 + length + (uint32_t)sizeof unit_cube;
    char *bytes = fh_test_keep(malloc(size));
    memcpy(bytes, (uint32_t[]){0x46546C67, 2, size, length, 0x4E4F534A}, 20);
    (void)snprintf(bytes + 20, length + 1, "%.*s", (int)length, json);
    memcpy(bytes + 20 + length, (uint32_t[]){sizeof unit_cube, 0x004E4942}, 8);
    memcpy(bytes + 28 + length, &unit_cube, sizeof unit_cube);
    return fh_test_write_bytes(name, bytes, size);
}

const char *fh_obj_box(double x0, double y0, double z0, double x1, double y1, double z1) {
    const char *text = "";
    for (int i = 0; i < 8; i++) {
        const float *corner = unit_cube.corners[i];
        text = fh_test_format("%sv %g %g %g\n", text, corner[0] < 0 ? x0 : x1,
                              corner[1] < 0 ? y0 : y1, corner[2] < 0 ? z0 : z1);
    }
    for (const uint16_t *at = unit_cube.indices; at < unit_cube.indices + 36; at += 3) {
        text = fh_test_format("%sf %d %d %d\n", text, at[0] - 8, at[1] - 8, at[2] - 8);
    }
    return text;
}

static fh_imported latest;

static void note(void *user, fh_log_level level, const char *message) {
    (void)user;
    (void)level;
    size_t used = strlen(latest.said);
    (void)snprintf(latest.said + used, sizeof latest.said - used, "%s\n", message);
}

const fh_imported *fh_import_path(const char *path) {
    fh_world_destroy(latest.world);
    latest = (fh_imported){0};
    fh_error error;
    fh_import import = {.logger = {note}};
    cr_assert(fh_import_file(&import, path, &error), "%s", error.message);
    const fh_import_counts *tallies = import.tallies.items;
    for (int i = 0; i < import.tallies.count; i++) {
        fh_log(import.logger, FH_LOG_INFO, "%s: %d", tallies[i].what, tallies[i].count);
    }
    fh_level_def def = fh_import_level(&import);
    size_t size = 0;
    char *text = fh_test_keep(fh_level_text(&def, NULL, &size, &error));
    fh_import_free(&import);
    fh_level *level = fh_load_level(fh_test_write_bytes("imported.json", text, size), &error);
    cr_assert_not_null(level, "%s", error.message);
    latest.world = fh_world_of(level, NULL);
    latest.level = fh_level_cooked(level);
    fh_level_destroy(level);
    return &latest;
}

const char *fh_refusal_of(const char *path) {
    fh_error error;
    fh_import import = {0};
    cr_assert_not(fh_import_file(&import, path, &error), "%s was imported", path);
    fh_import_free(&import);
    fh_assert_contains(error.message, path);
    return fh_test_format("%s", error.message);
}

double fh_top_at(const fh_imported *imported, double x, double z) {
    fh_hit hit;
    return fh_world_ray(imported->world, fh_point_at(x, 50, z), fh_vec(0, -100, 0), FH_ALL_LAYERS,
                        &hit)
               ? fh_metres(hit.point.y)
               : NAN;
}

const fh_solid *fh_solid_named(const fh_imported *imported, const char *name) {
    fh_solid_id id = fh_world_find_solid(imported->world, name);
    cr_assert_gt(id, 0, "no solid is named %s", name);
    return &imported->level->solids[id - 1];
}
