#include "shared/level/shape.h"

#include "shared/base/limits.h"
#include "shared/base/report.h"

#include <stdlib.h>

#define USUAL_RISE 0.2

typedef struct mesher {
    const fh_transform *frame;
    fh_list *triangles;
    fh_error *error;
} mesher;

static int64_t largest_part(int64_t x, int64_t y, int64_t z) {
    int64_t largest = llabs(x) > llabs(y) ? llabs(x) : llabs(y);
    return largest > llabs(z) ? largest : llabs(z);
}

bool fh_triangle_is_degenerate(const fh_triangle *triangle) {
    const fh_point *p = triangle->corners;
    int64_t u[] = {(int64_t)p[1].x - p[0].x, (int64_t)p[1].y - p[0].y, (int64_t)p[1].z - p[0].z};
    int64_t v[] = {(int64_t)p[2].x - p[0].x, (int64_t)p[2].y - p[0].y, (int64_t)p[2].z - p[0].z};
    int64_t area = largest_part(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2],
                                u[0] * v[1] - u[1] * v[0]);
    int64_t longest = largest_part(largest_part(u[0], u[1], u[2]), largest_part(v[0], v[1], v[2]),
                                   largest_part(u[0] - v[0], u[1] - v[1], u[2] - v[2]));
    return area <= longest / 2;
}

void fh_wind_outward(fh_triangle *triangles, int count) {
    double volume = 0;
    for (int i = 0; i < count; i++) {
        fh_dvec corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] =
                fh_dsub(fh_dvec_at(triangles[i].corners[k]), fh_dvec_at(triangles[0].corners[0]));
        }
        volume += fh_ddot(corners[0], fh_dcross(corners[1], corners[2]));
    }
    for (int i = 0; volume < 0 && i < count; i++) {
        const fh_point *p = triangles[i].corners;
        triangles[i] = (fh_triangle){{p[0], p[2], p[1]}};
    }
}

bool fh_triangle_place(const fh_transform *frame, fh_dvec a, fh_dvec b, fh_dvec c, fh_triangle *out,
                       fh_error *error) {
    return fh_transform_place(frame, a, "a corner", &out->corners[0], error) &&
           fh_transform_place(frame, b, "a corner", &out->corners[1], error) &&
           fh_transform_place(frame, c, "a corner", &out->corners[2], error);
}

static bool add_triangle(const mesher *out, fh_dvec a, fh_dvec b, fh_dvec c) {
    fh_triangle triangle;
    if (!fh_triangle_place(out->frame, a, b, c, &triangle, out->error)) {
        return false;
    }
    if (fh_triangle_is_degenerate(&triangle)) {
        return true;
    }
    if (out->triangles->count == FH_MAX_TRIANGLES) {
        return fh_fail(out->error, FH_ERROR_LIMIT, "past the limit of %d triangles in a level",
                       FH_MAX_TRIANGLES);
    }
    return fh_list_push(out->triangles, &triangle, out->error);
}

/* Boxes, ramps and stairs are outlines in Y and Z, swept along X. A corner is a point of such an
 * outline, on the side at +X. Outlines run counter-clockwise seen from there. */
static fh_dvec mirrored(fh_dvec corner) {
    return (fh_dvec){-corner.x, corner.y, corner.z};
}

static bool add_band(const mesher *out, fh_dvec from, fh_dvec to) {
    return add_triangle(out, from, mirrored(from), mirrored(to)) &&
           add_triangle(out, from, mirrored(to), to);
}

static bool add_sides(const mesher *out, const fh_dvec *outline, int count) {
    for (int i = 2; i < count; i++) {
        if (!add_triangle(out, outline[0], outline[i - 1], outline[i]) ||
            !add_triangle(out, mirrored(outline[0]), mirrored(outline[i]),
                          mirrored(outline[i - 1]))) {
            return false;
        }
    }
    return true;
}

/* A ramp is a box without its upper edge at +Z. */
static bool add_box_or_ramp(const mesher *out, const fh_shape_def *shape) {
    fh_dvec half = fh_dscale(fh_dvec_of(shape->size), 0.5);
    fh_dvec outline[] = {{half.x, -half.y, half.z},
                         {half.x, -half.y, -half.z},
                         {half.x, half.y, -half.z},
                         {half.x, half.y, half.z}};
    int count = shape->kind == FH_SHAPE_BOX ? 4 : 3;
    for (int i = 0; i < count; i++) {
        if (!add_band(out, outline[i], outline[(i + 1) % count])) {
            return false;
        }
    }
    return add_sides(out, outline, count);
}

/* One column for each step keeps every triangle near its step, and the surface closed. */
static bool add_stairs(const mesher *out, const fh_shape_def *shape) {
    if (!fh_check_range("steps", shape->steps, 0, FH_MAX_STAIR_STEPS, out->error)) {
        return false;
    }
    fh_dvec size = fh_dvec_of(shape->size);
    int usual = (int)fmin(fmax(round(size.y / USUAL_RISE), 1), FH_MAX_STAIR_STEPS);
    int steps = shape->steps > 0 ? shape->steps : usual;
    for (int i = 0; i < steps; i++) {
        double from = (double)i / steps - 0.5;
        double to = (double)(i + 1) / steps - 0.5;
        fh_dvec column[] = {{size.x / 2, -size.y / 2, -size.z * to},
                            {size.x / 2, size.y * to, -size.z * to},
                            {size.x / 2, size.y * to, -size.z * from},
                            {size.x / 2, size.y * from, -size.z * from},
                            {size.x / 2, -size.y / 2, -size.z * from}};
        if (!add_sides(out, column, FH_COUNT(column)) || !add_band(out, column[1], column[2]) ||
            !add_band(out, column[2], column[3]) || !add_band(out, column[4], column[0]) ||
            (i == steps - 1 && !add_band(out, column[0], column[1]))) {
            return false;
        }
    }
    return true;
}

static bool add_mesh(const mesher *out, const fh_shape_def *shape) {
    if (!fh_check_range("the count of triangles", shape->triangle_count, 0, FH_MAX_TRIANGLES,
                        out->error)) {
        return false;
    }
    if (shape->triangle_count > 0 && (!shape->triangles || !shape->vertices)) {
        return fh_fail(out->error, FH_ERROR_INVALID, "a mesh needs vertices and triangles");
    }
    for (size_t i = 0; i < (size_t)shape->triangle_count; i++) {
        fh_dvec corners[3];
        for (size_t k = 0; k < 3; k++) {
            uint32_t index = shape->triangles[3 * i + k];
            if ((int64_t)index >= shape->vertex_count) {
                return fh_fail(out->error, FH_ERROR_INVALID,
                               "triangle %d names vertex %lu, but there are only %d", (int)i,
                               (unsigned long)index, shape->vertex_count);
            }
            corners[k] = fh_dvec_of(&shape->vertices[3 * (size_t)index]);
        }
        if (!add_triangle(out, corners[0], corners[1], corners[2])) {
            return false;
        }
    }
    return true;
}

bool fh_check_extent(const char *what, double value, fh_error *error) {
    if (value <= 0) {
        return fh_fail(error, FH_ERROR_INVALID, "%s must be above 0, not %.12g", what, value);
    }
    return fh_check_range(what, value, 0, FH_LARGEST_SIZE, error);
}

bool fh_check_size(const double size[3], fh_error *error) {
    return fh_check_extent("size", size[0], error) && fh_check_extent("size", size[1], error) &&
           fh_check_extent("size", size[2], error);
}

bool fh_shape_triangulate(const fh_shape_def *shape, const fh_transform *frame, fh_list *triangles,
                          fh_error *error) {
    mesher out = {frame, triangles, error};
    switch (shape->kind) {
    case FH_SHAPE_BOX:
    case FH_SHAPE_RAMP:
        return fh_check_size(shape->size, error) && add_box_or_ramp(&out, shape);
    case FH_SHAPE_STAIRS:
        return fh_check_size(shape->size, error) && add_stairs(&out, shape);
    case FH_SHAPE_MESH:
        return add_mesh(&out, shape);
    default:
        return fh_fail(error, FH_ERROR_INVALID, "a solid is a box, stairs, a ramp or a mesh");
    }
}
