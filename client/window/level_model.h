/* A level's solids, as OpenGL holds them. */
#ifndef FH_WINDOW_LEVEL_MODEL_H
#define FH_WINDOW_LEVEL_MODEL_H

#include "client/source/source.h"
#include "client/window/mesh.h"
#include "client/window/shaders.h"

typedef enum fh_model_layer { FH_LAYER_FACES, FH_LAYER_EDGES, FH_LAYER_COUNT } fh_model_layer;

/* Start from zero. */
typedef struct fh_level_model {
    fh_level *level;
    fh_point origin; /* all that is drawn is relative to this, so that far levels stay precise */
    int solid_count;
    fh_gpu_mesh meshes[FH_LAYER_COUNT];
    int (*starts)[FH_LAYER_COUNT]; /* of each solid's vertices, and then their end */
} fh_level_model;

/* `world`, which may be NULL, supplies the solids that were added to the level. It does nothing if
 * the model has them all already. */
bool fh_level_model_load(fh_level_model *model, const fh_level *level, const fh_world *world,
                         fh_error *error);
void fh_level_model_free(fh_level_model *model);
/* With the shader in use. The session source, which may be NULL, moves and switches the solids. */
void fh_level_model_draw(const fh_level_model *model, const fh_session_source *source,
                         const fh_shader *shader, fh_model_layer layer);

#endif
