/* From a level's triangles to the faces that the index holds. */
#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/collision/tree_build.h"

#include <stdlib.h>

/* Floats relative to a pawn are good to 0.06 mm this far away, so longer edges are halved. */
#define LONGEST_EDGE (512.0 * FH_GRID)

enum { MAX_HALVINGS = 64 };

static double length_squared(fh_point a, fh_point b) {
    double x = (double)b.x - a.x;
    double y = (double)b.y - a.y;
    double z = (double)b.z - a.z;
    return x * x + y * y + z * z;
}

static fh_point middle(fh_point a, fh_point b) {
    return (fh_point){(int32_t)(((int64_t)a.x + b.x) / 2), (int32_t)(((int64_t)a.y + b.y) / 2),
                      (int32_t)(((int64_t)a.z + b.z) / 2)};
}

/* The corner at which the longest edge starts, or -1 if no edge is too long. */
static int edge_to_halve(const fh_point corners[3]) {
    int edge = -1;
    double longest = LONGEST_EDGE * LONGEST_EDGE;
    for (int i = 0; i < 3; i++) {
        double length = length_squared(corners[i], corners[(i + 1) % 3]);
        if (length > longest) {
            longest = length;
            edge = i;
        }
    }
    return edge;
}

/* Exact up to the final division, since edges are short enough for their products to fit. */
static bool normal_of(const fh_point corners[3], fh_vec3 *normal) {
    double u[3] = {corners[1].x - corners[0].x, corners[1].y - corners[0].y,
                   corners[1].z - corners[0].z};
    double v[3] = {corners[2].x - corners[0].x, corners[2].y - corners[0].y,
                   corners[2].z - corners[0].z};
    double x = u[1] * v[2] - u[2] * v[1];
    double y = u[2] * v[0] - u[0] * v[2];
    double z = u[0] * v[1] - u[1] * v[0];
    double length = sqrt(x * x + y * y + z * z);
    if (length == 0) {
        return false;
    }
    *normal = fh_vec((float)(x / length), (float)(y / length), (float)(z / length));
    return true;
}

static bool append(fh_tree_builder *builder, fh_triangle triangle, fh_solid_id solid,
                   fh_error *error) {
    fh_face face = {{triangle.corners[0], triangle.corners[1], triangle.corners[2]},
                    .solid = solid};
    if (!normal_of(face.corners, &face.normal)) {
        return true;
    }
    if (builder->count == FH_MAX_TRIANGLES) {
        return fh_fail(error, FH_ERROR_LIMIT,
                       "more than %d triangles once edges over 512 m are halved", FH_MAX_TRIANGLES);
    }
    if (builder->count == builder->capacity) {
        int capacity = builder->capacity * 2 + 16;
        fh_face *faces = realloc(builder->faces, (size_t)capacity * sizeof *faces);
        if (!faces) {
            return fh_fail_memory(error);
        }
        builder->faces = faces;
        builder->capacity = capacity;
    }
    builder->faces[builder->count++] = face;
    return true;
}

bool fh_tree_add(fh_tree_builder *builder, const fh_triangle *triangles, int count,
                 fh_solid_id solid, fh_error *error) {
    for (int i = 0; i < count; i++) {
        fh_triangle pending[MAX_HALVINGS];
        pending[0] = triangles[i];
        for (int depth = 1; depth > 0;) {
            fh_triangle *top = &pending[depth - 1];
            int edge = edge_to_halve(top->corners);
            if (edge >= 0 && depth < MAX_HALVINGS) {
                fh_point cut = middle(top->corners[edge], top->corners[(edge + 1) % 3]);
                pending[depth] = *top;
                pending[depth++].corners[edge] = cut;
                top->corners[(edge + 1) % 3] = cut;
            } else if (!append(builder, pending[--depth], solid, error)) {
                return false;
            }
        }
    }
    return true;
}
