#include "shared/physics/collide/collider.h"

#include "shared/physics/collide/pairs.h"

enum { MOST_RAY_STEPS = 12 };

bool fh_collide(const fh_collider *a, const fh_collider *b, fh_vec3 offset, float margin,
                fh_patch *patch) {
    patch->count = 0;
    if (fh_is_box(a) && fh_is_box(b)) {
        fh_collide_boxes(a, b, offset, margin, patch);
    } else if (fh_is_box(a)) {
        fh_collide_box_with_round(a, b, offset, margin, patch);
    } else if (fh_is_box(b)) {
        fh_collide_box_with_round(b, a, fh_negated(offset), margin, patch);
        fh_patch_reverse(patch, fh_negated(offset));
    } else {
        fh_collide_rounds(a, b, offset, margin, patch);
    }
    return patch->count > 0;
}

float fh_patch_gap(const fh_patch *patch) {
    float least = patch->points[0].gap;
    for (int i = 1; i < patch->count; i++) {
        least = fh_min(least, patch->points[i].gap);
    }
    return least;
}

/* Each step goes to the plane that touches the shape at its nearest point, and a convex shape lies
 * wholly behind that plane. */
bool fh_collider_ray(const fh_collider *shape, fh_vec3 from, fh_vec3 travel, float *fraction,
                     fh_vec3 *normal) {
    from = fh_into_frame(shape, from);
    travel = fh_into_frame(shape, travel);
    float share = 0;
    for (int i = 0; i < MOST_RAY_STEPS; i++) {
        fh_vec3 at = fh_add_scaled(from, travel, share);
        fh_vec3 away = fh_sub(at, fh_nearest_in_core(shape->half, at));
        float gap = fh_length(away) - shape->radius;
        if (gap < 1e-4F) {
            *fraction = share;
            return i > 0;
        }
        away = fh_unit(away);
        float closing = -fh_dot(away, travel);
        if (closing * (1 - share) < gap) {
            return false;
        }
        share += gap / closing;
        *normal = fh_out_of_frame(shape, away);
    }
    return false;
}
