#include "shared/physics/vehicles/vehicle.h"

#include "shared/schema/vehicles.h"
#include "shared/world/bodies.h"
#include "shared/world/world.h"

/* A wheel's force is not solved for, so against a lighter body than this it would overshoot. */
#define LIGHTEST_GROUND 0.25F
/* Products of numbers below these cannot overflow on their way to a velocity. */
#define LARGEST_FORCE 1e11F
#define LONGEST_ARM 1e3F

fh_chassis fh_chassis_of(const fh_vehicle_step *step, float gravity, float seconds) {
    const fh_rigid *rigid = step->rigid;
    const float radius = rigid->shape.radius;
    return (fh_chassis){step->world,
                        fh_body_of_solid(rigid->solid),
                        fh_scale(fh_add(rigid->shape.half, fh_vec(radius, radius, radius)), 2),
                        rigid->mass,
                        fh_rigid_position(rigid),
                        rigid->rotation,
                        fh_vec_of(rigid->velocity.linear),
                        fh_vec_of(rigid->velocity.angular),
                        gravity,
                        seconds};
}

static bool accepts(fh_vehicle_step *step, fh_vec3 v, float limit) {
    const bool is_usable = fh_dot(v, v) <= limit * limit;
    if (!is_usable) {
        step->fault = "its drive gave a number that is not finite, or far too large";
    }
    return is_usable;
}

static bool is_ground(const fh_rigid *rigid, const fh_rigid *other) {
    return other != rigid && (other->layers & rigid->layers) &&
           other->mass >= LIGHTEST_GROUND * rigid->mass;
}

void fh_vehicle_force(fh_vehicle_step *step, fh_vec3 force, fh_vec3 arm, fh_solid_id against) {
    if (!accepts(step, force, LARGEST_FORCE) || !accepts(step, arm, LONGEST_ARM)) {
        return;
    }
    const fh_vec3 impulse = fh_scale(force, step->substep_seconds);
    fh_rigid_respond(step->rigid, impulse, arm, &step->rigid->pull);
    for (int i = 0; i < step->body_count && fh_body_of_solid(against); i++) {
        fh_rigid *other = &step->bodies[i];
        if (other->solid == against && is_ground(step->rigid, other)) {
            fh_rigid_respond(other, fh_negated(impulse),
                             fh_sub(arm, fh_rigid_offset(step->rigid, other)), &other->pull);
        }
    }
}

void fh_vehicle_torque(fh_vehicle_step *step, fh_vec3 torque) {
    if (accepts(step, torque, LARGEST_FORCE)) {
        step->rigid->pull.angular +=
            fh_rigid_spin_from(step->rigid, fh_scale(torque, step->substep_seconds));
    }
}

fh_vec3 fh_vehicle_torque_for(const fh_vehicle_step *step, fh_vec3 angular_acceleration) {
    const fh_vec3 own = fh_into_frame(&step->rigid->shape, angular_acceleration),
                  inertia = step->rigid->inertia;
    return fh_out_of_frame(&step->rigid->shape,
                           fh_vec(own.x * inertia.x, own.y * inertia.y, own.z * inertia.z));
}

/* ---- Rays ---- */

static bool meet_solids(const fh_vehicle_step *step, fh_point from, fh_vec3 travel,
                        fh_vehicle_hit *hit) {
    const fh_filter filter = {&step->world->scene, FH_TICK_WITHIN, step->rigid->layers,
                              .share = step->share};
    fh_hit found;
    if (!fh_cast_ray(&filter, from, travel, &found)) {
        return false;
    }
    *hit = (fh_vehicle_hit){found.fraction, found.normal, .solid = found.solid};
    const fh_platform *platform = fh_moving_platform(step->world, found.solid);
    if (platform) {
        hit->velocity = fh_platform_velocity(
            platform, fh_between(fh_filter_pose(&filter, platform).position, found.point));
    }
    return true;
}

static bool meet_body(const fh_rigid *rigid, const fh_rigid *other, fh_vec3 arm, fh_vec3 travel,
                      fh_vehicle_hit *hit) {
    const fh_vec3 from = fh_sub(arm, fh_rigid_offset(rigid, other));
    fh_vehicle_hit found = {.solid = other->solid};
    if (!is_ground(rigid, other) ||
        !fh_collider_ray(&other->shape, from, travel, &found.fraction, &found.normal) ||
        found.fraction >= hit->fraction) {
        return false;
    }
    const fh_vec3 at = fh_into_frame(&rigid->shape, fh_add_scaled(arm, travel, found.fraction));
    if (fh_length(fh_sub(at, fh_nearest_in_core(rigid->shape.half, at))) >
        rigid->shape.radius + fh_vehicle_reach(&rigid->shape)) {
        return false;
    }
    found.velocity = fh_rigid_velocity_at(other, fh_add_scaled(from, travel, found.fraction));
    *hit = found;
    return true;
}

static bool load_shown(const fh_world *world, fh_body_id id, float least_mass, fh_rigid *rigid) {
    const fh_body_form *form = fh_world_body_form(world, id);
    const fh_shown_body *shown = fh_world_shown_body(world, id);
    if (!form || !shown->is_known || form->mass < least_mass) {
        return false;
    }
    fh_rigid_init(rigid, form, shown->drawn.position, fh_unpack_rotation(shown->drawn.rotation));
    rigid->solid = fh_solid_of_body(id);
    rigid->velocity = fh_twist_of(&shown->state);
    return true;
}

/* For drawing, where there is no island. */
static bool meet_shown_bodies(const fh_vehicle_step *step, fh_vec3 arm, fh_vec3 travel,
                              fh_vehicle_hit *hit) {
    const fh_rigid *rigid = step->rigid;
    bool has_hit = false;
    for (fh_body_id id = 1; id <= fh_world_body_slots(step->world); id++) {
        fh_rigid other;
        if (fh_solid_of_body(id) != rigid->solid &&
            load_shown(step->world, id, LIGHTEST_GROUND * rigid->mass, &other)) {
            has_hit |= meet_body(rigid, &other, arm, travel, hit);
        }
    }
    return has_hit;
}

bool fh_vehicle_ray(fh_vehicle_step *step, fh_vec3 arm, fh_vec3 travel, fh_vehicle_hit *hit) {
    const fh_rigid *rigid = step->rigid;
    if (!accepts(step, arm, LONGEST_ARM) || !accepts(step, travel, FH_WORLD_EXTENT)) {
        return false;
    }
    fh_vehicle_hit nearest = {1};
    bool has_hit = meet_solids(step, fh_point_shifted(rigid->origin, fh_add(rigid->shift, arm)),
                               travel, &nearest);
    for (int i = 0; i < step->body_count; i++) {
        has_hit |= meet_body(rigid, &step->bodies[i], arm, travel, &nearest);
    }
    has_hit |= !step->bodies && meet_shown_bodies(step, arm, travel, &nearest);
    if (has_hit && hit) {
        *hit = nearest;
    }
    return has_hit;
}

/* ---- Drawing ---- */

int fh_world_wheels(const fh_world *world, fh_body_id body, fh_wheel *wheels) {
    const fh_body_form *form = fh_world_body_form(world, body);
    const fh_vehicle *vehicle = form ? fh_find_vehicle(world->rules, form->drive) : NULL;
    fh_rigid rigid;
    if (!vehicle || !vehicle->wheels || !load_shown(world, body, 0, &rigid)) {
        return 0;
    }
    fh_vehicle_step step = {world, &rigid};
    const fh_chassis chassis =
        fh_chassis_of(&step, fh_world_settings(world, 0)->gravity, world->tick_seconds);
    return fh_clamp_int(vehicle->wheels(&step, &chassis, wheels), 0, FH_MAX_WHEELS);
}
