/* Getting a model's scene from assimp. The file is checked first, since assimp passes over some
 * faults in silence and takes long to reach others. */
#ifndef FH_TOOLS_LEVEL_MODEL_SOURCE_H
#define FH_TOOLS_LEVEL_MODEL_SOURCE_H

#include "shared/base/json.h"

/* Starts zeroed. */
typedef struct fh_model {
    const struct aiScene *scene;
    char *longer_text; /* OBJ only */
    /* glTF only. Assimp drops the nodes' custom properties, so they are read from here. */
    fh_json_file *json;
    fh_json *nodes;
    int node_count;
    fh_json roots; /* the list of the scene's nodes */
} fh_model;

/* `bytes` end with a zero, and may be changed. Close the model either way. */
bool fh_model_open(fh_model *model, const char *path, char *bytes, size_t size, fh_logger logger,
                   fh_error *error);
void fh_model_close(fh_model *model);

/* The checks. Of an OBJ file, the text is also rewritten into the plain form that assimp reads
 * rightly: in place, or else in memory of the model's. */
bool fh_obj_prepare(fh_model *model, const char *path, char **text, size_t *size, fh_error *error);
bool fh_gltf_prepare(fh_model *model, const char *path, const char *bytes, size_t size,
                     fh_error *error);

#endif
