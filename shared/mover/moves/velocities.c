/* The built-in layered moves that set or add a velocity. */
#include "shared/mover/modes/modes.h"

static bool propose_linear(fh_step *step, fh_instance *move, fh_wish *wish) {
    (void)step;
    wish->velocity = ((const fh_linear *)move->data)->velocity;
    return true;
}

static void take_off(fh_step *step, fh_instance *move) {
    (void)move;
    fh_leave_ground(step);
}

static const fh_field linear_fields[] = {{FH_SPEED_FIELD(fh_linear, velocity, FH_FIELD_VEC3)}};

const fh_move fh_move_linear = {"linear", FH_TABLE(fh_linear, linear_fields),
                                .mix = FH_MIX_OVERRIDE_VELOCITY, .propose = propose_linear};
const fh_move fh_move_dash = {"dash", FH_TABLE(fh_linear, linear_fields),
                              .mix = FH_MIX_OVERRIDE_HORIZONTAL, .propose = propose_linear};
const fh_move fh_move_launch = {"launch", FH_TABLE(fh_linear, linear_fields),
                                .mix = FH_MIX_OVERRIDE_VELOCITY, .start = take_off,
                                .propose = propose_linear};

static void start_jump(fh_step *step, fh_instance *move) {
    (void)move;
    fh_leave_ground(step);
    fh_step_emit(step, &fh_event_jump, 0);
}

/* Puts back what gravity took in the last tick, and so leaves the steering to the mode. */
static bool hold_jump(fh_step *step, fh_instance *move, fh_wish *wish) {
    (void)wish;
    fh_vec3 velocity = fh_step_velocity(step);
    velocity.y = ((const fh_jump *)move->data)->speed;
    fh_step_set_velocity(step, velocity);
    return false;
}

static const fh_field jump_fields[] = {{FH_SPEED_FIELD(fh_jump, speed, FH_FIELD_FLOAT)}};

const fh_move fh_move_jump = {"jump", FH_TABLE(fh_jump, jump_fields), .start = start_jump,
                              .propose = hold_jump};

static bool jump_in_air(fh_step *step, fh_instance *move, fh_wish *wish) {
    (void)wish;
    fh_multi_jump *jumps = move->data;
    fh_input *input = fh_step_input(step);
    if (!fh_step_has_tag(step, &fh_tag_falling)) {
        jumps->used = 0;
    } else if (input->jump && jumps->used < jumps->air_jumps && !fh_step_in_coyote_time(step)) {
        input->jump = false;
        jumps->used++;
        fh_effect_jump.apply(step, &(fh_jump){jumps->speed});
    }
    return false;
}

static const fh_field multi_jump_fields[] = {
    {FH_FIELD(fh_multi_jump, air_jumps, FH_FIELD_INT), .max = 255},
    {FH_SPEED_FIELD(fh_multi_jump, speed, FH_FIELD_FLOAT)},
    {FH_FIELD(fh_multi_jump, used, FH_FIELD_INT), .max = 255},
};

const fh_move fh_move_multi_jump = {"multi_jump", FH_TABLE(fh_multi_jump, multi_jump_fields),
                                    .propose = jump_in_air};

static bool push_from_centre(fh_step *step, fh_instance *move, fh_wish *wish) {
    const fh_radial *radial = move->data;
    fh_capsule capsule = fh_step_capsule(step);
    fh_vec3 outward = fh_between(radial->centre, capsule.position);
    outward.y += capsule.height / 2;
    float distance = fh_length(outward);
    if (distance >= radial->radius) {
        return false;
    }
    fh_vec3 direction = fh_is_zero(outward) ? fh_vec(0, 1, 0) : fh_unit(outward);
    wish->velocity = fh_scale(direction, radial->speed * (1 - distance / radial->radius));
    return true;
}

static const fh_field radial_fields[] = {
    {FH_FIELD(fh_radial, centre, FH_FIELD_POINT)},
    {FH_LENGTH_FIELD(fh_radial, radius)},
    {FH_SPEED_FIELD(fh_radial, speed, FH_FIELD_FLOAT)},
};

const fh_move fh_move_radial = {"radial", FH_TABLE(fh_radial, radial_fields), .mix = FH_MIX_ADD,
                                .propose = push_from_centre};

static void halt(fh_step *step, fh_instance *move) {
    (void)move;
    fh_step_set_velocity(step, fh_vec(0, fh_step_velocity(step).y, 0));
}

static void set_pace(fh_step *step, fh_instance *move) {
    ((fh_stride *)move->data)->speed = fh_foot_speed(step);
}

/* The last tick is slower, so that the distance comes out exact. */
static bool stride(fh_step *step, fh_instance *move, fh_wish *wish) {
    const fh_stride *walk = move->data;
    fh_vec3 direction = fh_direction_vector(walk->direction);
    float seconds = fh_step_seconds(step);
    float speed = walk->speed;
    if (walk->distance > 0) {
        float left = walk->distance - speed * move->elapsed;
        if (left <= 0 || speed <= 0) {
            fh_step_cancel(step, move->handle);
            halt(step, move);
            return false;
        }
        speed = fh_min(speed, left / seconds);
    }
    float off = fh_wrap_degrees(fh_yaw_of(direction) - fh_step_orientation(step).y);
    float rate = fh_is_zero(direction) ? 0 : fh_step_settings(step)->turn_rate;
    wish->velocity = fh_scale(direction, speed);
    wish->turn.y = fh_clamp(off / seconds, -rate, rate);
    return true;
}

static const fh_field stride_fields[] = {
    {FH_FIELD(fh_stride, direction, FH_FIELD_INT), .max = 8},
    {FH_LENGTH_FIELD(fh_stride, distance)},
    {FH_SPEED_FIELD(fh_stride, speed, FH_FIELD_FLOAT)},
};

const fh_move fh_move_stride = {"stride",
                                FH_TABLE(fh_stride, stride_fields),
                                .mix = FH_MIX_OVERRIDE_HORIZONTAL,
                                .start = set_pace,
                                .propose = stride,
                                .end = halt};
