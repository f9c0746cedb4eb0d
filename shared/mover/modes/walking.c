/* Walking, and the cheap kind of it that crowds use. */
#include "shared/mover/modes/modes.h"
#include "shared/mover/stacking.h"

/* A smoothed velocity never quite arrives, so it is put there from this close. */
#define ARRIVED 0.01F

typedef struct spring {
    float x, z; /* acceleration */
} spring;

static const fh_field spring_fields[] = {
    {FH_FIELD(spring, x, FH_FIELD_FLOAT), .min = -8000, .max = 8000, .step = 1.0F / 64},
    {FH_FIELD(spring, z, FH_FIELD_FLOAT), .min = -8000, .max = 8000, .step = 1.0F / 64},
};

const fh_block fh_spring_block = {"spring", FH_TABLE(spring, spring_fields)};

/* Close to e^-x for x from 0 up, and like it always falling and above zero. */
static float decay(float x) {
    return 1 / (1 + x * (1 + x * (0.5F + x / 6)));
}

/* A critically damped spring, solved for the whole substep, so it is stable at any tick rate. */
static fh_vec3 spring_toward(fh_step *step, fh_vec3 velocity, fh_vec3 wanted) {
    spring *state = fh_step_block(step, &fh_spring_block);
    float seconds = step->seconds;
    float stiffness = 2 / fh_own_settings(step)->walk_smoothing_time;
    float left = decay(stiffness * seconds);
    fh_vec3 off = fh_sub(velocity, wanted);
    fh_vec3 acceleration = {state->x, 0, state->z};
    fh_vec3 pull = fh_scale(fh_add_scaled(acceleration, off, stiffness), seconds);
    off = fh_scale(fh_add(off, pull), left);
    acceleration = fh_scale(fh_add_scaled(acceleration, pull, -stiffness), left);
    bool has_arrived = fh_length(off) < ARRIVED && fh_length(acceleration) < ARRIVED * stiffness;
    *state = has_arrived ? (spring){0, 0} : (spring){acceleration.x, acceleration.z};
    return has_arrived ? wanted : fh_add(wanted, off);
}

static fh_vec3 smooth_toward(const fh_step *step, fh_vec3 velocity, fh_vec3 wanted) {
    float left = decay(step->seconds / fh_own_settings(step)->walk_smoothing_time);
    fh_vec3 off = fh_scale(fh_sub(velocity, wanted), left);
    return fh_length(off) < ARRIVED ? wanted : fh_add(wanted, off);
}

static void propose(fh_step *step, fh_wish *wish) {
    fh_vec3 velocity = fh_flat(wish->velocity);
    fh_vec3 wanted = fh_flat(fh_own_wanted_velocity(step, fh_foot_speed(step)));
    switch (fh_own_settings(step)->walk_style) {
    case FH_WALK_SPRING:
        velocity = spring_toward(step, velocity, wanted);
        break;
    case FH_WALK_SMOOTHED:
        velocity = smooth_toward(step, velocity, wanted);
        break;
    default:
        velocity = fh_steer(step, velocity, wanted);
    }
    wish->velocity = fh_vec(velocity.x, wish->velocity.y, velocity.z);
    wish->turn = fh_vec(0, fh_own_wanted_turn(step), 0);
}

static void deactivate(fh_step *step) {
    *(spring *)fh_step_block(step, &fh_spring_block) = (spring){0, 0};
}

/* A rise that gravity would undo within the tick is not worth leaving the ground for. Nor is one
 * slower than a solid that has just overtaken the pawn, whose speed is not yet the pawn's own. */
static inline bool takes_off(fh_step *step, const fh_wish *wish) {
    const fh_core_state *core = step->core;
    float least = fh_own_settings(step)->gravity * step->seconds;
    if (core->base && core->base != step->left_base) {
        least += fh_max(fh_step_solid_velocity(step, core->base, core->position).y, 0);
    }
    return wish->velocity.y + wish->drift.y > least && fh_step_switch_mode(step, &fh_mode_falling);
}

static float walk(fh_step *step, const fh_wish *wish) {
    if (takes_off(step, wish)) {
        return step->seconds;
    }
    fh_vec3 velocity = step->velocity;
    fh_motion motion;
    fh_own_slide(step, wish, FH_SLIDE_WALK, &motion);
    if (motion.supported) {
        fh_step_set_base(step, motion.floor.solid);
        return 0;
    }
    /* With no ground to begin with, the pawn has not gained any speed from it. */
    if (fh_step_switch_mode(step, &fh_mode_falling) && motion.seconds_left == step->seconds) {
        fh_step_set_velocity(step, velocity);
    }
    return motion.seconds_left;
}

static float follow_floor(fh_step *step, const fh_wish *wish) {
    if (fh_is_near_head(step)) {
        return walk(step, wish);
    }
    float seconds = step->seconds;
    if (takes_off(step, wish)) {
        return seconds;
    }
    const fh_settings *settings = fh_own_settings(step);
    fh_vec3 travel = fh_scale(fh_flat(fh_add(wish->velocity, wish->drift)), seconds);
    float range = settings->step_height + fh_length(travel);
    fh_point ahead = fh_point_shifted(step->core->position, travel);
    fh_step_set_velocity(step, fh_flat(wish->velocity));
    fh_hit floor;
    if (!fh_step_ray(step, fh_point_shifted(ahead, fh_vec(0, range, 0)), fh_vec(0, -2 * range, 0),
                     (uint32_t)settings->layers, &floor)) {
        fh_step_switch_mode(step, &fh_mode_falling);
        return seconds;
    }
    /* At the height where a capsule would rest on that slope, so that walking takes over gently. */
    float lift = settings->radius * (1 / fh_max(floor.normal.y, 0.7F) - 1) + 0.002F;
    step->core->position = fh_point_shifted(floor.point, fh_vec(0, lift, 0));
    fh_step_set_base(step, floor.solid);
    return 0;
}

const fh_mode fh_mode_walking = {.name = "walking",
                                 .tags = {&fh_tag_on_ground},
                                 .deactivate = deactivate,
                                 .propose = propose,
                                 .execute = walk};

const fh_mode fh_mode_nav_walking = {.name = "nav_walking",
                                     .tags = {&fh_tag_on_ground, &fh_tag_nav_walking},
                                     .deactivate = deactivate,
                                     .propose = propose,
                                     .execute = follow_floor};
