#include "tools/geometry/distance.h"

static fh_check_vec cross(fh_check_vec a, fh_check_vec b) {
    return (fh_check_vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static fh_check_vec normal_of(const fh_check_vec corners[3]) {
    return cross(fh_dvec_sub(corners[1], corners[0]), fh_dvec_sub(corners[2], corners[0]));
}

static double within_segment(double share) {
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

/* The share of the way along `span` that is nearest to a point at `offset` from its start. */
static double nearest_share(fh_check_vec offset, fh_check_vec span) {
    double length_squared = fh_dvec_dot(span, span);
    return length_squared > 0 ? within_segment(fh_dvec_dot(offset, span) / length_squared) : 0;
}

/* Starts from the nearest points of the two lines, then projects back and forth once, which is
 * exact for segments. */
static double segment_distance(fh_check_vec a, fh_check_vec a_span, fh_check_vec b,
                               fh_check_vec b_span) {
    fh_check_vec across = cross(a_span, b_span);
    double skew = fh_dvec_dot(across, across);
    double share = skew > 0 ? fh_dvec_dot(cross(fh_dvec_sub(b, a), b_span), across) / skew : 0;
    fh_check_vec on_a = fh_dvec_along(a, a_span, within_segment(share));
    fh_check_vec on_b = fh_dvec_along(b, b_span, nearest_share(fh_dvec_sub(on_a, b), b_span));
    on_a = fh_dvec_along(a, a_span, nearest_share(fh_dvec_sub(on_b, a), a_span));
    return fh_dvec_distance(on_a, on_b);
}

/* Whether a point, seen along `view`, is within the triangle. `view` must be on its front side. */
static bool covers(const fh_check_vec corners[3], fh_check_vec view, fh_check_vec point) {
    for (int i = 0; i < 3; i++) {
        fh_check_vec edge = fh_dvec_sub(corners[(i + 1) % 3], corners[i]);
        if (fh_dvec_dot(cross(edge, fh_dvec_sub(point, corners[i])), view) < 0) {
            return false;
        }
    }
    return true;
}

double fh_segment_triangle_distance(fh_check_vec from, fh_check_vec to,
                                    const fh_check_vec corners[3]) {
    fh_check_vec normal = normal_of(corners);
    fh_check_vec span = fh_dvec_sub(to, from);
    double scale = 1 / sqrt(fh_dvec_dot(normal, normal));
    double from_height = fh_dvec_dot(fh_dvec_sub(from, corners[0]), normal) * scale;
    double to_height = fh_dvec_dot(fh_dvec_sub(to, corners[0]), normal) * scale;

    /* The point of the segment that is nearest to the plane wins if it is over the face. */
    bool crosses = from_height * to_height < 0;
    double share = fabs(to_height) < fabs(from_height) ? 1 : 0;
    if (crosses) {
        share = from_height / (from_height - to_height);
    }
    if (covers(corners, normal, fh_dvec_along(from, span, share))) {
        return crosses ? 0 : fmin(fabs(from_height), fabs(to_height));
    }

    double best = INFINITY;
    for (int i = 0; i < 3; i++) {
        fh_check_vec edge = fh_dvec_sub(corners[(i + 1) % 3], corners[i]);
        best = fmin(best, segment_distance(from, span, corners[i], edge));
    }
    return best;
}

int fh_upward_crossing(fh_check_vec point, const fh_check_vec corners[3]) {
    fh_check_vec normal = normal_of(corners);
    int side = normal.y > 0 ? 1 : -1;
    bool below = fh_dvec_dot(fh_dvec_sub(point, corners[0]), normal) * side < 0;
    return normal.y != 0 && below && covers(corners, (fh_check_vec){0, side, 0}, point) ? side : 0;
}
