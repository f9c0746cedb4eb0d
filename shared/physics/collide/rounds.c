/* A sphere or a capsule, against another or against a box. The nearest points of the two cores give
 * the normal. A capsule that lies along what it touches gets a point at each end of the stretch
 * that they share, or it would rock about the one. */
#include "shared/physics/collide/pairs.h"

/* Cores that are nearer than this give no direction. */
#define LEAST_DISTANCE 1e-4F
/* The cosine within which an end's own normal agrees with the patch's. */
#define AGREES 0.95F

static inline fh_line core_of(const fh_collider *shape, fh_vec3 centre) {
    fh_vec3 half = fh_scale(shape->axes[1], shape->half.y);
    return (fh_line){fh_sub(centre, half), fh_scale(half, 2)};
}

/* After the ends. The nearest point is needed only where the ends do not hold it off. */
static void add_nearest(fh_patch *patch, fh_touch nearest) {
    if (patch->count == 0 || nearest.gap < fh_patch_gap(patch) - 0.0005F) {
        patch->points[patch->count++] = nearest;
        return;
    }
    fh_vec3 way = fh_sub(nearest.at, patch->points[0].at);
    if (patch->count == 1 && fh_dot(way, way) > 1e-4F) {
        patch->points[patch->count++] = nearest;
    }
}

/* ---- Two round shapes ---- */

void fh_collide_rounds(const fh_collider *a, const fh_collider *b, fh_vec3 offset, float margin,
                       fh_patch *patch) {
    const fh_line own = core_of(a, fh_vec(0, 0, 0)), other = core_of(b, offset);
    const float radii = a->radius + b->radius;
    fh_vec3 nearest = fh_line_at(&own, fh_lines_nearest(&own, &other));
    fh_vec3 away = fh_sub(nearest, fh_line_at(&other, fh_line_nearest(&other, nearest)));
    float distance = fh_length(away);
    if (distance - radii > margin) {
        return;
    }
    if (distance > LEAST_DISTANCE) {
        patch->normal = fh_scale(away, 1 / distance);
    } else {
        fh_vec3 across = fh_cross(own.along, other.along);
        patch->normal = fh_is_zero(across) ? (a->half.y > 0 ? a : b)->axes[0] : fh_unit(across);
    }
    const fh_vec3 to_surface = fh_scale(patch->normal, -a->radius);
    if (a->half.y > 0 && b->half.y > 0 && fabsf(fh_dot(a->axes[1], b->axes[1])) > AGREES) {
        for (int end = 0; end < 2; end++) {
            fh_vec3 at = fh_line_at(&own, fh_line_nearest(&own, fh_line_at(&other, (float)end)));
            fh_vec3 way = fh_sub(at, fh_line_at(&other, fh_line_nearest(&other, at)));
            float length = fh_length(way);
            if (length - radii < margin && fh_dot(way, patch->normal) >= AGREES * length) {
                patch->points[patch->count++] = (fh_touch){fh_add(at, to_surface), length - radii};
            }
        }
    }
    add_nearest(patch, (fh_touch){fh_add(nearest, to_surface), distance - radii});
}

/* ---- A box and a round shape, in the frame of the box ---- */

static inline float slope_at(fh_vec3 half, const fh_line *core, float share) {
    fh_vec3 at = fh_line_at(core, share);
    return fh_dot(fh_sub(at, fh_nearest_in_core(half, at)), core->along);
}

/* The slope of the squared distance rises along the core, and bends only at the planes of the box.
 * So it is straight between the two such places that lie on either side of its zero. */
static float nearest_share(fh_vec3 half, const fh_line *core) {
    float low = 0, high = 1, low_slope = slope_at(half, core, 0);
    if (low_slope >= 0) {
        return 0;
    }
    float high_slope = slope_at(half, core, 1);
    if (high_slope <= 0) {
        return 1;
    }
    for (int plane = 0; plane < 6; plane++) {
        float pace = fh_component(core->along, plane / 2);
        float limit = fh_component(half, plane / 2) * (plane % 2 ? 1.0F : -1.0F);
        float share =
            fabsf(pace) > 1e-9F ? (limit - fh_component(core->from, plane / 2)) / pace : 0;
        if (share > low && share < high) {
            float slope = slope_at(half, core, share);
            *(slope < 0 ? &low : &high) = share;
            *(slope < 0 ? &low_slope : &high_slope) = slope;
        }
    }
    return low + (high - low) * low_slope / (low_slope - high_slope);
}

/* The stretch of the core that is beside the face or edge with that normal. */
static bool shared_stretch(fh_vec3 half, const fh_line *core, fh_vec3 normal, float ends[2]) {
    ends[0] = 0;
    ends[1] = 1;
    for (int axis = 0; axis < 3; axis++) {
        float pace = fh_component(core->along, axis);
        if (fabsf(fh_component(normal, axis)) < 0.3F && fabsf(pace) > 1e-4F) {
            float middle = -fh_component(core->from, axis) / pace;
            float width = fh_component(half, axis) / fabsf(pace);
            ends[0] = fh_max(ends[0], middle - width);
            ends[1] = fh_min(ends[1], middle + width);
        }
    }
    return ends[0] < ends[1];
}

/* The core is in the box, and leaves by the face that is the shortest way. */
static void part_by_face(fh_vec3 half, const fh_line *core, float radius, fh_patch *patch) {
    const fh_vec3 centre = fh_line_at(core, 0.5F);
    fh_vec3 gaps =
        fh_add_scaled(fh_sub(fh_absolute(centre), half), fh_absolute(core->along), -0.5F);
    int axis = gaps.x > gaps.y ? 0 : 1;
    axis = gaps.z > fh_max(gaps.x, gaps.y) ? 2 : axis;
    fh_vec3 outward = fh_scale(fh_basis(axis), fh_component(centre, axis) < 0 ? -1.0F : 1.0F);
    patch->normal = fh_negated(outward);
    float ends[2];
    shared_stretch(half, core, outward, ends);
    for (int end = 0; end < (fh_is_zero(core->along) ? 1 : 2); end++) {
        fh_vec3 at = fh_line_at(core, fh_clamp(ends[end], 0, 1));
        float height = fh_dot(at, outward) - fh_component(half, axis);
        patch->points[patch->count++] =
            (fh_touch){fh_add_scaled(at, outward, -height), height - radius};
    }
}

static void add_ends(fh_vec3 half, const fh_line *core, float radius, float margin,
                     fh_patch *patch) {
    float ends[2];
    if (!shared_stretch(half, core, patch->normal, ends)) {
        return;
    }
    for (int end = 0; end < 2; end++) {
        fh_vec3 at = fh_line_at(core, ends[end]), on_box = fh_nearest_in_core(half, at);
        fh_vec3 way = fh_sub(on_box, at);
        float length = fh_length(way);
        if (length - radius < margin && fh_dot(way, patch->normal) >= AGREES * length) {
            patch->points[patch->count++] = (fh_touch){on_box, length - radius};
        }
    }
}

void fh_collide_box_with_round(const fh_collider *box, const fh_collider *round, fh_vec3 offset,
                               float margin, fh_patch *patch) {
    fh_line core = core_of(round, offset);
    core = (fh_line){fh_into_frame(box, core.from), fh_into_frame(box, core.along)};
    fh_vec3 nearest = fh_line_at(&core, nearest_share(box->half, &core));
    fh_vec3 on_box = fh_nearest_in_core(box->half, nearest);
    float distance = fh_length(fh_sub(on_box, nearest));
    if (distance - round->radius > margin) {
        return;
    }
    if (distance < LEAST_DISTANCE) {
        part_by_face(box->half, &core, round->radius, patch);
    } else {
        patch->normal = fh_scale(fh_sub(on_box, nearest), 1 / distance);
        if (round->half.y > 0) {
            add_ends(box->half, &core, round->radius, margin, patch);
        }
        add_nearest(patch, (fh_touch){on_box, distance - round->radius});
    }
    fh_patch_out_of_frame(patch, box);
}
