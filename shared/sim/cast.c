#include "shared/sim/cast.h"

#include "shared/math/round.h"

/* Half of the line between the centres of its caps. */
static float half_axis(fh_capsule capsule) {
    return fh_max(capsule.height / 2 - capsule.radius, 0);
}

static fh_point centre_of(fh_capsule capsule) {
    return fh_point_offset(capsule.position, fh_vec(0, half_axis(capsule) + capsule.radius, 0));
}

/* From an upright line through the origin to a point. */
static fh_vec3 off_axis(fh_vec3 point, float half) {
    return fh_vec(point.x, point.y - fh_clamp(point.y, -half, half), point.z);
}

bool fh_capsules_touch(fh_capsule a, fh_capsule b) {
    fh_vec3 apart = off_axis(fh_between(centre_of(a), centre_of(b)), half_axis(a) + half_axis(b));
    return fh_length(apart) <= a.radius + b.radius;
}

/* The share of its travel at which a point first comes within `reach` of the origin, or INFINITY.
 * In doubles, since a long ray squares to far more than the capsule that it grazes. */
static double entry(fh_vec3 from, fh_vec3 travel, double reach) {
    const double start[] = {from.x, from.y, from.z}, way[] = {travel.x, travel.y, travel.z};
    double a = 0, b = 0, c = -reach * reach;
    for (int i = 0; i < 3; i++) {
        a += way[i] * way[i];
        b += way[i] * start[i];
        c += start[i] * start[i];
    }
    if (c <= 0) {
        return 0;
    }
    return b < 0 && b * b >= a * c ? (-b - sqrt(b * b - a * c)) / a : (double)INFINITY;
}

/* Two upright capsules meet as a point meets their sum: a side, or else one of two caps. */
static bool meets(const fh_cast *cast, fh_capsule moving, fh_capsule body, fh_hit *nearest) {
    fh_vec3 from = fh_between(centre_of(body), cast->from);
    float half = half_axis(body) + half_axis(moving);
    double reach = (double)body.radius + moving.radius;
    double share = entry(fh_flat(from), fh_flat(cast->travel), reach);
    if (share <= 1 && fabs(from.y + cast->travel.y * share) > half) {
        share = fmin(entry(fh_add(from, fh_vec(0, half, 0)), cast->travel, reach),
                     entry(fh_sub(from, fh_vec(0, half, 0)), cast->travel, reach));
    }
    if (share > nearest->fraction) {
        return false;
    }
    fh_vec3 at = fh_add_scaled(from, cast->travel, (float)share);
    fh_vec3 apart = off_axis(at, half);
    fh_vec3 normal = fh_unit(apart);
    fh_vec3 touch = fh_limit(apart, body.radius);
    touch.y += fh_clamp(at.y, -half_axis(body), half_axis(body));
    *nearest = (fh_hit){(float)share, fh_point_offset(centre_of(body), touch), normal, normal};
    return true;
}

bool fh_cast_begin(fh_cast_search *search, const fh_world *world, const fh_cast *cast) {
    if (!fh_is_finite_vec(cast->travel) || !fh_is_finite(cast->radius + cast->height) ||
        cast->radius < 0) {
        return false;
    }
    fh_capsule moving = {.radius = cast->radius, .height = cast->radius > 0 ? cast->height : 0};
    moving.position = fh_point_offset(cast->from, fh_vec(0, -half_axis(moving) - moving.radius, 0));
    *search = (fh_cast_search){cast, moving};
    fh_hit *hit = &search->nearest.hit;
    search->has_hit =
        cast->layers != 0 &&
        (moving.radius > 0 ? fh_world_sweep(world, moving, cast->travel, cast->layers, hit)
                           : fh_world_ray(world, cast->from, cast->travel, cast->layers, hit));
    hit->fraction = search->has_hit ? hit->fraction : 1;
    return true;
}

void fh_cast_try_pawn(fh_cast_search *search, fh_pawn_id pawn, fh_capsule body) {
    if (pawn != search->cast->ignore &&
        meets(search->cast, search->moving, body, &search->nearest.hit)) {
        search->nearest.pawn = pawn;
        search->has_hit = true;
    }
}

bool fh_cast_end(const fh_cast_search *search, fh_cast_hit *hit) {
    if (search->has_hit && hit) {
        *hit = search->nearest;
    }
    return search->has_hit;
}
