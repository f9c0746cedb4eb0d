/* Triangles in the level's space, with corners on the grid and equal ones joined. */
#ifndef FH_TOOLS_LEVEL_MESH_H
#define FH_TOOLS_LEVEL_MESH_H

#include "shared/base/arena.h"
#include "shared/level/space.h"
#include "shared/math/box.h"

#include <foothold/level.h>

typedef struct fh_mesh {
    const fh_point *vertices;
    int vertex_count;
    const uint32_t *triangles;
    int triangle_count;
    fh_box bounds;
} fh_mesh;

/* Starts zeroed. */
typedef struct fh_welder {
    fh_list vertices, indices;
    uint32_t *slots; /* a hash table of vertex indices, from 1 */
    size_t slot_count;
    int degenerate_count; /* of the triangles left out */
    /* A sum over the triangles' edges, in which an edge and its reverse cancel. It is zero for a
     * mesh that is closed and wound one way. */
    uint64_t boundary;
} fh_welder;

bool fh_weld_triangle(fh_welder *welder, fh_dvec a, fh_dvec b, fh_dvec c, fh_error *error);
bool fh_weld_mesh(fh_welder *welder, const fh_mesh *mesh, fh_error *error);
/* For a welder that is given nothing but lines: its indices then come in pairs. */
bool fh_weld_line(fh_welder *welder, fh_dvec a, fh_dvec b, fh_error *error);
/* The convex hull of points. It adds nothing if they lie in a plane. */
bool fh_weld_hull(fh_welder *welder, const fh_point *points, int count, fh_error *error);

/* Cuts a face into triangles. It may be concave, or reach around a hole. `corners` is used up. */
bool fh_weld_polygon(fh_welder *welder, fh_dvec *corners, int count, fh_error *error);

/* Copies the mesh so far into the arena. */
bool fh_welder_mesh(const fh_welder *welder, fh_arena *arena, fh_mesh *out, fh_error *error);
void fh_welder_free(fh_welder *welder);

static inline fh_dvec fh_middle_of(fh_box box) {
    return fh_dscale(fh_dadd(fh_dvec_at(box.low), fh_dvec_at(box.high)), 0.5);
}

static inline fh_dvec fh_size_of(fh_box box) {
    return fh_dsub(fh_dvec_at(box.high), fh_dvec_at(box.low));
}

/* The upright box that holds a mesh most snugly. It is turned about Y only, so that its longer side
 * runs along its Z. The mesh must not be empty. */
bool fh_fit_box(const fh_mesh *mesh, fh_shape_def *box, fh_error *error);
/* The size and the centre of the box that holds it along three axes at right angles. */
fh_shape_def fh_fit_box_along(const fh_mesh *mesh, const fh_dvec axes[3]);

#endif
