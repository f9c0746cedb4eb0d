/* Moving the pawn through the world. */
#include "shared/collision/clip.h"
#include "shared/collision/open.h"
#include "shared/collision/walk.h"
#include "shared/math/round.h"
#include "shared/mover/context.h"

/* A slope of exactly max_slope is walkable, however its corners were rounded. */
#define SLOPE_SLACK 0.03F
#define LEAST_IMPACT_SPEED 1.0F

static float least_walkable_normal(float max_slope) {
    return fh_cos(fh_clamp(max_slope, 0, 85) + SLOPE_SLACK);
}

bool fh_step_walkable(const fh_step *step, fh_vec3 normal) {
    return normal.y >= least_walkable_normal(fh_step_settings(step)->max_slope);
}

FH_HOT void begin_probe(fh_step *step, uint32_t layers, fh_probe *probe) {
    float max_slope = step->settings->settings.max_slope;
    fh_workspace *cache = step->workspace;
    if (cache->walkable == 0 || cache->max_slope != max_slope) {
        cache->max_slope = max_slope;
        cache->walkable = least_walkable_normal(max_slope);
    }
    fh_filter filter = fh_own_filter(step, layers);
    if (fh_has_head_below(step)) {
        filter.has_floor = true;
        filter.floor = step->head_level - (int32_t)(FH_SKIN * FH_GRID);
    }
    const fh_capsule capsule = fh_own_capsule(step);
    probe->nearby = step->nearby;
    probe->extent = (fh_extent){capsule.radius, capsule.height};
    probe->at = fh_nearby_begin(step->nearby, &filter, capsule.position);
    probe->walkable = cache->walkable;
    probe->min_tread = fh_clamp(step->settings->settings.min_tread, 0, 2);
}

static fh_probe probe_against(fh_step *step, uint32_t layers) {
    fh_probe probe;
    begin_probe(step, layers, &probe);
    return probe;
}

static void push_out(fh_step *step, fh_probe *probe) {
    const fh_vec3 from = probe->at;
    bool is_crushed = !fh_probe_clear(probe);
    bool is_buried = fh_probe_is_buried(probe, step->may_be_buried);
    if (is_crushed || is_buried) {
        fh_escape(step, probe);
    } else if (step->may_be_buried && step->scene->body_count > 0 &&
               fh_length(fh_sub(probe->at, from)) > 2 * FH_SKIN && fh_probe_overlaps(probe)) {
        /* A solid that has just appeared has pushed it into a body, which a push gives up first. */
        const fh_vec3 pushed = probe->at;
        probe->at = from;
        if (!fh_escape(step, probe)) {
            probe->at = pushed;
        }
    }
}

static inline void clear_overlap(fh_step *step, fh_probe *probe) {
    if (step->may_be_buried || !fh_probe_is_settled(probe)) {
        push_out(step, probe);
    }
}

static inline fh_walk walk_of(const fh_step *step, fh_vec3 travel, fh_vec3 velocity) {
    const fh_settings *settings = fh_own_settings(step);
    return (fh_walk){fh_clamp(settings->step_height, 0, 8), settings->gravity, fh_flat(travel),
                     fh_flat(velocity)};
}

static inline void walk(fh_step *step, fh_probe *probe, fh_vec3 travel, fh_vec3 velocity,
                        fh_motion *motion) {
    fh_walk over = walk_of(step, travel, velocity);
    fh_walk_prepare(probe, &over);
    if (step->may_be_buried || !fh_probe_walk_in_open(probe, &over)) {
        clear_overlap(step, probe);
        fh_probe_walk(probe, &over);
    }
    motion->velocity = fh_vec(over.velocity.x, over.velocity.y, over.velocity.z);
    motion->seconds_left = over.share_left * step->seconds;
    motion->supported = over.supported;
    motion->floor = over.floor;
}

/* A rising pawn does not land, unless the ground is rising faster. */
static bool is_overtaken(fh_step *step, const fh_probe *probe, float rise, fh_hit *floor) {
    return fh_find_landing(probe, floor) && floor->solid != step->left_base &&
           fh_step_solid_velocity(step, floor->solid, floor->point).y >= rise;
}

/* Steering into steep ground could hold a falling pawn up, so that part of it is taken back. */
static void forbid_clinging(const fh_step *step, const fh_probe *probe, fh_slide *move) {
    fh_vec3 steering = fh_flat(fh_sub(move->velocity, step->velocity));
    fh_vec3 allowed = steering;
    fh_clip_uphill(probe->nearby, &allowed);
    fh_vec3 taken = fh_sub(allowed, steering);
    if (!fh_is_zero(taken) && !fh_find_landing(probe, move->floor)) {
        move->velocity = fh_add(move->velocity, taken);
        move->travel = fh_add_scaled(move->travel, taken, step->seconds);
    }
}

static __attribute__((noinline)) void slide_among_surfaces(fh_step *step, fh_probe *probe,
                                                           fh_slide *move, fh_motion *motion) {
    const fh_slide_style style = move->style;
    const fh_vec3 travel = move->travel, velocity = move->velocity;
    move->style = style == FH_SLIDE_SWIM ? FH_SLIDE_FREE : style;
    clear_overlap(step, probe);
    bool falls = (style == FH_SLIDE_LAND || style == FH_SLIDE_FALL) && travel.y <= 0;
    if (falls && probe->nearby->contact_count > 0) {
        forbid_clinging(step, probe, move);
    }
    if (move->style == FH_SLIDE_LAND && move->travel.y > 0) {
        if (is_overtaken(step, probe, move->travel.y / step->seconds, move->floor)) {
            motion->velocity = move->velocity;
            motion->seconds_left = step->seconds;
            motion->supported = true;
            return;
        }
        move->style = FH_SLIDE_FALL;
    }
    const fh_vec3 from = probe->at;
    fh_probe_slide(probe, move);
    if (style == FH_SLIDE_SWIM) {
        fh_walk over = walk_of(step, travel, velocity);
        if (fh_probe_step_instead(probe, from, &over)) {
            move->velocity = fh_vec(over.velocity.x, fh_max(velocity.y, 0), over.velocity.z);
        }
    }
    motion->velocity = move->velocity;
    motion->seconds_left = move->share_left * step->seconds;
    motion->supported = move->landed;
}

static inline void slide(fh_step *step, fh_probe *probe, fh_slide_style style, fh_vec3 travel,
                         fh_vec3 velocity, fh_motion *motion) {
    *motion = (fh_motion){velocity};
    /* With room to be turned aside. */
    fh_vec3 half = fh_scale(fh_limit(travel, 1), 0.5F);
    float radius = fh_length(half);
    fh_vec3 middle = fh_add(probe->at, half);
    fh_nearby_cover_box(probe->nearby, probe->extent,
                        fh_sub(middle, fh_vec(radius, radius, radius)),
                        fh_add(middle, fh_vec(radius, radius, radius)));
    const bool is_in_air = style == FH_SLIDE_LAND || style == FH_SLIDE_FALL;
    if (!is_in_air || step->may_be_buried || !fh_probe_fly(probe, travel)) {
        fh_slide move = {style, travel, velocity, &motion->floor};
        slide_among_surfaces(step, probe, &move, motion);
    }
}

/* Only speed that the pawn already had counts, so leaning on a wall is no impact. */
static void note_impact(fh_step *step, fh_vec3 wished, fh_vec3 left) {
    fh_vec3 lost = fh_sub(wished, left);
    if (fh_dot(lost, lost) > LEAST_IMPACT_SPEED * LEAST_IMPACT_SPEED) {
        float speed = fh_min(fh_dot(step->velocity, fh_unit(lost)), fh_length(lost));
        if (speed > LEAST_IMPACT_SPEED) {
            fh_step_emit(step, &fh_event_impact, fh_round(speed * 100, INT32_MAX));
        }
    }
}

/* A push that cancels the travel leaves rounding, which must not start a step up. */
static fh_vec3 with_push(const fh_step *step, fh_vec3 travel) {
    if (fh_is_zero(step->push) || fh_step_mode(step)->ignores_push) {
        return travel;
    }
    travel = fh_add(travel, step->push);
    return fh_length(fh_flat(travel)) < 1.0F / FH_GRID ? fh_vec(0, travel.y, 0) : travel;
}

/* The time that a slide hands back keeps its share of the push. */
static void spend_push(fh_step *step, fh_vec3 travel, float seconds_left) {
    float left = seconds_left > 0 ? seconds_left / step->seconds : 0;
    step->result->travel = fh_add_scaled(step->result->travel, fh_flat(travel), 1 - left);
    step->push = fh_scale(step->push, left);
    step->has_slid = true;
}

void fh_own_slide(fh_step *step, const fh_wish *wish, fh_slide_style style, fh_motion *motion) {
    if (!fh_step_accepts(step, fh_add(wish->velocity, wish->drift), step->mode->name)) {
        *motion = (fh_motion){.velocity = step->velocity};
        return;
    }
    fh_vec3 velocity = fh_limit(wish->velocity, FH_MAX_SPEED);
    fh_vec3 travel = fh_scale(fh_limit(fh_add(velocity, wish->drift), FH_MAX_SPEED), step->seconds);
    if (style == FH_SLIDE_WALK || style == FH_SLIDE_FLAT) {
        velocity.y = travel.y = 0;
    }
    fh_probe probe;
    begin_probe(step, fh_own_layers(step), &probe);
    fh_vec3 pushed = with_push(step, travel);
    fh_vec3 kept = velocity;
    if (step->external->stack.has_ceiling) {
        /* Copies, so that the two can stay in registers on every other tick. */
        fh_vec3 limited[2] = {pushed, kept};
        if (fh_limit_rise(step, &limited[0], &limited[1])) {
            style = style == FH_SLIDE_LAND ? FH_SLIDE_FALL : style; /* it is still rising */
        }
        pushed = limited[0];
        kept = limited[1];
    }
    if (style == FH_SLIDE_WALK) {
        walk(step, &probe, pushed, kept, motion);
    } else {
        slide(step, &probe, style, pushed, kept, motion);
    }
    if (step->scene->body_count > 0) {
        motion->velocity = fh_keep_pace_with_bodies(
            step, &probe, kept, motion->velocity, style == FH_SLIDE_WALK || style == FH_SLIDE_FLAT);
    }
    const fh_vec3 left = fh_vec(motion->velocity.x, motion->velocity.y, motion->velocity.z);
    step->is_on_head = motion->supported && motion->floor.solid == 0;
    spend_push(step, travel, motion->seconds_left);
    step->core->position = fh_point_shifted(probe.nearby->origin, probe.at);
    note_impact(step, velocity, left);
    step->velocity = left;
}

fh_motion fh_step_slide(fh_step *step, const fh_wish *wish, fh_slide_style style) {
    fh_motion motion;
    fh_own_slide(step, wish, style, &motion);
    return motion;
}

bool fh_step_up(fh_step *step, fh_vec3 travel, uint32_t layers) {
    if (!fh_step_accepts(step, travel, "step up")) {
        return false;
    }
    fh_probe probe = probe_against(step, layers);
    fh_walk over = walk_of(step, fh_limit(travel, FH_MAX_SPEED), step->velocity);
    if (!fh_probe_step_up(&probe, &over)) {
        return false;
    }
    step->core->position = fh_probe_position(&probe);
    return true;
}

bool fh_step_floor(fh_step *step, float depth, fh_hit *hit) {
    fh_probe probe = probe_against(step, fh_own_layers(step));
    float from = probe.at.y;
    depth = fh_clamp(depth, 0, FH_MAX_SPEED);
    fh_hit floor;
    if (!fh_probe_settle(&probe, depth, probe.extent.radius, &floor)) {
        return false;
    }
    floor.fraction = depth > 0 ? (from - probe.at.y) / depth : 0;
    if (hit) {
        *hit = floor;
    }
    return true;
}

bool fh_would_land(fh_step *step, fh_point from, float depth) {
    fh_probe probe = probe_against(step, fh_own_layers(step));
    probe.at = fh_between(probe.nearby->origin, from);
    return fh_probe_settle(&probe, depth, depth, &(fh_hit){0});
}

void fh_apply_push(fh_step *step) {
    if (fh_step_mode(step)->ignores_push) {
        return;
    }
    fh_probe probe = probe_against(step, fh_own_layers(step));
    fh_slide aside = {FH_SLIDE_WALK, step->push};
    fh_probe_slide(&probe, &aside);
    step->core->position = fh_probe_position(&probe);
}
