/* Draws the world: shadows, level, sky, pawns, shapes, water and a sketch, in that order. */
#ifndef FH_WINDOW_RENDERER_H
#define FH_WINDOW_RENDERER_H

#include "client/window/display.h"
#include "client/window/game_drawing.h"
#include "client/window/level_model.h"
#include "client/window/sketch.h"

/* Start from zero. */
typedef struct fh_renderer {
    fh_shader shaders[FH_SHADER_COUNT];
    fh_level_model level;
    fh_gpu_mesh rounded_box, cylinder;
    GLuint frame_uniforms, shadow_map, shadow_target;
    int shadow_texels;
} fh_renderer;

typedef struct fh_picture {
    const fh_display *display;
    const fh_camera *camera;
    const fh_level *level;
    const fh_world *world;           /* of that level, or NULL */
    const fh_session_source *source; /* NULL shows the level alone */
    fh_sketch *sketch;
    const fh_game_drawing *drawing; /* NULL if the source shows no pawns */
    double seconds;                 /* of animation */
} fh_picture;

/* Free it even if this fails. */
bool fh_renderer_prepare(fh_renderer *renderer, fh_error *error);
void fh_renderer_free(fh_renderer *renderer);
bool fh_renderer_draw(fh_renderer *renderer, const fh_picture *picture, fh_error *error);

#endif
