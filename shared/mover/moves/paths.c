/* The built-in layered moves that follow a path. Each aims at where the path will be when the tick
 * ends, so a pawn that was held up catches up as soon as it can. */
#include "shared/mover/modes/modes.h"

fh_vec3 fh_curve_sample(const fh_curve *curve, float progress, float *yaw) {
    float place = fh_clamp(progress, 0, 1) * (float)(curve->sample_count - 1);
    int index = (int)fh_min(place, (float)(curve->sample_count - 2));
    float share = place - (float)index;
    if (yaw) {
        const float *yaws = curve->yaws;
        *yaw = yaws ? yaws[index] + (yaws[index + 1] - yaws[index]) * share : 0;
    }
    return fh_lerp(curve->samples[index], curve->samples[index + 1], share);
}

/* At the end of this tick. A move with no end arrives at once, and holds the pawn there. */
static float progress_of(const fh_step *step, const fh_instance *move) {
    float elapsed = move->elapsed + fh_step_seconds(step);
    return move->duration > 0 ? fh_min(elapsed / move->duration, 1) : 1;
}

static fh_vec3 velocity_toward(const fh_step *step, fh_point from, fh_vec3 offset) {
    fh_vec3 way = fh_add(fh_between(fh_step_position(step), from), offset);
    return fh_scale(way, 1 / fh_step_seconds(step));
}

static void start_journey(fh_step *step, fh_instance *move) {
    ((fh_journey *)move->data)->from = fh_step_position(step);
}

static bool move_to(fh_step *step, fh_instance *move, fh_wish *wish) {
    const fh_journey *journey = move->data;
    fh_vec3 way = fh_between(journey->from, journey->to);
    wish->velocity = velocity_toward(step, journey->from, fh_scale(way, progress_of(step, move)));
    return true;
}

static void start_leap(fh_step *step, fh_instance *move) {
    start_journey(step, move);
    fh_leave_ground(step);
}

static bool jump_to(fh_step *step, fh_instance *move, fh_wish *wish) {
    float progress = progress_of(step, move);
    float lift = ((const fh_journey *)move->data)->arc_height * 4 * progress * (1 - progress);
    move_to(step, move, wish);
    wish->velocity.y += lift / fh_step_seconds(step);
    return true;
}

static const fh_field journey_fields[] = {
    {FH_FIELD(fh_journey, to, FH_FIELD_POINT)},
    {FH_FIELD(fh_journey, from, FH_FIELD_POINT)},
    {FH_FIELD(fh_journey, arc_height, FH_FIELD_FLOAT), .max = 255, .step = 1.0F / 256},
};

const fh_move fh_move_to = {"move_to", FH_TABLE(fh_journey, journey_fields),
                            .mix = FH_MIX_OVERRIDE_VELOCITY, .start = start_journey,
                            .propose = move_to};
const fh_move fh_move_jump_to = {"jump_to", FH_TABLE(fh_journey, journey_fields),
                                 .mix = FH_MIX_OVERRIDE_VELOCITY, .start = start_leap,
                                 .propose = jump_to};

/* Covers the way that is left in the time that is left; with no end, at the pawn's top speed. */
static bool chase(fh_step *step, fh_instance *move, fh_wish *wish) {
    fh_point target;
    if (!fh_step_target(step, &target)) {
        return false;
    }
    fh_vec3 way = fh_between(fh_step_position(step), target);
    wish->velocity =
        fh_scale(way, 1 / fh_max(move->duration - move->elapsed, fh_step_seconds(step)));
    if (move->duration < 0) {
        wish->velocity = fh_limit(wish->velocity, fh_foot_speed(step));
    }
    return true;
}

const fh_move fh_move_chase = {"chase", .mix = FH_MIX_OVERRIDE_VELOCITY, .propose = chase};

static void start_root_motion(fh_step *step, fh_instance *move) {
    fh_root_motion *motion = move->data;
    motion->from = fh_step_position(step);
    motion->from_yaw = fh_step_orientation(step).y;
}

/* What warping has added by a point of the curve: the miss at its end, spread over the distance
 * that it travels, so that the pawn does not slide while the animation stands still. */
static fh_vec3 warp_at(const fh_root_motion *motion, float progress) {
    const fh_curve *curve = motion->curve;
    float place = progress * (float)(curve->sample_count - 1);
    float total = 0;
    float done = 0;
    for (int i = 0; i + 1 < curve->sample_count; i++) {
        float length = fh_length(fh_sub(curve->samples[i + 1], curve->samples[i]));
        total += length;
        done += length * fh_clamp(place - (float)i, 0, 1);
    }
    fh_vec3 end = fh_turn(curve->samples[curve->sample_count - 1], motion->from_yaw);
    fh_vec3 miss = fh_sub(fh_between(motion->from, motion->target), end);
    return fh_scale(miss, total > 0 ? done / total : progress);
}

static bool follow_curve(fh_step *step, fh_instance *move, fh_wish *wish) {
    fh_root_motion *motion = move->data;
    if (!motion->curve) {
        return false;
    }
    float progress = progress_of(step, move);
    float yaw = 0;
    fh_vec3 offset = fh_turn(fh_curve_sample(motion->curve, progress, &yaw), motion->from_yaw);
    if (fh_step_has_tag(step, &fh_tag_skip_root_motion)) {
        /* The path goes on from wherever the pawn is once the tag is gone. */
        motion->from = fh_point_offset(fh_step_position(step), fh_scale(offset, -1));
        return false;
    }
    if (motion->warp) {
        offset = fh_add(offset, warp_at(motion, progress));
    }
    if (fh_step_has_tag(step, &fh_tag_skip_vertical_root_motion)) {
        move->mix = FH_MIX_OVERRIDE_HORIZONTAL;
    }
    wish->velocity = velocity_toward(step, motion->from, offset);
    wish->turn.y = fh_wrap_degrees(motion->from_yaw + yaw - fh_step_orientation(step).y) /
                   fh_step_seconds(step);
    return true;
}

static const fh_field root_motion_fields[] = {
    {FH_FIELD(fh_root_motion, target, FH_FIELD_POINT)},
    {FH_FIELD(fh_root_motion, from, FH_FIELD_POINT)},
    {FH_FIELD(fh_root_motion, from_yaw, FH_FIELD_ANGLE)},
    {FH_FIELD(fh_root_motion, curve, FH_FIELD_CURVE)},
    {FH_FIELD(fh_root_motion, warp, FH_FIELD_BOOL)},
};

const fh_move fh_move_root_motion = {"root_motion",
                                     FH_TABLE(fh_root_motion, root_motion_fields),
                                     .tags = {&fh_tag_root_motion},
                                     .mix = FH_MIX_OVERRIDE_ALL,
                                     .start = start_root_motion,
                                     .propose = follow_curve};
