/* A drone that holds its place, and flies where its driver looks, as a flying pawn does. Each jump
 * lifts it a little, crouching lowers it, and a dash throws it forward. It faces the way of the
 * view, and leans into its flight. Left alone, it sinks gently and lands. */
#include <foothold/physics.h>

/* Speeds are for a drone a metre long, and grow with the square root of the length. */
#define TOP_SPEED 10.0F
#define CLIMB_SPEED 5.0F /* that a jump adds, and that crouching sinks at */
#define LANDING_SPEED 1.5F

#define RESPONSE 2.5F /* a second: the share of the speed that it lacks which it makes up */
#define THRUST 20.0F  /* the most acceleration, beside what holds it up */
#define TURN_FREQUENCY 7.0F

enum { ROTORS = 4 };

static float length_of(const fh_chassis *chassis) {
    return fh_max(chassis->size.x, chassis->size.z);
}

/* As a critically damped spring. */
static void turn_toward(fh_vehicle_step *step, const fh_chassis *chassis, fh_vec3 wanted_up,
                        float degrees_left) {
    const fh_vec3 up = fh_rotate(chassis->rotation, fh_vec(0, 1, 0));
    fh_vec3 error = fh_cross(up, wanted_up);
    if (fh_dot(up, wanted_up) < 0) {
        error = fh_is_zero(error) ? fh_rotate(chassis->rotation, fh_vec(0, 0, 1)) : fh_unit(error);
    } else {
        error.y += fh_clamp(degrees_left, -90, 90) * 0.017453292F;
    }
    const fh_vec3 turn = fh_add_scaled(fh_scale(error, TURN_FREQUENCY * TURN_FREQUENCY),
                                       chassis->angular_velocity, -2 * TURN_FREQUENCY);
    fh_vehicle_torque(step, fh_vehicle_torque_for(step, turn));
}

static void accelerate(fh_vehicle_step *step, const fh_chassis *chassis, fh_vec3 acceleration) {
    fh_vehicle_force(step, fh_scale(acceleration, chassis->mass), fh_vec(0, 0, 0), 0);
}

/* Its rotors work only while it is falling, so on the ground it is a plain body. */
static void land(fh_vehicle_step *step, const fh_chassis *chassis, float scale) {
    const float share = -chassis->velocity.y / (LANDING_SPEED * scale);
    if (share > 0.25F) {
        fh_vec3 acceleration = fh_scale(fh_flat(chassis->velocity), -RESPONSE);
        acceleration.y = fh_min(chassis->gravity * share, chassis->gravity + THRUST);
        accelerate(step, chassis, acceleration);
        turn_toward(step, chassis, fh_vec(0, 1, 0), 0);
    }
}

static void drive(fh_vehicle_step *step, const fh_chassis *chassis) {
    const fh_vehicle_controls *controls = &chassis->controls;
    const float scale = sqrtf(length_of(chassis));
    if (!chassis->driver) {
        land(step, chassis, scale);
        return;
    }
    const float pitch = fh_clamp(controls->view_pitch, -90, 90);
    const fh_vec3 move = fh_limit(controls->move, 1);
    const fh_vec3 ahead = fh_turn(fh_vec(0, fh_sin(pitch), -fh_cos(pitch)), controls->view_yaw);
    fh_vec3 wanted =
        fh_add_scaled(fh_turn(fh_vec(move.x, move.y, 0), controls->view_yaw), ahead, -move.z);
    wanted = fh_scale(wanted, TOP_SPEED * scale);
    wanted.y -= controls->crouch ? CLIMB_SPEED * scale : 0;
    const fh_vec3 steering =
        fh_limit(fh_scale(fh_sub(wanted, chassis->velocity), RESPONSE), THRUST);

    fh_vec3 kick = fh_scale(ahead, controls->dash ? TOP_SPEED : 0);
    kick.y += controls->jump ? CLIMB_SPEED : 0;
    accelerate(step, chassis,
               fh_add_scaled(fh_add(steering, fh_vec(0, chassis->gravity, 0)), kick,
                             scale / chassis->seconds));

    fh_vec3 lean = fh_add_scaled(fh_scale(steering, 0.3F / THRUST), chassis->velocity,
                                 0.2F / (TOP_SPEED * scale));
    lean = fh_limit(fh_flat(lean), 0.5F);
    const float yaw = fh_yaw_of(fh_rotate(chassis->rotation, fh_vec(0, 0, -1)));
    turn_toward(step, chassis, fh_unit(fh_vec(lean.x, 1, lean.z)),
                fh_wrap_degrees(controls->view_yaw - yaw));
}

static int show_rotors(fh_vehicle_step *step, const fh_chassis *chassis, fh_wheel *rotors) {
    const fh_vec3 half = fh_scale(chassis->size, 0.5F);
    const float radius = 0.25F * length_of(chassis), width = 0.08F * radius;
    const bool has_landed =
        fh_is_zero(chassis->velocity) &&
        fh_vehicle_ray(step, fh_vec(0, 0, 0), fh_vec(0, -half.y - radius, 0), NULL);
    for (int i = 0; i < ROTORS; i++) {
        const float x = i % 2 ? 1.0F : -1.0F, z = i < 2 ? -1.0F : 1.0F;
        rotors[i] = (fh_wheel){{x * half.x, half.y + width, z * half.z},
                               {0, 1, 0},
                               radius,
                               width,
                               has_landed ? 0 : 40 * x * z};
    }
    return ROTORS;
}

const fh_vehicle fh_vehicle_drone = {"drone", drive, show_rotors};
