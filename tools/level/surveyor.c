#include "tools/level/surveyor.h"

#include "shared/debug/draw.h"
#include "shared/world/timeline.h"

#define WIDEST_KERB 0.7F
#define UPRIGHT 0.2F /* the most Y that a wall's normal has */

fh_surveyor fh_surveyor_of(const fh_world *world) {
    const fh_settings *pawn = fh_world_settings(world, 0);
    return (fh_surveyor){world, (uint32_t)pawn->layers, pawn->step_height,
                         fh_cos(pawn->max_slope) - 1e-3F};
}

bool fh_ground_at(const fh_surveyor *s, fh_point near, fh_hit *hit) {
    float reach = s->step_height + FH_SAME_HEIGHT;
    return fh_world_ray(s->world, fh_above(near, reach), fh_vec(0, -2 * reach, 0), s->layers,
                        hit) &&
           fabsf(hit->face_normal.y) >= s->steepest;
}

bool fh_is_blocked(const fh_surveyor *s, fh_point from, fh_vec3 direction, float distance) {
    return fh_world_ray(s->world, fh_above(from, s->step_height + 2 * FH_SAME_HEIGHT),
                        fh_scale(direction, distance), s->layers, NULL);
}

static bool is_drop(const fh_surveyor *s, fh_point near) {
    float reach = s->step_height + FH_SAME_HEIGHT;
    fh_capsule pebble = {fh_above(near, -reach), FH_SAME_HEIGHT, 2 * reach};
    return !fh_world_overlaps(s->world, pebble, s->layers);
}

bool fh_meets_upright(const fh_surveyor *s, fh_point from, fh_vec3 travel, fh_hit *hit) {
    return fh_world_ray(s->world, from, travel, s->layers, hit) &&
           fabsf(hit->face_normal.y) < UPRIGHT;
}

bool fh_drops_beyond(const fh_surveyor *s, fh_point edge, fh_vec3 out) {
    fh_hit hit;
    fh_point inside = fh_above(fh_moved(edge, out, -2 * FH_STRIDE), 2 * FH_SAME_HEIGHT);
    return is_drop(s, fh_moved(edge, out, 2.5F * FH_STRIDE)) ||
           (fh_meets_upright(s, inside, fh_scale(out, WIDEST_KERB), &hit) &&
            is_drop(s, fh_moved(edge, out, WIDEST_KERB)));
}

fh_side_kind fh_side_at(const fh_surveyor *s, fh_point edge, fh_vec3 out) {
    if (fh_drops_beyond(s, edge, out)) {
        return FH_SIDE_DROP;
    }
    fh_hit hit;
    return fh_meets_upright(s, fh_above(edge, s->step_height + 2 * FH_SAME_HEIGHT),
                            fh_scale(out, WIDEST_KERB), &hit)
               ? FH_SIDE_WALL
               : FH_SIDE_OPEN;
}

bool fh_has_room(const fh_surveyor *s, fh_point ground) {
    const fh_settings *pawn = fh_world_settings(s->world, 0);
    fh_capsule body = {fh_above(ground, s->step_height + FH_SAME_HEIGHT), pawn->radius / 2,
                       pawn->crouch_height - s->step_height};
    return !fh_world_overlaps(s->world, body, s->layers);
}

bool fh_has_space_under(const fh_surveyor *s, fh_point ground) {
    fh_capsule under = {fh_above(ground, -1.2F), FH_SAME_HEIGHT, 0};
    return !fh_world_overlaps(s->world, under, s->layers);
}
