#include "shared/physics/solve/rigid.h"

#include <string.h>

/* As a share of a box's reach: the radius that its edges have for rolling friction. With none, a
 * plank that is propped on two corners would rock for ever. */
#define EDGE_RADIUS 0.05F

/* Of a kilogram, evenly spread. */
static fh_vec3 inertia_of(const fh_collider *shape) {
    const fh_vec3 half = shape->half;
    if (fh_is_box(shape)) {
        float x = half.x * half.x / 3, y = half.y * half.y / 3, z = half.z * half.z / 3;
        return fh_vec(y + z, x + z, x + y);
    }
    const float r = shape->radius, h = half.y;
    const float tube = 3 * h / (3 * h + 2 * r), caps = 1 - tube;
    float across = tube * (r * r / 4 + h * h / 3) + caps * (0.4F * r * r + h * h + 0.75F * h * r);
    return fh_vec(across, r * r * (tube / 2 + 0.4F * caps), across);
}

/* A sphere keeps the world's axes, which spares it their rounding. */
static void orient(fh_rigid *rigid) {
    fh_collider_turn(&rigid->shape, rigid->core_reach > 0 ? rigid->rotation : fh_quat_identity());
    const fh_lanes x = fh_lanes_of(rigid->shape.axes[0]), y = fh_lanes_of(rigid->shape.axes[1]),
                   z = fh_lanes_of(rigid->shape.axes[2]);
    const fh_lanes about_x = x / rigid->inertia.x, about_y = y / rigid->inertia.y,
                   about_z = z / rigid->inertia.z;
    for (int i = 0; i < 3; i++) {
        rigid->inverse_inertia[i] = about_x * x[i] + about_y * y[i] + about_z * z[i];
    }
}

void fh_rigid_init(fh_rigid *rigid, const fh_body_form *form, fh_point position, fh_quat rotation) {
    memset(rigid, 0, sizeof *rigid);
    rigid->kind = FH_RIGID_BODY;
    rigid->layers = form->layers;
    rigid->mass = form->mass;
    rigid->inverse_mass = 1 / form->mass;
    rigid->friction = form->friction;
    rigid->restitution = form->restitution;
    rigid->shape.half = form->half_size;
    rigid->shape.radius = form->radius;
    rigid->inertia = fh_scale(inertia_of(&rigid->shape), form->mass);
    rigid->core_reach = fh_length(form->half_size);
    rigid->rolling_friction = form->rolling_friction *
                              (form->radius > 0 ? form->radius : EDGE_RADIUS * rigid->core_reach);
    rigid->origin = position;
    rigid->rotation = rotation;
    orient(rigid);
}

/* By Taylor series, which are good to a few millionths over the most that a pass can turn. */
fh_quat fh_rigid_rotation_now(const fh_rigid *rigid) {
    const float square = fh_lanes_square(rigid->turned) / 4;
    const float sine = 0.5F + square * (-1.0F / 12 + square * (1.0F / 240 - square / 10080));
    const float cosine = 1 + square * (-0.5F + square * (1.0F / 24 - square / 720));
    const fh_lanes part = rigid->turned * sine;
    return fh_quat_unit(
        fh_quat_product((fh_quat){part[0], part[1], part[2], cosine}, rigid->rotation));
}

void fh_rigid_advance(fh_rigid *rigid) {
    rigid->shift = fh_add(rigid->shift, fh_vec_of(rigid->moved));
    if (rigid->kind == FH_RIGID_BODY) {
        rigid->rotation = fh_rigid_rotation_now(rigid);
        orient(rigid);
    }
    rigid->moved = rigid->turned = fh_splat(0);
}
