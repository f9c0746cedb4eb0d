/* A smooth curve through points, which may be unevenly spaced. */
#include "shared/mover/guide/guide.h"

enum { SAMPLES = 6, HALVINGS = 10 };

/* a + b t + c t^2 + d t^3, relative to the point that is being looked from. */
typedef struct cubic {
    fh_vec3 a, b, c, d;
    float bulge; /* it stays this close to its chord */
} cubic;

/* The slope at a point of the parabola through it and its neighbours, by distance along them. */
static fh_vec3 slope_between(fh_vec3 arriving, fh_vec3 leaving) {
    float before = fh_length(arriving);
    float after = fh_length(leaving);
    if (before == 0 || after == 0) {
        return fh_unit(fh_add(arriving, leaving));
    }
    return fh_lerp(fh_unit(arriving), fh_unit(leaving), before / (before + after));
}

static cubic span_of(const fh_point *points, int count, int span, fh_point origin) {
    fh_vec3 chord = fh_between(points[span], points[span + 1]);
    float length = fh_length(chord);
    bool is_first = span == 0;
    bool is_last = span + 2 == count;
    fh_vec3 start = chord;
    fh_vec3 end = chord;
    if (!is_first) {
        start = fh_scale(slope_between(fh_between(points[span - 1], points[span]), chord), length);
    }
    if (!is_last) {
        end =
            fh_scale(slope_between(chord, fh_between(points[span + 1], points[span + 2])), length);
    }
    /* A span at either end is a parabola, so that the curve keeps bending to its last point. */
    start = is_first ? fh_sub(fh_scale(chord, 2), end) : start;
    end = is_last ? fh_sub(fh_scale(chord, 2), start) : end;
    fh_vec3 d = fh_add_scaled(fh_add(start, end), chord, -2);
    return (cubic){fh_between(origin, points[span]), start, fh_sub(fh_sub(chord, start), d), d,
                   (fh_length(fh_sub(start, chord)) + fh_length(fh_sub(end, chord))) * 0.15F};
}

static fh_vec3 point_on(const cubic *curve, float t) {
    return fh_add_scaled(curve->a, fh_add_scaled(curve->b, fh_add_scaled(curve->c, curve->d, t), t),
                         t);
}

static fh_vec3 slope_on(const cubic *curve, float t) {
    return fh_add_scaled(curve->b, fh_add_scaled(fh_scale(curve->c, 2), curve->d, 3 * t), t);
}

static float nearest_on(const cubic *curve) {
    float best = 0;
    float least = fh_dot(curve->a, curve->a);
    for (int i = 1; i <= SAMPLES; i++) {
        fh_vec3 point = point_on(curve, (float)i / SAMPLES);
        if (fh_dot(point, point) < least) {
            least = fh_dot(point, point);
            best = (float)i / SAMPLES;
        }
    }
    float low = fh_max(best - 1.0F / SAMPLES, 0);
    float high = fh_min(best + 1.0F / SAMPLES, 1);
    for (int i = 0; i < HALVINGS; i++) {
        float middle = (low + high) / 2;
        bool recedes = fh_dot(point_on(curve, middle), slope_on(curve, middle)) > 0;
        low = recedes ? low : middle;
        high = recedes ? middle : high;
    }
    return (low + high) / 2;
}

/* Squared, as are both results. A span of no length is infinitely far. */
static float distance_to_chord(const fh_point *points, int span, fh_point from, float *length) {
    fh_vec3 start = fh_between(from, points[span]);
    fh_vec3 chord = fh_between(points[span], points[span + 1]);
    *length = fh_dot(chord, chord);
    if (*length == 0) {
        return INFINITY;
    }
    fh_vec3 nearest = fh_add_scaled(start, chord, fh_clamp(-fh_dot(start, chord) / *length, 0, 1));
    return fh_dot(nearest, nearest);
}

typedef struct candidate {
    float distance;
    fh_vec3 slope;
} candidate;

static void consider(const cubic *curve, candidate *best) {
    float t = nearest_on(curve);
    float distance = fh_length(point_on(curve, t));
    if (distance < best->distance) {
        *best = (candidate){distance, slope_on(curve, t)};
    }
}

/* The span with the nearest chord gives a first answer, which only spans close to it can beat. */
fh_vec3 fh_spline_tangent(const fh_point *points, int count, fh_point from) {
    int first = -1;
    float least = INFINITY;
    float length = 0;
    for (int span = 0; span + 1 < count; span++) {
        float distance = distance_to_chord(points, span, from, &length);
        first = distance < least ? span : first;
        least = fh_min(distance, least);
    }
    if (first < 0) {
        return fh_vec(0, 0, 0);
    }
    candidate best = {INFINITY, {0, 0, 0}};
    cubic curve = span_of(points, count, first, from);
    consider(&curve, &best);
    for (int span = 0; span + 1 < count; span++) {
        float distance = sqrtf(distance_to_chord(points, span, from, &length));
        /* No span bulges by more than 0.6 of its length. */
        if (span != first && distance - 0.6F * sqrtf(length) < best.distance) {
            curve = span_of(points, count, span, from);
            if (distance - curve.bulge < best.distance) {
                consider(&curve, &best);
            }
        }
    }
    return fh_unit(best.slope);
}

fh_point fh_spline_point(const fh_point *points, int count, int span, float along) {
    cubic curve = span_of(points, count, span, points[span]);
    return fh_point_offset(points[span], point_on(&curve, along));
}

fh_point fh_guide_curve(const fh_guide_info *guide, float along) {
    int spans = guide->spline_count - 1;
    if (spans < 1 || !(along > 0)) {
        return spans < 0 ? (fh_point){0, 0, 0} : guide->spline[0];
    }
    float place = along * (float)spans;
    return place < (float)spans ? fh_spline_point(guide->spline, guide->spline_count, (int)place,
                                                  place - floorf(place))
                                : guide->spline[spans];
}
