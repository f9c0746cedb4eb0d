/* Making a patch: clipping one face to another, and keeping the four points that matter. */
#ifndef FH_PHYSICS_COLLIDE_PATCH_H
#define FH_PHYSICS_COLLIDE_PATCH_H

#include "shared/physics/collide/collider.h"

/* A face gives steadier points than an edge, so an edge must part two shapes by this much more. */
#define FH_FACE_PREFERENCE 0.003F

/* A quadrilateral that is clipped by four planes has no more corners. */
enum { FH_POLYGON_ROOM = 8 };

typedef struct fh_polygon {
    int count;
    fh_vec3 corners[FH_POLYGON_ROOM];
} fh_polygon;

/* From `from` to `from + along`. */
typedef struct fh_line {
    fh_vec3 from, along;
} fh_line;

static inline fh_vec3 fh_line_at(const fh_line *line, float share) {
    return fh_add_scaled(line->from, line->along, share);
}

static inline float fh_line_nearest(const fh_line *line, fh_vec3 point) {
    float square = fh_dot(line->along, line->along);
    return square > 0 ? fh_clamp(fh_dot(fh_sub(point, line->from), line->along) / square, 0, 1) : 0;
}

/* The share of `a` at which it is nearest to `b`. */
float fh_lines_nearest(const fh_line *a, const fh_line *b);

/* These three take a box that is centred on the origin and square to the axes. */
void fh_face_toward(fh_vec3 half, fh_vec3 toward, fh_polygon *face);
fh_line fh_edge_toward(fh_vec3 half, int axis, fh_vec3 toward);
/* Clips a polygon to the sides of the face that looks along `axis`, forward or back by `sign`, and
 * makes a patch of the corners that are within `margin` of it. The box is the first shape. */
void fh_patch_on_face(fh_vec3 half, int axis, float sign, fh_polygon *polygon, float margin,
                      fh_patch *patch);

/* Keeps what is no further along `normal` than `limit`. */
void fh_polygon_clip(fh_polygon *polygon, fh_vec3 normal, float limit);

void fh_patch_reduce(fh_patch *patch, float margin);
void fh_patch_out_of_frame(fh_patch *patch, const fh_collider *shape);
/* Makes the other shape, which is at `offset`, the first. */
void fh_patch_reverse(fh_patch *patch, fh_vec3 offset);

#endif
