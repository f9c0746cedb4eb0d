/* Steering the pawns whose scripts say "navigate_to". */
#include "tools/run/play.h"

static bool bake(fh_script_steering *steering, const fh_world *world, int tick) {
    fh_error error;
    fh_nav_def def = fh_nav_defaults();
    def.searches_an_update = INT32_MAX;
    bool is_baked = steering->nav ? !fh_nav_is_stale(steering->nav, world) ||
                                        fh_nav_rebake(steering->nav, world, &error)
                                  : (steering->nav = fh_nav_create(world, &def, &error)) != NULL;
    if (!is_baked) {
        fh_report_failure(steering->report, "navigation", "tick %d: %s", tick, error.message);
    }
    return is_baked;
}

static void update_goal(fh_script_steering *steering, int index, int tick) {
    const fh_scenario_pawn *script = &steering->scenario->pawns[index];
    const fh_destination *destination = fh_script_at(script, tick)->destination;
    if (destination == steering->goals[index].destination) {
        return;
    }
    steering->goals[index] = (fh_steered_pawn){destination};
    fh_nav_forget(steering->nav, steering->pawns[index].id);
    if (destination) {
        fh_nav_goal goal = {destination->position, .eight_way = destination->eight_way,
                            .view_yaw = fh_script_input(script, tick).view_yaw};
        (void)fh_nav_go(steering->nav, steering->pawns[index].id, &goal, NULL);
    }
}

static void report(fh_script_steering *steering, int index, int tick) {
    fh_steered_pawn *steered = &steering->goals[index];
    const fh_pawn *pawn = &steering->pawns[index];
    fh_nav_status status = fh_nav_steer(steering->nav, pawn->id).status;
    if (steered->is_reported || (status != FH_NAV_UNREACHABLE && status != FH_NAV_STUCK)) {
        return;
    }
    steered->is_reported = true;
    fh_point goal = steered->destination->position;
    cJSON *failure = fh_report_failure(
        steering->report, "navigation",
        "pawn %d, tick %d: [%.2f, %.2f, %.2f] %s [%.2f, %.2f, %.2f]", index, tick,
        fh_metres(goal.x), fh_metres(goal.y), fh_metres(goal.z),
        status == FH_NAV_STUCK ? "was not reached: the pawn is stuck at" : "is unreachable from",
        fh_metres(pawn->position.x), fh_metres(pawn->position.y), fh_metres(pawn->position.z));
    fh_failure_locate(failure, index, (fh_tick)tick, "navigate_to");
}

void fh_steering_update(fh_script_steering *steering, const fh_world *world, int index, int tick) {
    const fh_scenario *scenario = steering->scenario;
    int first = index < 0 ? 0 : index;
    int end = index < 0 ? scenario->pawn_count : index + 1;
    bool is_wanted = false;
    for (int i = first; i < end; i++) {
        is_wanted = is_wanted || steering->goals[i].destination ||
                    fh_script_at(&scenario->pawns[i], tick)->destination;
    }
    steering->has_failed = steering->has_failed || (is_wanted && !bake(steering, world, tick));
    if (!is_wanted || steering->has_failed) {
        return;
    }
    /* A pawn with no id is only avoided. */
    for (int i = 0; i < scenario->pawn_count; i++) {
        if (i >= first && i < end) {
            update_goal(steering, i, tick);
        } else {
            steering->pawns[i].id = 0;
        }
    }
    fh_nav_update(steering->nav, steering->pawns, scenario->pawn_count,
                  1 / (float)scenario->tick_rate);
    for (int i = first; i < end; i++) {
        report(steering, i, tick);
    }
}

fh_input fh_steering_input(const fh_script_steering *steering, int index, int tick) {
    fh_input input = fh_script_input(&steering->scenario->pawns[index], tick);
    if (!steering->goals[index].destination || steering->has_failed) {
        return input;
    }
    fh_input steered = fh_nav_steer(steering->nav, steering->pawns[index].id).input;
    steered.crouch = input.crouch;
    steered.jump = steered.jump || input.jump;
    steered.dash = input.dash;
    steered.use = steered.use || input.use;
    steered.face_yaw = steered.face ? steered.face_yaw : input.face_yaw;
    steered.face = steered.face || input.face;
    return steered;
}
