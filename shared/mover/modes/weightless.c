/* The modes with no gravity and no water: flying, and top-down movement in a plane. */
#include "shared/mover/modes/modes.h"

static void propose_flight(fh_step *step, fh_wish *wish) {
    fh_vec3 wanted = fh_wanted_along_view(step, fh_step_settings(step)->fly_speed);
    wish->velocity = fh_steer(step, wish->velocity, wanted);
    wish->turn = fh_step_wanted_turn(step);
}

const fh_mode fh_mode_flying = {
    .name = "flying", .tags = {&fh_tag_in_air, &fh_tag_flying}, .propose = propose_flight};

static void propose_in_plane(fh_step *step, fh_wish *wish) {
    fh_vec3 wanted = fh_flat(fh_step_wanted_velocity(step, fh_foot_speed(step)));
    wish->velocity = fh_steer(step, fh_flat(wish->velocity), wanted);
    wish->turn = fh_step_wanted_turn(step);
}

static float move_in_plane(fh_step *step, const fh_wish *wish) {
    fh_step_slide(step, wish, FH_SLIDE_FLAT);
    return 0;
}

const fh_mode fh_mode_planar = {
    .name = "planar", .propose = propose_in_plane, .execute = move_in_plane};
