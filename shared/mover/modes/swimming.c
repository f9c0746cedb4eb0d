#include "shared/mover/context.h"
#include "shared/mover/modes/modes.h"

static bool is_wet(const fh_step *step, float rise) {
    fh_capsule capsule = fh_own_capsule(step);
    fh_point centre = fh_point_shifted(capsule.position, fh_vec(0, capsule.height / 2 + rise, 0));
    return fh_world_in_water(step->world, centre);
}

static void propose(fh_step *step, fh_wish *wish) {
    float top_speed = fh_step_settings(step)->swim_speed;
    wish->velocity = fh_steer(step, wish->velocity, fh_wanted_along_view(step, top_speed));
    wish->turn = fh_step_wanted_turn(step);
    /* Swimming upward stops at the surface, or the pawn would bob in and out. A jump is faster. */
    float rise = wish->velocity.y;
    if (rise > 0 && rise <= top_speed && !is_wet(step, rise * fh_step_seconds(step) + 0.001F)) {
        wish->velocity.y = 0;
    }
}

static float swim(fh_step *step, const fh_wish *wish) {
    fh_step_slide(step, wish, FH_SLIDE_SWIM);
    return 0;
}

const fh_mode fh_mode_swimming = {
    .name = "swimming", .tags = {&fh_tag_swimming}, .propose = propose, .execute = swim};

static bool enters(fh_step *step, const fh_wish *wish) {
    (void)wish;
    return step->world->cooked->water_count > 0 && is_wet(step, 0) &&
           (fh_step_has_tag(step, &fh_tag_on_ground) || fh_step_has_tag(step, &fh_tag_falling));
}

static bool leaves(fh_step *step, const fh_wish *wish) {
    (void)wish;
    return !is_wet(step, 0);
}

const fh_transition fh_transition_enter_water = {
    .name = "enter_water", .to = &fh_mode_swimming, .test = enters};

const fh_transition fh_transition_leave_water = {
    .name = "leave_water", .from = &fh_mode_swimming, .to = &fh_mode_falling, .test = leaves};
