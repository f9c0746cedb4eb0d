/* Fitting a box to a mesh. */
#include "tools/level/import/mesh.h"

#include "shared/base/report.h"

#include <stdlib.h>

enum { MOST_DIRECTIONS = 256 };

#define THINNEST 0.001

static int west_to_east(const void *left, const void *right) {
    const fh_point *a = left;
    const fh_point *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->z > b->z) - (a->z < b->z);
}

static bool turns_left(fh_point a, fh_point b, fh_point c) {
    return ((int64_t)b.x - a.x) * ((int64_t)c.z - a.z) >
           ((int64_t)b.z - a.z) * ((int64_t)c.x - a.x);
}

/* The convex outline from above, by Andrew's monotone chain. It ends where it starts. */
static int find_outline(const fh_point *sorted, int count, fh_point *outline) {
    int length = 0;
    int fixed = 1;
    for (int i = 0; i < 2 * count - 1; i++) {
        fh_point next = sorted[i < count ? i : 2 * count - 2 - i];
        fixed = i == count ? length : fixed;
        while (length > fixed && !turns_left(outline[length - 2], outline[length - 1], next)) {
            length--;
        }
        outline[length++] = next;
    }
    return length;
}

typedef struct span {
    double low, high;
} span;

static span span_along(const fh_point *points, int count, fh_dvec direction) {
    span covered = {INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) {
        double at = fh_ddot(fh_dvec_at(points[i]), direction);
        covered = (span){fmin(covered.low, at), fmax(covered.high, at)};
    }
    return covered;
}

static double length_of(span covered) {
    return fmax(covered.high - covered.low, THINNEST);
}

static fh_dvec right_of(fh_dvec forward) {
    return (fh_dvec){-forward.z, 0, forward.x};
}

/* The smallest rectangle around an outline shares a side with it. */
static fh_dvec snuggest_direction(const fh_point *outline, int count) {
    fh_dvec best = {0, 0, -1};
    double least = INFINITY;
    for (int i = 0; i + 1 < count; i += 1 + count / MOST_DIRECTIONS) {
        fh_dvec side = fh_dsub(fh_dvec_at(outline[i + 1]), fh_dvec_at(outline[i]));
        side = fh_dunit((fh_dvec){side.x, 0, side.z});
        double along = length_of(span_along(outline, count, side));
        double across = length_of(span_along(outline, count, right_of(side)));
        if (fh_dlength(side) > 0 && along * across < least) {
            least = along * across;
            best = along >= across ? side : right_of(side);
        }
    }
    return best.z > 0 || (best.z == 0 && best.x < 0) ? fh_dscale(best, -1) : best;
}

fh_shape_def fh_fit_box_along(const fh_mesh *mesh, const fh_dvec axes[3]) {
    fh_dvec centre = {0};
    fh_shape_def box = fh_shape_defaults(FH_SHAPE_BOX);
    for (int i = 0; i < 3; i++) {
        span covered = span_along(mesh->vertices, mesh->vertex_count, axes[i]);
        box.size[i] = length_of(covered);
        centre = fh_dadd_scaled(centre, axes[i], (covered.low + covered.high) / 2);
    }
    fh_dvec_store(centre, box.position);
    return box;
}

bool fh_fit_box(const fh_mesh *mesh, fh_shape_def *box, fh_error *error) {
    fh_arena scratch = {0};
    size_t count = (size_t)mesh->vertex_count;
    fh_point *sorted = fh_arena_copy(&scratch, mesh->vertices, count, sizeof *sorted);
    fh_point *outline = fh_arena_take(&scratch, 2 * count, sizeof *outline);
    if (!sorted || !outline) {
        fh_arena_free(&scratch);
        return fh_fail_memory(error);
    }
    qsort(sorted, count, sizeof *sorted, west_to_east);
    fh_dvec forward = snuggest_direction(outline, find_outline(sorted, (int)count, outline));
    fh_arena_free(&scratch);

    *box = fh_fit_box_along(mesh, (fh_dvec[]){right_of(forward), {0, 1, 0}, forward});
    box->rotation[1] = fh_yaw_of(fh_dvec_narrow(forward));
    return true;
}
