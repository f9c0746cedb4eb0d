#include "shared/mover/modes/modes.h"

/* With no input the pawn keeps its horizontal speed, so a launch flies true. */
static void propose(fh_step *step, fh_wish *wish) {
    const fh_settings *settings = fh_own_settings(step);
    float seconds = step->seconds;
    fh_vec3 wanted = fh_flat(fh_own_wanted_velocity(step, fh_foot_speed(step)));
    fh_vec3 flat = fh_flat(wish->velocity);
    if (!fh_is_zero(wanted)) {
        flat = fh_approach(flat, wanted, settings->acceleration * settings->air_control * seconds);
    }
    float before = wish->velocity.y;
    float after =
        fh_max(before - settings->gravity * seconds, fh_min(before, -settings->max_fall_speed));
    wish->velocity = fh_vec(flat.x, after, flat.z);
    /* Moving at the mean of the two gives the same arc at any tick rate. */
    wish->drift.y = (before - after) / 2;
    wish->turn = fh_vec(0, fh_own_wanted_turn(step), 0);
}

static float execute(fh_step *step, const fh_wish *wish) {
    bool may_land = !fh_is_tagged(step, FH_TAG_NO_LANDING);
    fh_motion motion;
    fh_own_slide(step, wish, may_land ? FH_SLIDE_LAND : FH_SLIDE_FALL, &motion);
    if (!motion.supported) {
        return 0;
    }
    fh_step_set_velocity(step, fh_flat(motion.velocity));
    if (fh_step_switch_mode(step, &fh_mode_walking)) {
        fh_step_set_base(step, motion.floor.solid);
        fh_step_emit(step, &fh_event_land, (int32_t)fh_clamp(-100 * wish->velocity.y, 0, 1e6F));
    }
    return motion.seconds_left;
}

const fh_mode fh_mode_falling = {.name = "falling",
                                 .tags = {&fh_tag_in_air, &fh_tag_falling},
                                 .propose = propose,
                                 .execute = execute};
