/* The JSON of a glTF or GLB file: finding it, checking it, and reading what assimp drops. */
#include "shared/base/limits.h"
#include "shared/base/utf8.h"
#include "tools/level/import/model_source.h"

#include <fnmatch.h>
#include <limits.h>
#include <string.h>

enum { GLB_HEADER_BYTES = 20 };

static size_t word_at(const char *bytes, size_t offset) {
    const unsigned char *at = (const unsigned char *)bytes + offset;
    return at[0] | (size_t)at[1] << 8 | (size_t)at[2] << 16 | (size_t)at[3] << 24;
}

static bool find_json(const char **bytes, size_t *size, fh_error *error) {
    if (*size < 4 || memcmp(*bytes, "glTF", 4) != 0) {
        const char *start = *bytes + fh_bom_length(*bytes, *size);
        return start[strspn(start, " \t\r\n")] == '{' || fh_is_utf16(*bytes, *size) ||
               fh_fail(error, FH_ERROR_INVALID, "the file is %s",
                       *size ? "neither glTF nor GLB" : "empty");
    }
    if (*size < GLB_HEADER_BYTES || word_at(*bytes, 8) > *size) {
        return fh_fail(error, FH_ERROR_INVALID, "the file is cut short, at %zu bytes", *size);
    }
    if (word_at(*bytes, 4) != 2) {
        return fh_fail(error, FH_ERROR_INVALID, "only version 2 of GLB can be read");
    }
    size_t length = word_at(*bytes, 12);
    if (memcmp(*bytes + 16, "JSON", 4) != 0 || length > *size - GLB_HEADER_BYTES) {
        return fh_fail(error, FH_ERROR_INVALID, "the file's header is damaged");
    }
    *bytes += GLB_HEADER_BYTES;
    *size = strnlen(*bytes, length);
    return true;
}

static fh_json any_list(fh_json object, const char *key) {
    return fh_json_list(fh_json_get(object, key), 0, INT_MAX);
}

/* Each node may be met once, which rules out cycles, and trees that double at every level. */
static void check_tree(const fh_model *model, fh_json children, bool *is_met, int depth) {
    fh_json_each (child, children) {
        int index = fh_json_int(child, 0, model->node_count - 1, -1);
        if (index < 0) {
            return;
        }
        if (is_met[index]) {
            fh_json_fail(child, "node %d is in the scene twice, or inside itself", index);
        } else if (depth == FH_MAX_NODE_DEPTH) {
            fh_json_fail(child, "past the limit of %d nodes inside each other", FH_MAX_NODE_DEPTH);
        }
        is_met[index] = true;
        check_tree(model, any_list(model->nodes[index], "children"), is_met, depth + 1);
    }
}

static void find_roots(fh_model *model, fh_json root) {
    fh_json scenes = fh_json_list(fh_json_need(root, "scenes"), 1, INT_MAX);
    fh_json scene = fh_json_first(scenes);
    int chosen = fh_json_int(fh_json_get(root, "scene"), 0, fh_json_count(scenes) - 1, 0);
    for (; chosen > 0; chosen--) {
        scene = fh_json_next(scene);
    }
    model->roots = fh_json_list(fh_json_need(scene, "nodes"), 1, INT_MAX);
}

/* Draco is decoded. The others change only how a surface looks, or what lights it. */
static bool is_understood(const char *extension) {
    static const char *const patterns[] = {"KHR_draco_mesh_compression", "*_materials_*",
                                           "*_texture_*", "*_lights_*", "KHR_xmp*"};
    for (int i = 0; i < FH_COUNT(patterns); i++) {
        if (fnmatch(patterns[i], extension, 0) == 0) {
            return true;
        }
    }
    return false;
}

/* Assimp would read these without a word, and wrongly. */
static void check_extensions(fh_json root) {
    static const char *const unread[] = {"EXT_meshopt_compression", "KHR_meshopt_compression",
                                         "KHR_mesh_quantization", "EXT_mesh_gpu_instancing"};
    fh_json_each (used, any_list(root, "extensionsUsed")) {
        for (int i = 0; i < FH_COUNT(unread); i++) {
            if (strcmp(fh_json_text(used, SIZE_MAX, ""), unread[i]) == 0) {
                fh_json_fail(used, "%s cannot be read; export the file without it", unread[i]);
            }
        }
    }
    fh_json_each (required, any_list(root, "extensionsRequired")) {
        const char *name = fh_json_text(required, SIZE_MAX, "");
        if (!is_understood(name)) {
            fh_json_fail(required,
                         "%.60s is required, but cannot be read; export the file without it", name);
        }
    }
}

/* A list whose items are then found by their index. */
static fh_json *index_list(fh_json root, const char *key, int *count) {
    fh_json list = any_list(root, key);
    fh_json *items = fh_json_memory(root, (size_t)fh_json_count(list), sizeof *items);
    fh_json_each (item, list) {
        items[(*count)++] = item;
    }
    return items;
}

bool fh_gltf_prepare(fh_model *model, const char *path, const char *bytes, size_t size,
                     fh_error *error) {
    if (!find_json(&bytes, &size, error)) {
        fh_error_prefix(error, "%s", path);
        return false;
    }
    model->json = fh_json_parse(path, bytes, size, error);
    if (!model->json) {
        return false;
    }
    fh_json root = fh_json_root(model->json);
    fh_json version = fh_json_need(fh_json_need(root, "asset"), "version");
    if (*fh_json_text(version, SIZE_MAX, "2") != '2') {
        fh_json_fail(version, "only version 2 of glTF can be read");
    }
    check_extensions(root);
    fh_json_each (accessor, any_list(root, "accessors")) {
        fh_json count = fh_json_get(accessor, "count");
        if (fh_json_int(count, 0, INT_MAX, 0) > 3 * FH_MAX_TRIANGLES) {
            fh_json_fail(count, "past the limit of %d triangles", FH_MAX_TRIANGLES);
        }
    }
    model->nodes = index_list(root, "nodes", &model->node_count);
    model->meshes = index_list(root, "meshes", &model->mesh_count);
    bool *is_met = fh_json_memory(root, (size_t)model->node_count, sizeof *is_met);
    find_roots(model, root);
    check_tree(model, model->roots, is_met, 0);
    return fh_json_ok(model->json, error);
}

bool fh_gltf_properties(fh_import *import, fh_json node, fh_level_entity *entity, fh_error *error) {
    fh_json extras = fh_json_get(node, "extras");
    if (fh_json_type_of(extras) != FH_JSON_OBJECT) {
        return true;
    }
    int count = fh_json_count(extras);
    if (count > FH_MAX_NODE_PROPERTIES) {
        return fh_fail(error, FH_ERROR_LIMIT, "past the limit of %d custom properties",
                       FH_MAX_NODE_PROPERTIES);
    }
    entity->properties = fh_arena_take(&import->arena, (size_t)count, sizeof *entity->properties);
    fh_json_each (value, extras) {
        bool is_json = fh_json_type_of(value) != FH_JSON_TEXT;
        const char *text = is_json ? fh_json_print(value) : fh_json_text(value, SIZE_MAX, "");
        fh_property property = {fh_arena_text(&import->arena, fh_json_key(value)),
                                fh_arena_text(&import->arena, text), is_json};
        if (!entity->properties || !property.key || !property.value) {
            return fh_fail_memory(error);
        }
        entity->properties[entity->property_count++] = property;
    }
    return true;
}

fh_json fh_gltf_weights(const fh_model *model, fh_json node) {
    fh_json own = any_list(node, "weights");
    int mesh = fh_json_int(fh_json_get(node, "mesh"), 0, model->mesh_count - 1, -1);
    return fh_json_has(own) || mesh < 0 ? own : any_list(model->meshes[mesh], "weights");
}
