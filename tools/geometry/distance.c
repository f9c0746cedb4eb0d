#include "tools/geometry/distance.h"

static fh_dvec cross(fh_dvec a, fh_dvec b) {
    return (fh_dvec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static fh_dvec normal_of(const fh_dvec corners[3]) {
    return cross(fh_dsub(corners[1], corners[0]), fh_dsub(corners[2], corners[0]));
}

static double within_segment(double share) {
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

/* The share of the way along `span` that is nearest to a point at `offset` from its start. */
static double nearest_share(fh_dvec offset, fh_dvec span) {
    double length_squared = fh_ddot(span, span);
    return length_squared > 0 ? within_segment(fh_ddot(offset, span) / length_squared) : 0;
}

/* Starts from the nearest points of the two lines, then projects back and forth once, which is
 * exact for segments. */
static double segment_distance(fh_dvec a, fh_dvec a_span, fh_dvec b, fh_dvec b_span) {
    fh_dvec across = cross(a_span, b_span);
    double skew = fh_ddot(across, across);
    double share = skew > 0 ? fh_ddot(cross(fh_dsub(b, a), b_span), across) / skew : 0;
    fh_dvec on_a = fh_dadd_scaled(a, a_span, within_segment(share));
    fh_dvec on_b = fh_dadd_scaled(b, b_span, nearest_share(fh_dsub(on_a, b), b_span));
    on_a = fh_dadd_scaled(a, a_span, nearest_share(fh_dsub(on_b, a), a_span));
    return fh_dvec_distance(on_a, on_b);
}

/* Whether a point, seen along `view`, is within the triangle. `view` must be on its front side. */
static bool covers(const fh_dvec corners[3], fh_dvec view, fh_dvec point) {
    for (int i = 0; i < 3; i++) {
        fh_dvec edge = fh_dsub(corners[(i + 1) % 3], corners[i]);
        if (fh_ddot(cross(edge, fh_dsub(point, corners[i])), view) < 0) {
            return false;
        }
    }
    return true;
}

double fh_segment_triangle_distance(fh_dvec from, fh_dvec to, const fh_dvec corners[3]) {
    fh_dvec normal = normal_of(corners);
    fh_dvec span = fh_dsub(to, from);
    double scale = 1 / sqrt(fh_ddot(normal, normal));
    double from_height = fh_ddot(fh_dsub(from, corners[0]), normal) * scale;
    double to_height = fh_ddot(fh_dsub(to, corners[0]), normal) * scale;

    /* The point of the segment that is nearest to the plane wins if it is over the face. */
    bool crosses = from_height * to_height < 0;
    double share = fabs(to_height) < fabs(from_height) ? 1 : 0;
    if (crosses) {
        share = from_height / (from_height - to_height);
    }
    if (covers(corners, normal, fh_dadd_scaled(from, span, share))) {
        return crosses ? 0 : fmin(fabs(from_height), fabs(to_height));
    }

    double best = INFINITY;
    for (int i = 0; i < 3; i++) {
        fh_dvec edge = fh_dsub(corners[(i + 1) % 3], corners[i]);
        best = fmin(best, segment_distance(from, span, corners[i], edge));
    }
    return best;
}

static bool is_parted_along(fh_dvec line, const fh_dvec corners[3], const fh_dvec axes[3],
                            fh_dvec half) {
    double reach = fabs(fh_ddot(line, axes[0])) * half.x + fabs(fh_ddot(line, axes[1])) * half.y +
                   fabs(fh_ddot(line, axes[2])) * half.z;
    double a = fh_ddot(line, corners[0]), b = fh_ddot(line, corners[1]),
           c = fh_ddot(line, corners[2]);
    return fmin(a, fmin(b, c)) > reach || fmax(a, fmax(b, c)) < -reach;
}

/* Two convex shapes that do not meet are parted along the normal of a face, or of two edges. */
bool fh_triangle_cuts_box(const fh_dvec corners[3], fh_dvec centre, const fh_dvec axes[3],
                          fh_dvec half) {
    const fh_dvec own[3] = {fh_dsub(corners[0], centre), fh_dsub(corners[1], centre),
                            fh_dsub(corners[2], centre)};
    bool is_parted = is_parted_along(normal_of(own), own, axes, half);
    for (int i = 0; i < 3 && !is_parted; i++) {
        is_parted = is_parted_along(axes[i], own, axes, half);
        for (int k = 0; k < 3 && !is_parted; k++) {
            is_parted =
                is_parted_along(cross(axes[i], fh_dsub(own[(k + 1) % 3], own[k])), own, axes, half);
        }
    }
    return !is_parted;
}

int fh_upward_crossing(fh_dvec point, const fh_dvec corners[3]) {
    fh_dvec normal = normal_of(corners);
    int side = normal.y > 0 ? 1 : -1;
    bool below = fh_ddot(fh_dsub(point, corners[0]), normal) * side < 0;
    return normal.y != 0 && below && covers(corners, (fh_dvec){0, side, 0}, point) ? side : 0;
}
