/* Forgiving a jump that is pressed a little late or early. Each grace is a countdown of ticks in
 * the state, and whatever throws the pawn ends both, so that one press never jumps twice. */
#include "shared/math/round.h"
#include "shared/mover/context.h"

static int32_t ticks_in(const fh_step *step, float seconds) {
    return seconds > 0 ? fh_round_within(seconds / step->world->tick_seconds, 1, UINT8_MAX - 1) : 0;
}

/* Whether the pawn has jumped, or been sent somewhere, so far in this tick. */
static bool was_thrown(const fh_step *step) {
    for (int i = 0; i < step->result->event_count; i++) {
        fh_step_event event = step->result->events[i];
        const fh_event_type *type = fh_rules_event(step->rules, event.type);
        if (type == &fh_event_jump || type == &fh_event_launch || type == &fh_event_respawn ||
            (type == &fh_event_teleport && event.value)) {
            return true;
        }
    }
    return false;
}

bool fh_step_in_coyote_time(const fh_step *step) {
    if (step->core->coyote_ticks == 0 || !fh_step_has_tag(step, &fh_tag_falling)) {
        return false;
    }
    /* Later on it may rise at the speed of a lift that it walked off. */
    bool has_taken_off = step->core->unsupported_ticks == 0 && step->velocity.y > 0;
    return !has_taken_off && !was_thrown(step);
}

void fh_release_buffered_jump(fh_step *step) {
    if (fh_step_has_tag(step, &fh_tag_on_ground)) {
        step->inputs.input.jump |= !was_thrown(step);
        step->core->jump_buffer_ticks = 0;
    }
}

void fh_count_down_jump_timing(fh_step *step) {
    fh_core_state *core = step->core;
    const fh_settings *settings = &step->settings->settings;
    bool is_on_ground = fh_step_has_tag(step, &fh_tag_on_ground);
    if (is_on_ground) {
        /* The tick in which it walks off is not counted. */
        core->coyote_ticks = ticks_in(step, settings->coyote_time) + (settings->coyote_time > 0);
    } else {
        core->coyote_ticks = fh_step_in_coyote_time(step) ? core->coyote_ticks - 1 : 0;
    }
    if (step->inputs.input.jump) {
        core->jump_buffer_ticks = ticks_in(step, settings->jump_buffer_time);
    } else if (core->jump_buffer_ticks > 0 && !is_on_ground) {
        core->jump_buffer_ticks--;
    }
    if (core->jump_buffer_ticks > 0 && was_thrown(step)) {
        core->jump_buffer_ticks = 0;
    }
}
