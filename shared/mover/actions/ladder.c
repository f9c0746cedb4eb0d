#include "shared/mover/actions/ladder.h"

#include "shared/collision/region.h"
#include "shared/level/region.h"
#include "shared/mover/context.h"

/* The cosine of the widest angle at which a move counts as toward a ladder, or away from it. */
#define LEAST_ALIGNMENT 0.5F
/* A ladder that is at most this much wider one way than the other is climbed from all sides. */
#define SQUARENESS 1.25F
/* How near the wall a pawn takes hold, and how far behind the volume a wall still counts. */
#define GRIP 0.1F
#define WALL_DEPTH 0.5F
/* For how long after walking off the top a pawn still takes hold. */
#define CATCH_SECONDS 0.1F
/* Of a jump off, as shares of `jump_speed`. */
#define JUMP_OUT 0.8F
#define JUMP_UP 0.7F

enum { MOST_LOOKS_BACK = 16 };

static const fh_vec3 up = {0, 1, 0};

/* ---- The ladder's shape ---- */

static float half_along(const fh_region *ladder, int axis) {
    const float halves[] = {ladder->half_size.x, ladder->half_size.y, ladder->half_size.z};
    return halves[axis] + ladder->radius;
}

static int nearest_axis(const fh_region *ladder, fh_vec3 direction) {
    int best = 0;
    for (int i = 1; i < 3; i++) {
        bool is_nearer = fabsf(fh_dot(ladder->axes[i], direction)) >
                         fabsf(fh_dot(ladder->axes[best], direction));
        best = is_nearer ? i : best;
    }
    return best;
}

/* The level direction, square to a side that can be climbed, that `move` follows; or zero. */
static fh_vec3 direction_along(const fh_region *ladder, fh_vec3 move) {
    const int upright = nearest_axis(ladder, up);
    fh_vec3 best = {0, 0, 0};
    float best_alignment = LEAST_ALIGNMENT;
    for (int i = 1; i <= 2; i++) {
        int axis = (upright + i) % 3, other = (upright + 3 - i) % 3;
        fh_vec3 direction = fh_unit(fh_flat(ladder->axes[axis]));
        float alignment = fh_dot(direction, fh_unit(move));
        if (half_along(ladder, axis) <= SQUARENESS * half_along(ladder, other) &&
            fabsf(alignment) > best_alignment) {
            best = fh_scale(direction, alignment > 0 ? 1.0F : -1.0F);
            best_alignment = fabsf(alignment);
        }
    }
    return best;
}

/* How far the ladder's back is ahead of the pawn's front. */
static float depth_ahead(const fh_region *ladder, fh_capsule pawn, fh_vec3 facing) {
    int axis = nearest_axis(ladder, facing);
    fh_vec3 inward =
        fh_scale(ladder->axes[axis], fh_dot(ladder->axes[axis], facing) > 0 ? 1.F : -1.F);
    fh_vec3 offset = fh_add_scaled(fh_between(ladder->centre, pawn.position), up, pawn.radius);
    return half_along(ladder, axis) - fh_dot(offset, inward) - pawn.radius;
}

/* How far the ladder's top is above the pawn's feet. */
static float height_left(const fh_region *ladder, fh_capsule pawn) {
    return fh_between(pawn.position, ladder->centre).y + fh_region_reach_along(ladder, up);
}

/* The next ladder within the pawn's reach, from `*cursor` on; or NULL. */
static const fh_region *next_ladder(const fh_step *step, fh_capsule pawn, int *cursor) {
    const fh_cooked *level = step->world->cooked;
    const fh_capsule reach = fh_ladder_reach(pawn);
    const fh_box bounds = fh_capsule_bounds(reach);
    while (*cursor < level->action_count) {
        const int index = level->action_volumes[(*cursor)++];
        const fh_volume *volume = &level->volumes[index];
        if (fh_boxes_touch(step->world->volume_bounds[index], bounds) &&
            volume->action.kind == FH_ACTION_LADDER && fh_region_touches(&volume->region, reach)) {
            return &volume->region;
        }
    }
    return NULL;
}

/* ---- What is around it. Rigid bodies are no part of a ladder. ---- */

static bool ray(const fh_step *step, fh_point from, fh_vec3 travel, fh_hit *hit) {
    const fh_filter level = {&step->world->scene, FH_TICK_END, fh_own_layers(step)};
    return fh_cast_ray(&level, from, travel, hit);
}

static fh_probe own_probe(fh_step *step) {
    const fh_filter filter = fh_own_filter(step, fh_own_layers(step));
    return fh_probe_begin(step->nearby, &filter, fh_own_capsule(step));
}

static bool is_at_wall(fh_step *step, fh_vec3 facing) {
    fh_probe probe = own_probe(step);
    fh_hit hit;
    return fh_probe_sweep(&probe, fh_scale(facing, GRIP), &hit) && !fh_is_body(hit.solid) &&
           !fh_step_walkable(step, hit.normal);
}

/* Rays come from outside, since a wall may reach into the volume. */
static bool has_wall(const fh_step *step, const fh_region *ladder, fh_vec3 facing) {
    const float depth = half_along(ladder, nearest_axis(ladder, facing)) + WALL_DEPTH;
    for (int side = -1; side <= 1; side += 2) {
        fh_vec3 way = fh_scale(facing, (float)side * depth);
        if (ray(step, fh_point_offset(ladder->centre, way), fh_scale(way, -2), &(fh_hit){0})) {
            return true;
        }
    }
    return false;
}

/* Whether there is ground about level with the pawn's feet, that far ahead of its axis. */
static bool has_ground(const fh_step *step, fh_vec3 facing, float ahead) {
    const fh_capsule pawn = fh_own_capsule(step);
    const float range = pawn.radius + FH_LADDER_REACH / 2;
    fh_point above =
        fh_point_offset(pawn.position, fh_add_scaled(fh_scale(up, range), facing, ahead));
    fh_hit hit;
    return ray(step, above, fh_scale(up, -2 * range), &hit) && fh_step_walkable(step, hit.normal);
}

/* It looks close ahead as well as past the ladder, so as to find the top of a thin wall. */
static bool is_at_landing(const fh_step *step, const fh_region *ladder, fh_vec3 facing) {
    const fh_capsule pawn = fh_own_capsule(step);
    const float depth = fh_max(depth_ahead(ladder, pawn, facing), -pawn.radius);
    return (has_ground(step, facing, pawn.radius + depth + GRIP) ||
            has_ground(step, facing, pawn.radius + GRIP) ||
            has_ground(step, facing, 2 * pawn.radius + depth + GRIP)) &&
           !has_ground(step, facing, -2 * pawn.radius - GRIP);
}

/* ---- Taking hold ---- */

static bool meets_front(fh_step *step, const fh_region *ladder, fh_vec3 facing) {
    const fh_capsule pawn = fh_own_capsule(step);
    /* One that has just jumped off is still against the wall. */
    if (fh_dot(step->velocity, facing) < -GRIP || !fh_region_touches(ladder, pawn) ||
        height_left(ladder, pawn) < pawn.radius) {
        return false;
    }
    return is_at_wall(step, facing) ||
           (fh_dot(fh_between(pawn.position, ladder->centre), facing) > 0 &&
            height_left(ladder, pawn) > 2 * FH_LADDER_REACH && !has_wall(step, ladder, facing));
}

/* Ladders stay with a game that has taken the mode's name, since it does its own climbing. */
static bool is_left_to_game(const fh_step *step) {
    const fh_part *mode = fh_part_of(step->rules, &fh_mode_climbing);
    return mode->name == mode->spare_name;
}

static bool may_take_hold(const fh_step *step) {
    return fh_step_settings(step)->climb_speed > 0 && !is_left_to_game(step) &&
           (fh_step_has_tag(step, &fh_tag_on_ground) || fh_step_has_tag(step, &fh_tag_falling) ||
            fh_step_has_tag(step, &fh_tag_swimming)) &&
           !fh_step_find_order(step, &fh_move_dash) && !fh_step_has_tag(step, &fh_tag_root_motion);
}

static bool take_hold(fh_step *step, fh_vec3 facing) {
    if (!fh_step_switch_mode(step, &fh_mode_climbing)) {
        return false;
    }
    fh_step_drop_base(step);
    fh_step_set_velocity(step, fh_vec(0, 0, 0));
    fh_step_set_orientation(step, fh_vec(0, fh_yaw_of(facing), 0));
    return true;
}

static bool has_just_walked_off(const fh_step *step) {
    const float ticks = fh_max(CATCH_SECONDS / step->world->tick_seconds, 1);
    return fh_step_has_tag(step, &fh_tag_falling) && step->velocity.y <= 0 &&
           (float)step->core->unsupported_ticks <= ticks;
}

/* Takes hold of a ladder whose top the pawn would reach from `back` behind it, and moves there. */
static bool catch_top_from(fh_step *step, fh_vec3 move, fh_vec3 back) {
    fh_capsule pawn = fh_own_capsule(step);
    pawn.position = fh_point_offset(pawn.position, back);
    int cursor = 0;
    for (const fh_region *ladder; (ladder = next_ladder(step, pawn, &cursor));) {
        const fh_vec3 facing = fh_scale(direction_along(ladder, move), -1);
        if (!fh_is_zero(facing) && fh_between(ladder->centre, pawn.position).y > 0 &&
            is_at_landing(step, ladder, facing) && take_hold(step, facing)) {
            fh_probe probe = own_probe(step);
            fh_probe_slide(&probe, &(fh_slide){FH_SLIDE_FREE, back});
            fh_step_set_position(step, fh_probe_position(&probe));
            return true;
        }
    }
    return false;
}

/* It looks back along the tick's travel, which may have taken it right past a thin ladder. */
static bool catch_top(fh_step *step, fh_vec3 move) {
    const fh_vec3 back = step->core->warps == step->began_warps
                             ? fh_flat(fh_between(step->core->position, step->began_at))
                             : fh_vec(0, 0, 0);
    const int looks =
        1 + (int)fh_min(2 * fh_length(back) / fh_own_capsule(step).radius, MOST_LOOKS_BACK);
    for (int i = 0; i < looks; i++) {
        if (catch_top_from(step, move, fh_scale(back, (float)i / (float)looks))) {
            return true;
        }
    }
    return false;
}

void fh_take_ladder(fh_step *step) {
    const fh_vec3 move = fh_flat(step->intent);
    if (fh_is_zero(move) || !may_take_hold(step) ||
        (has_just_walked_off(step) && catch_top(step, move))) {
        return;
    }
    int cursor = 0;
    for (const fh_region *ladder; (ladder = next_ladder(step, fh_own_capsule(step), &cursor));) {
        const fh_vec3 facing = direction_along(ladder, move);
        if (!fh_is_zero(facing) && meets_front(step, ladder, facing) && take_hold(step, facing)) {
            return;
        }
    }
}

/* ---- Climbing ---- */

static fh_vec3 facing_of(const fh_step *step) {
    return fh_turn(fh_vec(0, 0, -1), fh_step_orientation(step).y);
}

/* Of ladders that are stacked, it is the one that leads highest. */
static const fh_region *held_ladder(const fh_step *step) {
    const fh_capsule pawn = fh_own_capsule(step);
    const fh_region *held = NULL;
    int cursor = 0;
    for (const fh_region *ladder; (ladder = next_ladder(step, pawn, &cursor));) {
        held = !held || height_left(ladder, pawn) > height_left(held, pawn) ? ladder : held;
    }
    return held;
}

/* A move goes up, down or sideways and never two ways, so that a key or a camera that is not square
 * to the ladder does not lead off its side. */
static void propose(fh_step *step, fh_wish *wish) {
    const fh_vec3 facing = facing_of(step);
    const fh_vec3 wanted =
        fh_flat(fh_step_wanted_velocity(step, fh_step_settings(step)->climb_speed));
    const float speed = fh_length(wanted), toward = fh_dot(wanted, facing);
    wish->velocity = fabsf(toward) > LEAST_ALIGNMENT * speed
                         ? fh_vec(0, toward > 0 ? speed : -speed, 0)
                         : fh_add_scaled(wanted, facing, -toward);
}

/* With nothing in front of it, a pawn that is climbing up leaps forward, over the top. */
static void jump_off(fh_step *step, const fh_wish *wish, const fh_region *ladder) {
    const float speed = fh_step_settings(step)->jump_speed;
    const fh_vec3 facing = facing_of(step);
    bool is_over = wish->velocity.y > 0 && !is_at_wall(step, facing) &&
                   height_left(ladder, fh_own_capsule(step)) < FH_LADDER_REACH;
    fh_vec3 out = fh_scale(facing, (is_over ? JUMP_OUT : -JUMP_OUT) * speed);
    step->inputs.input.jump = false;
    fh_step_set_velocity(step,
                         fh_add_scaled(fh_add(fh_flat(wish->velocity), out), up, JUMP_UP * speed));
    fh_step_emit(step, &fh_event_jump, 0);
}

/* Going up, the pawn leans in: against the wall, and at a landing over its edge. */
static bool climb_up(fh_step *step, fh_wish wish, const fh_region *ladder) {
    const fh_vec3 facing = facing_of(step);
    const fh_capsule pawn = fh_own_capsule(step);
    const bool has_landing = is_at_landing(step, ladder, facing);
    float lean = wish.velocity.y;
    if (!has_landing) {
        lean = fh_clamp(depth_ahead(ladder, pawn, facing) / step->seconds, 0, lean / 2);
        wish.velocity.y = fh_clamp(height_left(ladder, pawn) / step->seconds, 0, wish.velocity.y);
    } else if (!is_at_wall(step, facing) && height_left(ladder, pawn) < -GRIP) {
        wish.velocity.y = 0;
    }
    wish.drift = fh_add_scaled(wish.drift, facing, lean);
    fh_step_slide(step, &wish, FH_SLIDE_FREE);
    /* It does not let go where it would only take hold again. */
    if (!has_landing || !fh_step_floor(step, pawn.radius + FH_LADDER_REACH / 2, NULL) ||
        meets_front(step, ladder, facing)) {
        return false;
    }
    fh_step_set_velocity(step, fh_scale(facing, lean));
    return true;
}

static bool climb_down(fh_step *step, const fh_wish *wish) {
    fh_step_slide(step, wish, FH_SLIDE_FREE);
    /* Ground that is ahead and not behind is the edge of a landing, which the pawn is passing. */
    return wish->velocity.y < 0 && fh_step_floor(step, 2 * FH_SKIN, NULL) &&
           (step->velocity.y > wish->velocity.y / 10 || has_ground(step, facing_of(step), 0));
}

static float climb(fh_step *step, const fh_wish *wish) {
    const fh_region *ladder = held_ladder(step);
    if (!ladder || step->inputs.input.jump) {
        if (fh_step_switch_mode(step, &fh_mode_falling) && ladder) {
            jump_off(step, wish, ladder);
        }
        return step->seconds;
    }
    if (wish->velocity.y > 0 ? climb_up(step, *wish, ladder) : climb_down(step, wish)) {
        fh_step_set_velocity(step, fh_flat(step->velocity));
        fh_step_switch_mode(step, &fh_mode_walking);
    }
    return 0;
}

const fh_mode fh_mode_climbing = {
    .name = "climbing", .ignores_push = true, .propose = propose, .execute = climb};
