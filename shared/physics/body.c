#include "shared/physics/body.h"

#include "shared/physics/vehicles/vehicle.h"

/* Bodies that are this far apart still count as resting on each other. */
#define BOUNDS_MARGIN 0.02F

static inline fh_collider collider_of(const fh_body_form *form, const fh_body_pose *pose) {
    fh_collider shape = {.half = form->half_size, .radius = form->radius};
    fh_collider_turn(&shape, fh_unpack_rotation(pose->rotation));
    return shape;
}

fh_box fh_body_bounds(const fh_body_form *form, fh_body_pose pose) {
    const fh_collider shape = collider_of(form, &pose);
    fh_vec3 reach =
        fh_collider_reach(&shape, BOUNDS_MARGIN + (form->drive[0] ? fh_vehicle_reach(&shape) : 0));
    return (fh_box){fh_point_shifted(pose.position, fh_negated(reach)),
                    fh_point_shifted(pose.position, reach)};
}

float fh_body_gap(const fh_body_form *form, fh_body_pose pose, fh_capsule capsule, float limit) {
    const fh_collider shape = collider_of(form, &pose);
    const fh_collider round = fh_upright_capsule(fh_max(capsule.radius, 1e-3F), capsule.height);
    fh_vec3 offset = fh_between(pose.position, capsule.position);
    offset.y += round.half.y + round.radius;
    fh_patch patch;
    return fh_collide(&shape, &round, offset, limit, &patch) ? fh_patch_gap(&patch) : limit + 1;
}

float fh_body_top_speed(const fh_body_form *form, const fh_body_state *state) {
    return fh_length(fh_unpack_vec(state->velocity, FH_BODY_SPEED_UNITS)) +
           fh_length(fh_unpack_vec(state->angular_velocity, FH_BODY_SPEED_UNITS)) *
               fh_length(form->half_size);
}
