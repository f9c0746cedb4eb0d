/* Unlit lines and triangles in the world, gathered for one frame. */
#ifndef FH_WINDOW_SKETCH_H
#define FH_WINDOW_SKETCH_H

#include "client/window/camera.h"
#include "client/window/mesh.h"

#include <foothold/debug.h>

/* Start from zero. Colours are 0xRRGGBBAA. */
typedef struct fh_sketch {
    fh_gpu_mesh surface; /* hidden by what is in front of it */
    fh_gpu_mesh showing; /* still seen there, faintly */
    fh_point eye;        /* vertices are relative to it */
    fh_vec3 forward;
    float width_a_metre; /* of a line, for each metre of depth */
} fh_sketch;

void fh_sketch_begin(fh_sketch *sketch, const fh_camera *camera);
void fh_sketch_free(fh_sketch *sketch);
/* `layer` is one of the sketch's two meshes. A `weight` of 1 is the usual width. */
void fh_sketch_line(const fh_sketch *sketch, fh_gpu_mesh *layer, fh_point from, fh_point to,
                    float weight, uint32_t color);
void fh_sketch_triangle(const fh_sketch *sketch, fh_gpu_mesh *layer, const fh_point corners[3],
                        uint32_t color);
/* Lines and triangles for the layer that shows through. */
fh_debug_draw fh_sketch_debug_draw(fh_sketch *sketch);

#endif
