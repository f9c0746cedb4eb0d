/* Rigid bodies and their joints. A body is the box, sphere or capsule that holds its meshes. */
#include "shared/base/limits.h"
#include "shared/level/body.h"
#include "tools/level/import/author.h"
#include "tools/level/import/targets.h"

#include <string.h>

#define DEGREES (180 / M_PI)
#define USUAL_CAR_MASS 1000
/* A mesh whose corners stand out of its box's inner ball by less than this is a ball. */
#define ROUND 1.1

static void set_rotation(const fh_dvec axes[3], double degrees[3]) {
    bool is_on_end = fabs(axes[2].y) > 1 - 1e-9;
    degrees[0] = DEGREES * asin(fmin(fmax(-axes[2].y, -1), 1));
    degrees[1] = DEGREES * (is_on_end ? atan2(-axes[0].z, axes[0].x) : atan2(axes[2].x, axes[2].z));
    degrees[2] = is_on_end ? 0 : DEGREES * atan2(axes[0].y, axes[1].y);
}

/* `front` becomes the box's -Z. `axes` gets its X, Y and Z. */
static fh_shape_def box_facing(const fh_mesh *mesh, fh_dvec front, fh_dvec up, fh_dvec axes[3]) {
    axes[2] = fh_dscale(front, -1);
    axes[0] = fh_dunit(fh_dcross(up, axes[2]));
    axes[1] = fh_dcross(axes[2], axes[0]);
    fh_shape_def box = fh_fit_box_along(mesh, axes);
    set_rotation(axes, box.rotation);
    return box;
}

static fh_dvec front_at(double yaw) {
    return (fh_dvec){-sin(yaw / DEGREES), 0, -cos(yaw / DEGREES)};
}

static double volume_of(const fh_shape_def *box) {
    return box->size[0] * box->size[1] * box->size[2];
}

/* Along the entity's own axes, unless a turn about the vertical fits better, as it does for a brush
 * or for a mesh whose rotation was applied. A vehicle keeps the front that it was given. */
static bool fit_box(const fh_level_entity *entity, const fh_mesh *mesh, bool is_vehicle,
                    fh_shape_def *box, fh_dvec axes[3], fh_error *error) {
    fh_shape_def upright;
    if (!fh_fit_box(mesh, &upright, error)) {
        return false;
    }
    *box = box_facing(mesh, entity->has_yaw ? front_at(entity->yaw) : entity->axes[1],
                      entity->axes[2], axes);
    if (!is_vehicle && volume_of(&upright) < 0.99 * volume_of(box)) {
        *box = box_facing(mesh, front_at(upright.rotation[1]), (fh_dvec){0, 1, 0}, axes);
    }
    return true;
}

static bool is_round(const fh_mesh *mesh, const fh_shape_def *box) {
    double radius = fmin(fmin(box->size[0], box->size[1]), box->size[2]) / 2;
    for (int i = 0; i < mesh->vertex_count; i++) {
        if (fh_dlength(fh_dsub(fh_dvec_at(mesh->vertices[i]), fh_dvec_of(box->position))) >
            ROUND * radius) {
            return false;
        }
    }
    return true;
}

/* A capsule lies along the box's longest side. */
static void round_off(fh_shape_def *shape, const fh_dvec axes[3], fh_shape_kind kind) {
    const double *size = shape->size;
    int longest = size[1] >= fmax(size[0], size[2]) ? 1 : 2 * (size[2] > size[0]);
    shape->kind = kind;
    shape->height = size[longest];
    shape->radius = kind == FH_SHAPE_SPHERE
                        ? size[longest] / 2
                        : fmax(size[(longest + 1) % 3], size[(longest + 2) % 3]) / 2;
    set_rotation((fh_dvec[]){axes[(longest + 2) % 3], axes[longest], axes[(longest + 1) % 3]},
                 shape->rotation);
}

static bool read_shape(fh_import *import, fh_level_entity *entity, fh_body_def *body,
                       fh_error *error) {
    static const char *const names[] = {"box", "sphere", "capsule", NULL};
    fh_mesh mesh;
    fh_dvec axes[3];
    if (!fh_entity_vertices(import, entity, &mesh, error) ||
        !fit_box(entity, &mesh, body->drive != NULL, &body->shape, axes, error)) {
        return false;
    }
    int choice = !body->drive && is_round(&mesh, &body->shape);
    if (!fh_property_choice(entity, "shape", names, &choice, error)) {
        return false;
    }
    if (choice > 0) {
        round_off(&body->shape, axes, choice == 1 ? FH_SHAPE_SPHERE : FH_SHAPE_CAPSULE);
    }
    return true;
}

bool fh_author_body(fh_import *import, fh_level_entity *entity, fh_error *error) {
    static const char *const fates[] = {"respawn", "remove", NULL};
    fh_body_def body = fh_body_defaults(FH_SHAPE_BOX);
    body.drive = fh_property_text(entity, "drive");
    body.mass = body.drive && strcmp(body.drive, "car") == 0 ? USUAL_CAR_MASS : body.mass;
    body.color = entity->pieces->color ? entity->pieces->color : body.color;
    fh_dvec velocity = {0};
    double layers = body.layers;
    int fate = 0;
    if (!read_shape(import, entity, &body, error) ||
        !fh_property_numbers(entity, "mass", 1, &body.mass, error) ||
        !fh_property_numbers(entity, "friction", 1, &body.friction, error) ||
        !fh_property_numbers(entity, "rolling_friction", 1, &body.rolling_friction, error) ||
        !fh_property_numbers(entity, "restitution", 1, &body.restitution, error) ||
        !fh_property_number(entity, "layers", 0, FH_ALL_LAYERS, &layers, error) ||
        !fh_property_vector(entity, "velocity", &velocity, error) ||
        !fh_property_choice(entity, "fallen", fates, &fate, error) ||
        !fh_import_label(import, entity, &body.label, error)) {
        return false;
    }
    fh_dvec_store(velocity, body.velocity);
    body.layers = (uint32_t)layers;
    body.respawns = fate == 0;
    /* Cooked here only so that a value out of range is refused at the designer's own object. */
    return (import->bodies.count < FH_MAX_BODIES ||
            fh_fail(error, FH_ERROR_LIMIT, "past the limit of %d bodies", FH_MAX_BODIES)) &&
           fh_body_cook(&body, &import->arena, &(fh_body_form){0}, error) &&
           fh_list_push(&import->bodies, &body, error);
}

/* A joint goes by name, so a body that shares its name is given one of its own. */
static bool name_body(fh_import *import, fh_level_entity *body, const char *key, const char **name,
                      fh_error *error) {
    if (body->kind != FH_IMPORT_BODY || !body->pieces) {
        return fh_fail(error, FH_ERROR_INVALID, "\"%s\" names \"%.60s\", which is not a rigid body",
                       key, body->name);
    }
    if (!body->does.has_final_name && fh_targets_named(import, NULL, body->name).count != 1) {
        body->name = fh_unused_name(import, *body->name ? body->name : "body");
    }
    body->does.has_final_name = true;
    *name = body->name;
    return *name || fh_fail_memory(error);
}

static bool read_hinge(fh_level_entity *entity, fh_joint_def *joint, fh_error *error) {
    joint->kind = FH_JOINT_HINGE;
    joint->has_limits = fh_property_peek(entity, "limits") != NULL;
    return fh_property_axis(entity, joint->axis, error) &&
           fh_property_numbers(entity, "limits", 2, joint->limits, error);
}

bool fh_author_joint(fh_import *import, fh_level_entity *entity, fh_error *error) {
    fh_level_entity *body = NULL;
    fh_level_entity *other = NULL;
    if (!fh_find_target(import, entity, "body", &body, error) ||
        !fh_find_target(import, entity, "to", &other, error)) {
        return false;
    }
    fh_level_entity *around = entity->parent ? entity->parent->owner : NULL;
    body = body || !around || around->kind != FH_IMPORT_BODY ? body : around;
    if (!body) {
        fh_import_warn(import, entity->place, "it joins nothing; give it a body");
        entity->kind = FH_IMPORT_SOLID;
        return true;
    }
    fh_joint_def joint = {.kind = FH_JOINT_BALL};
    fh_dvec_store(fh_entity_position(entity), joint.position);
    return (body != other || fh_fail(error, FH_ERROR_INVALID, "it joins a body to itself")) &&
           name_body(import, body, "body", &joint.body, error) &&
           (!other || name_body(import, other, "to", &joint.to, error)) &&
           (entity->kind != FH_IMPORT_HINGE || read_hinge(entity, &joint, error)) &&
           fh_joint_cook(&joint, &(fh_joint_form){0}, error) &&
           fh_list_push(&import->joints, &joint, error);
}
