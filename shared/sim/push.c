#include "shared/sim/push.h"

#include "shared/base/hot.h"
#include "shared/base/limits.h"
#include "shared/math/round.h"
#include "shared/sim/stack.h"

/* The share of an overlap that is undone in a second, and at most in a tick. */
#define SOFTNESS_RATE 8.0F
#define MOST_SOFTNESS 0.4F
#define SOLID_RATE 24.0F
/* Pushes aim to keep pawns this share of their two radii apart... */
#define FIRM_SHARE 0.85F
/* ...and a step that could bring them closer than this share is run again. */
#define HARD_SHARE 0.8F
/* A pawn that has dropped into a packed crowd needs room that nobody has. So the soft push of one
 * that is squeezed may bring others as close as this, which passes the squeeze on until it evens
 * out. */
#define SQUEEZED_SHARE 0.6F
/* Two that were put closer than this do not stand in the way of a soft push, or a heap would jam.
 */
#define MERGED_SHARE 0.5F
/* The push is rounded to the grid, and so is the position. */
#define ROUNDING (2.0F / FH_GRID)

enum { MOST_SOFT_PUSH = 4 * FH_GRID, MOST_PUSH = FH_MAX_SPEED * FH_GRID, MOST_SLIDES = 3 };

/* ---- Between two pawns ---- */

/* The horizontal distance at which two capsules touch, given how far apart their middles' heights
 * are. */
static float touching_distance(const fh_pawn_pose *pose, const fh_pawn_pose *other, float rise) {
    float reach = pose->radius + other->radius;
    float apart = rise - ((pose->height + other->height) / 2 - reach);
    return apart <= 0 ? reach : apart < reach ? sqrtf(reach * reach - apart * apart) : 0;
}

/* Pawns on one spot part as if each stood at its own place on a tiny circle. So the pushes on
 * each add up, and lead every one a different way. */
static fh_vec3 way_off_the_spot(fh_pawn_id pawn, fh_pawn_id other) {
    uint32_t own = pawn * 0x9E3779B1U;
    uint32_t theirs = other * 0x9E3779B1U;
    float between = (float)((own >> 9) + (theirs >> 9)) * (360.0F / (1 << 24));
    return fh_turn(fh_vec(own < theirs ? -1.0F : 1.0F, 0, 0), between);
}

/* Two that are going to miss each other are divided along their way, and neither is held up. */
FH_HOT fh_vec3 dividing_normal(fh_vec3 offset, fh_vec3 closing, fh_vec3 away, float firm) {
    float approach = -fh_dot(offset, closing);
    if (approach <= 0) {
        return away;
    }
    fh_vec3 nearest =
        fh_add_scaled(offset, closing, fh_min(approach / fh_dot(closing, closing), 1));
    return fh_dot(nearest, nearest) > firm * firm ? fh_unit(nearest) : away;
}

/* How far the plane between two pawns moves with a deck that both are on or over. A wall may keep
 * one of them back, so it moves only as much as riders that touch need to be left in peace. */
FH_HOT float plane_travel(const fh_pawn_pose *pose, const fh_pawn_pose *other, fh_vec3 toward,
                          float spare) {
    float carried = fh_dot(fh_add(pose->carried, other->carried), toward);
    if (pose->base == other->base) {
        carried /= 2;
    } else if (!pose->is_airborne && !other->is_airborne) {
        return 0;
    }
    return carried - fh_clamp(carried, -spare, spare);
}

/* Each gets what its stride needs and half of the rest, or a share in proportion to its need. One
 * that is going away lends nothing, since a third may hold it up, as in a queue. */
FH_HOT fh_push_limit limit_toward(const fh_pawn_pose *pose, const fh_pawn_pose *other,
                                  fh_vec3 toward, float distance, float touch) {
    const bool is_solid = fh_meet_solidly(pose, other);
    const float firm = is_solid ? 1 : FIRM_SHARE, hard = is_solid ? 1 : HARD_SHARE;
    float shift =
        plane_travel(fh_stack_bottom(pose), fh_stack_bottom(other), toward, (1 - firm) * touch);
    float own = fh_max(fh_dot(pose->stride, toward) - shift, 0);
    float theirs = fh_max(shift - fh_dot(other->stride, toward), 0);
    float room = fh_max(distance - firm * touch, 0);
    if (other->ignores_push) {
        room -= theirs;
    } else {
        room = own + theirs > room ? room * own / (own + theirs) : (room + own - theirs) / 2;
    }
    float spare = fh_clamp(distance - hard * touch, 0, (firm - hard) * touch);
    float reserve = fh_clamp(distance - SQUEEZED_SHARE * touch, 0, (firm - SQUEEZED_SHARE) * touch);
    if (distance < MERGED_SHARE * touch) {
        reserve = 2 * touch;
    }
    return (fh_push_limit){toward,
                           room + shift - fh_dot(pose->carried, toward),
                           spare / 2 + ROUNDING,
                           reserve / 2,
                           other->pawn,
                           is_solid};
}

/* ---- Among all the neighbours ---- */

static bool is_tighter(const fh_push_limit *a, const fh_push_limit *b) {
    return a->room < b->room || (a->room == b->room && a->pawn < b->pawn);
}

/* Once it has overflowed, the loosest limit is kept first. */
static void put_loosest_first(fh_push *push) {
    fh_push_limit *loosest = push->limits;
    for (int i = 1; i < FH_PUSH_LIMITS; i++) {
        loosest = is_tighter(loosest, &push->limits[i]) ? &push->limits[i] : loosest;
    }
    fh_push_limit first = push->limits[0];
    push->limits[0] = *loosest;
    *loosest = first;
}

static void replace_loosest(fh_push *push, fh_push_limit limit) {
    if (!push->has_overflowed) {
        push->has_overflowed = true;
        put_loosest_first(push);
    }
    if (is_tighter(&limit, push->limits)) {
        push->limits[0] = limit;
        put_loosest_first(push);
    }
}

FH_HOT void add_limit(fh_push *push, fh_push_limit limit) {
    if (push->limit_count < FH_PUSH_LIMITS) {
        fh_push_limit *added = &push->limits[push->limit_count++];
        added->toward = fh_vec(limit.toward.x, limit.toward.y, limit.toward.z);
        added->room = limit.room;
        added->slack = limit.slack;
        added->reserve = limit.reserve;
        added->pawn = limit.pawn;
        added->is_solid = limit.is_solid;
    } else {
        replace_loosest(push, limit);
    }
}

FH_HOT void add_soft_push(fh_push *push, fh_vec3 away, float size) {
    push->soft[0] += fh_nearest(away.x * size * FH_GRID, MOST_SOFT_PUSH);
    push->soft[1] += fh_nearest(away.z * size * FH_GRID, MOST_SOFT_PUSH);
}

/* Whether a step has taken the pawn down or up beside one that it was expected to miss. */
static bool has_come_level(const fh_push *push, const fh_pawn_pose *other) {
    float feet = fh_between(other->position, push->pose->position).y;
    return push->has_strayed_in_height &&
           feet + push->rises[0] < other->height + fh_max(other->stride.y, 0) - FH_SOLID_SLACK &&
           feet + push->rises[1] > fh_min(other->stride.y, 0) - push->pose->height + FH_SOLID_SLACK;
}

static void meet_solidly(fh_push *push, const fh_pawn_pose *other) {
    const fh_pawn_pose *pose = push->pose;
    const fh_contact_kind kind = fh_contact_between(pose, other);
    if (kind == FH_STACKED || (kind == FH_APART && !has_come_level(push, other))) {
        return;
    }
    fh_vec3 offset = fh_flat(fh_between(other->position, pose->position));
    float touch = pose->radius + other->radius, distance = fh_length(offset);
    fh_vec3 away =
        distance > 0 ? fh_scale(offset, 1 / distance) : way_off_the_spot(pose->pawn, other->pawn);
    if (distance < touch - FH_SOLID_SLACK) {
        push->is_squeezed = true;
        add_soft_push(push, away,
                      (touch - distance) * fh_min(SOLID_RATE * push->crowd->seconds, 1) / 2);
    }
    if (distance > 0) {
        fh_vec3 closing = fh_flat(fh_sub(pose->stride, other->stride));
        fh_vec3 normal = dividing_normal(offset, closing, away, touch);
        fh_push_limit limit =
            limit_toward(pose, other, fh_scale(normal, -1), fh_dot(offset, normal), touch);
        /* Rounding must not add up, or one that leans for long enough would shove the other. */
        if (distance < touch - 2 * ROUNDING && distance >= touch - FH_SOLID_SLACK) {
            limit.slack = 0;
        }
        add_limit(push, limit);
    }
}

static void meet(void *user, const fh_pawn_pose *other) {
    fh_push *push = user;
    const fh_pawn_pose *pose = push->pose;
    if (fh_meet_solidly(pose, other)) {
        meet_solidly(push, other);
        return;
    }
    fh_vec3 offset = fh_between(other->position, pose->position);
    fh_vec3 closing = fh_sub(pose->stride, other->stride);
    float rise = offset.y + (pose->height - other->height) / 2;
    float levelling = fh_clamp(rise > 0 ? -closing.y : closing.y, 0, fabsf(rise));
    float touch = touching_distance(pose, other, fabsf(rise) - levelling);
    if (touch <= 0) {
        return;
    }
    offset = fh_flat(offset);
    float distance = fh_length(offset);
    fh_vec3 away =
        distance > 0 ? fh_scale(offset, 1 / distance) : way_off_the_spot(pose->pawn, other->pawn);
    push->is_squeezed |= distance < (2 * HARD_SHARE - FIRM_SHARE) * touch;
    if (distance < touch) {
        float softness = fh_min(SOFTNESS_RATE * push->crowd->seconds, MOST_SOFTNESS);
        /* What is deeper than moves can bring about counts threefold, so that a heap spreads fast.
         */
        float deep = fh_max(HARD_SHARE * touch - distance, 0);
        float size = (touch - distance + 2 * deep) * softness / 2;
        if (levelling > 0) {
            /* One that drops on another is clear of it by the time that they are level. Each
             * does more than half, in case the other has its back to a wall. */
            size += deep * levelling / fabsf(rise) * 0.7F;
        }
        add_soft_push(push, away, size);
    }
    if (distance == 0) {
        return; /* they have no sides to keep to, and made-up ones could pin them to a wall */
    }
    fh_vec3 normal = dividing_normal(offset, fh_flat(closing), away, FIRM_SHARE * touch);
    add_limit(push, limit_toward(pose, other, fh_scale(normal, -1), fh_dot(offset, normal), touch));
}

static fh_vec3 soft_sum(const fh_push *push) {
    return fh_scale(fh_vec((float)push->soft[0], 0, (float)push->soft[1]), 1.0F / FH_GRID);
}

/* Only the soft push may use a solid pawn's reserve, or a dash along a wall would run into it. */
static void trim_reserves(fh_push *push) {
    for (fh_push_limit *limit = push->limits; limit < push->limits + push->limit_count; limit++) {
        if (limit->is_solid) {
            limit->reserve = fh_clamp(fh_dot(soft_sum(push), limit->toward), 0, limit->reserve);
        }
    }
}

static void find_neighbours(fh_push *push, float margin) {
    push->margin = margin;
    push->soft[0] = push->soft[1] = push->limit_count = 0;
    push->has_overflowed = push->is_squeezed = false;
    fh_crowd_visit(push->crowd, push->pose, margin, meet, push);
    if (push->crowd->has_solid) {
        trim_reserves(push);
    }
}

/* A move this long keeps the limits that found no place. Only a heap of pawns leaves less than a
 * quarter of a radius, and that must be able to part. */
static float longest_move(const fh_push *push) {
    return push->has_overflowed ? fh_max(push->limits[0].room, push->pose->radius / 4)
                                : FH_MAX_SPEED;
}

static float room_of(const fh_push_limit *limit, bool with_reserve) {
    return with_reserve ? limit->room + limit->reserve : limit->room;
}

/* The limit that a move overruns most, or NULL. */
FH_HOT const fh_push_limit *worst_limit(const fh_push *push, fh_vec3 move, bool with_reserve) {
    const fh_push_limit *worst = NULL;
    float most = ROUNDING / 4;
    for (int i = 0; i < push->limit_count; i++) {
        const fh_push_limit *limit = &push->limits[i];
        float over = fh_dot(move, limit->toward) - room_of(limit, with_reserve);
        if (over > most || (worst && over == most && limit->pawn < worst->pawn)) {
            most = over;
            worst = limit;
        }
    }
    return worst;
}

/* As much of a move as keeps every limit that standing still would. */
static fh_vec3 shortened(const fh_push *push, fh_vec3 move, bool with_reserve) {
    float share = 1;
    for (int i = 0; i < push->limit_count; i++) {
        float room = room_of(&push->limits[i], with_reserve);
        float toward = fh_dot(move, push->limits[i].toward);
        if (room >= 0 && toward > room + ROUNDING / 2) {
            share = fh_min(share, room / toward);
        }
    }
    return fh_limit(fh_scale(move, share), longest_move(push));
}

FH_HOT fh_vec3 slid(const fh_push *push, fh_vec3 move, bool with_reserve) {
    for (int i = 0; i < MOST_SLIDES; i++) {
        const fh_push_limit *limit = worst_limit(push, move, with_reserve);
        if (!limit) {
            return fh_limit(move, longest_move(push));
        }
        /* With no slack it aims short, so that rounding cannot overrun. */
        float room = room_of(limit, with_reserve) - (limit->slack > 0 ? 0 : ROUNDING);
        move = fh_add_scaled(move, limit->toward, room - fh_dot(move, limit->toward));
    }
    return shortened(push, move, with_reserve);
}

/* Whether a step may stand. It may use as much of a reserve as its push was meant to. */
FH_HOT bool keeps_limits(const fh_push *push, fh_vec3 moved) {
    for (int i = 0; i < push->limit_count; i++) {
        const fh_push_limit *limit = &push->limits[i];
        float room =
            fh_clamp(fh_dot(push->aimed, limit->toward), limit->room, room_of(limit, true));
        if (fh_dot(moved, limit->toward) > room + limit->slack) {
            return false;
        }
    }
    return !push->has_overflowed || fh_length(moved) <= longest_move(push) + ROUNDING;
}

/* The pawn's own move is limited first, or it could cancel the soft push by leaning against it. */
FH_HOT fh_vec3 with_soft_push(const fh_push *push, fh_vec3 allowed) {
    if (push->soft[0] == 0 && push->soft[1] == 0) {
        return allowed;
    }
    /* In a crowd the sum could fling a pawn, though no pair would. */
    fh_vec3 sum = fh_limit(soft_sum(push), 1.5F * push->pose->radius);
    return slid(push, fh_add(allowed, sum), push->is_squeezed);
}

/* The push that turns the pawn's own travel into `move`. Returns whether that is a new one. */
FH_HOT bool aim(fh_push *push, fh_vec3 move, fh_vec3 travel, int32_t words[2]) {
    push->aimed = move;
    int32_t x = fh_round((move.x - travel.x) * FH_GRID, MOST_PUSH);
    int32_t z = fh_round((move.z - travel.z) * FH_GRID, MOST_PUSH);
    bool is_new = x != words[0] || z != words[1];
    words[0] = x;
    words[1] = z;
    return is_new;
}

bool fh_push_begin(fh_push *push, const fh_crowd *crowd, int index, int32_t words[2]) {
    const fh_pawn_pose *pose = &crowd->poses[index];
    words[0] = words[1] = 0;
    if (pose->radius <= 0) {
        return false;
    }
    push->crowd = crowd;
    push->pose = pose;
    push->revisions = 0;
    push->is_held = push->has_strayed_in_height = false;
    push->rises[0] = push->rises[1] = pose->stride.y;
    push->aimed = fh_vec(0, 0, 0);
    find_neighbours(push, 0);
    if (push->limit_count > 0 || push->soft[0] != 0 || push->soft[1] != 0) {
        fh_vec3 travel = fh_flat(pose->travel);
        fh_vec3 allowed = slid(push, travel, false);
        push->is_held = !fh_is_zero(fh_sub(allowed, travel));
        aim(push, with_soft_push(push, allowed), travel, words);
    }
    return true;
}

/* A pawn that is further off than the two reaches leaves this one its stride, and half of the
 * rest. So only a move that strays from the stride can overrun such a limit. */
FH_HOT float margin_for(const fh_push *push, fh_vec3 moved) {
    const fh_pawn_pose *pose = push->pose;
    float strayed = 2 * fh_length(fh_flat(fh_sub(moved, pose->stride)));
    float spare = push->crowd->has_solid ? 0 : (1 - FIRM_SHARE) * pose->radius;
    return strayed + (pose->base || pose->carrier ? 2 * fh_length(fh_flat(pose->carried)) : 0) -
           spare;
}

/* True if the pawn has risen or sunk further than was allowed for. */
static bool note_rise(fh_push *push, float rise) {
    if (rise > push->rises[0] - FH_SOLID_SLACK && rise < push->rises[1] + FH_SOLID_SLACK) {
        return false;
    }
    push->rises[0] = fh_min(push->rises[0], rise);
    push->rises[1] = fh_max(push->rises[1], rise);
    push->has_strayed_in_height = true;
    return true;
}

/* The revisions, in the order that they are tried. */
enum { FOR_TRAVEL, FOR_WALLS, TO_STAND };

static fh_vec3 move_for(const fh_push *push, int revision, fh_vec3 travel, fh_vec3 moved) {
    switch (revision) {
    case FOR_TRAVEL:
        return with_soft_push(push, slid(push, travel, false));
    case FOR_WALLS:
        /* The way that it was turned to is open. In a squeeze it needs the reserve to get out. */
        return shortened(push, moved, push->is_squeezed);
    default:
        /* A rider stands by letting its carrier go on without it. */
        return slid(push,
                    fh_flat(fh_sub(fh_stack_bottom(push->pose)->carried, push->pose->carried)),
                    false);
    }
}

bool fh_push_revise(fh_push *push, fh_point reached, fh_vec3 travel, int32_t words[2]) {
    const fh_pawn_pose *pose = push->pose;
    if (pose->ignores_push) {
        return false;
    }
    fh_vec3 moved = fh_flat(fh_between(pose->position, reached));
    float margin = margin_for(push, moved);
    bool has_strayed =
        push->crowd->has_solid && note_rise(push, fh_between(pose->position, reached).y);
    if (margin > push->margin && !push->crowd->has_solid) {
        /* Among soft pawns, what one neighbour asks for does not depend on the rest. */
        fh_crowd_visit_further(push->crowd, pose, push->margin, margin, meet, push);
        push->margin = margin;
    } else if (margin > push->margin || has_strayed) {
        find_neighbours(push, fh_max(margin, push->margin));
    }
    if (push->limit_count == 0) {
        return false;
    }
    moved = fh_sub(moved, fh_flat(pose->carried));
    /* Taking back a move that the pawn did not make throws it the other way. */
    float least_throw = pose->is_solid ? ROUNDING : pose->radius / 2;
    bool is_thrown = push->revisions == FOR_TRAVEL && push->is_held &&
                     fh_length(fh_sub(travel, fh_flat(pose->travel))) > least_throw;
    bool is_kept = keeps_limits(push, moved);
    if (is_kept && !is_thrown) {
        return false;
    }
    /* A way that changes nothing is passed over. */
    while (push->revisions <= (is_kept ? FOR_TRAVEL : TO_STAND)) {
        if (aim(push, move_for(push, push->revisions++, travel, moved), travel, words)) {
            return true;
        }
    }
    return false;
}
