/* Vertices, gathered in memory and then handed to OpenGL. */
#ifndef FH_WINDOW_MESH_H
#define FH_WINDOW_MESH_H

#include "client/window/gl.h"
#include "shared/base/arena.h"

#include <foothold/math.h>

typedef struct fh_vertex {
    fh_vec3 position, normal;
    uint8_t color[4];
} fh_vertex;

/* Start from zero. */
typedef struct fh_gpu_mesh {
    fh_list vertices;
    bool is_short; /* memory ran out, so some were dropped */
    GLuint array, buffer;
    int uploaded;
} fh_gpu_mesh;

/* `color` is 0xRRGGBBAA. */
fh_vertex fh_vertex_at(fh_vec3 position, fh_vec3 normal, uint32_t color);
void fh_gpu_mesh_add(fh_gpu_mesh *mesh, const fh_vertex *vertices, int count);
/* Two triangles. The corners go round. */
void fh_gpu_mesh_add_quad(fh_gpu_mesh *mesh, const fh_vertex corners[4]);
/* A box of half size 1 whose normals go round its edges. The shader rounds it by any radius, into
 * a capsule or a sphere if the box is a line or a point. */
void fh_gpu_mesh_add_rounded_box(fh_gpu_mesh *mesh);
/* About the Y axis, filling that same box. */
void fh_gpu_mesh_add_cylinder(fh_gpu_mesh *mesh);

/* Replaces what was uploaded by what was added since. `usage` is such as GL_STATIC_DRAW. */
void fh_gpu_mesh_upload(fh_gpu_mesh *mesh, GLenum usage);
void fh_gpu_mesh_draw(const fh_gpu_mesh *mesh, GLenum mode, int first, int count);
void fh_gpu_mesh_free(fh_gpu_mesh *mesh);

#endif
