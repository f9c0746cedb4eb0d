/* From a pawn's intent to its wish. Nearly every step runs these, so they are inline, and read the
 * step directly. */
#ifndef FH_MODES_STEERING_H
#define FH_MODES_STEERING_H

#include "shared/math/turn.h"
#include "shared/mover/context.h"

/* fh_step_wanted_velocity */
static inline fh_vec3 fh_own_wanted_velocity(const fh_step *step, float top_speed) {
    return step->inputs.input.move_is_velocity ? fh_limit(step->intent, top_speed)
                                               : fh_scale(step->intent, top_speed);
}

/* The Y of fh_step_wanted_turn. */
static inline float fh_own_wanted_turn(const fh_step *step) {
    const fh_input *input = &step->inputs.input;
    if ((!input->face && fh_is_zero(fh_flat(step->intent))) || step->seconds <= 0) {
        return 0;
    }
    float wanted = input->face ? input->face_yaw : fh_angle_degrees(step->core->last_yaw);
    float off = fh_wrapped(wanted - fh_angle_degrees(step->core->yaw));
    float rate = fh_own_settings(step)->turn_rate;
    return fh_clamp(off / step->seconds, -rate, rate);
}

/* `velocity`, moved toward `wanted` at the acceleration, or the deceleration if that is zero. */
static inline fh_vec3 fh_steer(const fh_step *step, fh_vec3 velocity, fh_vec3 wanted) {
    const fh_settings *settings = fh_own_settings(step);
    float rate = fh_is_zero(wanted) ? settings->deceleration : settings->acceleration;
    return fh_approach(velocity, wanted, rate * step->seconds);
}

/* The top speed on foot, which is lower while crouching. */
static inline float fh_foot_speed(const fh_step *step) {
    const fh_settings *settings = fh_own_settings(step);
    return fh_is_tagged(step, FH_TAG_CROUCHING) ? settings->crouch_speed : settings->max_speed;
}

#endif
