/* The solids that a mesh is baked from: the fixed ones, and those that a game has added or moved
 * and that are now at rest. A door is taken as shut, until it has opened for good. A platform that
 * the level sets moving is never among them. */
#include "nav/mesh/mesh.h"

#include "shared/world/world.h"

static uint32_t layers_of(const fh_world *world) {
    return (uint32_t)fh_world_settings(world, 0)->layers;
}

bool fh_is_baked_shut(const fh_world *world, fh_solid_id solid) {
    if (!fh_moving_platform(world, solid)) {
        return false;
    }
    const fh_drive drive = fh_solid_drive_before(world, solid, world->tick + 1);
    return drive.door &&
           !(drive.door->stays_open && fh_door_opening(&drive, world->tick_rate, world->tick) ==
                                           fh_door_travel_ticks(&drive, world->tick_rate));
}

bool fh_is_still(const fh_world *world, fh_solid_id solid) {
    const fh_platform *platform = fh_moving_platform(world, solid);
    return !fh_is_body(solid) && (!platform || fh_is_baked_shut(world, solid) ||
                                  (fh_platform_rests(platform) &&
                                   !fh_motion_moves(&fh_world_form(world, solid, NULL)->motion)));
}

static fh_pose baked_pose(const fh_world *world, const fh_platform *platform) {
    return fh_is_baked_shut(world, platform->solid)
               ? (fh_pose){fh_world_form(world, platform->solid, NULL)->position}
               : platform->poses[FH_TICK_START];
}

static fh_box baked_bounds(const fh_world *world, const fh_platform *platform) {
    return fh_platform_bounds(platform, baked_pose(world, platform));
}

static bool is_in_the_way(const fh_world *world, const fh_platform *platform) {
    return fh_is_still(world, platform->solid) &&
           (world->scene.solids[platform->solid].moving_layers & layers_of(world));
}

static bool gather_placed(const fh_platform *platform, fh_pose pose, fh_box box, int most,
                          fh_list *faces, fh_error *error) {
    for (int i = 0; i < platform->tree.face_count && faces->count < most; i++) {
        fh_face face = platform->tree.faces[i];
        fh_box bounds = fh_box_empty();
        face.normal = fh_pose_turn(pose, face.normal);
        for (int k = 0; k < 3; k++) {
            face.corners[k] = fh_pose_to_world(pose, platform->pivot, face.corners[k]);
            bounds = fh_box_union(bounds, (fh_box){face.corners[k], face.corners[k]});
        }
        if (fh_boxes_touch(bounds, box) && !fh_list_push(faces, &face, error)) {
            return false;
        }
    }
    return true;
}

bool fh_gather_ground(const fh_world *world, fh_box box, int most, fh_list *faces,
                      fh_error *error) {
    const fh_scene *scene = &world->scene;
    uint32_t layers = layers_of(world);
    fh_tree_search search;
    fh_tree_search_begin(&search, &scene->fixed, box);
    for (const fh_face *face; faces->count < most && (face = fh_tree_search_next(&search));) {
        if ((scene->solids[face->solid].fixed_layers & layers) &&
            !fh_list_push(faces, face, error)) {
            return false;
        }
    }
    for (int i = 0; i < scene->platform_count; i++) {
        const fh_platform *platform = scene->platforms[i];
        if (is_in_the_way(world, platform) && fh_boxes_touch(baked_bounds(world, platform), box) &&
            !gather_placed(platform, baked_pose(world, platform), box, most, faces, error)) {
            return false;
        }
    }
    return true;
}

fh_box fh_ground_bounds(const fh_world *world) {
    const fh_scene *scene = &world->scene;
    fh_box bounds = scene->fixed.face_count > 0 ? scene->fixed.bounds : fh_box_empty();
    for (int i = 0; i < scene->platform_count; i++) {
        if (is_in_the_way(world, scene->platforms[i])) {
            bounds = fh_box_union(bounds, baked_bounds(world, scene->platforms[i]));
        }
    }
    return bounds.low.x <= bounds.high.x ? bounds : (fh_box){0};
}

uint64_t fh_ground_stamp(const fh_world *world) {
    const fh_settings *pawn = fh_world_settings(world, 0);
    const float shape[] = {pawn->radius,
                           pawn->height,
                           pawn->step_height,
                           pawn->max_slope,
                           pawn->mantle ? pawn->mantle_max_height : 0,
                           pawn->mantle_min_height,
                           pawn->mantle_reach,
                           pawn->climb_speed};
    uint32_t layers = layers_of(world);
    uint64_t stamp = FH_HASH_START;
    for (int i = 0; i < FH_COUNT(shape); i++) {
        stamp = fh_hash_add(stamp, (uint64_t)llroundf(shape[i] * FH_GRID));
    }
    stamp = fh_hash_add(stamp, (uint64_t)world->cooked->triangle_count);
    for (int id = 1; id <= world->cooked->solid_count; id++) {
        stamp = fh_hash_add(stamp, (world->scene.solids[id].fixed_layers & layers) != 0);
    }
    /* A sum, since the order of platforms may differ between two copies of a world. */
    for (int i = 0; i < world->scene.platform_count; i++) {
        const fh_platform *platform = world->scene.platforms[i];
        if (is_in_the_way(world, platform)) {
            const fh_box bounds = baked_bounds(world, platform);
            stamp += fh_hash_bytes((uint64_t)platform->solid, &bounds, sizeof bounds);
        }
    }
    return stamp;
}
