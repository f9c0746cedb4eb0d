#include "shared/collision/sliver.h"

/* A tread of exactly min_tread counts, however its corners were rounded. */
#define DEPTH_SLACK 0.001F
/* Anything lower, such as the edge of a carpet, is no wall. */
#define LEAST_WALL 0.015F

/* A triangle gains at most one corner from each of two cuts. */
typedef struct polygon {
    fh_vec3 corners[5];
    int count;
} polygon;

bool fh_sliver_prepare(const fh_probe *probe, const fh_vec3 *edge) {
    fh_nearby *nearby = probe->nearby;
    const float reach = probe->min_tread;
    if (edge->x - reach >= nearby->low[0] && edge->x + reach <= nearby->high[0] &&
        edge->z - reach >= nearby->low[2] && edge->z + reach <= nearby->high[2]) {
        return false;
    }
    fh_extent wider = {probe->extent.radius + reach, probe->extent.height};
    fh_nearby_cover_box(nearby, wider, probe->at, probe->at);
    fh_nearby_touch(nearby, probe->extent, probe->at);
    return true;
}

/* The part that lies `least` or more along `normal`. */
static polygon cut(const polygon *whole, fh_vec3 normal, float least) {
    polygon part = {.count = 0};
    for (int i = 0; i < whole->count; i++) {
        fh_vec3 a = whole->corners[i];
        fh_vec3 b = whole->corners[(i + 1) % whole->count];
        float a_over = fh_dot(a, normal) - least;
        float b_over = fh_dot(b, normal) - least;
        if (a_over >= 0 && part.count < FH_COUNT(part.corners)) {
            part.corners[part.count++] = a;
        }
        if ((a_over >= 0) != (b_over >= 0) && part.count < FH_COUNT(part.corners)) {
            part.corners[part.count++] = fh_add_scaled(a, fh_sub(b, a), a_over / (a_over - b_over));
        }
    }
    return part;
}

/* Whether its outline, seen from above, comes within `reach` of the origin. */
static bool comes_within(const polygon *shape, float reach) {
    for (int i = 0; i < shape->count; i++) {
        fh_vec3 from = fh_flat(shape->corners[i]);
        fh_vec3 side = fh_sub(fh_flat(shape->corners[(i + 1) % shape->count]), from);
        float share = fh_clamp(-fh_dot(from, side) / fh_max(fh_dot(side, side), 1e-12F), 0, 1);
        fh_vec3 nearest = fh_add_scaled(from, side, share);
        if (fh_dot(nearest, nearest) < reach * reach) {
            return true;
        }
    }
    return false;
}

/* Whether a triangle is further than `reach` from the origin along X or Z. */
static bool is_beyond(const fh_vec3 p[3], float reach) {
    float along_x =
        fh_max(fh_min(fh_min(p[0].x, p[1].x), p[2].x), -fh_max(fh_max(p[0].x, p[1].x), p[2].x));
    float along_z =
        fh_max(fh_min(fh_min(p[0].z, p[1].z), p[2].z), -fh_max(fh_max(p[0].z, p[1].z), p[2].z));
    return fh_max(along_x, along_z) > reach;
}

bool fh_is_sliver(const fh_probe *probe, fh_vec3 edge, fh_vec3 face_normal) {
    const fh_nearby *nearby = probe->nearby;
    const float reach = probe->min_tread - DEPTH_SLACK;
    const float headroom = probe->at.y + probe->extent.height - edge.y;
    /* A walkable triangle is in the way only above where any slope from the edge could get to. */
    const float above_slopes =
        LEAST_WALL +
        reach * sqrtf(fh_max(1 - probe->walkable * probe->walkable, 0)) / probe->walkable;
    for (int i = 0; reach > 0 && i < nearby->count; i++) {
        polygon shape = {.count = 3};
        for (int corner = 0; corner < 3; corner++) {
            shape.corners[corner] = fh_sub(fh_nearby_corner(nearby, i, corner), edge);
        }
        if (is_beyond(shape.corners, probe->min_tread)) {
            continue;
        }
        bool is_steep = fabsf(fh_nearby_normal(nearby, i).y) < probe->walkable;
        shape = is_steep ? cut(&shape, face_normal, LEAST_WALL)
                         : cut(&shape, fh_vec(0, 1, 0), above_slopes);
        if (shape.count > 0) {
            shape = cut(&shape, fh_vec(0, -1, 0), -headroom);
            if (comes_within(&shape, reach)) {
                return true;
            }
        }
    }
    return false;
}
