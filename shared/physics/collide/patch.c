#include "shared/physics/collide/patch.h"

#include <string.h>

/* A point with this much more gap than the nearest bears no load yet. */
#define IDLE_GAP 0.002F
#define SAME_PLACE 0.0005F
/* A point that overlaps by this much more than the favoured one is never left out. */
#define CLEARLY_DEEPER 0.01F

float fh_lines_nearest(const fh_line *a, const fh_line *b) {
    fh_vec3 apart = fh_sub(a->from, b->from);
    float aa = fh_dot(a->along, a->along), bb = fh_dot(b->along, b->along);
    float ab = fh_dot(a->along, b->along);
    float skew = aa * bb - ab * ab;
    float share = 0.5F;
    if (skew > 1e-6F * aa * bb) {
        share =
            fh_clamp((ab * fh_dot(b->along, apart) - bb * fh_dot(a->along, apart)) / skew, 0, 1);
    }
    return fh_line_nearest(a, fh_line_at(b, fh_line_nearest(b, fh_line_at(a, share))));
}

void fh_face_toward(fh_vec3 half, fh_vec3 toward, fh_polygon *face) {
    fh_vec3 size = fh_absolute(toward);
    int axis = size.y > size.x ? 1 : 0;
    axis = size.z > fh_max(size.x, size.y) ? 2 : axis;
    const fh_vec3 sides[3] = {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}};
    fh_vec3 middle = fh_scale(sides[axis], fh_component(toward, axis) > 0 ? 1.0F : -1.0F);
    fh_vec3 u = sides[(axis + 1) % 3], v = sides[(axis + 2) % 3];
    face->count = 4;
    face->corners[0] = fh_add(fh_add(middle, u), v);
    face->corners[1] = fh_add(fh_sub(middle, u), v);
    face->corners[2] = fh_sub(fh_sub(middle, u), v);
    face->corners[3] = fh_sub(fh_add(middle, u), v);
}

fh_line fh_edge_toward(fh_vec3 half, int axis, fh_vec3 toward) {
    fh_vec3 from = {axis != 0 && toward.x > 0 ? half.x : -half.x,
                    axis != 1 && toward.y > 0 ? half.y : -half.y,
                    axis != 2 && toward.z > 0 ? half.z : -half.z};
    return (fh_line){from, fh_scale(fh_basis(axis), 2 * fh_component(half, axis))};
}

void fh_polygon_clip(fh_polygon *polygon, fh_vec3 normal, float limit) {
    const int count = polygon->count;
    float beyond[FH_POLYGON_ROOM];
    int outside = 0;
    for (int i = 0; i < count; i++) {
        beyond[i] = fh_dot(polygon->corners[i], normal) - limit;
        outside += beyond[i] > 0;
    }
    if (outside == 0 || outside == count) {
        polygon->count = count - outside;
        return;
    }
    /* Rounding can make a sliver cross the plane more than twice. */
    fh_vec3 kept[2 * FH_POLYGON_ROOM];
    int made = 0;
    for (int i = 0, last = count - 1; i < count; last = i++) {
        if ((beyond[last] > 0) != (beyond[i] > 0)) {
            kept[made++] = fh_lerp(polygon->corners[last], polygon->corners[i],
                                   beyond[last] / (beyond[last] - beyond[i]));
        }
        kept[made] = polygon->corners[i];
        made += beyond[i] <= 0;
    }
    polygon->count = made < FH_POLYGON_ROOM ? made : FH_POLYGON_ROOM;
    memcpy(polygon->corners, kept, sizeof polygon->corners);
}

void fh_patch_on_face(fh_vec3 half, int axis, float sign, fh_polygon *polygon, float margin,
                      fh_patch *patch) {
    for (int i = 1; i <= 2; i++) {
        int side = (axis + i) % 3;
        fh_polygon_clip(polygon, fh_basis(side), fh_component(half, side));
        fh_polygon_clip(polygon, fh_negated(fh_basis(side)), fh_component(half, side));
    }
    const fh_vec3 outward = fh_scale(fh_basis(axis), sign);
    patch->normal = fh_negated(outward);
    patch->count = 0;
    for (int i = 0; i < polygon->count; i++) {
        float gap = fh_dot(polygon->corners[i], outward) - fh_component(half, axis);
        patch->points[patch->count] =
            (fh_touch){fh_add_scaled(polygon->corners[i], outward, -gap), gap};
        patch->count += gap < margin;
    }
}

/* Two triangles give the same points along the side that they share. */
static void drop_repeated_points(fh_patch *patch) {
    int kept = 1;
    for (int i = 1; i < patch->count; i++) {
        bool is_new = true;
        for (int j = 0; j < kept; j++) {
            const fh_vec3 way = fh_sub(patch->points[i].at, patch->points[j].at);
            is_new &= fh_dot(way, way) > SAME_PLACE * SAME_PLACE ||
                      patch->points[i].gap < patch->points[j].gap - SAME_PLACE;
        }
        patch->points[kept] = patch->points[i];
        kept += is_new;
    }
    patch->count = kept;
}

/* Were the widest four chosen from all, a body could rest on points that are left out, sink onto
 * others, and never be still. But no point is idle that the body is fast enough to reach. */
static void drop_idle_points(fh_patch *patch, float margin) {
    const float idle =
        fh_max(fh_patch_gap(patch), 0) + fh_max(IDLE_GAP, margin - FH_CONTACT_MARGIN - IDLE_GAP);
    while (patch->count > FH_PATCH_POINTS) {
        int furthest = 0;
        for (int i = 1; i < patch->count; i++) {
            furthest = patch->points[i].gap > patch->points[furthest].gap ? i : furthest;
        }
        if (patch->points[furthest].gap < idle) {
            return;
        }
        patch->points[furthest] = patch->points[--patch->count];
    }
}

/* Among points that are about as deep, the same corner wins from one tick to the next. */
static float depth_score(const fh_touch *point) {
    return fh_dot(point->at, fh_vec(0.016F, 0.0072F, 0.0096F)) - point->gap;
}

/* The deepest, the furthest from that, and the furthest to each side of the line between them. */
void fh_patch_reduce(fh_patch *patch, float margin) {
    if (patch->count > FH_PATCH_POINTS) {
        drop_repeated_points(patch);
        drop_idle_points(patch, margin);
    }
    if (patch->count <= FH_PATCH_POINTS) {
        return;
    }
    const fh_touch *points = patch->points;
    int first = 0, second = 0, left = -1, right = -1;
    int deepest = 0;
    for (int i = 1; i < patch->count; i++) {
        first = depth_score(&points[i]) > depth_score(&points[first]) ? i : first;
        deepest = points[i].gap < points[deepest].gap ? i : deepest;
    }
    /* Across a large body, the favour would outweigh centimetres. */
    first = points[deepest].gap < fh_min(points[first].gap, 0) - CLEARLY_DEEPER ? deepest : first;
    float longest = -1, leftmost = 1e-6F, rightmost = -1e-6F;
    for (int i = 0; i < patch->count; i++) {
        fh_vec3 way = fh_sub(points[i].at, points[first].at);
        second = fh_dot(way, way) > longest ? i : second;
        longest = fh_max(longest, fh_dot(way, way));
    }
    fh_vec3 across = fh_cross(patch->normal, fh_sub(points[second].at, points[first].at));
    for (int i = 0; i < patch->count; i++) {
        float side = fh_dot(fh_sub(points[i].at, points[first].at), across);
        left = side > leftmost ? i : left;
        right = side < rightmost ? i : right;
        leftmost = fh_max(leftmost, side);
        rightmost = fh_min(rightmost, side);
    }
    fh_touch kept[FH_PATCH_POINTS] = {points[first], points[second]};
    patch->count = 2;
    if (left >= 0) {
        kept[patch->count++] = points[left];
    }
    if (right >= 0) {
        kept[patch->count++] = points[right];
    }
    memcpy(patch->points, kept, sizeof kept);
}

void fh_patch_out_of_frame(fh_patch *patch, const fh_collider *shape) {
    patch->normal = fh_out_of_frame(shape, patch->normal);
    for (int i = 0; i < patch->count; i++) {
        patch->points[i].at = fh_out_of_frame(shape, patch->points[i].at);
    }
}

void fh_patch_reverse(fh_patch *patch, fh_vec3 offset) {
    if (patch->count == 0) {
        return;
    }
    patch->normal = fh_negated(patch->normal);
    for (int i = 0; i < patch->count; i++) {
        fh_touch *point = &patch->points[i];
        point->at = fh_sub(fh_add_scaled(point->at, patch->normal, point->gap), offset);
    }
}
