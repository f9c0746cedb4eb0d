/* The built-in instant effects. */
#include "shared/mover/modes/modes.h"

#define TELEPORT_REACH 2.0F

static void teleport(fh_step *step, const void *data) {
    const fh_teleport *to = data;
    fh_capsule capsule = fh_step_capsule(step);
    capsule.position = to->position;
    bool fits =
        fh_step_find_room(step, &capsule, TELEPORT_REACH, (uint32_t)fh_step_settings(step)->layers);
    fh_step_emit(step, &fh_event_teleport, fits);
    if (!fits) {
        return;
    }
    if (fh_is_holding_on(step)) {
        fh_step_switch_mode(step, &fh_mode_falling);
    }
    fh_step_warp(step, capsule.position);
    if (!to->keep_velocity) {
        fh_step_set_velocity(step, fh_vec(0, 0, 0));
    }
    if (to->turn) {
        fh_step_set_orientation(step, fh_vec(0, to->yaw, 0));
    }
}

static const fh_field teleport_fields[] = {
    {FH_FIELD(fh_teleport, position, FH_FIELD_POINT)},
    {FH_FIELD(fh_teleport, yaw, FH_FIELD_ANGLE)},
    {FH_FIELD(fh_teleport, turn, FH_FIELD_BOOL)},
    {FH_FIELD(fh_teleport, keep_velocity, FH_FIELD_BOOL)},
};

const fh_effect fh_effect_teleport = {"teleport", FH_TABLE(fh_teleport, teleport_fields), teleport};

static void apply_velocity(fh_step *step, const void *data) {
    const fh_impulse *impulse = data;
    fh_step_set_velocity(step, impulse->add ? fh_add(fh_step_velocity(step), impulse->velocity)
                                            : impulse->velocity);
}

static void launch(fh_step *step, const void *data) {
    fh_leave_ground(step);
    if (!((const fh_impulse *)data)->add) {
        fh_step_drop_base(step);
    }
    apply_velocity(step, data);
    fh_step_emit(step, &fh_event_launch, 0);
}

static const fh_field impulse_fields[] = {
    {FH_SPEED_FIELD(fh_impulse, velocity, FH_FIELD_VEC3)},
    {FH_FIELD(fh_impulse, add, FH_FIELD_BOOL)},
};

const fh_effect fh_effect_launch = {"launch", FH_TABLE(fh_impulse, impulse_fields), launch};
const fh_effect fh_effect_velocity = {"velocity", FH_TABLE(fh_impulse, impulse_fields),
                                      apply_velocity};

static void jump(fh_step *step, const void *data) {
    fh_vec3 velocity = fh_step_velocity(step);
    velocity.y = ((const fh_jump *)data)->speed;
    fh_leave_ground(step);
    fh_step_set_velocity(step, velocity);
    fh_step_emit(step, &fh_event_jump, 0);
}

static const fh_field jump_fields[] = {{FH_SPEED_FIELD(fh_jump, speed, FH_FIELD_FLOAT)}};
const fh_effect fh_effect_jump = {"jump", FH_TABLE(fh_jump, jump_fields), jump};

static void queue_mode(fh_step *step, const void *data) {
    const fh_mode_choice *choice = data;
    fh_step_queue_mode(step, choice->mode, choice->reenter);
}

static void enable_mode(fh_step *step, const void *data) {
    fh_step_enable_mode(step, ((const fh_mode_choice *)data)->mode, true);
}

static void disable_mode(fh_step *step, const void *data) {
    fh_step_enable_mode(step, ((const fh_mode_choice *)data)->mode, false);
}

static const fh_field choice_fields[] = {
    {FH_FIELD(fh_mode_choice, mode, FH_FIELD_MODE)},
    {FH_FIELD(fh_mode_choice, reenter, FH_FIELD_BOOL)},
};

const fh_effect fh_effect_queue_mode = {"queue_mode", FH_TABLE(fh_mode_choice, choice_fields),
                                        queue_mode};
const fh_effect fh_effect_enable_mode = {"enable_mode", FH_TABLE(fh_mode_choice, choice_fields),
                                         enable_mode};
const fh_effect fh_effect_disable_mode = {"disable_mode", FH_TABLE(fh_mode_choice, choice_fields),
                                          disable_mode};

static void cancel(fh_step *step, const void *data) {
    fh_step_cancel(step, (fh_handle)((const fh_cancel *)data)->handle);
}

static const fh_field cancel_fields[] = {
    {FH_FIELD(fh_cancel, handle, FH_FIELD_INT), .max = 1 << 16}};

const fh_effect fh_effect_cancel = {"cancel", FH_TABLE(fh_cancel, cancel_fields), cancel};
