/* What the nodes of a glTF, GLB or FBX file mean in a level. */
#include "shared/base/limits.h"
#include "tools/level/import/model_source.h"
#include "tools/level/import/objects.h"

#include <assimp/material.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_WEIGHT 1e6

typedef struct converter {
    fh_import *import;
    const fh_model *model;
    const char *path;
    fh_error *error;
    bool is_z_up; /* inside a node */
} converter;

/* In doubles, so that a node far from the origin keeps its shape. */
typedef struct transform {
    fh_transform basis; /* only its axes, which may be scaled */
    fh_dvec offset;
} transform;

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

/* A node, as it is being read. */
typedef struct visit {
    const struct aiNode *node;
    fh_json json;
    transform to_file;
    fh_level_entity *entity;
} visit;

static fh_dvec to_level(const converter *c, const visit *here, fh_dvec local) {
    return fh_import_point(c->import, apply(&here->to_file, local));
}

/* ---- Meshes ---- */

static uint32_t color_of(const converter *c, const struct aiMesh *mesh) {
    const struct aiScene *scene = c->model->scene;
    uint32_t usual = fh_solid_defaults(FH_SHAPE_MESH).color;
    /* Assimp gives a glTF mesh that has no material one more of its own, which comes last. */
    if (mesh->mMaterialIndex + (c->model->json != NULL) >= scene->mNumMaterials) {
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
    return fh_material_color((double[]){base.r, base.g, base.b}, true,
                             aiGetMaterialTextureCount(material, aiTextureType_DIFFUSE) > 0);
}

static fh_dvec widened(struct aiVector3D v) {
    return (fh_dvec){v.x, v.y, v.z};
}

/* The vertices in the level, with the morph targets at the weights that the file gives them. */
static fh_dvec *place_vertices(const converter *c, const visit *here, const struct aiMesh *mesh) {
    unsigned count = mesh->mVertices ? mesh->mNumVertices : 0;
    fh_dvec *vertices = fh_allocate(((size_t)count + 1) * sizeof *vertices, c->error);
    if (!vertices) {
        return NULL;
    }
    fh_json weights = c->model->json ? fh_gltf_weights(c->model, here->json) : here->json;
    fh_json item = fh_json_first(weights);
    for (unsigned t = 0; t < mesh->mNumAnimMeshes; t++, item = fh_json_next(item)) {
        const struct aiAnimMesh *target = mesh->mAnimMeshes[t];
        double weight = fh_json_number(item, -LARGEST_WEIGHT, LARGEST_WEIGHT, 0);
        bool applies = weight != 0 && target->mVertices && target->mNumVertices == count;
        for (unsigned i = 0; applies && i < count; i++) {
            fh_dvec shift = fh_dsub(widened(target->mVertices[i]), widened(mesh->mVertices[i]));
            vertices[i] = fh_dadd_scaled(vertices[i], shift, weight);
        }
    }
    for (unsigned i = 0; i < count; i++) {
        vertices[i] = to_level(c, here, fh_dadd(widened(mesh->mVertices[i]), vertices[i]));
    }
    return vertices;
}

static bool weld_face(const converter *c, const visit *here, const struct aiMesh *mesh,
                      const fh_dvec *vertices, const struct aiFace *face, fh_welder *welder) {
    unsigned count = face->mNumIndices;
    if (count > FH_MAX_FACE_CORNERS) {
        return fh_fail(c->error, FH_ERROR_LIMIT, "a face is past the limit of %d corners",
                       FH_MAX_FACE_CORNERS);
    }
    const fh_dvec *axes = here->to_file.basis.axes;
    bool is_mirrored = fh_ddot(axes[0], fh_dcross(axes[1], axes[2])) < 0;
    fh_dvec corners[FH_MAX_FACE_CORNERS];
    for (unsigned k = 0; k < count; k++) {
        unsigned index = face->mIndices[is_mirrored ? count - 1 - k : k];
        if (!mesh->mVertices || index >= mesh->mNumVertices) {
            return fh_fail(c->error, FH_ERROR_INVALID, "a face names a vertex that is not there");
        }
        corners[k] = vertices[index];
    }
    if (count < 2) {
        return fh_import_tally(c->import, "points, skipped", 1, c->error);
    }
    return count == 2 ? fh_weld_line(welder, corners[0], corners[1], c->error)
                      : fh_weld_polygon(welder, corners, (int)count, c->error);
}

static bool weld_mesh(const converter *c, const visit *here, const struct aiMesh *mesh,
                      fh_welder *faces, fh_welder *lines) {
    if (mesh->mNumBones > 0 || (mesh->mNumAnimMeshes > 0 && !c->model->json)) {
        fh_import_warn(c->import, here->entity->place,
                       "its %s ignored, so it has the shape that it was modelled in",
                       mesh->mNumBones > 0 ? "skin is" : "blend shapes are");
    }
    fh_dvec *vertices = place_vertices(c, here, mesh);
    bool ok = vertices != NULL;
    for (unsigned i = 0; ok && i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        ok = weld_face(c, here, mesh, vertices, face, face->mNumIndices == 2 ? lines : faces);
    }
    free(vertices);
    return ok;
}

/* Meshes in a row that have one colour become one piece. */
static bool add_meshes(const converter *c, const visit *here) {
    struct aiMesh *const *meshes = c->model->scene->mMeshes;
    const struct aiNode *node = here->node;
    fh_level_entity *entity = here->entity;
    fh_welder faces = {0};
    fh_welder lines = {0};
    bool ok = true;
    for (unsigned i = 0; ok && i < node->mNumMeshes; i++) {
        uint32_t color = color_of(c, meshes[node->mMeshes[i]]);
        ok = weld_mesh(c, here, meshes[node->mMeshes[i]], &faces, &lines);
        if (ok &&
            (i + 1 == node->mNumMeshes || color_of(c, meshes[node->mMeshes[i + 1]]) != color)) {
            ok = fh_import_add_piece(c->import, entity, &faces, color, entity->traits, c->error);
            fh_welder_free(&faces);
            faces = (fh_welder){0};
        }
    }
    ok = ok && fh_join_lines(&lines, &c->import->arena, &entity->curves, c->error);
    fh_welder_free(&faces);
    fh_welder_free(&lines);
    return ok;
}

/* Editors draw an empty node as a cube from -1 to 1. Four triangles reach all its corners. */
static bool add_cube(const converter *c, const visit *here) {
    fh_welder welder = {0};
    bool ok = true;
    for (int i = 0; ok && i < 4; i++) {
        double y = i & 1 ? 1 : -1;
        double side = i & 2 ? 1 : -1;
        ok = fh_weld_triangle(&welder, to_level(c, here, (fh_dvec){-1, y, -1}),
                              to_level(c, here, (fh_dvec){1, y, 1}),
                              to_level(c, here, (fh_dvec){side, y, -side}), c->error);
    }
    ok = ok && fh_import_add_piece(c->import, here->entity, &welder, 0, 0, c->error);
    fh_welder_free(&welder);
    return ok;
}

/* ---- Nodes ---- */

static bool is_empty(const struct aiNode *node) {
    bool has_mesh = node->mNumMeshes > 0;
    for (unsigned i = 0; !has_mesh && i < node->mNumChildren; i++) {
        has_mesh = !is_empty(node->mChildren[i]);
    }
    return !has_mesh;
}

static void place_entity(const converter *c, const visit *here) {
    fh_level_entity *entity = here->entity;
    entity->has_position = true;
    entity->position = to_level(c, here, (fh_dvec){0});
    fh_dvec axes[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = fh_import_point(c->import, here->to_file.basis.axes[i]);
    }
    bool is_z_up = c->is_z_up;
    fh_dvec facing = fh_dunit(is_z_up ? axes[1] : fh_dscale(axes[2], -1));
    entity->yaw = isfinite(fh_dlength(facing)) ? fh_yaw_of(fh_dvec_narrow(facing)) : 0;
    const fh_dvec own[] = {fh_dunit(axes[0]), facing, fh_dunit(axes[is_z_up ? 2 : 1])};
    if (fabs(fh_ddot(own[0], fh_dcross(own[1], own[2]))) > 0.1) {
        memcpy(entity->axes, own, sizeof own);
    }
    double size = fh_dlength(axes[0]);
    entity->may_be_lost_curve = is_empty(here->node) &&
                                fabs(fh_dlength(axes[1]) - size) < size / 1000 &&
                                fabs(fh_dlength(axes[2]) - size) < size / 1000;
}

static bool add_shapes(const converter *c, const visit *here) {
    fh_level_entity *entity = here->entity;
    if (entity->kind == FH_IMPORT_IGNORED) {
        return true;
    }
    if (!is_empty(here->node)) {
        return add_meshes(c, here);
    }
    if (entity->kind == FH_IMPORT_SOLID && here->node->mNumChildren == 0) {
        bool is_place = c->model->json || fh_fbx_is_empty(here->node);
        entity->kind = is_place ? FH_IMPORT_MARKER : FH_IMPORT_IGNORED;
    }
    return !(fh_entity_is_region(entity) || entity->kind == FH_IMPORT_BODY) || add_cube(c, here);
}

static bool add_node(const converter *c, const struct aiNode *node, fh_json json,
                     const visit *parent);

/* Assimp keeps a glTF node's children in their order. */
static bool add_children(const converter *c, fh_json indices, const visit *parent) {
    fh_json index = fh_json_first(indices);
    for (unsigned i = 0; i < parent->node->mNumChildren; i++, index = fh_json_next(index)) {
        int at = fh_json_int(index, 0, c->model->node_count - 1, -1);
        if (!add_node(c, parent->node->mChildren[i], at >= 0 ? c->model->nodes[at] : index,
                      parent)) {
            return false;
        }
    }
    return true;
}

static bool add_node(const converter *c, const struct aiNode *node, fh_json json,
                     const visit *parent) {
    const char *name = node->mName.data;
    visit here = {
        node, json, combine(&parent->to_file, &node->mTransformation),
        fh_import_add_entity(c->import, c->error, "%.150s: node \"%.80s\"", c->path, name)};
    if (!here.entity) {
        return false;
    }
    here.entity->parent = parent->entity;
    place_entity(c, &here);
    bool has_children = true;
    bool ok = c->model->json ? fh_gltf_properties(c->import, json, here.entity, c->error)
                             : fh_fbx_properties(c->import, node, here.entity, c->error);
    if (!ok ||
        !fh_mark_object(c->import, here.entity, name, is_empty(node), &has_children, c->error) ||
        !add_shapes(c, &here)) {
        fh_error_prefix(c->error, "%s", here.entity->place);
        return false;
    }
    return !has_children || add_children(c, fh_json_get(json, "children"), &here);
}

/* Every instance of a mesh counts. */
static bool check_tree(const converter *c, const struct aiNode *node, int depth, uint64_t *faces) {
    const struct aiScene *scene = c->model->scene;
    if (depth > FH_MAX_NODE_DEPTH) {
        return fh_fail(c->error, FH_ERROR_LIMIT, "%s: past the limit of %d nodes inside each other",
                       c->path, FH_MAX_NODE_DEPTH);
    }
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= scene->mNumMeshes) {
            return fh_fail(c->error, FH_ERROR_INVALID, "%s: a node names a mesh that is not there",
                           c->path);
        }
        *faces += scene->mMeshes[node->mMeshes[i]]->mNumFaces;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        if (!check_tree(c, node->mChildren[i], depth + 1, faces)) {
            return false;
        }
    }
    return *faces <= FH_MAX_TRIANGLES ||
           fh_fail(c->error, FH_ERROR_LIMIT, "%s: past the limit of %d triangles", c->path,
                   FH_MAX_TRIANGLES);
}

static void warn_of_animations(const converter *c) {
    const struct aiScene *scene = c->model->scene;
    for (unsigned i = 0; i < scene->mNumAnimations; i++) {
        const struct aiAnimation *animation = scene->mAnimations[i];
        const char *node = "";
        if (animation->mNumChannels > 0) {
            node = animation->mChannels[0]->mNodeName.data;
        } else if (animation->mNumMorphMeshChannels > 0) {
            node = animation->mMorphMeshChannels[0]->mName.data;
        }
        fh_import_warn(c->import, c->path,
                       "the animation \"%.50s\" of \"%.50s\" is ignored; what should move needs a "
                       "name that ends with \"-platform\" or \"-door\"",
                       animation->mName.data, node);
    }
}

/* An exporter of FBX may turn every node to the file's up axis, and leave the editor's axes inside
 * it. The file does not say so, but most things in a level stand upright. */
static bool most_stand_on_z(const converter *c, const visit *top) {
    double lean = 0;
    for (unsigned i = 0; i < top->node->mNumChildren; i++) {
        transform node = combine(&top->to_file, &top->node->mChildren[i]->mTransformation);
        lean += fabs(fh_dunit(fh_import_point(c->import, node.basis.axes[2])).y) -
                fabs(fh_dunit(fh_import_point(c->import, node.basis.axes[1])).y);
    }
    return lean > 0;
}

/* Assimp adds a root of its own, except to a glTF scene that has just one. */
static bool add_scene(converter *c) {
    const fh_model *model = c->model;
    visit top = {model->scene->mRootNode, .to_file.basis = fh_world_transform};
    if (!model->json) {
        top.to_file.basis = fh_fbx_frame(model, c->import);
    }
    c->import->scale = c->import->scale > 0 ? c->import->scale : 1;
    c->import->up = c->import->up != FH_UP_USUAL ? c->import->up : FH_UP_Y;
    if (!check_tree(c, top.node, 0, &(uint64_t){0})) {
        return false;
    }
    c->is_z_up = model->json ? c->import->up == FH_UP_Z : most_stand_on_z(c, &top);
    warn_of_animations(c);
    if (fh_json_count(model->roots) != 1) {
        return add_children(c, model->roots, &top);
    }
    int index = fh_json_int(fh_json_first(model->roots), 0, model->node_count - 1, 0);
    return add_node(c, top.node, model->nodes[index], &top);
}

bool fh_import_model(fh_import *import, const char *path, const char *bytes, size_t size,
                     fh_error *error) {
    fh_model model = {0};
    converter c = {import, &model, path, error};
    bool ok = fh_model_open(&model, path, bytes, size, import->logger, error) && add_scene(&c) &&
              (!model.json || fh_json_ok(model.json, error));
    fh_model_close(&model);
    return ok && fh_finish_objects(import, error);
}
