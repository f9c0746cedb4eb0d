/* What the built-in buttons do. They go by tags, so a game's own ground mode gets them too. */
#include "shared/mover/modes/modes.h"

static bool wants_jump(fh_step *step, const fh_wish *wish) {
    (void)wish;
    return fh_step_input(step)->jump &&
           (fh_step_has_tag(step, &fh_tag_on_ground) || fh_step_has_tag(step, &fh_tag_swimming) ||
            fh_step_in_coyote_time(step));
}

static void jump(fh_step *step) {
    fh_step_input(step)->jump = false;
    fh_step_order(step, &(fh_order){.effect = &fh_effect_jump,
                                    .data = &(fh_jump){fh_step_settings(step)->jump_speed}});
}

const fh_transition fh_transition_jump = {.name = "jump", .test = wants_jump, .trigger = jump};

static bool wants_dash(fh_step *step, const fh_wish *wish) {
    (void)wish;
    return fh_step_input(step)->dash && fh_step_settings(step)->dash_time > 0 &&
           !fh_is_holding_on(step);
}

static void dash(fh_step *step) {
    const fh_settings *settings = fh_step_settings(step);
    fh_linear burst = {fh_scale(fh_step_last_direction(step), settings->dash_speed)};
    fh_step_input(step)->dash = false;
    fh_handle earlier = fh_step_find_order(step, &fh_move_dash);
    if (earlier) {
        fh_step_cancel(step, earlier);
    }
    if (fh_step_order(step, &(fh_order){.move = &fh_move_dash,
                                        .data = &burst,
                                        .duration = settings->dash_time,
                                        .finish = FH_FINISH_CLAMP,
                                        .finish_speed = fh_foot_speed(step)})) {
        fh_step_emit(step, &fh_event_dash, 0);
    }
}

const fh_transition fh_transition_dash = {.name = "dash", .test = wants_dash, .trigger = dash};

static bool wants_crouch(fh_step *step, const fh_wish *wish) {
    (void)wish;
    return fh_step_input(step)->crouch && !fh_step_find_order(step, &fh_modifier_stance) &&
           (fh_step_has_tag(step, &fh_tag_on_ground) || fh_step_has_tag(step, &fh_tag_falling));
}

static void crouch(fh_step *step) {
    fh_step_order(step, &(fh_order){.modifier = &fh_modifier_stance,
                                    .data = &(fh_stance){.while_held = true}});
}

const fh_transition fh_transition_crouch = {
    .name = "crouch", .test = wants_crouch, .trigger = crouch};
