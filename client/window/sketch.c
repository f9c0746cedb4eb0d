#include "client/window/sketch.h"

/* Of the view's height, so that lines grow with the window. */
static const float line_share = 2.2F / 720;
/* Lines are cut off this far in front of the eye. */
static const float least_depth = 0.01F;

void fh_sketch_begin(fh_sketch *sketch, const fh_camera *camera) {
    sketch->eye = camera->eye;
    sketch->forward = camera->forward;
    sketch->width_a_metre = 2 * tanf(camera->field_of_view * (3.14159265F / 360)) * line_share;
}

void fh_sketch_free(fh_sketch *sketch) {
    fh_gpu_mesh_free(&sketch->surface);
    fh_gpu_mesh_free(&sketch->showing);
}

/* Moves an end that is behind the eye toward the other, which is not. Returns its depth. */
static float clip(const fh_sketch *sketch, fh_vec3 *end, fh_vec3 other) {
    float depth = fh_dot(*end, sketch->forward);
    if (depth < least_depth) {
        float share = (least_depth - depth) / (fh_dot(other, sketch->forward) - depth);
        *end = fh_add_scaled(*end, fh_sub(other, *end), share);
    }
    return fh_max(depth, least_depth);
}

/* OpenGL has no wide lines, so each is a strip that faces the eye, and widens with its depth. */
void fh_sketch_line(const fh_sketch *sketch, fh_gpu_mesh *layer, fh_point from, fh_point to,
                    float weight, uint32_t color) {
    fh_vec3 start = fh_between(sketch->eye, from), end = fh_between(sketch->eye, to);
    if (fh_dot(start, sketch->forward) <= least_depth &&
        fh_dot(end, sketch->forward) <= least_depth) {
        return;
    }
    float start_depth = clip(sketch, &start, end), end_depth = clip(sketch, &end, start);
    fh_vec3 side = fh_unit(fh_cross(fh_unit(fh_between(from, to)), fh_unit(start)));
    side = fh_scale(side, sketch->width_a_metre * weight / 2);
    fh_vec3 none = fh_vec(0, 0, 0);
    fh_gpu_mesh_add_quad(
        layer, (fh_vertex[]){fh_vertex_at(fh_add_scaled(start, side, start_depth), none, color),
                             fh_vertex_at(fh_add_scaled(start, side, -start_depth), none, color),
                             fh_vertex_at(fh_add_scaled(end, side, -end_depth), none, color),
                             fh_vertex_at(fh_add_scaled(end, side, end_depth), none, color)});
}

void fh_sketch_triangle(const fh_sketch *sketch, fh_gpu_mesh *layer, const fh_point corners[3],
                        uint32_t color) {
    fh_vertex vertices[3];
    for (int i = 0; i < 3; i++) {
        vertices[i] = fh_vertex_at(fh_between(sketch->eye, corners[i]), fh_vec(0, 0, 0), color);
    }
    fh_gpu_mesh_add(layer, vertices, 3);
}

static void debug_line(void *user, fh_point from, fh_point to, uint32_t color) {
    fh_sketch *sketch = user;
    fh_sketch_line(sketch, &sketch->showing, from, to, 1, color);
}

static void debug_triangle(void *user, const fh_point corners[3], uint32_t color) {
    fh_sketch *sketch = user;
    fh_sketch_triangle(sketch, &sketch->showing, corners, color);
}

fh_debug_draw fh_sketch_debug_draw(fh_sketch *sketch) {
    return (fh_debug_draw){debug_line, debug_triangle, .user = sketch};
}
