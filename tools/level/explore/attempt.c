#include "tools/level/explore/attempt.h"

/* Less than this in a tick is standing still. */
#define STILL 0.002F
/* The least tilt that steers. In the air no input keeps the pawn's speed, and this one sheds it. */
#define BRAKING_STICK 0.0625F
/* A pawn that has no gravity is out of the level this far beyond its triangles. */
#define BEYOND 10.0F

#define BLOCKED_SECONDS 0.1F
#define WEDGED_SECONDS 0.5F
#define SLIDING_SECONDS 1.0F
#define HOLD_SECONDS 8.0F /* and as long as the distance takes at half speed */
#define SETTLE_SECONDS 20.0F

typedef struct play {
    fh_runner *runner;
    const fh_attempt *attempt;
    fh_point start;
    fh_attempt_result result;
    bool is_over;
    float moved; /* in the last tick, on the platform if it rides one */
    int still_ticks, air_ticks;
    bool has_jumped;
} play;

static bool is_in_air(const fh_runner *runner) {
    return fh_runner_has_tag(runner, &fh_tag_falling) ||
           fh_runner_has_tag(runner, &fh_tag_mantling);
}

static bool is_beyond_level(const fh_runner *runner) {
    const fh_cooked *level = fh_level_cooked(fh_world_level(runner->world));
    fh_vec3 above = fh_between(level->high, runner->state.core.position);
    fh_vec3 below = fh_between(runner->state.core.position, level->low);
    return fh_max(fh_max(above.x, above.z), fh_max(below.x, below.z)) > BEYOND || above.y > BEYOND;
}

/* Whether it would have passed kill_y in this tick, and so was not killed by a volume. */
static bool was_falling_out(const fh_runner *runner, const fh_core_state *before) {
    const fh_cooked *level = fh_level_cooked(fh_world_level(runner->world));
    double drop = fabs((double)before->velocity[1] / FH_SPEED_UNITS) / FH_DEFAULT_TICK_RATE;
    return fh_metres(before->position.y) - drop - 0.5 < fh_metres(level->kill_y);
}

static void finish(play *now, fh_attempt_end end) {
    now->result.end = end;
    now->is_over = true;
}

/* With `jumps_at_edge`, a step that loses the ground is taken back and made a jump. */
static void step(play *now, fh_runner_controls controls, bool jumps_at_edge) {
    fh_runner *runner = now->runner;
    const fh_core_state before = runner->state.core, *after = &runner->state.core;
    unsigned char saved[FH_MOST_SAVED_BYTES];
    jumps_at_edge = jumps_at_edge && fh_runner_has_tag(runner, &fh_tag_on_ground);
    if (jumps_at_edge) {
        fh_runner_save(runner, saved);
    }
    fh_runner_step(runner, controls);
    if (jumps_at_edge && fh_runner_has_tag(runner, &fh_tag_falling)) {
        fh_runner_restore(runner, saved);
        controls.jump = true;
        fh_runner_step(runner, controls);
    }
    now->has_jumped |= controls.jump;
    if (fh_runner_had_event(runner, &fh_event_respawn)) {
        finish(now, was_falling_out(runner, &before) ? FH_ENDED_FALLEN : FH_ENDED_KILLED);
        now->result.left_ground = true;
        now->result.farthest = INFINITY;
        return;
    }
    if (runner->result.spawn_count > 0) {
        finish(now, FH_ENDED_UNKNOWN);
        return;
    }
    if (runner->observer.stepped) {
        runner->observer.stepped(runner->observer.user, runner);
    }
    bool rides = after->base && after->base == before.base;
    now->moved = fh_length(rides ? fh_between(before.anchor, after->anchor)
                                 : fh_between(before.position, after->position));
    now->still_ticks = now->moved < STILL ? now->still_ticks + 1 : 0;
    now->air_ticks = is_in_air(runner) ? now->air_ticks + 1 : 0;
    now->result.left_ground |= now->air_ticks > 0;
    /* To duck and then jump in the room that this leaves is not to get anywhere. */
    fh_vec3 way = fh_between(now->start, after->position);
    now->result.farthest =
        fh_max(now->result.farthest, fh_length(now->attempt->crouch ? fh_flat(way) : way));
}

static fh_runner_controls held_controls(const play *now, int tick) {
    const fh_attempt *attempt = now->attempt;
    const fh_runner *runner = now->runner;
    bool has_turned = attempt->turn_at && tick >= attempt->turn_at;
    fh_runner_controls controls = {
        .stick = 1,
        .yaw = (int)fh_wrap_degrees((float)(attempt->yaw + (has_turned ? attempt->turn : 0))),
        .pitch = attempt->pitch,
        .crouch = attempt->crouch,
        .jump = tick == attempt->jump_at};
    if (attempt->dash_at && tick >= attempt->dash_at) {
        int since = tick - attempt->dash_at;
        int period = fh_runner_ticks(runner, runner->settings->dash_time);
        controls.dash = since % period == 0 && since / period < attempt->dashes;
    }
    if (attempt->button && tick >= attempt->button_at) {
        bool is_press = runner->buttons[attempt->button - 1].field->type == FH_FIELD_PRESS;
        controls.button = !is_press || tick == attempt->button_at ? attempt->button : 0;
    }
    return controls;
}

/* How far it has come, or will have once it has stopped. A jump's height does not count. */
static float distance_gone(const play *now, fh_point from) {
    const fh_runner *runner = now->runner;
    fh_vec3 way = fh_between(from, runner->state.core.position);
    float speed = now->moved * FH_DEFAULT_TICK_RATE;
    float braking = runner->settings->deceleration;
    if (now->air_ticks > 0) {
        way = fh_flat(way);
        speed = fh_length(fh_flat(fh_state_view(runner->world, 0, &runner->state).velocity));
        speed = now->attempt->brakes ? fh_min(speed, runner->settings->max_speed) : 0;
        braking = runner->settings->acceleration * runner->settings->air_control;
    }
    return fh_length(way) + speed * speed / (2 * fh_max(braking, 4));
}

static bool is_at_opening_door(const fh_runner *runner) {
    float reach = runner->settings->height;
    return fh_doors_open_near(
        &runner->doors, runner->world,
        fh_box_around(fh_point_offset(runner->state.core.position, fh_vec(0, reach / 2, 0)),
                      fh_vec(reach, reach, reach)));
}

static void hold(play *now) {
    const fh_attempt *attempt = now->attempt;
    const fh_runner *runner = now->runner;
    const fh_point from = runner->state.core.position;
    const int blocked = fh_runner_ticks(runner, BLOCKED_SECONDS);
    const int last = fh_runner_ticks(
        runner, HOLD_SECONDS + 2 * attempt->distance / fh_max(runner->settings->max_speed, 1));
    for (int tick = 1; tick <= last && !now->is_over; tick++) {
        int air_ticks = now->air_ticks;
        fh_runner_controls controls = held_controls(now, tick);
        if (controls.dash && attempt->brakes) {
            float dash = runner->settings->dash_speed * runner->settings->dash_time;
            controls.dash = distance_gone(now, from) + dash / 2 < attempt->distance;
        }
        controls.use = runner->doors.count > 0 && now->still_ticks == blocked / 2;
        step(now, controls, attempt->jump_at == FH_JUMP_AT_EDGE && !now->has_jumped);
        if (tick <= attempt->jump_at || tick <= attempt->button_at) {
            continue;
        }
        bool has_landed = air_ticks > blocked && now->air_ticks == 0;
        bool is_blocked = tick > 2 * blocked &&
                          now->still_ticks >=
                              (now->air_ticks ? fh_runner_ticks(runner, WEDGED_SECONDS) : blocked);
        if (has_landed || (is_blocked && !is_at_opening_door(runner)) ||
            distance_gone(now, from) >= attempt->distance) {
            return;
        }
    }
}

static void settle(play *now) {
    fh_runner *runner = now->runner;
    fh_runner_controls controls = {.yaw = now->attempt->yaw};
    int supported_ticks = 0;
    controls.use = now->attempt->uses;
    now->still_ticks = 0;
    for (int left = fh_runner_ticks(runner, SETTLE_SECONDS); left > 0 && !now->is_over; left--) {
        controls.stick = now->attempt->brakes && now->air_ticks > 0 ? BRAKING_STICK : 0;
        step(now, controls, false);
        controls.use = false;
        supported_ticks = now->air_ticks > 0 ? 0 : supported_ticks + 1;
        /* On ice, or in a current, it never stops. */
        bool rests = now->air_ticks > 0
                         ? now->still_ticks >= fh_runner_ticks(runner, WEDGED_SECONDS)
                         : now->still_ticks > 0 ||
                               supported_ticks >= fh_runner_ticks(runner, SLIDING_SECONDS);
        if (rests && !now->is_over) {
            bool is_out = !runner->state.core.base && is_beyond_level(runner) &&
                          !fh_runner_has_tag(runner, &fh_tag_swimming);
            finish(now, is_out ? FH_ENDED_FALLEN : FH_ENDED_AT_REST);
        }
    }
}

fh_attempt_result fh_attempt_play(fh_runner *runner, const fh_attempt *attempt) {
    play now = {runner, attempt, runner->state.core.position, {FH_ENDED_UNKNOWN}};
    for (int i = 0; i < attempt->wait && !now.is_over; i++) {
        step(&now, (fh_runner_controls){.yaw = attempt->yaw}, false);
    }
    if (attempt->distance > 0) {
        now.still_ticks = 0;
        hold(&now);
    }
    settle(&now);
    return now.result;
}
