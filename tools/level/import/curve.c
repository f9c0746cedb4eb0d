#include "tools/level/import/curve.h"

#include "shared/base/limits.h"
#include "shared/base/report.h"

#include <stdlib.h>

/* Between a spline's points. It keeps to the tightest spiral stairs. */
#define SPACING 0.75
#define SHORTEST_BOX 0.01

typedef struct junction {
    uint32_t neighbours[2];
    int count;
    bool is_joined;
} junction;

/* False if a third line meets there. */
static bool connect(junction *from, uint32_t to) {
    for (int i = 0; i < from->count; i++) {
        if (from->neighbours[i] == to) {
            return true;
        }
    }
    if (from->count == 2) {
        return false;
    }
    from->neighbours[from->count++] = to;
    return true;
}

/* Returns how many points it wrote. */
static int follow(const fh_point *vertices, junction *junctions, uint32_t start, fh_dvec *out) {
    int count = 0;
    for (uint32_t at = start; !junctions[at].is_joined;) {
        junction *here = &junctions[at];
        here->is_joined = true;
        out[count++] = fh_dvec_at(vertices[at]);
        at = here->neighbours[junctions[here->neighbours[0]].is_joined ? here->count - 1 : 0];
    }
    if (junctions[start].count == 2) {
        out[count++] = out[0];
    }
    return count;
}

bool fh_join_lines(const fh_welder *lines, fh_arena *arena, fh_polyline **list, fh_error *error) {
    size_t count = (size_t)lines->vertices.count;
    if (count == 0) {
        return true;
    }
    junction *junctions = fh_allocate(count * sizeof *junctions, error);
    fh_dvec *points = fh_arena_take(arena, 2 * count, sizeof *points);
    bool ok = junctions && points;
    bool is_simple = ok;
    const uint32_t *ends = lines->indices.items;
    for (int i = 0; is_simple && i < lines->indices.count; i++) {
        is_simple = connect(&junctions[ends[i]], ends[i ^ 1]);
    }
    /* First from the loose ends, and then round the loops that are left. */
    for (size_t i = 0; ok && is_simple && i < 2 * count; i++) {
        uint32_t start = (uint32_t)(i % count);
        if (junctions[start].is_joined || (i < count && junctions[start].count == 2)) {
            continue;
        }
        fh_polyline curve = {*list, points,
                             follow(lines->vertices.items, junctions, start, points)};
        points += curve.count;
        *list = fh_arena_copy(arena, &curve, 1, sizeof curve);
        ok = *list != NULL;
    }
    free(junctions);
    return ok || fh_fail_memory(error);
}

static double span_length(const fh_polyline *curve, int span) {
    return fh_dlength(fh_dsub(curve->points[span + 1], curve->points[span]));
}

double fh_polyline_length(const fh_polyline *curve) {
    double length = 0;
    for (int i = 0; i + 1 < curve->count; i++) {
        length += span_length(curve, i);
    }
    return length;
}

void fh_polyline_resample(const fh_polyline *curve, double from, double to, int count,
                          fh_dvec *out) {
    int span = 0;
    double start = 0;
    for (int i = 0; i < count; i++) {
        double wanted = from + (to - from) * i / (count - 1);
        while (span + 2 < curve->count && start + span_length(curve, span) < wanted) {
            start += span_length(curve, span++);
        }
        fh_dvec forward = fh_dunit(fh_dsub(curve->points[span + 1], curve->points[span]));
        out[i] = fh_dadd_scaled(curve->points[span], forward, wanted - start);
    }
}

/* For a person to read and edit. */
static double tidy(double value) {
    return round(value * 100) / 100;
}

static void store_tidily(fh_dvec v, double xyz[3]) {
    fh_dvec_store((fh_dvec){tidy(v.x), tidy(v.y), tidy(v.z)}, xyz);
}

fh_shape_def fh_corridor_box(fh_corridor corridor, fh_dvec from, fh_dvec to) {
    fh_dvec span = fh_dsub(to, from);
    fh_dvec middle = fh_dadd_scaled(from, span, 0.5);
    middle.y += (corridor.above - corridor.below) / 2;
    fh_shape_def box = fh_shape_defaults(FH_SHAPE_BOX);
    store_tidily((fh_dvec){corridor.width, fabs(span.y) + corridor.below + corridor.above,
                           fmax(hypot(span.x, span.z), SHORTEST_BOX)},
                 box.size);
    store_tidily(middle, box.position);
    box.rotation[1] = tidy(fh_yaw_of(fh_dvec_narrow(span)));
    return box;
}

/* The boxes leave wedges open on the outside of a bend, which a pawn is wide enough to span. */
bool fh_guide_along(const fh_polyline *curve, double from, double to, fh_corridor corridor,
                    fh_arena *arena, fh_guide_def *guide, fh_error *error) {
    int spans = (int)fmin(fmax(round((to - from) / SPACING), 2), FH_MAX_GUIDE_SHAPES);
    double *spline = fh_arena_take(arena, (size_t)spans + 1, sizeof(double[3]));
    fh_shape_def *boxes = fh_arena_take(arena, (size_t)spans, sizeof *boxes);
    if (!spline || !boxes) {
        return fh_fail_memory(error);
    }
    fh_dvec points[FH_MAX_GUIDE_SHAPES + 1] = {{0}};
    fh_polyline_resample(curve, from, to, spans + 1, points);
    for (int i = 0; i <= spans; i++) {
        store_tidily(points[i], &spline[3 * i]);
        if (i < spans) {
            boxes[i] = fh_corridor_box(corridor, points[i], points[i + 1]);
        }
    }
    guide->spline = spline;
    guide->spline_count = spans + 1;
    guide->shapes = boxes;
    guide->shape_count = spans;
    return true;
}
