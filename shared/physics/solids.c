#include "shared/physics/solids.h"

#include "shared/world/world.h"

#include <string.h>

typedef struct gathering {
    fh_body_island *island;
    const fh_rigid *rigid;
    /* Of the filled faces that the shape pokes through from behind, the nearest. */
    bool has_way_out;
    fh_surface_triangle way_out;
} gathering;

/* ---- Triangles ---- */

/* `corners` are from the rigid's centre, along the world's axes. */
static inline void offer(gathering *work, const fh_vec3 corners[3], fh_vec3 normal,
                         fh_solid_id solid, bool moves, float margin) {
    fh_surface *surface = &work->island->surface;
    const fh_collider *shape = &work->rigid->shape;
    const float height = -fh_dot(normal, corners[0]);
    normal = fh_into_frame(shape, normal);
    const float gap = fabsf(height) - fh_dot(fh_absolute(normal), shape->half) - shape->radius;
    const bool is_inside = height < 0 && work->island->world->scene.solids[solid].filled;
    if (gap > (is_inside ? -FH_SEAM_HEIGHT : margin)) {
        return;
    }
    if (surface->triangle_count == FH_MAX_BODY_TRIANGLES) {
        work->island->fault = "too many triangles lie around a body of its island";
        return;
    }
    /* A mesh that is not filled has two sides. */
    const bool is_turned = height < 0 && !is_inside;
    fh_surface_triangle *triangle = &surface->triangles[surface->triangle_count];
    triangle->corners[0] = fh_into_frame(shape, corners[0]);
    triangle->corners[1] = fh_into_frame(shape, corners[is_turned ? 2 : 1]);
    triangle->corners[2] = fh_into_frame(shape, corners[is_turned ? 1 : 2]);
    triangle->normal = is_turned ? fh_negated(normal) : normal;
    triangle->height = is_turned ? -height : height;
    triangle->solid = solid;
    triangle->moves = moves;
    if (!is_inside) {
        surface->triangle_count++;
    } else if ((!work->has_way_out || height > work->way_out.height) &&
               fh_is_over_triangle(triangle, fh_vec(0, 0, 0))) {
        work->has_way_out = true;
        work->way_out = *triangle;
    }
}

static void gather_fixed(gathering *work, const fh_box *bounds) {
    const fh_scene *scene = &work->island->world->scene;
    const fh_rigid *rigid = work->rigid;
    fh_tree_search search;
    fh_tree_search_begin(&search, &scene->fixed, *bounds);
    for (const fh_face *face; (face = fh_tree_search_next(&search));) {
        if (scene->solids[face->solid].fixed_layers & rigid->layers) {
            const fh_vec3 corners[3] = {
                fh_sub(fh_between(rigid->origin, face->corners[0]), rigid->shift),
                fh_sub(fh_between(rigid->origin, face->corners[1]), rigid->shift),
                fh_sub(fh_between(rigid->origin, face->corners[2]), rigid->shift)};
            offer(work, corners, face->normal, face->solid, false, work->island->surface.margin);
        }
    }
}

static void gather_platform(gathering *work, const fh_platform *platform) {
    fh_surface *surface = &work->island->surface;
    const fh_rigid *rigid = work->rigid;
    const fh_pose pose = fh_platform_pose_within(platform, fh_island_share(work->island));
    const fh_quat rotation = fh_pose_rotation(pose);
    const fh_vec3 arm = fh_add(fh_between(pose.position, rigid->origin), rigid->shift);
    const float speed = fh_length(fh_platform_velocity(platform, arm)) +
                        fh_length(fh_platform_angular_velocity(platform)) *
                            (rigid->core_reach + rigid->shape.radius);
    const float margin = FH_CONTACT_MARGIN + rigid->reach + speed * work->island->pass_seconds;
    surface->margin = fh_max(surface->margin, margin);

    const fh_quat back = fh_quat_inverse(rotation);
    fh_collider seen = rigid->shape;
    for (int i = 0; i < 3; i++) {
        seen.axes[i] = fh_rotate(back, seen.axes[i]);
    }
    fh_tree_search search;
    fh_tree_search_begin(&search, &platform->tree,
                         fh_box_around(fh_point_shifted(platform->pivot, fh_rotate(back, arm)),
                                       fh_collider_reach(&seen, margin)));
    for (const fh_face *face; (face = fh_tree_search_next(&search));) {
        fh_vec3 corners[3];
        for (int i = 0; i < 3; i++) {
            corners[i] =
                fh_sub(fh_rotate(rotation, fh_between(platform->pivot, face->corners[i])), arm);
        }
        offer(work, corners, fh_rotate(rotation, face->normal), face->solid,
              !fh_platform_rests(platform), margin);
    }
}

/* ---- Manifolds ---- */

static fh_filter filter_of(const fh_body_island *island, const fh_rigid *rigid) {
    return (fh_filter){&island->world->scene, FH_TICK_WITHIN, rigid->layers,
                       .share = fh_island_share(island)};
}

/* A body whose centre is in a solid, as when it was placed too low, leaves by the nearest face. */
static void add_way_out(const gathering *work) {
    const fh_filter filter = filter_of(work->island, work->rigid);
    if (!fh_inside_solid(&filter, fh_rigid_position(work->rigid))) {
        return;
    }
    const fh_collider *shape = &work->rigid->shape;
    const fh_vec3 normal = work->way_out.normal;
    const float depth = fh_dot(fh_absolute(normal), shape->half) + shape->radius;
    fh_patch *patch = fh_surface_patch_for(&work->island->surface, &work->way_out, normal, -depth);
    if (patch) {
        patch->points[patch->count++] =
            (fh_touch){fh_scale(normal, -depth), work->way_out.height - depth};
    }
}

/* A moving solid, with its centre put where the island's first body began. */
static fh_rigid *rigid_of_platform(fh_body_island *island, fh_solid_id solid) {
    for (int i = 0; i < island->platform_count; i++) {
        if (island->platforms[i].solid == solid) {
            return &island->platforms[i];
        }
    }
    const fh_platform *platform = fh_moving_platform(island->world, solid);
    const fh_pose pose = fh_platform_pose_within(platform, fh_island_share(island));
    fh_rigid *rigid = &island->platforms[island->platform_count++];
    memset(rigid, 0, sizeof *rigid);
    rigid->solid = solid;
    rigid->origin = island->still.origin;
    rigid->velocity = (fh_twist){
        fh_lanes_of(fh_platform_velocity(platform, fh_between(pose.position, rigid->origin))),
        fh_lanes_of(fh_platform_angular_velocity(platform))};
    return rigid;
}

static void add_manifolds(fh_body_island *island, fh_rigid *rigid) {
    for (int i = 0; i < island->surface.patch_count; i++) {
        fh_surface_patch *found = &island->surface.patches[i];
        fh_patch_reduce(&found->patch, island->surface.margin);
        fh_patch_out_of_frame(&found->patch, &rigid->shape);
        rigid->solid_gap = fh_min(rigid->solid_gap, fh_patch_gap(&found->patch));
        fh_rigid *solid = found->moves ? rigid_of_platform(island, found->solid) : &island->still;
        fh_manifold *manifold = fh_island_add_manifold(island, rigid, solid, &found->patch);
        if (manifold) {
            manifold->solid = found->solid;
        }
    }
}

/* Leaves them in the island's surface. False if the centre is so nearly on a face that rounding
 * decides whether it is inside. */
static bool find_patches(fh_body_island *island, const fh_rigid *rigid, const fh_box *bounds) {
    const fh_scene *scene = &island->world->scene;
    fh_surface *surface = &island->surface;
    surface->margin = FH_CONTACT_MARGIN + rigid->reach;
    surface->triangle_count = surface->patch_count = 0;
    gathering work;
    work.island = island;
    work.rigid = rigid;
    work.has_way_out = false;
    gather_fixed(&work, bounds);
    for (int i = 0; i < scene->platform_count; i++) {
        const fh_platform *platform = scene->platforms[i];
        if (fh_boxes_touch(platform->bounds[FH_TICK_WITHIN], *bounds) &&
            (scene->solids[platform->solid].moving_layers & rigid->layers)) {
            gather_platform(&work, platform);
        }
    }
    if (surface->triangle_count > 0) {
        surface->travel =
            fh_into_frame(&rigid->shape, fh_vec_of(rigid->velocity.linear * island->pass_seconds));
        (fh_is_box(&rigid->shape) ? fh_surface_meet_box : fh_surface_meet_round)(surface,
                                                                                 &rigid->shape);
    }
    if (work.has_way_out) {
        add_way_out(&work);
    }
    return !work.has_way_out || work.way_out.height < -FH_SEAM_HEIGHT;
}

void fh_meet_solids(fh_body_island *island, fh_rigid *rigid, const fh_box *bounds) {
    rigid->solid_gap = 0;
    (void)find_patches(island, rigid, bounds);
    add_manifolds(island, rigid);
}

float fh_depth_in_solids(fh_body_island *island, const fh_rigid *rigid, fh_vec3 *out) {
    const fh_point centre = fh_rigid_position(rigid);
    const fh_filter filter = filter_of(island, rigid);
    const fh_box bounds =
        fh_box_around(centre, fh_collider_reach(&rigid->shape, FH_CONTACT_MARGIN));
    *out = fh_vec(0, 0, 0);
    if (fh_inside_solid(&filter, centre) || !find_patches(island, rigid, &bounds)) {
        return FH_MAX_BODY_METRES;
    }
    float depth = 0;
    for (int i = 0; i < island->surface.patch_count; i++) {
        const fh_patch *patch = &island->surface.patches[i].patch;
        if (-fh_patch_gap(patch) > depth) {
            depth = -fh_patch_gap(patch);
            *out = fh_out_of_frame(&rigid->shape, patch->normal);
        }
    }
    return fh_is_box(&rigid->shape)
               ? fh_max(depth, fh_surface_depth_of_box(&island->surface, &rigid->shape))
               : depth;
}

/* ---- The last resort ---- */

void fh_keep_out_of_solids(const fh_body_island *island, fh_rigid *rigid) {
    const float clearance =
        (fh_inner_radius(&rigid->shape) + rigid->solid_gap) / 2 - FH_SEAM_HEIGHT;
    if (clearance > 0 && fh_lanes_square(rigid->moved) < clearance * clearance) {
        return;
    }
    /* Between points of the grid, so that rounding the state cannot undo it. */
    const fh_point from = fh_rigid_position(rigid);
    const fh_vec3 travel = fh_between(
        from, fh_point_shifted(rigid->origin, fh_add(rigid->shift, fh_vec_of(rigid->moved))));
    const fh_filter filter = filter_of(island, rigid);
    fh_hit hit;
    if (fh_is_zero(travel) || !fh_cast_ray(&filter, from, travel, &hit) || hit.fraction == 0) {
        return;
    }
    const fh_platform *platform = fh_moving_platform(island->world, hit.solid);
    if (platform && !fh_platform_rests(platform)) {
        return;
    }
    const bool has_room = -fh_dot(travel, hit.normal) * hit.fraction > FH_SEAM_HEIGHT;
    rigid->moved *= has_room ? hit.fraction / 2 : 0;
    rigid->velocity.linear -=
        fh_lanes_of(hit.normal) * fh_min(fh_dot(fh_vec_of(rigid->velocity.linear), hit.normal), 0);
}
