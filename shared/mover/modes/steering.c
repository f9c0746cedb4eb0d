#include "shared/mover/modes/modes.h"

fh_vec3 fh_step_wanted_velocity(const fh_step *step, float top_speed) {
    return fh_own_wanted_velocity(step, top_speed);
}

fh_vec3 fh_step_wanted_turn(const fh_step *step) {
    return fh_vec(0, fh_own_wanted_turn(step), 0);
}

fh_vec3 fh_wanted_along_view(fh_step *step, float top_speed) {
    const fh_input *input = fh_step_input(step);
    fh_vec3 wanted = fh_step_wanted_velocity(step, top_speed);
    fh_vec3 ahead = fh_turn(fh_vec(0, 0, -1), input->view_yaw);
    float forward = fh_dot(wanted, ahead);
    float pitch = fh_clamp(input->view_pitch, -90, 90);
    wanted = fh_add_scaled(wanted, ahead, forward * (fh_cos(pitch) - 1));
    wanted.y += forward * fh_sin(pitch);
    return fh_limit(wanted, top_speed);
}

bool fh_is_holding_on(const fh_step *step) {
    return fh_step_has_tag(step, &fh_tag_mantling) || fh_step_mode(step) == &fh_mode_climbing ||
           fh_step_mode(step) == &fh_mode_seated;
}

void fh_leave_ground(fh_step *step) {
    if (fh_step_has_tag(step, &fh_tag_on_ground) || fh_is_holding_on(step)) {
        fh_step_switch_mode(step, &fh_mode_falling);
    }
}
