/* A car on four rays. Each is a spring that carries a quarter of it, and a tyre that grips as hard
 * as its load allows. Up the screen is the throttle, and down is the brake and then reverse;
 * crouching is the handbrake. Every figure is in terms of its length, its mass and gravity. */
#include <foothold/physics.h>

/* In lengths. */
#define CLEARANCE 0.075F
#define DROOP 0.04F
#define WHEEL_RADIUS 0.09F
#define AXLE 0.33F /* from the centre */
#define TURNING_RADIUS 1.2F
#define TOP_SPEED_FALL 5.0F /* its top speed is that of a fall from this height */
/* In gravities. */
#define ENGINE 0.75F
#define BRAKES 1.2F
#define COASTING 0.25F
#define CORNERING 1.0F
/* The back grips better, so that it runs wide before it spins. */
#define FRONT_GRIP 1.4F
#define BACK_GRIP 1.8F

#define REVERSE_SHARE 0.4F
#define SPRING_DAMPING_RATIO 0.6F
#define GRIP_RATE 24.0F /* a second, at which a tyre takes away its slip */
/* Tyres push at this share of the way from the centre down to the ground. Lower, it would roll. */
#define LEAN 0.35F

enum { WHEELS = 4 };

typedef struct car {
    fh_vec3 up, forward;
    float length, ride_height, ray_length;
    float throttle, steering; /* from -1 to 1, forward and to the right */
} car;

static car car_of(const fh_chassis *chassis) {
    /* Two keys at once give each in full. */
    const fh_vec3 move = fh_flat(chassis->controls.move);
    const float scale =
        fh_min(fh_length(move), 1) / fh_max(fh_max(fabsf(move.x), fabsf(move.z)), 1e-6F);
    const float length = fh_max(chassis->size.x, chassis->size.z),
                ride_height = chassis->size.y / 2 + CLEARANCE * length;
    return (car){fh_rotate(chassis->rotation, fh_vec(0, 1, 0)),
                 fh_rotate(chassis->rotation, fh_vec(0, 0, -1)),
                 length,
                 ride_height,
                 ride_height + DROOP * length,
                 -move.z * scale,
                 move.x * scale};
}

static bool is_front(int wheel) {
    return wheel < 2;
}

/* In its own frame. */
static fh_vec3 mount_of(const fh_chassis *chassis, int wheel) {
    return fh_vec(chassis->size.x * (wheel % 2 ? 0.5F : -0.5F), 0,
                  chassis->size.z * (is_front(wheel) ? -AXLE : AXLE));
}

/* The tangent of the front wheels' angle. They turn less at speed, or it would only skid. */
static float steer(const fh_chassis *chassis, const car *own, float speed) {
    const float curvature = fh_min(1 / (TURNING_RADIUS * own->length),
                                   CORNERING * chassis->gravity / fh_max(speed * speed, 1e-3F));
    return own->steering * curvature * 2 * AXLE * chassis->size.z;
}

/* `slope` is the acceleration that would hold it still. */
static float accelerate(const fh_chassis *chassis, const car *own, float speed, float slope) {
    const float gravity = chassis->gravity, stop = slope - speed * GRIP_RATE;
    if (!chassis->driver || chassis->controls.crouch) {
        return fh_clamp(stop, -BRAKES * gravity, BRAKES * gravity);
    }
    if (own->throttle == 0) {
        return slope + fh_clamp(-speed * GRIP_RATE, -COASTING * gravity, COASTING * gravity);
    }
    const float top =
        sqrtf(2 * gravity * TOP_SPEED_FALL * own->length) * (own->throttle > 0 ? 1 : REVERSE_SHARE);
    const float most = (speed * own->throttle < 0 ? BRAKES : ENGINE) * gravity;
    return fh_clamp(slope + (own->throttle * top - speed) * 2 * gravity / fh_max(top, 1e-3F), -most,
                    most);
}

static bool find_ground(fh_vehicle_step *step, const car *own, fh_vec3 mount,
                        fh_vehicle_hit *ground) {
    return fh_vehicle_ray(step, mount, fh_scale(own->up, -own->ray_length), ground) &&
           fh_dot(ground->normal, own->up) > 0.5F;
}

static fh_vec3 velocity_over(const fh_chassis *chassis, fh_vec3 arm, const fh_vehicle_hit *ground) {
    return fh_sub(fh_add(chassis->velocity, fh_cross(chassis->angular_velocity, arm)),
                  ground->velocity);
}

/* Forces here are for each kilogram that the wheel carries. False if it is in the air. */
static bool run_wheel(fh_vehicle_step *step, const fh_chassis *chassis, const car *own, int wheel) {
    const fh_vec3 mount = fh_rotate(chassis->rotation, mount_of(chassis, wheel));
    fh_vehicle_hit ground;
    if (!find_ground(step, own, mount, &ground)) {
        return false;
    }
    const fh_vec3 arm = fh_add_scaled(mount, own->up, -LEAN * own->ride_height);
    const fh_vec3 velocity = velocity_over(chassis, arm, &ground);
    const float frequency = fh_min(6 * sqrtf(fh_max(chassis->gravity, 1) / own->length), 14);
    const float squeezed = own->ride_height - ground.fraction * own->ray_length;
    const float load = fh_max(
        chassis->gravity + frequency * (frequency * squeezed -
                                        2 * SPRING_DAMPING_RATIO * fh_dot(velocity, ground.normal)),
        0);

    const fh_vec3 straight_right = fh_cross(own->forward, own->up);
    const float turn = is_front(wheel) ? steer(chassis, own, fh_dot(velocity, own->forward)) : 0;
    const fh_vec3 right =
        fh_unit(fh_cross(fh_add_scaled(own->forward, straight_right, turn), ground.normal));
    const fh_vec3 ahead = fh_cross(ground.normal, right);
    /* A tyre has no memory of where it was, so it holds against a slope by knowing of it. */
    fh_vec3 grip =
        fh_scale(right, chassis->gravity * right.y - fh_dot(velocity, right) * GRIP_RATE);
    const float most = load * (is_front(wheel) ? FRONT_GRIP : BACK_GRIP);
    grip = fh_add_scaled(
        fh_limit(grip, most), ahead,
        accelerate(chassis, own, fh_dot(velocity, ahead), chassis->gravity * ahead.y));
    const fh_vec3 force = fh_add_scaled(fh_limit(grip, most), ground.normal, load);
    fh_vehicle_force(step, fh_scale(force, chassis->mass / WHEELS), arm, ground.solid);
    return true;
}

/* In the air it is steadied. On its roof or its side, any control rolls it back. */
static void right_itself(fh_vehicle_step *step, const fh_chassis *chassis, const car *own) {
    const fh_vec3 to_upright = fh_cross(own->up, fh_vec(0, 1, 0));
    fh_vec3 turn = fh_add_scaled(fh_scale(to_upright, 3), chassis->angular_velocity, -2);
    if (own->up.y < 0.7F && (own->throttle != 0 || own->steering != 0)) {
        const float side = fh_dot(to_upright, own->forward) < -0.05F ? -1.0F : 1.0F;
        const fh_vec3 axis = own->up.y > -0.5F ? fh_unit(to_upright) : fh_scale(own->forward, side);
        turn = fh_scale(fh_sub(fh_scale(axis, 2 * sqrtf(chassis->gravity / own->length)),
                               chassis->angular_velocity),
                        GRIP_RATE);
    }
    fh_vehicle_torque(step, fh_vehicle_torque_for(step, turn));
}

static void drive(fh_vehicle_step *step, const fh_chassis *chassis) {
    const car own = car_of(chassis);
    int grounded = 0;
    for (int wheel = 0; wheel < WHEELS; wheel++) {
        grounded += run_wheel(step, chassis, &own, wheel);
    }
    if (grounded == 0 && chassis->driver) {
        right_itself(step, chassis, &own);
    }
}

/* The controls of another player's car are not known, so the steering is told from how it turns. */
static int show_wheels(fh_vehicle_step *step, const fh_chassis *chassis, fh_wheel *wheels) {
    const car own = car_of(chassis);
    const float radius = WHEEL_RADIUS * own.length;
    for (int wheel = 0; wheel < WHEELS; wheel++) {
        const fh_vec3 mount = mount_of(chassis, wheel), arm = fh_rotate(chassis->rotation, mount);
        fh_vehicle_hit ground;
        if (!find_ground(step, &own, arm, &ground)) {
            ground = (fh_vehicle_hit){1};
        }
        const float speed = fh_dot(velocity_over(chassis, arm, &ground), own.forward);
        const float swing = -fh_dot(chassis->angular_velocity, own.up) * 2 * AXLE * chassis->size.z;
        const float turn =
            is_front(wheel) ? fh_clamp(swing * speed / (speed * speed + 0.01F), -0.7F, 0.7F) : 0;
        wheels[wheel] = (fh_wheel){{mount.x, radius - ground.fraction * own.ray_length, mount.z},
                                   fh_unit(fh_vec(1, 0, turn)),
                                   radius,
                                   0.7F * radius,
                                   -speed / radius};
    }
    return WHEELS;
}

const fh_vehicle fh_vehicle_car = {"car", drive, show_wheels};
