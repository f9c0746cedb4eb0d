#include "tools/level/import/author.h"

#include "shared/base/limits.h"
#include "tools/level/import/doors.h"
#include "tools/level/import/targets.h"

#define USUAL_WATER_DEPTH 4
#define THINNEST_WATER 0.01
/* A solid that has an action gets a volume this much larger, which a pawn enters as it touches. */
#define TOUCH_MARGIN 0.1
#define LADDER_MARGIN 0.3

static bool add_solid(fh_import *import, fh_solid_def solid, const fh_piece *piece, fh_dvec origin,
                      fh_error *error) {
    const fh_mesh *mesh = &piece->mesh;
    double *vertices = fh_arena_take(&import->arena, (size_t)mesh->vertex_count, sizeof(double[3]));
    if (!vertices) {
        return fh_fail_memory(error);
    }
    for (size_t i = 0; i < (size_t)mesh->vertex_count; i++) {
        fh_dvec_store(fh_dsub(fh_dvec_at(mesh->vertices[i]), origin), &vertices[3 * i]);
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

/* A door has one target. For each further one, an unseen part of it opens that. */
static bool add_relays(fh_import *import, const fh_level_entity *entity, fh_solid_def solid,
                       fh_dvec origin, fh_error *error) {
    solid.layers = 0;
    solid.visible = false;
    bool ok = true;
    for (int i = 1; ok && fh_entity_is_door(entity) && i < entity->does.open_count; i++) {
        solid.door.target = entity->does.opens[i]->name;
        ok = add_solid(import, solid, entity->pieces, origin, error);
    }
    return ok;
}

static bool add_solids(fh_import *import, fh_level_entity *entity, fh_error *error) {
    const fh_mechanism *does = &entity->does;
    fh_solid_def solid = fh_solid_defaults(FH_SHAPE_MESH);
    fh_dvec origin = entity->kind == FH_IMPORT_SOLID ? (fh_dvec){0} : fh_entity_position(entity);
    fh_dvec_store(fh_dadd(origin, does->start_offset), solid.shape.position);
    fh_dvec_store(does->start_rotation, solid.shape.rotation);
    if (fh_entity_is_door(entity)) {
        solid.door = does->door;
        solid.door.target = does->open_count > 0 ? does->opens[0]->name : NULL;
    } else {
        solid.motion = does->motion;
    }
    double layers = solid.layers;
    if (!fh_property_flag(entity, "enabled", &solid.enabled, error) ||
        !fh_property_flag(entity, "mantle", &solid.mantle, error) ||
        !fh_property_flag(entity, "visible", &solid.visible, error) ||
        !fh_property_number(entity, "layers", 0, FH_ALL_LAYERS, &layers, error) ||
        !fh_import_label(import, entity, &solid.label, error)) {
        return false;
    }
    solid.layers = (uint32_t)layers;
    for (const fh_piece *piece = entity->pieces; piece; piece = piece->next) {
        if (!add_solid(import, solid, piece, origin, error)) {
            return false;
        }
    }
    return add_relays(import, entity, solid, origin, error);
}

/* Water is often modelled as its surface alone. */
static bool add_water(fh_import *import, fh_level_entity *entity, fh_error *error) {
    double depth = USUAL_WATER_DEPTH;
    bool ok = fh_property_number(entity, "depth", THINNEST_WATER, FH_WORLD_EXTENT, &depth, error);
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

/* An action names its marker, so a place that is no marker or shares its name gets one more. */
static bool name_destination(fh_import *import, const fh_level_entity *place, const char **name,
                             fh_error *error) {
    *name = place->name;
    if (place->kind == FH_IMPORT_MARKER && fh_targets_named(import, NULL, place->name).count == 1) {
        return true;
    }
    fh_place_def marker = {{fh_unused_name(import, place->name)},
                           .yaw = remainder(place->yaw, 360)};
    fh_dvec_store(fh_entity_position(place), marker.position);
    *name = marker.label.name;
    return *name ? fh_list_push(&import->markers, &marker, error) : fh_fail_memory(error);
}

/* An action opens one name, so a volume is repeated for each further one. */
static bool add_volume(fh_import *import, const fh_mechanism *does, fh_volume_def volume,
                       fh_error *error) {
    bool opens = volume.action.kind == FH_ACTION_OPEN;
    bool ok = true;
    for (int i = 0; ok && i < (opens ? does->open_count : 1); i++) {
        volume.action.target = opens ? does->opens[i]->name : volume.action.target;
        ok = (import->volumes.count < FH_MAX_VOLUMES ||
              fh_fail(error, FH_ERROR_LIMIT, "past the limit of %d volumes", FH_MAX_VOLUMES)) &&
             fh_list_push(&import->volumes, &volume, error);
        volume.label = (fh_label){0};
    }
    return ok;
}

static bool add_volumes(fh_import *import, fh_level_entity *entity, fh_error *error) {
    const fh_mechanism *does = &entity->does;
    fh_volume_def volume = {.action = does->action};
    if (!fh_import_label(import, entity, &volume.label, error) ||
        (does->destination &&
         !name_destination(import, does->destination, &volume.action.target, error))) {
        return false;
    }
    bool ok = true;
    if (entity->kind == FH_IMPORT_VOLUME && !(entity->traits & FH_ACTS_AROUND)) {
        for (const fh_piece *piece = entity->pieces; ok && piece; piece = piece->next) {
            ok = fh_fit_box(&piece->mesh, &volume.shape, error) &&
                 add_volume(import, does, volume, error);
        }
        return ok;
    }
    fh_mesh whole;
    if (!fh_entity_vertices(import, entity, &whole, error) ||
        !fh_fit_box(&whole, &volume.shape, error)) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        bool is_beside_ladder = does->action.kind == FH_ACTION_LADDER && i != 1;
        volume.shape.size[i] += 2 * (is_beside_ladder ? LADDER_MARGIN : TOUCH_MARGIN);
    }
    return add_volume(import, does, volume, error);
}

static bool add_place(fh_import *import, fh_level_entity *entity, fh_list *places,
                      fh_error *error) {
    fh_place_def place = {.yaw = remainder(entity->yaw, 360)};
    fh_dvec_store(fh_entity_position(entity), place.position);
    return fh_import_label(import, entity, &place.label, error) &&
           fh_list_push(places, &place, error);
}

static bool author(fh_import *import, fh_level_entity *entity, fh_error *error) {
    switch (entity->kind) {
    case FH_IMPORT_SPAWN:
        return add_place(import, entity, &import->spawns, error);
    case FH_IMPORT_MARKER:
        return add_place(import, entity, &import->markers, error);
    case FH_IMPORT_GUIDE:
        return fh_author_guides(import, entity, error);
    case FH_IMPORT_HINGE:
    case FH_IMPORT_BALL_JOINT:
    case FH_IMPORT_IGNORED:
        return true;
    default:
        break;
    }
    if (!entity->pieces) {
        if (entity->kind != FH_IMPORT_SOLID) {
            fh_import_warn(import, entity->place, "skipped, because it has no shape");
        }
        return true;
    }
    switch (entity->kind) {
    case FH_IMPORT_WATER:
        return add_water(import, entity, error);
    case FH_IMPORT_VOLUME:
        return add_volumes(import, entity, error);
    case FH_IMPORT_BODY:
        return fh_author_body(import, entity, error);
    default:
        return add_solids(import, entity, error) &&
               (entity->does.action.kind == FH_ACTION_NONE || add_volumes(import, entity, error));
    }
}

static bool prepare(fh_import *import, fh_level_entity *entity, fh_error *error) {
    if (entity->kind == FH_IMPORT_HINGE || entity->kind == FH_IMPORT_BALL_JOINT) {
        return fh_author_joint(import, entity, error);
    }
    return entity->does.is_read || !entity->pieces || fh_read_mechanism(import, entity, error);
}

static bool for_each(fh_import *import,
                     bool (*step)(fh_import *import, fh_level_entity *entity, fh_error *error),
                     fh_error *error) {
    fh_level_entity *const *entities = import->entities.items;
    for (int i = 0; i < import->entities.count; i++) {
        if (!step(import, entities[i], error)) {
            fh_error_prefix(error, "%s", entities[i]->place);
            return false;
        }
    }
    return true;
}

bool fh_author_entities(fh_import *import, fh_error *error) {
    return fh_check_mechanism_count(import, error) && for_each(import, prepare, error) &&
           fh_name_doors(import, error) && for_each(import, author, error);
}
