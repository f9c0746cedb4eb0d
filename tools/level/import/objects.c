/* From a model's objects, as they were read, to entities that are ready to be authored. */
#include "tools/level/import/objects.h"

#include "shared/base/limits.h"
#include "tools/level/import/author.h"
#include "tools/level/import/targets.h"

#include <string.h>

uint32_t fh_material_color(const double rgb[3], bool is_linear, bool is_textured) {
    uint32_t color = 0;
    for (int i = 0; i < 3; i++) {
        double share = fmin(fmax(rgb[i], 0), 1);
        if (is_linear) {
            share = share <= 0.0031308 ? 12.92 * share : 1.055 * pow(share, 1 / 2.4) - 0.055;
        }
        color = color << 8 | (uint32_t)lround(255 * share);
    }
    return is_textured && color == 0xFFFFFF ? fh_solid_defaults(FH_SHAPE_MESH).color : color;
}

static void make_visual(fh_level_entity *object) {
    object->traits |= FH_VISUAL_ONLY;
    for (fh_piece *piece = object->pieces; piece; piece = piece->next) {
        piece->traits |= FH_VISUAL_ONLY;
    }
}

/* "UCX_Wall_01.002" stands for "Wall_01.002", or else for "Wall.002". */
static fh_targets drawn_meshes_of(const fh_import *import, const fh_level_entity *collider) {
    const char *name = fh_after_collision_prefix(collider->name);
    const char *copy = strrchr(name, '.') ? strrchr(name, '.') : name + strlen(name);
    const char *part = strrchr(name, '_');
    bool is_numbered = part && part + 1 + strspn(part + 1, "0123456789") == copy;
    fh_targets found = {0};
    for (int i = 0; i < (is_numbered ? 4 : 2) && found.count == 0; i++) {
        char wanted[2 * FH_MAX_LABEL_BYTES];
        (void)snprintf(wanted, sizeof wanted, "%.*s%s%s", (int)((i < 2 ? copy : part) - name), name,
                       i % 2 ? "_LOD0" : "", copy);
        found = fh_targets_named(import, collider, wanted);
        found.count = found.count > 0 && found.items[0].entity->pieces ? found.count : 0;
    }
    return found;
}

/* As in Unreal, a collision mesh blocks in place of the mesh that it is named after. */
static void pair_colliders(const fh_import *import) {
    fh_level_entity *const *objects = import->entities.items;
    for (int i = 0; i < import->entities.count; i++) {
        fh_level_entity *collider = objects[i];
        if (!collider->pieces || !fh_after_collision_prefix(collider->name)) {
            continue;
        }
        fh_targets drawn = drawn_meshes_of(import, collider);
        for (int k = 0; k < drawn.count && !(drawn.items[k].entity->traits & FH_VISUAL_ONLY); k++) {
            make_visual(drawn.items[k].entity);
        }
        if (drawn.count == 1 && !collider->owner) {
            collider->owner = drawn.items[0].entity->owner;
        }
    }
}

/* A flat mesh has no hull, and blocks as it is. */
static bool wrap(fh_import *import, fh_level_entity *object, fh_error *error) {
    fh_welder whole = {0};
    fh_welder hull = {0};
    bool ok = true;
    for (const fh_piece *piece = object->pieces; ok && piece; piece = piece->next) {
        ok = fh_weld_mesh(&whole, &piece->mesh, error);
    }
    ok = ok && fh_weld_hull(&hull, whole.vertices.items, whole.vertices.count, error);
    if (ok && hull.indices.count > 0) {
        uint32_t color = object->pieces->color;
        unsigned traits = object->traits | FH_COLLISION_ONLY | FH_FILLED;
        make_visual(object);
        if (object->traits & FH_COLLISION_ONLY) {
            object->pieces = object->last_piece = NULL;
            import->triangle_count -= whole.indices.count / 3;
        }
        ok = fh_import_add_piece(import, object, &hull, color, traits, error);
    }
    fh_welder_free(&whole);
    fh_welder_free(&hull);
    return ok;
}

static void hand_over(fh_level_entity *object) {
    fh_level_entity *owner = object->owner;
    if (!owner || owner == object) {
        return;
    }
    if (object->pieces) {
        *(owner->last_piece ? &owner->last_piece->next : &owner->pieces) = object->pieces;
        owner->last_piece = object->last_piece;
        object->pieces = object->last_piece = NULL;
    }
    while (owner->kind == FH_IMPORT_GUIDE && object->curves) {
        fh_polyline *curve = object->curves;
        object->curves = curve->next;
        curve->next = owner->curves;
        owner->curves = curve;
    }
}

bool fh_finish_objects(fh_import *import, fh_error *error) {
    if (!fh_index_targets(import, error)) {
        return false;
    }
    pair_colliders(import);
    fh_level_entity *const *objects = import->entities.items;
    for (int i = 0; i < import->entities.count; i++) {
        if (objects[i]->traits & FH_CONVEX && fh_object_blocks(objects[i]) &&
            !wrap(import, objects[i], error)) {
            fh_error_prefix(error, "%s", objects[i]->place);
            return false;
        }
    }
    if (!fh_fill_objects(import, error)) {
        return false;
    }
    for (int i = 0; i < import->entities.count; i++) {
        hand_over(objects[i]);
    }
    return fh_author_entities(import, error);
}
