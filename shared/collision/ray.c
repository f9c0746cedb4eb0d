/* Rays, and the test for being inside a filled solid. Both work in doubles on the grid. */
#include "shared/collision/columns.h"
#include "shared/collision/scene.h"
#include "shared/level/space.h"
#include "shared/math/round.h"

typedef struct ray {
    fh_point from;
    fh_vec3 travel;
    double nearest; /* share of the travel */
    const fh_face *face;
    bool has_tied; /* two faces were as near, so their order decided */
} ray;

/* Two faces give their common edge the same volume with opposite signs, so nothing slips between.
 */
static void test_face(ray *cast, const fh_face *face, bool front_only) {
    fh_dvec along = {cast->travel.x, cast->travel.y, cast->travel.z};
    fh_dvec a = fh_dvec_between(cast->from, face->corners[0]);
    fh_dvec b = fh_dvec_between(cast->from, face->corners[1]);
    fh_dvec c = fh_dvec_between(cast->from, face->corners[2]);
    fh_dvec ab = fh_dcross(a, b);
    double u = fh_ddot(along, ab);
    double v = fh_ddot(along, fh_dcross(b, c));
    double w = fh_ddot(along, fh_dcross(c, a));
    bool from_front = u <= 0 && v <= 0 && w <= 0;
    bool from_behind = u >= 0 && v >= 0 && w >= 0;
    if (from_front == from_behind || (from_behind && front_only)) {
        return;
    }
    double share = fh_ddot(ab, c) / ((u + v + w) * FH_GRID);
    if (share >= 0 && share <= cast->nearest) {
        cast->has_tied |= cast->face && share == cast->nearest;
        cast->nearest = share;
        cast->face = face;
    }
}

#define MARGIN 0.05F
#define STRETCH 4

/* The short way for a ray that is nearly upright. False if only the tree can tell. */
static bool cast_at_column(ray *cast, const fh_filter *filter) {
    const fh_vec3 travel = cast->travel;
    if (!(fh_dot(travel, travel) < STRETCH * STRETCH)) {
        return false;
    }
    const fh_box box = {fh_point_shifted(cast->from, fh_vec(fh_min(travel.x, 0) - MARGIN,
                                                            fh_min(travel.y, 0) - MARGIN,
                                                            fh_min(travel.z, 0) - MARGIN)),
                        fh_point_shifted(cast->from, fh_vec(fh_max(travel.x, 0) + MARGIN,
                                                            fh_max(travel.y, 0) + MARGIN,
                                                            fh_max(travel.z, 0) + MARGIN))};
    const fh_face *faces[FH_MOST_COLUMN_FACES];
    const int count = fh_columns_collect(&filter->scene->fixed, &box, faces);
    for (int i = 0; i < count; i++) {
        const fh_solid_state *solid = &filter->scene->solids[faces[i]->solid];
        if (solid->fixed_layers & filter->layers) {
            test_face(cast, faces[i], solid->filled);
        }
    }
    return count >= 0 && !cast->has_tied;
}

/* In stretches, so that a long slanting ray does not search the whole box around it. */
static void cast_at_tree(ray *cast, const fh_tree *tree, const fh_filter *filter, bool is_fixed) {
    const fh_vec3 margin = {MARGIN, MARGIN, MARGIN};
    int stretches = 1 + fh_round_within(fh_length(cast->travel) / STRETCH, 0, 1024);
    for (int i = 0; i < stretches && cast->nearest >= (double)i / stretches; i++) {
        fh_vec3 near = fh_scale(cast->travel, (float)i / (float)stretches);
        fh_vec3 far = fh_scale(cast->travel, (float)(i + 1) / (float)stretches);
        fh_tree_search search;
        fh_tree_search_begin(&search, tree,
                             fh_box_union(fh_box_around(fh_point_offset(cast->from, near), margin),
                                          fh_box_around(fh_point_offset(cast->from, far), margin)));
        for (const fh_face *face; (face = fh_tree_search_next(&search));) {
            const fh_solid_state *solid = &filter->scene->solids[face->solid];
            if (!is_fixed || (solid->fixed_layers & filter->layers)) {
                test_face(cast, face, solid->filled);
            }
        }
    }
}

bool fh_cast_ray(const fh_filter *filter, fh_point from, fh_vec3 travel, fh_hit *hit) {
    const fh_scene *scene = filter->scene;
    ray cast = {from, travel, 1, NULL};
    if (!cast_at_column(&cast, filter)) {
        cast = (ray){from, travel, 1, NULL};
        cast_at_tree(&cast, &scene->fixed, filter, true);
    }
    fh_pose struck = {.yaw = 0};
    fh_hit on_body = {.fraction = 1};
    fh_point to = fh_point_shifted(from, travel);
    fh_box reach = fh_box_union((fh_box){from, from}, (fh_box){to, to});
    for (int i = 0; i < scene->platform_count; i++) {
        const fh_platform *platform = scene->platforms[i];
        if (!fh_boxes_touch(platform->bounds[filter->moment], reach) ||
            !fh_filter_sees(filter, platform)) {
            continue;
        }
        fh_pose pose = fh_filter_pose(filter, platform);
        if (fh_is_body(platform->solid)) {
            if (fh_primitive_cast(&platform->primitive, &pose, (fh_capsule){from}, travel, 0,
                                  &on_body)) {
                on_body.solid = platform->solid;
            }
            continue;
        }
        ray own = {fh_pose_to_own(pose, platform->pivot, from), fh_pose_turn_back(pose, travel),
                   cast.nearest, NULL};
        cast_at_tree(&own, &platform->tree, filter, false);
        if (own.face) {
            cast = own;
            struck = pose;
        }
    }
    if (on_body.solid && on_body.fraction < cast.nearest) {
        if (hit) {
            *hit = on_body;
        }
        return true;
    }
    if (cast.face && hit) {
        fh_vec3 normal = fh_pose_turn(struck, cast.face->normal);
        normal = fh_scale(normal, fh_dot(normal, travel) > 0 ? -1.0F : 1.0F);
        float fraction = (float)cast.nearest;
        *hit = (fh_hit){fraction, fh_point_shifted(from, fh_scale(travel, fraction)), normal,
                        normal, cast.face->solid};
    }
    return cast.face != NULL;
}

/* Which side of an edge the vertical through the origin passes, as if nudged a hair off it. */
static int side_of(fh_dvec a, fh_dvec b) {
    double area = a.z * b.x - a.x * b.z;
    if (area == 0) {
        area = a.z != b.z ? b.z - a.z : a.x - b.x;
    }
    return (area > 0) - (area < 0);
}

/* The faces through which a line straight up leaves filled solids, less those where it enters. */
static int exits_above(const fh_tree *tree, const fh_filter *filter, bool is_fixed,
                       fh_point point) {
    int exits = 0;
    fh_tree_search search;
    fh_tree_search_begin(&search, tree, (fh_box){point, {point.x, FH_MAX_COORDINATE, point.z}});
    for (const fh_face *face; (face = fh_tree_search_next(&search));) {
        const fh_solid_state *solid = &filter->scene->solids[face->solid];
        if (!solid->filled || (is_fixed && !(solid->fixed_layers & filter->layers))) {
            continue;
        }
        fh_dvec a = fh_dvec_between(point, face->corners[0]);
        fh_dvec b = fh_dvec_between(point, face->corners[1]);
        fh_dvec c = fh_dvec_between(point, face->corners[2]);
        int side = side_of(a, b);
        if (side == side_of(b, c) && side == side_of(c, a) &&
            fh_ddot(fh_dcross(a, b), c) * side > 0) {
            exits += side;
        }
    }
    return exits;
}

static bool holds(const fh_filter *filter, const fh_platform *platform, fh_point point) {
    fh_pose pose = fh_filter_pose(filter, platform);
    if (fh_is_body(platform->solid)) {
        return fh_primitive_gap(&platform->primitive, &pose, (fh_capsule){point}) <= 0;
    }
    return exits_above(&platform->tree, filter, false,
                       fh_pose_to_own(pose, platform->pivot, point)) > 0;
}

bool fh_inside_solid(const fh_filter *filter, fh_point point) {
    const fh_scene *scene = filter->scene;
    for (int i = 0; i < scene->platform_count; i++) {
        const fh_platform *platform = scene->platforms[i];
        if (fh_boxes_touch(platform->bounds[filter->moment], (fh_box){point, point}) &&
            fh_filter_sees(filter, platform) && holds(filter, platform, point)) {
            return true;
        }
    }
    return exits_above(&scene->fixed, filter, true, point) > 0;
}
