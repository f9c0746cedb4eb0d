/* The JSON of a glTF or GLB file: finding it, and checking its sizes and its tree of nodes. */
#include "shared/base/limits.h"
#include "shared/base/utf8.h"
#include "tools/level/import/model_source.h"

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
    fh_json nodes = any_list(root, "nodes");
    size_t count = (size_t)fh_json_count(nodes);
    model->nodes = fh_json_memory(root, count, sizeof *model->nodes);
    bool *is_met = fh_json_memory(root, count, sizeof *is_met);
    fh_json_each (node, nodes) {
        model->nodes[model->node_count++] = node;
    }
    find_roots(model, root);
    check_tree(model, model->roots, is_met, 0);
    return fh_json_ok(model->json, error);
}
