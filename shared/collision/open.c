#include "shared/collision/open.h"

static inline fh_vec3 upper_normal(const fh_nearby *nearby, int triangle) {
    fh_vec3 normal = fh_nearby_normal(nearby, triangle);
    return normal.y < 0 ? fh_sub(fh_vec(0, 0, 0), normal) : normal;
}

bool fh_probe_glide(fh_probe *probe, float x, float z, fh_hit *floor) {
    const fh_nearby *nearby = probe->nearby;
    if (nearby->is_partial) {
        return false;
    }
    const fh_segment axis = fh_axis_of(probe->extent, probe->at);
    const fh_footing footing = {x, z, probe->walkable, FH_SETTLED, FH_TOUCH};
    const fh_ground ground =
        nearby->kernel->find_ground(nearby->batches, nearby->count, &axis, &footing);
    if (ground.before < 0 || ground.after < 0) {
        return false;
    }
    const fh_vec3 normal = upper_normal(nearby, ground.before);
    const fh_vec3 next = upper_normal(nearby, ground.after);
    if (next.x != normal.x || next.y != normal.y || next.z != normal.z) {
        return false;
    }
    const float level = fh_dot(normal, fh_nearby_corner(nearby, ground.after, 0));
    const fh_vec3 travel = {x, -(normal.x * x + normal.z * z) / normal.y, z};
    if (!nearby->kernel->is_far(nearby->batches, nearby->count, &axis, &travel, FH_FAR,
                                &(fh_plane){normal, level + FH_FLUSH})) {
        return false;
    }
    probe->at = fh_add(probe->at, travel);
    const fh_vec3 foot = fh_add(axis.foot, travel);
    floor->fraction = 0;
    floor->point =
        fh_point_shifted(nearby->origin, fh_add_scaled(foot, normal, level - fh_dot(normal, foot)));
    floor->normal = floor->face_normal = normal;
    floor->solid = nearby->solids[ground.after];
    return true;
}
