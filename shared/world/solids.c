/* A world's solids: their indexes, and where the moving ones are at a tick. */
#include "shared/base/assert.h"
#include "shared/base/report.h"
#include "shared/collision/columns.h"
#include "shared/world/change.h"

#include <stdlib.h>
#include <string.h>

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

/* Once the game has given a door a motion, it is a door no more. */
fh_drive fh_solid_drive_before(const fh_world *world, fh_solid_id solid, fh_tick limit) {
    const fh_drive *asked = NULL;
    for (const fh_drive *drive = world->solids[solid].drives; drive; drive = drive->earlier) {
        if (drive->tick < limit && drive->revision <= world->as_of) {
            if (!drive->door) {
                return *drive;
            }
            asked = asked ? asked : drive;
        }
    }
    const fh_solid *form = fh_world_form(world, solid, NULL);
    fh_drive drive =
        asked ? *asked
              : (fh_drive){world->start_tick, {form->position}, form->motion, .door = form->door};
    if (drive.door) {
        fh_apply_door_guesses(world, solid, limit, &drive);
    }
    return drive;
}

const fh_drive *fh_solid_drive_after(const fh_world *world, fh_solid_id solid, fh_tick tick,
                                     bool as_door) {
    const fh_drive *next = NULL;
    for (const fh_drive *drive = world->solids[solid].drives; drive && drive->tick > tick;
         drive = drive->earlier) {
        if ((drive->door != NULL) == as_door && !(next && next->tick == drive->tick)) {
            next = drive;
        }
    }
    return next;
}

fh_pose fh_solid_pose_before(const fh_world *world, fh_solid_id solid, fh_tick tick) {
    fh_drive drive = fh_solid_drive_before(world, solid, tick);
    return fh_drive_pose(&drive, world->tick_rate, tick, 0);
}

fh_pose fh_world_pose(const fh_world *world, fh_solid_id solid, fh_tick tick, float fraction) {
    if (fh_is_body(solid)) {
        return fh_pose_of_body(&fh_world_shown_body(world, fh_body_of_solid(solid))->drawn);
    }
    if (solid < 1 || solid > world->solid_count) {
        return (fh_pose){{0, 0, 0}, 0};
    }
    fh_drive drive = fh_solid_drive_before(world, solid, tick + 1);
    return fh_drive_pose(&drive, world->tick_rate, tick, fraction);
}

bool fh_world_place_rider(const fh_world *world, fh_solid_id base, fh_point anchor, int32_t radius,
                          fh_moment moment, fh_point *position) {
    const fh_platform *platform = fh_moving_platform(world, base);
    if (!platform && !(base && fh_world_shown_body(world, fh_body_of_solid(base))->is_known)) {
        return false;
    }
    fh_pose pose = fh_world_pose(world, base, moment.tick, moment.fraction);
    *position =
        fh_anchor_to_world(&pose, platform ? platform->pivot : (fh_point){0}, anchor, radius);
    return true;
}

static bool shuts_in(const fh_drive *drive, int tick_rate, fh_tick tick) {
    return drive->is_asked &&
           fh_door_opening(drive, tick_rate, tick + 1) < fh_door_opening(drive, tick_rate, tick);
}

/* False unless it moves as the level says, and the world is a replica. */
static bool place_from_cache(fh_world *world, int index) {
    fh_platform *platform = world->scene.platforms[index];
    const fh_solid_id solid = platform->solid;
    fh_world_basis *basis = world->basis;
    if (!world->is_replica || world->solids[solid].drives || world->solids[solid].source ||
        world->cooked->solids[solid - 1].door) {
        return false;
    }
    if (!basis->placed && !(basis->placed = calloc(FH_PLACED_SOLIDS, sizeof *basis->placed))) {
        return false;
    }
    const fh_tick place = world->tick * (fh_tick)world->scene.platform_count + (fh_tick)index;
    fh_placed_solid *known = &basis->placed[place % FH_PLACED_SOLIDS];
    if (known->tick == world->tick && known->platform.solid == solid &&
        known->start_tick == world->start_tick && known->tick_rate == world->tick_rate) {
        const fh_tree own = platform->tree;
        *platform = known->platform;
        platform->tree = own;
    } else {
        const fh_drive drive = fh_solid_drive_before(world, solid, world->tick + 1);
        fh_drive_place(&drive, world->tick_rate, world->tick, platform);
        *known = (fh_placed_solid){world->tick, world->start_tick, world->tick_rate, *platform};
    }
    return true;
}

/* Most doors stand still on most ticks, and their platforms are already in place. */
static void place_platform(fh_world *world, const fh_drive *drive, fh_platform *platform) {
    int64_t resting_at = drive->door != NULL;
    if (drive->is_asked) {
        int32_t opening = fh_door_opening(drive, world->tick_rate, world->tick);
        bool rests = opening == fh_door_opening(drive, world->tick_rate, world->tick + 1);
        resting_at = rests ? (int64_t)opening + 1 : 0;
    }
    fh_solid_slot *slot = &world->solids[platform->solid];
    if (resting_at == 0 || resting_at != slot->resting_at) {
        fh_drive_place(drive, world->tick_rate, world->tick, platform);
    }
    slot->resting_at = resting_at;
}

void fh_solids_place(fh_world *world) {
    world->shutting_count = 0;
    for (int i = 0; i < world->scene.platform_count; i++) {
        if (place_from_cache(world, i)) {
            continue;
        }
        fh_platform *platform = world->scene.platforms[i];
        fh_drive drive = fh_solid_drive_before(world, platform->solid, world->tick + 1);
        /* A door that has shut again is as one that nobody has asked, which is quicker to place. */
        if (drive.is_asked && world->tick > drive.tick &&
            fh_door_opening(&drive, world->tick_rate, world->tick) == 0) {
            drive.is_asked = false;
        }
        place_platform(world, &drive, platform);
        if (shuts_in(&drive, world->tick_rate, world->tick + 1)) {
            fh_platform *next = &world->shutting_doors[world->shutting_count++];
            *next = *platform;
            fh_drive_place(&drive, world->tick_rate, world->tick + 1, next);
        }
    }
}

/* Whether a change takes a solid from there, or puts one there. */
static bool disturbs(const fh_world *world, const fh_change *change, fh_box box) {
    fh_change_key key = change->key;
    if (key.kind == FH_CHANGE_SETTING) {
        return key.target == 0 &&
               strcmp(world->rules->settings[key.slot].field->name, "gravity") == 0;
    }
    if (key.kind != FH_CHANGE_SOLID_SWITCH && key.kind != FH_CHANGE_SOLID_DRIVE) {
        return false;
    }
    fh_solid_id solid = (fh_solid_id)key.target;
    const fh_platform *platform = fh_moving_platform(world, solid);
    if (!platform) {
        return fh_boxes_touch(world->solids[solid].bounds, box);
    }
    fh_pose before = fh_solid_pose_before(world, solid, world->tick);
    return fh_boxes_touch(platform->bounds[FH_TICK_WITHIN], box) ||
           fh_boxes_touch(fh_platform_bounds(platform, before), box);
}

bool fh_world_solids_moved_near(const fh_world *world, fh_box box) {
    const fh_scene *scene = &world->scene;
    for (int i = 0; i < scene->platform_count; i++) {
        const fh_platform *platform = scene->platforms[i];
        if (fh_boxes_touch(platform->bounds[FH_TICK_WITHIN], box) && !fh_platform_rests(platform) &&
            fh_platform_layers(scene, platform)) {
            return true;
        }
    }
    for (int i = world->applied - 1;
         world->ground_just_changed && i >= 0 && fh_change_at(world, i)->tick == world->tick; i--) {
        const fh_change *change = fh_change_at(world, i);
        if (!fh_change_is_hidden(world, change) && disturbs(world, change, box)) {
            return true;
        }
    }
    return false;
}

bool fh_world_solid_just_changed(const fh_world *world, fh_solid_id solid) {
    for (int i = world->applied - 1; i >= 0 && fh_change_at(world, i)->tick == world->tick; i--) {
        const fh_change *change = fh_change_at(world, i);
        const fh_change_key key = change->key;
        if ((key.kind == FH_CHANGE_SOLID_SWITCH || key.kind == FH_CHANGE_SOLID_DRIVE) &&
            key.target == (uint32_t)solid && !fh_change_is_hidden(world, change)) {
            return true;
        }
    }
    return false;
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

static bool make_room_for_door(fh_world *world) {
    const size_t had = (size_t)world->door_count;
    fh_platform *doors = fh_lengthen(world->shutting_doors, had, had + 1, sizeof *doors);
    if (doors) {
        world->shutting_doors = doors;
        world->door_count++;
    }
    return doors != NULL;
}

/* For the ids up to `last`. */
static bool make_room_for_solids(fh_world *world, fh_solid_id last) {
    const size_t had = world->solids ? (size_t)world->solid_count + 1 : 0, count = (size_t)last + 1;
    fh_solid_state *states = fh_lengthen(world->scene.solids, had, count, sizeof *states);
    world->scene.solids = states ? states : world->scene.solids;
    fh_solid_slot *slots = states ? fh_lengthen(world->solids, had, count, sizeof *slots) : NULL;
    world->solids = slots ? slots : world->solids;
    return slots != NULL;
}

/* Platforms are kept in order of id, which every end agrees on whatever it has been told. */
bool fh_solid_ensure_platform(fh_world *world, fh_solid_id solid, fh_error *error) {
    if (world->solids[solid].platform) {
        return true;
    }
    const fh_solid *form = fh_world_form(world, solid, NULL);
    if (form->door && !make_room_for_door(world)) {
        return fh_fail_memory(error);
    }
    fh_platform made = {solid, .pivot = form->position};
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
    if (!make_room_for_solids(world, world->solid_count + 1)) {
        return fh_fail_memory(error);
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

static fh_box bounds_of(const fh_world *world, fh_solid_id id) {
    const fh_triangle *triangles = NULL;
    const fh_solid *solid = fh_world_form(world, id, &triangles);
    fh_box bounds = fh_box_empty();
    for (int i = 0; i < 3 * solid->triangle_count; i++) {
        fh_point corner = triangles[i / 3].corners[i % 3];
        bounds = fh_box_union(bounds, (fh_box){corner, corner});
    }
    return bounds;
}

bool fh_solids_create(fh_world *world, fh_error *error) {
    fh_scene *scene = &world->scene;
    fh_world_basis *basis = world->basis;
    scene->platforms = fh_arena_take(&world->arena, FH_MAX_MOVING_SOLIDS, sizeof(fh_platform *));
    if (!scene->platforms || !make_room_for_solids(world, world->cooked->solid_count)) {
        return fh_fail_memory(error);
    }
    world->solid_count = world->cooked->solid_count;
    fh_list fixed = {0};
    for (fh_solid_id id = 1; id <= world->solid_count; id++) {
        const fh_solid *solid = fh_world_form(world, id, NULL);
        bool moves = fh_solid_moves(solid);
        world->solids[id] = (fh_solid_slot){solid->enabled, moves, .bounds = bounds_of(world, id)};
        if (!(moves ? fh_solid_ensure_platform(world, id, error)
                    : basis->has_tree || add_faces(&fixed, world, id, error))) {
            free(fixed.items);
            return false;
        }
        fh_solid_refresh(world, id);
    }
    fh_solids_place(world);
    basis->has_tree = basis->has_tree || (fh_tree_build(fixed, &basis->fixed, error) &&
                                          fh_tree_add_columns(&basis->fixed, error));
    scene->fixed = basis->fixed;
    return basis->has_tree;
}

void fh_solids_destroy(fh_world *world) {
    for (int i = 0; i < world->scene.platform_count; i++) {
        fh_tree_free(&world->scene.platforms[i]->tree);
        fh_level_destroy(world->solids[world->scene.platforms[i]->solid].source);
    }
    free(world->shutting_doors);
    free(world->scene.solids);
    free(world->solids);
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
        fh_pose_describe(platform->poses[moment], info);
    }
    return true;
}

bool fh_world_solid(const fh_world *world, fh_solid_id solid, fh_solid_info *info) {
    const fh_body_id body = fh_body_of_solid(solid);
    const fh_body_form *form = fh_world_body_form(world, body);
    if (form) {
        const fh_shown_body *shown = fh_world_shown_body(world, body);
        *info = fh_body_as_solid(
            form, fh_pose_of_body(shown->is_known ? &shown->state.pose : &form->pose));
    }
    return form || fh_solid_info_at(world, solid, FH_TICK_START, info);
}

bool fh_world_solid_at(const fh_world *world, fh_solid_id solid, fh_moment moment,
                       fh_solid_info *info) {
    if (!fh_world_solid(world, solid, info)) {
        return false;
    }
    fh_pose_describe(fh_world_pose(world, solid, moment.tick, moment.fraction), info);
    return true;
}
