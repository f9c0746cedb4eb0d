#include "tools/run/pilot.h"

#include "tools/audit/audit.h"

#include <stdlib.h>

typedef struct duty {
    const fh_destination *destination; /* that the navigator was last given */
    bool is_reported;
} duty;

struct fh_pilot {
    const fh_scenario *scenario;
    cJSON *report;
    fh_nav *nav;
    bool has_failed;
    fh_pawn *pawns; /* by role, like the next */
    duty *duties;
};

fh_pilot *fh_pilot_create(const fh_scenario *scenario, cJSON *report, fh_error *error) {
    size_t count = (size_t)scenario->role_count + 1;
    fh_pilot *pilot = malloc(sizeof *pilot);
    if (pilot) {
        *pilot = (fh_pilot){scenario, report, .pawns = calloc(count, sizeof(fh_pawn)),
                            .duties = calloc(count, sizeof(duty))};
    }
    if (!pilot || !pilot->pawns || !pilot->duties) {
        fh_pilot_destroy(pilot);
        (void)fh_fail_memory(error);
        return NULL;
    }
    return pilot;
}

void fh_pilot_destroy(fh_pilot *pilot) {
    if (pilot) {
        fh_nav_destroy(pilot->nav);
        free(pilot->pawns);
        free(pilot->duties);
        free(pilot);
    }
}

void fh_pilot_see(fh_pilot *pilot, int role, fh_pawn pawn) {
    pilot->pawns[role] = pawn;
}

static bool bake(fh_pilot *pilot, const fh_world *world, int tick) {
    fh_error error;
    fh_nav_def def = fh_nav_defaults();
    def.searches_an_update = INT32_MAX;
    bool is_baked =
        pilot->nav ? !fh_nav_is_stale(pilot->nav, world) || fh_nav_rebake(pilot->nav, world, &error)
                   : (pilot->nav = fh_nav_create(world, &def, &error)) != NULL;
    if (!is_baked) {
        fh_report_failure(pilot->report, "navigation", "tick %d: %s", tick, error.message);
    }
    return is_baked;
}

static void brief(fh_pilot *pilot, int role, int tick) {
    const fh_scenario_pawn *part = &pilot->scenario->roles[role];
    const fh_destination *destination = fh_role_destination(part, tick);
    if (destination == pilot->duties[role].destination) {
        return;
    }
    pilot->duties[role] = (duty){destination};
    fh_nav_forget(pilot->nav, pilot->pawns[role].id);
    if (destination) {
        fh_nav_goal goal = {destination->position, .eight_way = destination->eight_way,
                            .view_yaw = fh_role_input(part, tick).view_yaw};
        (void)fh_nav_go(pilot->nav, pilot->pawns[role].id, &goal, NULL);
    }
}

static void report(fh_pilot *pilot, int role, int tick) {
    duty *task = &pilot->duties[role];
    const fh_pawn *pawn = &pilot->pawns[role];
    fh_nav_status status = fh_nav_steer(pilot->nav, pawn->id).status;
    if (task->is_reported || (status != FH_NAV_UNREACHABLE && status != FH_NAV_STUCK)) {
        return;
    }
    task->is_reported = true;
    fh_point goal = task->destination->position;
    cJSON *failure = fh_report_failure(
        pilot->report, "navigation", "pawn %d, tick %d: [%.2f, %.2f, %.2f] %s [%.2f, %.2f, %.2f]",
        role, tick, fh_metres(goal.x), fh_metres(goal.y), fh_metres(goal.z),
        status == FH_NAV_STUCK ? "was not reached: the pawn is stuck at" : "is unreachable from",
        fh_metres(pawn->position.x), fh_metres(pawn->position.y), fh_metres(pawn->position.z));
    fh_failure_locate(failure, role, (fh_tick)tick, "navigate_to");
}

void fh_pilot_steer(fh_pilot *pilot, const fh_world *world, int role, int tick) {
    const fh_scenario *scenario = pilot->scenario;
    int first = role < 0 ? 0 : role;
    int end = role < 0 ? scenario->role_count : role + 1;
    bool is_wanted = false;
    for (int i = first; i < end; i++) {
        is_wanted = is_wanted || pilot->duties[i].destination ||
                    fh_role_destination(&scenario->roles[i], tick);
    }
    pilot->has_failed = pilot->has_failed || (is_wanted && !bake(pilot, world, tick));
    if (!is_wanted || pilot->has_failed) {
        return;
    }
    /* A pawn with no id is only avoided. */
    for (int i = 0; i < scenario->role_count; i++) {
        if (i >= first && i < end) {
            brief(pilot, i, tick);
        } else {
            pilot->pawns[i].id = 0;
        }
    }
    fh_nav_update(pilot->nav, pilot->pawns, scenario->role_count, 1 / (float)scenario->tick_rate);
    for (int i = first; i < end; i++) {
        report(pilot, i, tick);
    }
}

fh_input fh_pilot_input(const fh_pilot *pilot, int role, int tick) {
    fh_input input = fh_role_input(&pilot->scenario->roles[role], tick);
    if (!pilot->duties[role].destination || pilot->has_failed) {
        return input;
    }
    fh_input steered = fh_nav_steer(pilot->nav, pilot->pawns[role].id).input;
    steered.crouch = input.crouch;
    steered.jump = steered.jump || input.jump;
    steered.dash = input.dash;
    steered.face_yaw = steered.face ? steered.face_yaw : input.face_yaw;
    steered.face = steered.face || input.face;
    return steered;
}
