/* The programs of the glsl folder. */
#ifndef FH_WINDOW_SHADERS_H
#define FH_WINDOW_SHADERS_H

#include "client/window/gl.h"

typedef enum fh_shader_kind {
    FH_SHADER_LEVEL,
    FH_SHADER_PAWN,
    FH_SHADER_WATER,
    FH_SHADER_EDGE,
    FH_SHADER_FLAT,
    FH_SHADER_DEPTH,
    FH_SHADER_SKY,
    FH_SHADER_CANVAS,
    FH_SHADER_COUNT
} fh_shader_kind;

typedef struct fh_shader {
    GLuint program;
    GLint model, shape, tint;
} fh_shader;

bool fh_shader_compile(fh_shader *shader, fh_shader_kind kind, fh_error *error);

#endif
