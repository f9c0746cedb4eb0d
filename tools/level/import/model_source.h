/* Getting the scene of a glTF or FBX file from assimp, and what assimp leaves out or to its caller.
 * A glTF file is checked first, since assimp passes over some faults in silence. */
#ifndef FH_TOOLS_LEVEL_MODEL_SOURCE_H
#define FH_TOOLS_LEVEL_MODEL_SOURCE_H

#include "shared/base/json.h"
#include "tools/level/import/entity.h"

struct aiNode;

/* Starts zeroed. */
typedef struct fh_model {
    const struct aiScene *scene;
    /* glTF only. Assimp drops the nodes' custom properties and weights, so they are read here. */
    fh_json_file *json;
    fh_json *nodes, *meshes;
    int node_count, mesh_count;
    fh_json roots; /* the list of the scene's nodes */
} fh_model;

/* `bytes` end with a zero. Close the model either way. */
bool fh_model_open(fh_model *model, const char *path, const char *bytes, size_t size,
                   fh_logger logger, fh_error *error);
void fh_model_close(fh_model *model);

/* ---- gltf.c ---- */

bool fh_gltf_prepare(fh_model *model, const char *path, const char *bytes, size_t size,
                     fh_error *error);
bool fh_gltf_properties(fh_import *import, fh_json node, fh_level_entity *entity, fh_error *error);
/* The list of a node's morph weights at rest: its own, or else its mesh's. It may be absent. */
fh_json fh_gltf_weights(const fh_model *model, fh_json node);

/* ---- fbx.c ---- */

/* Takes the file's own unit, unless the import has one. Gives the turn that brings the file's axes
 * to those of glTF, or none if the import has an up axis. */
fh_transform fh_fbx_frame(const fh_model *model, fh_import *import);
bool fh_fbx_properties(fh_import *import, const struct aiNode *node, fh_level_entity *entity,
                       fh_error *error);
/* False for a light, a camera or a bone. */
bool fh_fbx_is_empty(const struct aiNode *node);

#endif
