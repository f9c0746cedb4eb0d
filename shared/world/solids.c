/* A world's solids: their indexes, and where the moving ones are at a tick. */
#include "shared/base/report.h"
#include "shared/index/tree_build.h"
#include "shared/math/round.h"
#include "shared/world/world.h"

#include <stdlib.h>

static const fh_solid *solid_of(const fh_world *world, fh_solid_id solid) {
    return solid >= 1 && solid <= world->cooked->solid_count ? &world->cooked->solids[solid - 1]
                                                             : NULL;
}

static bool travels(const fh_solid *solid) {
    return solid->motion.speed > 0 && !fh_same_point(solid->motion.to, solid->position);
}

/* ---- Motion. In doubles, so that it stays smooth after years of ticks. ---- */

/* How much of the way to `to` the solid is. */
static double share_at(const fh_solid *solid, double seconds) {
    if (!travels(solid)) {
        return 0;
    }
    double way = fh_length(fh_between(solid->position, solid->motion.to)) / solid->motion.speed;
    double leg = way + solid->motion.pause;
    double phase = fmod(seconds, 2 * leg);
    double along = (phase < leg ? phase : phase - leg) / way;
    along = along < 1 ? along : 1;
    return phase < leg ? along : 1 - along;
}

static double seconds_at(const fh_world *world, fh_tick tick, float fraction) {
    double ticks = tick < world->start_tick ? 0 : (double)(tick - world->start_tick) + fraction;
    return ticks > 0 ? ticks / world->tick_rate : 0;
}

static int32_t part_way(int32_t from, int32_t to, double share) {
    return from + fh_round(((double)to - from) * share, INT32_MAX);
}

static fh_pose pose_at(const fh_solid *solid, double seconds) {
    double share = share_at(solid, seconds);
    fh_point from = solid->position;
    fh_point to = solid->motion.to;
    return (fh_pose){{part_way(from.x, to.x, share), part_way(from.y, to.y, share),
                      part_way(from.z, to.z, share)},
                     fh_wrap_degrees((float)fmod(solid->motion.spin * seconds, 360))};
}

fh_pose fh_world_pose(const fh_world *world, fh_solid_id solid, fh_tick tick, float fraction) {
    const fh_solid *def = solid_of(world, solid);
    return def ? pose_at(def, seconds_at(world, tick, fraction)) : (fh_pose){{0, 0, 0}, 0};
}

static fh_box bounds_at(const fh_platform *platform, fh_pose pose) {
    fh_box own = platform->tree.bounds;
    fh_vec3 half = fh_scale(fh_between(own.low, own.high), 0.5F);
    fh_vec3 east = fh_turn(fh_vec(1, 0, 0), pose.yaw);
    const float margin = 0.01F;
    return fh_box_around(fh_pose_to_world(pose, platform->pivot, fh_point_offset(own.low, half)),
                         fh_vec(half.x * fabsf(east.x) + half.z * fabsf(east.z) + margin,
                                half.y + margin,
                                half.z * fabsf(east.x) + half.x * fabsf(east.z) + margin));
}

void fh_solids_place(fh_world *world) {
    double seconds[2] = {seconds_at(world, world->tick, 0), seconds_at(world, world->tick + 1, 0)};
    for (int i = 0; i < world->scene.platform_count; i++) {
        fh_platform *platform = world->scene.platforms[i];
        const fh_solid *solid = solid_of(world, platform->solid);
        for (int moment = FH_TICK_START; moment <= FH_TICK_END; moment++) {
            platform->poses[moment] = pose_at(solid, seconds[moment]);
            platform->bounds[moment] = bounds_at(platform, platform->poses[moment]);
        }
        double rate =
            (share_at(solid, seconds[1]) - share_at(solid, seconds[0])) * world->tick_rate;
        platform->velocity = fh_scale(fh_between(solid->position, solid->motion.to), (float)rate);
        platform->spin = seconds[1] > 0 ? solid->motion.spin : 0;
    }
}

/* ---- Indexes ---- */

void fh_solid_switch(fh_world *world, fh_solid_id solid, bool enabled) {
    fh_solid_state *state = &world->scene.solids[solid];
    uint32_t layers = enabled ? solid_of(world, solid)->layers : 0;
    world->solid_enabled[solid] = enabled;
    state->fixed_layers = state->platform ? 0 : layers;
    state->moving_layers = state->platform ? layers : 0;
}

static bool add_faces(fh_tree_builder *builder, const fh_world *world, fh_solid_id id,
                      fh_error *error) {
    const fh_solid *solid = solid_of(world, id);
    return solid->layers == 0 ||
           fh_tree_add(builder, world->cooked->triangles + solid->first_triangle,
                       solid->triangle_count, id, error);
}

static bool add_platform(fh_world *world, fh_solid_id id, fh_error *error) {
    fh_scene *scene = &world->scene;
    if (scene->platform_count == FH_MAX_MOVING_SOLIDS) {
        return fh_fail(error, FH_ERROR_LIMIT, "more than %d solids move", FH_MAX_MOVING_SOLIDS);
    }
    fh_platform *platform = fh_arena_take(&world->arena, 1, sizeof *platform);
    if (!platform) {
        return fh_fail_memory(error);
    }
    *platform = (fh_platform){id, .pivot = solid_of(world, id)->position};
    scene->solids[id].platform = scene->platforms[scene->platform_count++] = platform;
    fh_tree_builder builder = {0};
    if (!add_faces(&builder, world, id, error)) {
        free(builder.faces);
        return false;
    }
    return fh_tree_build(&builder, &platform->tree, error);
}

bool fh_solids_create(fh_world *world, fh_error *error) {
    fh_scene *scene = &world->scene;
    size_t ids = (size_t)world->cooked->solid_count + 1;
    scene->solids = fh_arena_take(&world->arena, ids, sizeof *scene->solids);
    scene->platforms = fh_arena_take(&world->arena, FH_MAX_MOVING_SOLIDS, sizeof(fh_platform *));
    world->solid_enabled = fh_arena_take(&world->arena, ids, sizeof(bool));
    if (!scene->solids || !scene->platforms || !world->solid_enabled) {
        return fh_fail_memory(error);
    }
    fh_tree_builder fixed = {0};
    for (fh_solid_id id = 1; id <= world->cooked->solid_count; id++) {
        const fh_solid *solid = solid_of(world, id);
        bool moves = travels(solid) || solid->motion.spin != 0;
        if (!(moves ? add_platform(world, id, error) : add_faces(&fixed, world, id, error))) {
            free(fixed.faces);
            return false;
        }
        scene->solids[id].filled = solid->filled;
        fh_solid_switch(world, id, solid->enabled);
    }
    fh_solids_place(world);
    return fh_tree_build(&fixed, &scene->fixed, error);
}

void fh_solids_destroy(fh_world *world) {
    for (int i = 0; i < world->scene.platform_count; i++) {
        fh_tree_free(&world->scene.platforms[i]->tree);
    }
    fh_tree_free(&world->scene.fixed);
}

bool fh_solid_info_at(const fh_world *world, fh_solid_id solid, fh_moment moment,
                      fh_solid_info *info) {
    const fh_solid *def = solid_of(world, solid);
    if (!def) {
        return false;
    }
    const fh_platform *platform = world->scene.solids[solid].platform;
    fh_pose pose = platform ? platform->poses[moment] : (fh_pose){def->position, 0};
    *info = (fh_solid_info){&def->label,   world->solid_enabled[solid],
                            def->mantle,   platform != NULL,
                            pose.position, pose.yaw};
    return true;
}

bool fh_world_solid(const fh_world *world, fh_solid_id solid, fh_solid_info *info) {
    return fh_solid_info_at(world, solid, FH_TICK_START, info);
}
