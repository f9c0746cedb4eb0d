/* From a level's triangles to the faces that the index holds. */
#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/collision/tree.h"
#include "shared/level/space.h"

/* Floats relative to a pawn are good to 0.06 mm this far away, so longer edges are halved. */
#define LONGEST_EDGE (512.0 * FH_GRID)

enum { MAX_HALVINGS = 64 };

static fh_point middle(fh_point a, fh_point b) {
    return (fh_point){(int32_t)(((int64_t)a.x + b.x) / 2), (int32_t)(((int64_t)a.y + b.y) / 2),
                      (int32_t)(((int64_t)a.z + b.z) / 2)};
}

/* The corner at which the longest edge starts, or -1 if no edge is too long. */
static int edge_to_halve(const fh_point corners[3]) {
    int edge = -1;
    double longest = LONGEST_EDGE * LONGEST_EDGE;
    for (int i = 0; i < 3; i++) {
        fh_dvec side = fh_dvec_between(corners[i], corners[(i + 1) % 3]);
        double length = fh_ddot(side, side);
        if (length > longest) {
            longest = length;
            edge = i;
        }
    }
    return edge;
}

static bool append(fh_list *faces, fh_triangle triangle, fh_solid_id solid, fh_error *error) {
    const fh_point *p = triangle.corners;
    /* Exact up to the final division, since edges are short enough for their products to fit. */
    fh_dvec normal = fh_dcross(fh_dvec_between(p[0], p[1]), fh_dvec_between(p[0], p[2]));
    double length = fh_dlength(normal);
    if (length == 0) {
        return true;
    }
    normal = (fh_dvec){normal.x / length, normal.y / length, normal.z / length};
    fh_face face = {{p[0], p[1], p[2]}, fh_dvec_narrow(normal), solid};
    if (faces->count == FH_MAX_TRIANGLES) {
        return fh_fail(error, FH_ERROR_LIMIT,
                       "more than %d triangles once edges over 512 m are halved", FH_MAX_TRIANGLES);
    }
    return fh_list_push(faces, &face, error);
}

bool fh_faces_add(fh_list *faces, const fh_triangle *triangles, int count, fh_solid_id solid,
                  fh_error *error) {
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
            } else if (!append(faces, pending[--depth], solid, error)) {
                return false;
            }
        }
    }
    return true;
}
