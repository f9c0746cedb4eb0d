#include "shared/level/draft.h"

#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/level/body.h"
#include "shared/level/motion.h"
#include "shared/level/region.h"
#include "shared/level/shape.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool has_room(int count, int limit, const char *what, fh_error *error) {
    return count < limit ||
           fh_fail(error, FH_ERROR_LIMIT, "past the limit of %d %s in a level", limit, what);
}

void fh_draft_discard(fh_draft *draft) {
    fh_list *lists[] = {&draft->settings, &draft->triangles,   &draft->solids,
                        &draft->guides,   &draft->water,       &draft->volumes,
                        &draft->spawns,   &draft->markers,     &draft->bodies,
                        &draft->joints,   &draft->joint_names, &draft->action_volumes};
    for (size_t i = 0; i < sizeof lists / sizeof(fh_list *); i++) {
        free(lists[i]->items);
    }
    fh_arena_free(&draft->arena);
    *draft = (fh_draft){0};
}

bool fh_draft_name(fh_draft *draft, const char *name, fh_error *error) {
    return fh_name_keep(&draft->arena, "the level's name", name, &draft->name, error);
}

bool fh_draft_kill_y(fh_draft *draft, double kill_y, fh_error *error) {
    if (!fh_check_range("kill_y", kill_y, -FH_WORLD_EXTENT, FH_WORLD_EXTENT, error)) {
        return false;
    }
    draft->has_kill_y = true;
    draft->kill_y = fh_point_at(0, kill_y, 0).y;
    return true;
}

bool fh_draft_setting(fh_draft *draft, fh_setting setting, fh_error *error) {
    if (!fh_name_keep(&draft->arena, "a setting's name", setting.name, &setting.name, error) ||
        !fh_name_keep(&draft->arena, "a setting's value", setting.value, &setting.value, error)) {
        return false;
    }
    fh_setting *settings = draft->settings.items;
    for (int i = 0; i < draft->settings.count; i++) {
        if (strcmp(settings[i].name, setting.name) == 0) {
            settings[i] = setting;
            return true;
        }
    }
    return has_room(draft->settings.count, FH_MAX_SETTINGS, "settings", error) &&
           fh_list_push(&draft->settings, &setting, error);
}

bool fh_draft_keep_solid(fh_draft *draft, fh_solid solid, fh_error *error) {
    return has_room(draft->solids.count, FH_MAX_SOLIDS, "solids", error) &&
           fh_label_keep(&draft->arena, &solid.label, error) &&
           fh_list_push(&draft->solids, &solid, error);
}

bool fh_draft_keep_motion(fh_draft *draft, fh_solid *solid, fh_error *error) {
    fh_solid_motion *motion = &solid->motion;
    bool travels = !motion->path && !fh_same_point(solid->position, motion->to);
    for (int i = 0; motion->path && i < motion->path_count; i++) {
        travels = travels || !fh_same_point(solid->position, motion->path[i].position);
    }
    if (motion->speed < FLT_MIN || !travels) {
        motion->to = solid->position;
        motion->speed = motion->pause = 0;
        motion->path = NULL;
        motion->path_count = 0;
        motion->loop = false;
    }
    return !fh_motion_moves(motion) ||
           has_room(draft->moving_solids++, FH_MAX_MOVING_SOLIDS, "moving solids", error);
}

bool fh_draft_keep_door(fh_draft *draft, fh_solid *solid, const fh_door *door, fh_error *error) {
    if (fh_solid_moves(solid)) {
        return fh_fail(error, FH_ERROR_INVALID, "a door cannot have a motion too");
    }
    if (!has_room(draft->moving_solids++, FH_MAX_MOVING_SOLIDS, "moving solids", error)) {
        return false;
    }
    solid->door = fh_arena_copy(&draft->arena, door, 1, sizeof *door);
    return solid->door || fh_fail_memory(error);
}

static bool add_door(fh_draft *draft, const fh_door_def *def, fh_error *error) {
    fh_solid *solid = (fh_solid *)draft->solids.items + draft->solids.count - 1;
    fh_door door;
    return fh_door_cook(def, solid->position, &draft->arena, &door, error) &&
           fh_draft_keep_door(draft, solid, &door, error);
}

bool fh_draft_solid(fh_draft *draft, const fh_solid_def *def, fh_error *error) {
    fh_transform frame;
    int first = draft->triangles.count;
    if (!fh_check_range("layers", def->layers, 0, FH_ALL_LAYERS, error) ||
        !fh_check_range("color", def->color, 0, 0xFFFFFF, error) ||
        !fh_transform_within(&fh_world_transform, def->shape.position, def->shape.rotation, &frame,
                             error) ||
        !fh_shape_triangulate(&def->shape, &frame, &draft->triangles, error)) {
        return false;
    }
    fh_solid solid = {.label = def->label,
                      .position = frame.origin,
                      .first_triangle = first,
                      .triangle_count = draft->triangles.count - first,
                      .layers = def->layers,
                      .color = def->color,
                      .enabled = def->enabled,
                      .mantle = def->mantle,
                      .visible = def->visible,
                      .filled = def->filled || def->shape.kind != FH_SHAPE_MESH};
    if (def->filled && solid.triangle_count > 0) {
        fh_wind_outward((fh_triangle *)draft->triangles.items + first, solid.triangle_count);
    }
    return fh_motion_from_def(&def->motion, solid.position, &draft->arena, &solid.motion, error) &&
           fh_draft_keep_motion(draft, &solid, error) && fh_draft_keep_solid(draft, solid, error) &&
           (def->door.opens == FH_OPENS_NEVER || add_door(draft, &def->door, error));
}

bool fh_draft_keep_guide(fh_draft *draft, const fh_guide *guide, fh_error *error) {
    const fh_guide *guides = draft->guides.items;
    for (int i = 0; i < draft->guides.count; i++) {
        if (strcmp(guides[i].name, guide->name) == 0) {
            return fh_fail(error, FH_ERROR_INVALID, "another guide is named \"%s\" too",
                           guide->name);
        }
    }
    return has_room(draft->guides.count, FH_MAX_GUIDES, "guides", error) &&
           fh_list_push(&draft->guides, guide, error);
}

bool fh_draft_guide(fh_draft *draft, const fh_guide_def *def, fh_error *error) {
    fh_guide_def named = *def;
    char name[32];
    if (!def->name || !*def->name) {
        (void)snprintf(name, sizeof name, "guides[%d]", draft->guides.count);
        named.name = name;
    }
    fh_guide guide;
    return fh_guide_cook(&named, &draft->arena, &guide, error) &&
           fh_draft_keep_guide(draft, &guide, error);
}

bool fh_draft_water(fh_draft *draft, const fh_shape_def *def, fh_error *error) {
    fh_region region;
    return has_room(draft->water.count, FH_MAX_WATER, "bodies of water", error) &&
           fh_region_cook(def, &fh_world_transform, &region, error) &&
           fh_list_push(&draft->water, &region, error);
}

bool fh_draft_action(fh_draft *draft, const fh_action_def *def, fh_volume *volume,
                     fh_error *error) {
    fh_volume_action *action = &volume->action;
    *action = (fh_volume_action){.kind = def->kind, .position = volume->region.centre};
    return fh_check_range("the kind of action", def->kind, 0, FH_ACTION_RESPAWN, error) &&
           fh_vector_cook("velocity", def->velocity, FH_MAX_SPEED, &action->velocity, error) &&
           fh_name_keep(&draft->arena, "the action's target", def->target, &action->target, error);
}

bool fh_draft_volume(fh_draft *draft, const fh_volume_def *def, fh_error *error) {
    fh_volume volume = {.label = def->label};
    return has_room(draft->volumes.count, FH_MAX_VOLUMES, "volumes", error) &&
           fh_region_cook(&def->shape, &fh_world_transform, &volume.region, error) &&
           fh_draft_action(draft, &def->action, &volume, error) &&
           fh_label_keep(&draft->arena, &volume.label, error) &&
           fh_list_push(&draft->volumes, &volume, error);
}

static bool add_place(fh_draft *draft, fh_list *places, const fh_place_def *def, fh_error *error) {
    fh_place place = {.label = def->label, .yaw = (float)remainder(def->yaw, 360)};
    place.yaw = place.yaw == -180 ? 180 : place.yaw;
    return fh_check_range("yaw", def->yaw, -DBL_MAX, DBL_MAX, error) &&
           fh_transform_place(&fh_world_transform, fh_dvec_of(def->position), "position",
                              &place.position, error) &&
           fh_label_keep(&draft->arena, &place.label, error) && fh_list_push(places, &place, error);
}

bool fh_draft_spawn(fh_draft *draft, const fh_place_def *def, fh_error *error) {
    return has_room(draft->spawns.count, FH_MAX_SPAWNS, "spawns", error) &&
           add_place(draft, &draft->spawns, def, error);
}

bool fh_draft_marker(fh_draft *draft, const fh_place_def *def, fh_error *error) {
    return has_room(draft->markers.count, FH_MAX_MARKERS, "markers", error) &&
           add_place(draft, &draft->markers, def, error);
}

bool fh_draft_body(fh_draft *draft, const fh_body_def *def, fh_error *error) {
    fh_body_form form;
    return has_room(draft->bodies.count, FH_MAX_BODIES, "bodies", error) &&
           fh_body_cook(def, &draft->arena, &form, error) &&
           fh_list_push(&draft->bodies, &form, error);
}

bool fh_draft_joint(fh_draft *draft, const fh_joint_def *def, fh_error *error) {
    fh_joint_form form;
    const char *names[2];
    return has_room(draft->joints.count, FH_MAX_JOINTS, "joints", error) &&
           fh_joint_cook(def, &form, error) &&
           fh_name_keep(&draft->arena, "body", def->body, &names[0], error) &&
           fh_name_keep(&draft->arena, "to", def->to, &names[1], error) &&
           fh_list_add(&draft->joint_names, (const void *)names, 2, sizeof *names, error) &&
           fh_list_push(&draft->joints, &form, error);
}
