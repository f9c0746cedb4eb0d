#include "tools/level/import/author.h"

#include "shared/base/limits.h"
#include "tools/level/import/targets.h"

#define USUAL_PLATFORM_SPEED 2
#define USUAL_PLATFORM_PAUSE 1
#define USUAL_WATER_DEPTH 4
#define THINNEST_WATER 0.01

static bool read_motion(fh_import *import, fh_level_entity *entity, fh_dvec start,
                        fh_motion_def *motion, fh_error *error) {
    *motion = (fh_motion_def){.speed = USUAL_PLATFORM_SPEED, .pause = USUAL_PLATFORM_PAUSE};
    double rise = 0;
    fh_level_entity *target = NULL;
    if (!fh_property_numbers(entity, "speed", 1, &motion->speed, error) ||
        !fh_property_numbers(entity, "pause", 1, &motion->pause, error) ||
        !fh_property_numbers(entity, "spin", 1, &motion->spin, error) ||
        !fh_property_numbers(entity, "rise", 1, &rise, error) ||
        !fh_check_range("speed", motion->speed, 0, FH_MAX_SPEED, error) ||
        !fh_check_range("pause", motion->pause, 0, FH_MAX_PAUSE, error) ||
        !fh_check_range("spin", motion->spin, -FH_MAX_SPIN, FH_MAX_SPIN, error) ||
        !fh_find_target(import, entity, "target", &target, error)) {
        return false;
    }
    fh_dvec_store(target ? fh_entity_position(target) : start, motion->to);
    motion->to[1] += rise;
    if (!target && rise == 0) {
        *motion = (fh_motion_def){.spin = motion->spin};
    }
    if (motion->speed == 0 && motion->spin == 0) {
        fh_import_warn(import, entity->place,
                       "the platform stays still; give it a target, a rise or a spin");
    }
    return true;
}

static bool add_solid(fh_import *import, fh_solid_def solid, const fh_piece *piece,
                      fh_error *error) {
    const fh_mesh *mesh = &piece->mesh;
    double *vertices = fh_arena_take(&import->arena, (size_t)mesh->vertex_count, sizeof(double[3]));
    if (!vertices) {
        return fh_fail_memory(error);
    }
    for (size_t i = 0; i < (size_t)mesh->vertex_count; i++) {
        fh_dvec_store(fh_dsub(fh_dvec_at(mesh->vertices[i]), fh_dvec_of(solid.shape.position)),
                      &vertices[3 * i]);
    }
    solid.shape.vertices = vertices;
    solid.shape.vertex_count = mesh->vertex_count;
    solid.shape.triangles = mesh->triangles;
    solid.shape.triangle_count = mesh->triangle_count;
    solid.color = piece->color;
    solid.filled = piece->traits & FH_FILLED;
    solid.layers = piece->traits & FH_VISUAL_ONLY ? 0 : solid.layers;
    solid.visible = solid.visible && !(piece->traits & FH_COLLISION_ONLY);
    solid.mantle = solid.mantle && !(piece->traits & FH_NO_MANTLE);
    return fh_list_push(&import->solids, &solid, error);
}

static bool add_solids(fh_import *import, fh_level_entity *entity, fh_error *error) {
    fh_solid_def solid = fh_solid_defaults(FH_SHAPE_MESH);
    if (entity->kind == FH_IMPORT_PLATFORM) {
        fh_dvec pivot = fh_entity_position(entity);
        pivot = fh_dvec_at(fh_point_at(pivot.x, pivot.y, pivot.z));
        fh_dvec_store(pivot, solid.shape.position);
        if (!read_motion(import, entity, pivot, &solid.motion, error)) {
            return false;
        }
    }
    double layers = solid.layers;
    if (!fh_property_flag(entity, "enabled", &solid.enabled, error) ||
        !fh_property_flag(entity, "mantle", &solid.mantle, error) ||
        !fh_property_flag(entity, "visible", &solid.visible, error) ||
        !fh_property_numbers(entity, "layers", 1, &layers, error) ||
        !fh_check_range("layers", layers, 0, FH_ALL_LAYERS, error) ||
        !fh_import_label(import, entity, &solid.label, error)) {
        return false;
    }
    solid.layers = (uint32_t)layers;
    for (const fh_piece *piece = entity->pieces; piece; piece = piece->next) {
        if (!add_solid(import, solid, piece, error)) {
            return false;
        }
    }
    return true;
}

/* Water is often modelled as its surface alone. */
static bool add_water(fh_import *import, fh_level_entity *entity, fh_error *error) {
    double depth = USUAL_WATER_DEPTH;
    bool ok = fh_property_numbers(entity, "depth", 1, &depth, error) &&
              fh_check_range("depth", depth, THINNEST_WATER, FH_WORLD_EXTENT, error);
    for (const fh_piece *piece = entity->pieces; ok && piece; piece = piece->next) {
        fh_shape_def box;
        ok = fh_fit_box(&piece->mesh, &box, error);
        if (ok && box.size[1] < THINNEST_WATER) {
            box.size[1] = depth;
            box.position[1] -= depth / 2;
        }
        ok = ok && fh_list_push(&import->water, &box, error);
    }
    return ok;
}

static bool add_volumes(fh_import *import, fh_level_entity *entity, fh_error *error) {
    fh_volume_def volume;
    bool ok = fh_import_label(import, entity, &volume.label, error);
    for (const fh_piece *piece = entity->pieces; ok && piece; piece = piece->next) {
        ok = fh_fit_box(&piece->mesh, &volume.shape, error) &&
             fh_list_push(&import->volumes, &volume, error);
    }
    return ok;
}

static bool author(fh_import *import, fh_level_entity *entity, fh_error *error) {
    if (entity->kind == FH_IMPORT_SPAWN || entity->kind == FH_IMPORT_MARKER) {
        fh_list *places = entity->kind == FH_IMPORT_SPAWN ? &import->spawns : &import->markers;
        fh_place_def place = {.yaw = remainder(entity->yaw, 360)};
        fh_dvec_store(fh_entity_position(entity), place.position);
        return fh_import_label(import, entity, &place.label, error) &&
               fh_list_push(places, &place, error);
    }
    if (entity->kind == FH_IMPORT_GUIDE) {
        return fh_author_guides(import, entity, error);
    }
    if (entity->kind == FH_IMPORT_IGNORED || (entity->kind == FH_IMPORT_SOLID && !entity->pieces)) {
        return true;
    }
    if (!entity->pieces) {
        fh_import_warn(import, entity->place, "skipped, because it has no shape");
        return true;
    }
    switch (entity->kind) {
    case FH_IMPORT_WATER:
        return add_water(import, entity, error);
    case FH_IMPORT_VOLUME:
        return add_volumes(import, entity, error);
    default:
        return add_solids(import, entity, error);
    }
}

bool fh_author_entities(fh_import *import, fh_error *error) {
    fh_level_entity *const *entities = import->entities.items;
    for (int i = 0; i < import->entities.count; i++) {
        if (!author(import, entities[i], error)) {
            fh_error_prefix(error, "%s", entities[i]->place);
            return false;
        }
    }
    return true;
}
