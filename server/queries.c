/* Finding pawns: by a capsule, by a volume, and along a way. */
#include "server/server.h"
#include "shared/collision/region.h"
#include "shared/math/round.h"

#include <string.h>

static fh_capsule capsule_of(const fh_match_pawn *pawn) {
    const fh_core_state *core = &pawn->sim.state.core;
    return (fh_capsule){core->position, (float)fh_metres(core->radius),
                        (float)fh_metres(core->height)};
}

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

int fh_server_overlap(const fh_server *server, fh_capsule capsule, fh_pawn_id *pawns,
                      int capacity) {
    int count = 0;
    for (int i = 0; i < server->match.sim.pawns.count && count < capacity; i++) {
        fh_capsule body = capsule_of(fh_match_pawn_at(&server->match, i));
        fh_vec3 apart = off_axis(fh_between(centre_of(body), centre_of(capsule)),
                                 half_axis(body) + half_axis(capsule));
        if (fh_is_in_play(fh_match_pawn_at(&server->match, i)) &&
            fh_length(apart) <= body.radius + capsule.radius) {
            pawns[count++] = fh_sim_pawn_at(&server->match.sim, i)->id;
        }
    }
    return count;
}

static bool is_among(const fh_pawn_id *pawns, int count, fh_pawn_id pawn) {
    while (count > 0 && pawns[count - 1] != pawn) {
        count--;
    }
    return count > 0;
}

int fh_server_pawns_in(const fh_server *server, const char *volume, fh_pawn_id *pawns,
                       int capacity) {
    const fh_cooked *cooked = fh_level_cooked(fh_world_level(server->match.level.world));
    int count = 0;
    for (int v = 0; volume && v < cooked->volume_count; v++) {
        const fh_volume *own = &cooked->volumes[v];
        bool is_meant =
            strcmp(own->label.name, volume) == 0 || fh_label_has_tag(&own->label, volume);
        for (int i = 0; is_meant && i < server->match.sim.pawns.count && count < capacity; i++) {
            const fh_match_pawn *pawn = fh_match_pawn_at(&server->match, i);
            if (fh_is_in_play(pawn) && fh_region_touches(&own->region, capsule_of(pawn)) &&
                !is_among(pawns, count, pawn->sim.id)) {
                pawns[count++] = pawn->sim.id;
            }
        }
    }
    return count;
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

bool fh_server_aim(const fh_server *server, fh_pawn_id pawn, fh_tick tick, fh_aim *aim,
                   fh_error *error) {
    const fh_match_pawn *found = fh_match_find(&server->match, pawn, error);
    if (found) {
        *aim = fh_lag_compensation_aim(&server->rewind, found, tick);
    }
    return found != NULL;
}

bool fh_server_cast(const fh_server *server, const fh_cast *cast, fh_cast_hit *hit) {
    if (!fh_is_finite_vec(cast->travel) || !fh_is_finite(cast->radius + cast->height) ||
        cast->radius < 0) {
        return false;
    }
    fh_capsule moving = {.radius = cast->radius, .height = cast->radius > 0 ? cast->height : 0};
    moving.position = fh_point_offset(cast->from, fh_vec(0, -half_axis(moving) - moving.radius, 0));
    fh_cast_hit nearest = {0};
    const fh_world *world = server->match.level.world;
    bool found = cast->layers != 0 &&
                 (moving.radius > 0
                      ? fh_world_sweep(world, moving, cast->travel, cast->layers, &nearest.hit)
                      : fh_world_ray(world, cast->from, cast->travel, cast->layers, &nearest.hit));
    nearest.hit.fraction = found ? nearest.hit.fraction : 1;
    for (int i = 0; i < server->match.sim.pawns.count; i++) {
        const fh_match_pawn *pawn = fh_match_pawn_at(&server->match, i);
        fh_capsule body = capsule_of(pawn);
        if (fh_is_in_play(pawn) && pawn->sim.id != cast->ignore &&
            (!cast->aim || fh_lag_compensation_locate(&server->rewind, cast->aim, pawn, &body)) &&
            meets(cast, moving, body, &nearest.hit)) {
            nearest.pawn = pawn->sim.id;
            found = true;
        }
    }
    if (found && hit) {
        *hit = nearest;
    }
    return found;
}
