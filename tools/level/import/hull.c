/* The convex hull of points, grown from a tetrahedron by adding the farthest point outside it. */
#include "tools/level/import/mesh.h"

#include <stdlib.h>

/* A point that is nearer to the hull than this adds nothing. */
#define NEAR 5e-4

/* Of a rounder mesh, the hull is that of the points that stand out most. */
enum { MOST_CORNERS = 256 };

typedef struct facet {
    int corners[3];
    fh_dvec normal;
} facet;

typedef struct hull {
    const fh_point *points;
    int count;
    fh_list facets;
} hull;

static fh_dvec offset_of(const hull *h, int from, int to) {
    return fh_dsub(fh_dvec_at(h->points[to]), fh_dvec_at(h->points[from]));
}

static facet facet_of(const hull *h, int a, int b, int c) {
    return (facet){{a, b, c}, fh_dunit(fh_dcross(offset_of(h, a, b), offset_of(h, a, c)))};
}

static double height_over(const hull *h, const facet *base, int point) {
    return fh_ddot(base->normal, offset_of(h, base->corners[0], point));
}

static int farthest_along(const hull *h, fh_dvec direction) {
    int best = 0;
    double most = 0;
    for (int i = 1; i < h->count; i++) {
        double along = fh_ddot(direction, offset_of(h, 0, i));
        best = along > most ? i : best;
        most = fmax(along, most);
    }
    return best;
}

/* From the line through a point, or from the point itself if `direction` is zero. */
static int farthest_from(const hull *h, int point, fh_dvec direction) {
    int best = point;
    double most = NEAR;
    for (int i = 0; i < h->count; i++) {
        fh_dvec out = offset_of(h, point, i);
        double distance = fh_dlength(fh_dadd_scaled(out, direction, -fh_ddot(out, direction)));
        best = distance > most ? i : best;
        most = fmax(distance, most);
    }
    return best;
}

static bool has_edge(const fh_list *facets, int from, int to) {
    const facet *all = facets->items;
    for (int i = 0; i < 3 * facets->count; i++) {
        if (all[i / 3].corners[i % 3] == from && all[i / 3].corners[(i + 1) % 3] == to) {
            return true;
        }
    }
    return false;
}

/* Replaces the facets that face the point with a fan from their outline to it. */
static bool add_point(hull *h, int point, fh_error *error) {
    fh_list facing = {0};
    bool ok = true;
    for (int i = h->facets.count - 1; ok && i >= 0; i--) {
        const facet *old = (const facet *)h->facets.items + i;
        if (height_over(h, old, point) > NEAR / 1000) {
            ok = fh_list_push(&facing, old, error);
            fh_list_remove(&h->facets, i, sizeof *old);
        }
    }
    for (int i = 0; ok && i < 3 * facing.count; i++) {
        const int *corners = ((const facet *)facing.items)[i / 3].corners;
        facet added = facet_of(h, corners[i % 3], corners[(i + 1) % 3], point);
        ok = has_edge(&facing, added.corners[1], added.corners[0]) ||
             fh_list_push(&h->facets, &added, error);
    }
    free(facing.items);
    return ok;
}

/* A facet with nothing beyond it stays for good, and the list keeps its order. So the oldest and
 * largest facets are tried first, and each only once. */
static bool grow(hull *h, fh_error *error) {
    for (int done = 0, corners = 3; done < h->facets.count && corners < MOST_CORNERS;) {
        const facet *base = (const facet *)h->facets.items + done;
        int point = farthest_along(h, base->normal);
        if (height_over(h, base, point) <= NEAR) {
            done++;
            continue;
        }
        const facet *all = h->facets.items;
        for (int i = done - 1; i >= 0; i--) {
            done -= height_over(h, &all[i], point) > NEAR / 1000;
        }
        corners++;
        if (!add_point(h, point, error)) {
            return false;
        }
    }
    return true;
}

bool fh_weld_hull(fh_welder *welder, const fh_point *points, int count, fh_error *error) {
    hull h = {points, count};
    int a = farthest_from(&h, 0, (fh_dvec){0});
    int b = farthest_from(&h, a, (fh_dvec){0});
    int c = farthest_from(&h, a, fh_dunit(offset_of(&h, a, b)));
    const facet sides[] = {facet_of(&h, a, b, c), facet_of(&h, a, c, b)};
    bool ok = fh_list_add(&h.facets, sides, 2, sizeof *sides, error) && grow(&h, error);
    for (int i = 0; ok && h.facets.count > 2 && i < h.facets.count; i++) {
        const int *corners = ((const facet *)h.facets.items)[i].corners;
        ok =
            fh_weld_triangle(welder, fh_dvec_at(points[corners[0]]), fh_dvec_at(points[corners[1]]),
                             fh_dvec_at(points[corners[2]]), error);
    }
    free(h.facets.items);
    return ok;
}
