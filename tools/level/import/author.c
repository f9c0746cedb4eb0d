/* The rules that turn a designer's entities into a level's definitions. */
#include "shared/base/limits.h"
#include "shared/base/suggest.h"
#include "shared/math/box.h"
#include "tools/level/import/import.h"

#include <stdio.h>
#include <string.h>

#define USUAL_PLATFORM_SPEED 2
#define USUAL_PLATFORM_PAUSE 1
#define USUAL_WATER_DEPTH 4
#define THINNEST_WATER 0.01

static fh_dvec position_of(const fh_level_entity *entity) {
    if (entity->has_position || !entity->pieces) {
        return entity->position;
    }
    fh_box bounds = fh_box_empty();
    for (const fh_piece *piece = entity->pieces; piece; piece = piece->next) {
        for (int i = 0; i < piece->mesh.vertex_count; i++) {
            bounds =
                fh_box_union(bounds, (fh_box){piece->mesh.vertices[i], piece->mesh.vertices[i]});
        }
    }
    return fh_dscale(fh_dadd(fh_dvec_at(bounds.low), fh_dvec_at(bounds.high)), 0.5);
}

/* The entity that another's "target" names. Without a target, `*out` is NULL. */
static bool find_target(const fh_import *import, fh_level_entity *from, fh_level_entity **out,
                        fh_error *error) {
    const char *name = fh_property_text(from, "target");
    fh_level_entity *const *entities = import->entities.items;
    *out = NULL;
    for (int i = 0; name && i < import->entities.count; i++) {
        if (strcmp(entities[i]->name, name) == 0) {
            *out = entities[i];
            return true;
        }
    }
    fh_suggestion nearest = fh_suggest_for(name ? name : "");
    for (int i = 0; name && i < import->entities.count; i++) {
        fh_suggest(&nearest, entities[i]->name);
    }
    return !name || fh_fail(error, FH_ERROR_INVALID, "nothing is named \"%.60s\", its target%s",
                            name, nearest.hint);
}

static bool read_motion(const fh_import *import, fh_level_entity *entity, fh_dvec start,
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
        !find_target(import, entity, &target, error)) {
        return false;
    }
    fh_dvec_store(target ? position_of(target) : start, motion->to);
    motion->to[1] += rise;
    if (!target && rise == 0) {
        *motion = (fh_motion_def){.spin = motion->spin};
    }
    if (motion->speed == 0 && motion->spin == 0) {
        fh_log(import->logger, FH_LOG_WARNING,
               "%s: the platform stays still; give it a target, a rise or a spin", entity->place);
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
        fh_dvec pivot = position_of(entity);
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

/* The points that a chain of targets passes. A chain that closes ends at its first point. */
static bool read_spline(fh_import *import, fh_level_entity *entity, fh_guide_def *guide,
                        fh_error *error) {
    double points[FH_MAX_SPLINE_POINTS][3];
    fh_level_entity *first = NULL;
    if (!find_target(import, entity, &first, error)) {
        return false;
    }
    int count = 0;
    for (fh_level_entity *point = first; point;) {
        if (count == FH_MAX_SPLINE_POINTS) {
            return fh_fail(error, FH_ERROR_LIMIT,
                           "its targets loop, or pass the limit of %d points",
                           FH_MAX_SPLINE_POINTS);
        }
        fh_dvec_store(position_of(point), points[count++]);
        if (point == first && count > 1) {
            break;
        }
        if (!find_target(import, point, &point, error)) {
            return false;
        }
    }
    guide->spline =
        first ? fh_arena_copy(&import->arena, points, (size_t)count, sizeof *points) : NULL;
    guide->spline_count = count;
    return !first || guide->spline || fh_fail_memory(error);
}

static bool is_taken(const fh_import *import, const char *name) {
    const fh_guide_def *guides = import->guides.items;
    for (int i = 0; i < import->guides.count; i++) {
        if (strcmp(guides[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* A copied guide keeps its name in an editor, and a level cannot hold two of a name. */
static const char *name_guide(fh_import *import, const char *wanted) {
    if (!*wanted || !is_taken(import, wanted)) {
        return wanted;
    }
    char name[FH_MAX_LABEL_BYTES + 1];
    const char *stem = fh_import_text(import, wanted, strlen(wanted), FH_MAX_LABEL_BYTES - 16);
    for (int number = import->guides.count + 1; stem; number++) {
        (void)snprintf(name, sizeof name, "%s %d", stem, number);
        if (!is_taken(import, name)) {
            return fh_arena_text(&import->arena, name);
        }
    }
    return NULL;
}

static bool add_guide(fh_import *import, fh_level_entity *entity, fh_error *error) {
    fh_guide_def guide = fh_guide_defaults();
    for (const fh_piece *piece = entity->pieces; piece; piece = piece->next) {
        guide.shape_count++;
    }
    if (import->guides.count == FH_MAX_GUIDES) {
        return fh_fail(error, FH_ERROR_LIMIT, "past the limit of %d guides", FH_MAX_GUIDES);
    }
    fh_shape_def *shapes = fh_arena_take(&import->arena, (size_t)guide.shape_count, sizeof *shapes);
    guide.name = name_guide(import, entity->name);
    guide.shapes = shapes;
    if (!shapes || !guide.name) {
        return fh_fail_memory(error);
    }
    for (const fh_piece *piece = entity->pieces; piece; piece = piece->next) {
        if (!fh_fit_box(&piece->mesh, shapes++, error)) {
            return false;
        }
    }
    double yaw = entity->has_yaw ? entity->yaw : guide.shapes[0].rotation[1];
    if (!fh_property_numbers(entity, "yaw", 1, &yaw, error)) {
        return false;
    }
    fh_vec3 arrow = fh_turn(fh_vec(0, 0, -1), (float)remainder(yaw, 360));
    fh_dvec_store((fh_dvec){arrow.x, 0, arrow.z}, guide.arrow);
    return fh_property_numbers(entity, "snap_angle", 1, &guide.snap_angle, error) &&
           fh_check_range("snap_angle", guide.snap_angle, 0, 90, error) &&
           fh_property_flag(entity, "enabled", &guide.enabled, error) &&
           read_spline(import, entity, &guide, error) &&
           fh_list_push(&import->guides, &guide, error);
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
        fh_dvec_store(position_of(entity), place.position);
        return fh_import_label(import, entity, &place.label, error) &&
               fh_list_push(places, &place, error);
    }
    if (entity->kind == FH_IMPORT_IGNORED || (entity->kind == FH_IMPORT_SOLID && !entity->pieces)) {
        return true;
    }
    if (!entity->pieces) {
        fh_log(import->logger, FH_LOG_WARNING, "%s: skipped, because it has no shape",
               entity->place);
        return true;
    }
    switch (entity->kind) {
    case FH_IMPORT_GUIDE:
        return add_guide(import, entity, error);
    case FH_IMPORT_WATER:
        return add_water(import, entity, error);
    case FH_IMPORT_VOLUME:
        return add_volumes(import, entity, error);
    default:
        return add_solids(import, entity, error);
    }
}

bool fh_import_entities(fh_import *import, fh_error *error) {
    fh_level_entity *const *entities = import->entities.items;
    for (int i = 0; i < import->entities.count; i++) {
        if (!author(import, entities[i], error)) {
            fh_error_prefix(error, "%s", entities[i]->place);
            return false;
        }
    }
    return true;
}
