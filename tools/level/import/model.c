/* What the nodes of an OBJ, glTF or GLB file mean in a level. */
#include "shared/base/limits.h"
#include "shared/base/suggest.h"
#include "tools/level/import/import.h"
#include "tools/level/import/model_source.h"

#include <assert.h>
#include <assimp/material.h>
#include <assimp/scene.h>
#include <ctype.h>
#include <string.h>
#include <strings.h>

/* The words that mark a node: at the end of its name, as in "Stairs-guide", or in its custom
 * property "foothold". */
typedef struct node_marks {
    bool has_kind;
    fh_import_kind kind;
    unsigned traits;
} node_marks;

#define SEPARATORS " ,[]\""

static const struct {
    const char *word;
    node_marks marks;
    bool stands_alone; /* a node with just this name is marked too */
} known[] = {
    {"guide", {true, FH_IMPORT_GUIDE}, true},     {"spawn", {true, FH_IMPORT_SPAWN}, true},
    {"water", {true, FH_IMPORT_WATER}, true},     {"platform", {true, FH_IMPORT_PLATFORM}},
    {"volume", {true, FH_IMPORT_VOLUME}},         {"marker", {true, FH_IMPORT_MARKER}},
    {"solid", {true, FH_IMPORT_SOLID}},           {"ignore", {true, FH_IMPORT_IGNORED}},
    {"noimp", {true, FH_IMPORT_IGNORED}},         {"visual", {.traits = FH_VISUAL_ONLY}},
    {"collision", {.traits = FH_COLLISION_ONLY}}, {"colonly", {.traits = FH_COLLISION_ONLY}},
    {"nomantle", {.traits = FH_NO_MANTLE}},
};

static bool apply_mark(const char *word, size_t length, bool is_alone, node_marks *marks) {
    for (int i = 0; i < FH_COUNT(known); i++) {
        if (strlen(known[i].word) == length && strncasecmp(known[i].word, word, length) == 0 &&
            (!is_alone || known[i].stands_alone)) {
            marks->kind = known[i].marks.has_kind ? known[i].marks.kind : marks->kind;
            marks->has_kind = marks->has_kind || known[i].marks.has_kind;
            marks->traits |= known[i].marks.traits;
            return true;
        }
    }
    return false;
}

/* Takes the marks off the name, in place. A number such as Blender's ".001" stays. */
static node_marks marks_from_name(char *name) {
    char *number = name + strlen(name);
    while (number > name && isdigit((unsigned char)number[-1])) {
        number--;
    }
    number -= *number && number > name && strchr("._ ", number[-1]);
    node_marks marks = {0};
    char *end = number;
    for (char *dash = end; dash > name;) {
        if (*--dash == '-') {
            if (!apply_mark(dash + 1, (size_t)(end - dash - 1), false, &marks)) {
                break;
            }
            end = dash;
        }
    }
    if (end == number) {
        (void)apply_mark(name, (size_t)(end - name), true, &marks);
    }
    memmove(end, number, strlen(number) + 1);
    return marks;
}

/* Adds to `marks`. An unknown word is an error. */
static bool marks_from_words(const char *words, node_marks *marks, fh_error *error) {
    for (words += strspn(words, SEPARATORS); *words; words += strspn(words, SEPARATORS)) {
        size_t length = strcspn(words, SEPARATORS);
        if (!apply_mark(words, length, false, marks)) {
            char word[32];
            (void)snprintf(word, sizeof word, "%.*s", (int)length, words);
            fh_suggestion nearest = fh_suggest_for(word);
            for (int i = 0; i < FH_COUNT(known); i++) {
                fh_suggest(&nearest, known[i].word);
            }
            return fh_fail(error, FH_ERROR_INVALID, "unknown word \"%s\" in \"foothold\"%s", word,
                           nearest.hint);
        }
        words += length;
    }
    return true;
}

typedef struct converter {
    fh_import *import;
    const fh_model *model;
    const char *path;
    fh_error *error;
} converter;

/* In doubles, so that a node far from the origin keeps its shape. */
typedef struct transform {
    fh_transform basis; /* only its axes, which may be scaled */
    fh_dvec offset;
} transform;

/* What a node takes over from its parent. */
typedef struct context {
    transform to_file;
    unsigned traits;
    fh_level_entity *owner; /* a marked ancestor, which gets the meshes below it */
} context;

static fh_dvec apply(const transform *by, fh_dvec point) {
    return fh_dadd(by->offset, fh_transform_turn(&by->basis, point));
}

static transform combine(const transform *parent, const struct aiMatrix4x4 *m) {
    const fh_dvec columns[] = {{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}};
    transform combined = {.offset = apply(parent, (fh_dvec){m->a4, m->b4, m->c4})};
    for (int i = 0; i < 3; i++) {
        combined.basis.axes[i] = fh_transform_turn(&parent->basis, columns[i]);
    }
    return combined;
}

static fh_dvec to_level(const converter *c, const context *here, fh_dvec local) {
    return fh_import_point(c->import, apply(&here->to_file, local));
}

/* glTF's colours are linear, and an MTL file's are as shown. */
static uint32_t color_byte(float value, bool is_linear) {
    double share = fmin(fmax(value, 0), 1);
    if (is_linear) {
        share = share <= 0.0031308 ? 12.92 * share : 1.055 * pow(share, 1 / 2.4) - 0.055;
    }
    return (uint32_t)lround(255 * share);
}

static uint32_t color_of(const converter *c, const struct aiMesh *mesh) {
    const struct aiScene *scene = c->model->scene;
    uint32_t usual = fh_solid_defaults(FH_SHAPE_MESH).color;
    bool is_gltf = c->model->json != NULL;
    /* Assimp gives a glTF mesh that has no material one more of its own, which comes last. */
    if (mesh->mMaterialIndex + is_gltf >= scene->mNumMaterials) {
        return usual;
    }
    const struct aiMaterial *material = scene->mMaterials[mesh->mMaterialIndex];
    struct aiColor4D base;
    struct aiString name = {0};
    (void)aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 ||
        aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &base) != aiReturn_SUCCESS) {
        return usual;
    }
    uint32_t color = color_byte(base.r, is_gltf) << 16 | color_byte(base.g, is_gltf) << 8 |
                     color_byte(base.b, is_gltf);
    bool is_textured = aiGetMaterialTextureCount(material, aiTextureType_DIFFUSE) > 0;
    return is_textured && color == 0xFFFFFF ? usual : color;
}

static bool weld_face(const converter *c, const context *here, const struct aiMesh *mesh,
                      const struct aiFace *face, fh_welder *welder) {
    unsigned count = face->mNumIndices;
    if (count < 3) {
        return fh_import_tally(c->import, "points and lines, skipped", 1, c->error);
    }
    assert(count <= FH_MAX_FACE_CORNERS);
    const fh_dvec *axes = here->to_file.basis.axes;
    bool is_mirrored = fh_ddot(axes[0], fh_dcross(axes[1], axes[2])) < 0;
    fh_dvec corners[FH_MAX_FACE_CORNERS];
    for (unsigned k = 0; k < count; k++) {
        unsigned index = face->mIndices[is_mirrored ? count - 1 - k : k];
        if (!mesh->mVertices || index >= mesh->mNumVertices) {
            return fh_fail(c->error, FH_ERROR_INVALID, "a face names a vertex that is not there");
        }
        struct aiVector3D vertex = mesh->mVertices[index];
        corners[k] = to_level(c, here, (fh_dvec){vertex.x, vertex.y, vertex.z});
    }
    return fh_weld_polygon(welder, corners, (int)count, c->error);
}

static bool add_mesh(const converter *c, const context *here, const struct aiMesh *mesh,
                     fh_level_entity *entity) {
    fh_welder welder = {0};
    bool ok = true;
    for (unsigned i = 0; ok && i < mesh->mNumFaces; i++) {
        ok = weld_face(c, here, mesh, &mesh->mFaces[i], &welder);
    }
    ok = ok &&
         fh_import_add_piece(c->import, entity, &welder, color_of(c, mesh), here->traits, c->error);
    fh_welder_free(&welder);
    return ok;
}

/* Editors draw an empty node as a cube from -1 to 1. Four triangles reach all its corners. */
static bool add_cube(const converter *c, const context *here, fh_level_entity *entity) {
    fh_welder welder = {0};
    bool ok = true;
    for (int i = 0; ok && i < 4; i++) {
        double y = i & 1 ? 1 : -1;
        double side = i & 2 ? 1 : -1;
        ok = fh_weld_triangle(&welder, to_level(c, here, (fh_dvec){-1, y, -1}),
                              to_level(c, here, (fh_dvec){1, y, 1}),
                              to_level(c, here, (fh_dvec){side, y, -side}), c->error);
    }
    ok = ok && fh_import_add_piece(c->import, entity, &welder, 0, 0, c->error);
    fh_welder_free(&welder);
    return ok;
}

static bool read_extras(const converter *c, fh_json node, fh_level_entity *entity) {
    fh_json extras = fh_json_get(node, "extras");
    if (fh_json_type_of(extras) != FH_JSON_OBJECT) {
        return true;
    }
    int count = fh_json_count(extras);
    if (count > FH_MAX_NODE_PROPERTIES) {
        return fh_fail(c->error, FH_ERROR_LIMIT, "past the limit of %d custom properties",
                       FH_MAX_NODE_PROPERTIES);
    }
    entity->properties =
        fh_arena_take(&c->import->arena, (size_t)count, sizeof *entity->properties);
    fh_json_each (value, extras) {
        bool is_json = fh_json_type_of(value) != FH_JSON_TEXT;
        const char *text = is_json ? fh_json_print(value) : fh_json_text(value, SIZE_MAX, "");
        fh_property property = {fh_arena_text(&c->import->arena, fh_json_key(value)),
                                fh_arena_text(&c->import->arena, text), is_json};
        if (!entity->properties || !property.key || !property.value) {
            return fh_fail_memory(c->error);
        }
        entity->properties[entity->property_count++] = property;
    }
    return true;
}

/* Its name, properties, place and marks. */
static bool describe(const converter *c, const struct aiNode *node, fh_json json,
                     const context *here, fh_level_entity *entity, node_marks *marks) {
    char name[sizeof node->mName.data];
    memcpy(name, node->mName.data, sizeof name);
    name[sizeof name - 1] = '\0';
    *marks = marks_from_name(name);
    entity->name = fh_import_text(c->import, name, strlen(name), FH_MAX_LABEL_BYTES);
    if (!entity->name) {
        return fh_fail_memory(c->error);
    }
    /* An OBJ file has no transforms, so its objects are wherever their meshes are. */
    entity->has_position = c->model->json != NULL;
    entity->position = to_level(c, here, (fh_dvec){0});
    fh_dvec north = c->import->up == FH_UP_Z ? (fh_dvec){0, 1, 0} : (fh_dvec){0, 0, -1};
    fh_dvec facing = fh_dunit(fh_dsub(to_level(c, here, north), entity->position));
    entity->yaw = isfinite(fh_dlength(facing)) ? fh_yaw_of(fh_dvec_narrow(facing)) : 0;
    if (!read_extras(c, json, entity)) {
        return false;
    }
    const char *words = fh_property_text(entity, "foothold");
    return !words || marks_from_words(words, marks, c->error);
}

static bool add_shapes(const converter *c, const struct aiNode *node, const context *here,
                       fh_level_entity *entity) {
    bool is_empty = node->mNumMeshes == 0 && node->mNumChildren == 0;
    fh_import_kind kind = entity->kind;
    if (is_empty &&
        (kind == FH_IMPORT_GUIDE || kind == FH_IMPORT_WATER || kind == FH_IMPORT_VOLUME)) {
        return add_cube(c, here, entity);
    }
    if (is_empty && kind == FH_IMPORT_SOLID && c->model->json) {
        entity->kind = FH_IMPORT_MARKER;
    }
    const struct aiScene *scene = c->model->scene;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= scene->mNumMeshes) {
            return fh_fail(c->error, FH_ERROR_INVALID, "it names a mesh that is not there");
        }
        if (!add_mesh(c, here, scene->mMeshes[node->mMeshes[i]],
                      here->owner ? here->owner : entity)) {
            return false;
        }
    }
    return true;
}

static bool add_node(const converter *c, const struct aiNode *node, fh_json json, context here);

/* Assimp keeps a glTF node's children in their order. */
static bool add_children(const converter *c, const struct aiNode *node, fh_json indices,
                         const context *here) {
    fh_json index = fh_json_first(indices);
    for (unsigned i = 0; i < node->mNumChildren; i++, index = fh_json_next(index)) {
        int at = fh_json_int(index, 0, c->model->node_count - 1, -1);
        if (!add_node(c, node->mChildren[i], at >= 0 ? c->model->nodes[at] : index, *here)) {
            return false;
        }
    }
    return true;
}

static bool add_node(const converter *c, const struct aiNode *node, fh_json json, context here) {
    here.to_file = combine(&here.to_file, &node->mTransformation);
    fh_level_entity *entity = fh_import_add_entity(c->import, c->error, "%.150s: node \"%.80s\"",
                                                   c->path, node->mName.data);
    if (!entity) {
        return false;
    }
    node_marks marks;
    bool ok = describe(c, node, json, &here, entity, &marks);
    if (ok && marks.has_kind) {
        entity->kind = marks.kind;
        here.owner = marks.kind == FH_IMPORT_SOLID ? NULL : entity;
    }
    if (ok && entity->kind == FH_IMPORT_IGNORED) {
        return fh_import_tally(c->import, "nodes marked as ignored, skipped", 1, c->error);
    }
    here.traits |= ok ? marks.traits : 0;
    if (!ok || !add_shapes(c, node, &here, entity)) {
        fh_error_prefix(c->error, "%s", entity->place);
        return false;
    }
    return add_children(c, node, fh_json_get(json, "children"), &here);
}

/* Every instance counts. */
static uint64_t count_faces(const struct aiScene *scene, const struct aiNode *node) {
    uint64_t count = 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        count +=
            node->mMeshes[i] < scene->mNumMeshes ? scene->mMeshes[node->mMeshes[i]]->mNumFaces : 0;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        count += count_faces(scene, node->mChildren[i]);
    }
    return count;
}

/* Assimp adds a root of its own, except to a glTF scene that has just one. */
static bool add_scene(const converter *c) {
    const fh_model *model = c->model;
    const struct aiNode *root = model->scene->mRootNode;
    if (count_faces(model->scene, root) > FH_MAX_TRIANGLES) {
        return fh_fail(c->error, FH_ERROR_LIMIT, "%s: past the limit of %d triangles", c->path,
                       FH_MAX_TRIANGLES);
    }
    context top = {.to_file.basis = fh_world_transform};
    if (fh_json_count(model->roots) != 1) {
        return add_children(c, root, model->roots, &top);
    }
    int index = fh_json_int(fh_json_first(model->roots), 0, model->node_count - 1, 0);
    return add_node(c, root, model->nodes[index], top);
}

bool fh_import_model(fh_import *import, const char *path, char *bytes, size_t size,
                     fh_error *error) {
    import->scale = import->scale > 0 ? import->scale : 1;
    import->up = import->up != FH_UP_USUAL ? import->up : FH_UP_Y;
    fh_model model = {0};
    converter c = {import, &model, path, error};
    bool ok = fh_model_open(&model, path, bytes, size, import->logger, error) && add_scene(&c) &&
              (!model.json || fh_json_ok(model.json, error));
    fh_model_close(&model);
    return ok && fh_import_entities(import, error);
}
