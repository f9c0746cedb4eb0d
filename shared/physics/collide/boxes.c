/* Two boxes. Of the fifteen axes that could part them, the one with the widest gap says how they
 * meet: a face of either, to which the other's nearest face is clipped, or an edge of each. */
#include "shared/physics/collide/pairs.h"

/* Between two faces that lie flat on each other, the choice must not flicker. */
#define FIRST_FACE_PREFERENCE 0.001F

/* One box as it is seen from the frame of the other. */
typedef struct seen_box {
    fh_collider shape;
    fh_vec3 centre;
} seen_box;

typedef struct parting {
    float gap;
    int axis, other_axis;
    fh_vec3 toward; /* the other box */
} parting;

static inline parting widest_face(fh_vec3 half, const seen_box *other) {
    fh_vec3 gaps =
        fh_sub(fh_sub(fh_absolute(other->centre), half), fh_collider_reach(&other->shape, 0));
    int axis = gaps.y > gaps.x ? 1 : 0;
    axis = gaps.z > fh_max(gaps.x, gaps.y) ? 2 : axis;
    return (parting){fh_component(gaps, axis), axis};
}

static parting widest_edges(fh_vec3 half, const seen_box *other) {
    parting widest = {-1e9F};
    for (int j = 0; j < 3; j++) {
        const fh_vec3 edge = other->shape.axes[j];
        const fh_vec3 crossed[3] = {
            {0, -edge.z, edge.y}, {edge.z, 0, -edge.x}, {-edge.y, edge.x, 0}};
        for (int i = 0; i < 3; i++) {
            fh_vec3 axis = crossed[i];
            float square = fh_dot(axis, axis), apart = fh_dot(axis, other->centre);
            if (square < 1e-3F) {
                continue;
            }
            float reach =
                fh_dot(fh_absolute(axis), half) +
                fh_dot(fh_absolute(fh_into_frame(&other->shape, axis)), other->shape.half);
            float scale = 1 / sqrtf(square), gap = (fabsf(apart) - reach) * scale;
            if (gap > widest.gap) {
                widest = (parting){gap, i, j, fh_scale(axis, apart < 0 ? -scale : scale)};
            }
        }
    }
    return widest;
}

static void meet_at_face(const fh_collider *box, int axis, const seen_box *other, float margin,
                         fh_patch *patch) {
    float sign = fh_component(other->centre, axis) < 0 ? -1.0F : 1.0F;
    fh_polygon face;
    fh_face_toward(other->shape.half, fh_into_frame(&other->shape, fh_scale(fh_basis(axis), -sign)),
                   &face);
    for (int i = 0; i < face.count; i++) {
        face.corners[i] = fh_add(other->centre, fh_out_of_frame(&other->shape, face.corners[i]));
    }
    fh_patch_on_face(box->half, axis, sign, &face, margin, patch);
    fh_patch_reduce(patch, margin);
    fh_patch_out_of_frame(patch, box);
}

static void meet_at_edges(const fh_collider *box, const parting *edges, const seen_box *other,
                          fh_patch *patch) {
    patch->normal = fh_negated(edges->toward);
    fh_line own = fh_edge_toward(box->half, edges->axis, edges->toward);
    fh_line theirs = fh_edge_toward(other->shape.half, edges->other_axis,
                                    fh_into_frame(&other->shape, patch->normal));
    theirs = (fh_line){fh_add(other->centre, fh_out_of_frame(&other->shape, theirs.from)),
                       fh_out_of_frame(&other->shape, theirs.along)};
    patch->points[0] = (fh_touch){fh_line_at(&own, fh_lines_nearest(&own, &theirs)), edges->gap};
    patch->count = 1;
    fh_patch_out_of_frame(patch, box);
}

void fh_collide_boxes(const fh_collider *a, const fh_collider *b, fh_vec3 offset, float margin,
                      fh_patch *patch) {
    const fh_vec3 x = fh_into_frame(a, b->axes[0]), y = fh_into_frame(a, b->axes[1]),
                  z = fh_into_frame(a, b->axes[2]);
    const seen_box b_from_a = {{{x, y, z}, b->half}, fh_into_frame(a, offset)};
    const parting face_a = widest_face(a->half, &b_from_a);
    if (face_a.gap > margin) {
        return;
    }
    const seen_box a_from_b = {{{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}, a->half},
                               fh_into_frame(b, fh_negated(offset))};
    const parting face_b = widest_face(b->half, &a_from_b);
    if (face_b.gap > margin) {
        return;
    }
    const parting edges = widest_edges(a->half, &b_from_a);
    if (edges.gap > margin) {
        return;
    }
    if (edges.gap > fh_max(face_a.gap, face_b.gap) + FH_FACE_PREFERENCE) {
        meet_at_edges(a, &edges, &b_from_a, patch);
    } else if (face_b.gap > face_a.gap + FIRST_FACE_PREFERENCE) {
        meet_at_face(b, face_b.axis, &a_from_b, margin, patch);
        fh_patch_reverse(patch, fh_negated(offset));
    } else {
        meet_at_face(a, face_a.axis, &b_from_a, margin, patch);
    }
}
