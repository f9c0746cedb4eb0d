/* A world's solids: their indexes, and where the moving ones are at a tick. */
#include "shared/base/assert.h"
#include "shared/base/report.h"
#include "shared/world/world.h"

#include <stdlib.h>

const fh_solid *fh_world_form(const fh_world *world, fh_solid_id solid,
                              const fh_triangle **triangles) {
    if (solid < 1 || solid > world->solid_count) {
        return NULL;
    }
    const fh_level *source = world->solids[solid].source;
    const fh_cooked *cooked = source ? fh_level_cooked(source) : world->cooked;
    const fh_solid *form = &cooked->solids[source ? 0 : solid - 1];
    if (triangles) {
        *triangles = form->triangle_count > 0 ? cooked->triangles + form->first_triangle : NULL;
    }
    return form;
}

/* ---- Motion ---- */

/* The latest drive that starts before `limit`; at first, the one that the level gives. */
static fh_drive drive_before(const fh_world *world, fh_solid_id solid, fh_tick limit) {
    for (const fh_drive *drive = world->solids[solid].drives; drive; drive = drive->earlier) {
        if (drive->tick < limit && drive->revision <= world->as_of) {
            return *drive;
        }
    }
    const fh_solid *form = fh_world_form(world, solid, NULL);
    return (fh_drive){world->start_tick, {form->position, 0}, form->motion};
}

fh_pose fh_solid_pose_before(const fh_world *world, fh_solid_id solid, fh_tick tick) {
    fh_drive drive = drive_before(world, solid, tick);
    return fh_drive_pose(&drive, fh_drive_seconds(&drive, world->tick_rate, tick, 0));
}

fh_pose fh_world_pose(const fh_world *world, fh_solid_id solid, fh_tick tick, float fraction) {
    if (solid < 1 || solid > world->solid_count) {
        return (fh_pose){{0, 0, 0}, 0};
    }
    fh_drive drive = drive_before(world, solid, tick + 1);
    return fh_drive_pose(&drive, fh_drive_seconds(&drive, world->tick_rate, tick, fraction));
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

/* With room for the arc of a point that turns, which bulges from the line between its ends. */
static fh_box bounds_within(const fh_platform *platform) {
    fh_box both = fh_box_union(platform->bounds[FH_TICK_START], platform->bounds[FH_TICK_END]);
    if (platform->turn == 0) {
        return both;
    }
    float radians = platform->turn * 0.017453292F;
    float bulge = fh_platform_radius(platform) * fh_min(radians * radians / 8, 2);
    return (fh_box){fh_point_offset(both.low, fh_vec(-bulge, 0, -bulge)),
                    fh_point_offset(both.high, fh_vec(bulge, 0, bulge))};
}

void fh_solids_place(fh_world *world) {
    for (int i = 0; i < world->scene.platform_count; i++) {
        fh_platform *platform = world->scene.platforms[i];
        fh_drive drive = drive_before(world, platform->solid, world->tick + 1);
        double seconds[2];
        for (int moment = FH_TICK_START; moment <= FH_TICK_END; moment++) {
            seconds[moment] =
                fh_drive_seconds(&drive, world->tick_rate, world->tick + (fh_tick)moment, 0);
            platform->poses[moment] = fh_drive_pose(&drive, seconds[moment]);
            platform->bounds[moment] = bounds_at(platform, platform->poses[moment]);
        }
        double rate = (fh_drive_share(&drive, seconds[1]) - fh_drive_share(&drive, seconds[0])) *
                      world->tick_rate;
        platform->velocity =
            fh_scale(fh_between(drive.from.position, drive.motion.to), (float)rate);
        platform->spin = seconds[1] > 0 ? drive.motion.spin : 0;
        platform->turn = platform->spin * world->tick_seconds;
        platform->bounds[FH_TICK_WITHIN] = bounds_within(platform);
    }
}

/* ---- Indexes ---- */

void fh_solid_refresh(fh_world *world, fh_solid_id solid) {
    const fh_solid_slot *slot = &world->solids[solid];
    FH_ASSERT(!slot->is_platform || slot->platform);
    const fh_solid *form = fh_world_form(world, solid, NULL);
    uint32_t layers = slot->enabled ? form->layers : 0;
    fh_solid_state *state = &world->scene.solids[solid];
    state->filled = form->filled;
    state->platform = slot->is_platform ? slot->platform : NULL;
    state->fixed_layers = state->platform ? 0 : layers;
    state->moving_layers = state->platform ? layers : 0;
}

static bool add_faces(fh_list *faces, const fh_world *world, fh_solid_id id, fh_error *error) {
    const fh_triangle *triangles = NULL;
    const fh_solid *solid = fh_world_form(world, id, &triangles);
    return solid->layers == 0 || fh_faces_add(faces, triangles, solid->triangle_count, id, error);
}

bool fh_solids_allow(const fh_world *world, int platforms, fh_error *error) {
    return platforms <= FH_MAX_MOVING_SOLIDS - world->scene.platform_count ||
           fh_fail(error, FH_ERROR_LIMIT, "at most %d solids may move or be added",
                   FH_MAX_MOVING_SOLIDS);
}

/* Platforms are kept in order of id, which every end agrees on whatever it has been told. */
bool fh_solid_ensure_platform(fh_world *world, fh_solid_id solid, fh_error *error) {
    if (world->solids[solid].platform) {
        return true;
    }
    fh_platform made = {solid, .pivot = fh_world_form(world, solid, NULL)->position};
    fh_list faces = {0};
    if (!fh_solids_allow(world, 1, error) || !add_faces(&faces, world, solid, error)) {
        free(faces.items);
        return false;
    }
    fh_platform *platform = NULL;
    if (!fh_tree_build(faces, &made.tree, error) ||
        !(platform = fh_arena_copy(&world->arena, &made, 1, sizeof made))) {
        fh_tree_free(&made.tree);
        return fh_fail_memory(error);
    }
    fh_platform **platforms = world->scene.platforms;
    int place = world->scene.platform_count++;
    for (; place > 0 && platforms[place - 1]->solid > solid; place--) {
        platforms[place] = platforms[place - 1];
    }
    world->solids[solid].platform = platforms[place] = platform;
    return true;
}

bool fh_solid_add(fh_world *world, const fh_level *source, fh_error *error) {
    if (world->solid_count == FH_MAX_SOLIDS) {
        return fh_fail(error, FH_ERROR_LIMIT, "a world holds %d solids at most", FH_MAX_SOLIDS);
    }
    if (!fh_solids_allow(world, 1, error)) {
        return false;
    }
    fh_solid_id id = ++world->solid_count;
    world->solids[id] = (fh_solid_slot){.is_platform = true, .source = fh_level_retain(source)};
    if (!fh_solid_ensure_platform(world, id, error)) {
        fh_level_destroy(world->solids[world->solid_count--].source);
        return false;
    }
    fh_solid_refresh(world, id);
    return true;
}

bool fh_solids_create(fh_world *world, fh_error *error) {
    fh_scene *scene = &world->scene;
    size_t ids = (size_t)world->cooked->solid_count + 1 + FH_MAX_MOVING_SOLIDS;
    scene->solids = fh_arena_take(&world->arena, ids, sizeof *scene->solids);
    scene->platforms = fh_arena_take(&world->arena, FH_MAX_MOVING_SOLIDS, sizeof(fh_platform *));
    world->solids = fh_arena_take(&world->arena, ids, sizeof *world->solids);
    if (!scene->solids || !scene->platforms || !world->solids) {
        return fh_fail_memory(error);
    }
    world->solid_count = world->cooked->solid_count;
    fh_list fixed = {0};
    for (fh_solid_id id = 1; id <= world->solid_count; id++) {
        const fh_solid *solid = fh_world_form(world, id, NULL);
        bool moves = solid->motion.speed > 0 || solid->motion.spin != 0;
        world->solids[id] = (fh_solid_slot){solid->enabled, moves};
        if (!(moves ? fh_solid_ensure_platform(world, id, error)
                    : add_faces(&fixed, world, id, error))) {
            free(fixed.items);
            return false;
        }
        fh_solid_refresh(world, id);
    }
    fh_solids_place(world);
    return fh_tree_build(fixed, &scene->fixed, error);
}

void fh_solids_destroy(fh_world *world) {
    for (int i = 0; i < world->scene.platform_count; i++) {
        fh_tree_free(&world->scene.platforms[i]->tree);
        fh_level_destroy(world->solids[world->scene.platforms[i]->solid].source);
    }
    fh_tree_free(&world->scene.fixed);
}

bool fh_solid_info_at(const fh_world *world, fh_solid_id solid, fh_tick_edge moment,
                      fh_solid_info *info) {
    const fh_triangle *triangles = NULL;
    const fh_solid *form = fh_world_form(world, solid, &triangles);
    if (!form) {
        return false;
    }
    const fh_platform *platform = world->scene.solids[solid].platform;
    *info = fh_solid_info_of(form, triangles);
    info->enabled = world->solids[solid].enabled;
    info->moves = platform != NULL;
    if (platform) {
        info->position = platform->poses[moment].position;
        info->yaw = platform->poses[moment].yaw;
    }
    return true;
}

bool fh_world_solid(const fh_world *world, fh_solid_id solid, fh_solid_info *info) {
    return fh_solid_info_at(world, solid, FH_TICK_START, info);
}
