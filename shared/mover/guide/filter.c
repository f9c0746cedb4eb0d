#include "shared/mover/guide/guide.h"

#include "shared/collision/region.h"
#include "shared/math/round.h"
#include "shared/world/world.h"

/* Blends are counted in whole 256ths of a tick, so they gather no rounding error. */
enum { A_TICK = 256, ID_MASK = (1 << FH_GUIDE_ID_BITS) - 1, A_DEGREE = FH_AXIS_TURN / 360 };

/* Keeps rounding from deciding an input that lies on the snap angle. */
#define BOUNDARY_SLACK 0.01F

/* ---- Which guides the pawn is in ---- */

static int32_t entry_for(const fh_guide_slot *slot, int id) {
    return id | slot->form->generation << FH_GUIDE_ID_BITS;
}

static inline bool is_near(const fh_guide_slot *slot, const fh_box *bounds) {
    if (!slot->form) {
        return false;
    }
    const fh_box *own = &slot->form->bounds;
    return ((own->low.x <= bounds->high.x) & (own->high.x >= bounds->low.x) &
            (own->low.z <= bounds->high.z) & (own->high.z >= bounds->low.z)) &&
           own->low.y <= bounds->high.y && own->high.y >= bounds->low.y && slot->enabled;
}

static bool touches(const fh_guide_slot *slot, const fh_capsule *capsule) {
    const fh_guide *guide = &slot->form->guide;
    for (int i = 0; i < guide->region_count; i++) {
        if (fh_region_touches(&guide->regions[i], *capsule)) {
            return true;
        }
    }
    return false;
}

static bool is_listed(const int32_t *entries, int count, int id) {
    for (int i = 0; i < count; i++) {
        if ((entries[i] & ID_MASK) == id) {
            return true;
        }
    }
    return false;
}

static void update_list(fh_step *step, fh_guide_state *state, const fh_capsule *pawn) {
    const fh_world *world = fh_step_world(step);
    bool is_guided = fh_step_settings(step)->guides;
    fh_box bounds = fh_capsule_bounds(*pawn);
    int count = 0;
    for (int i = 0; i < FH_MAX_PAWN_GUIDES && state->inside[i]; i++) {
        int32_t entry = state->inside[i];
        const fh_guide_slot *slot = fh_guide_slot_of(world, entry & ID_MASK);
        state->inside[i] = 0;
        if (is_guided && slot && is_near(slot, &bounds) && touches(slot, pawn) &&
            entry == entry_for(slot, entry & ID_MASK)) {
            state->inside[count++] = entry;
        } else {
            fh_step_emit(step, &fh_event_guide_exit, entry & ID_MASK);
        }
    }
    const uint64_t near = is_guided ? fh_guides_near(&world->guide_strips, &bounds) : 0;
    for (int first = 1; near && first <= world->guides.count; first += FH_GUIDE_BITS) {
        for (uint64_t bits = near; bits; bits &= bits - 1) {
            const int id = first + __builtin_ctzll(bits);
            const fh_guide_slot *slot = fh_guide_slot_of(world, id);
            if (slot && count < FH_MAX_PAWN_GUIDES && !is_listed(state->inside, count, id) &&
                is_near(slot, &bounds) && touches(slot, pawn)) {
                state->inside[count++] = entry_for(slot, id);
                fh_step_emit(step, &fh_event_guide_enter, id);
            }
        }
    }
    if (count < FH_MAX_PAWN_GUIDES) {
        state->inside[count] = 0;
    }
}

/* ---- The axis ---- */

fh_vec3 fh_guide_axis(const fh_guide *guide, fh_point at) {
    fh_vec3 tangent = fh_flat(fh_spline_tangent(guide->spline, guide->spline_count, at));
    return fh_dot(tangent, tangent) > 1e-6F ? fh_unit(tangent) : guide->arrow;
}

static int32_t axis_word(fh_vec3 axis) {
    if (fh_is_zero(axis)) {
        return 0;
    }
    int32_t word = fh_round((double)fh_yaw_of(axis) * A_DEGREE, FH_AXIS_TURN);
    return word > 0 ? word : word + FH_AXIS_TURN;
}

static fh_vec3 axis_of_word(int32_t word) {
    return word ? fh_turn(fh_vec(0, 0, -1), (float)word / A_DEGREE) : fh_vec(0, 0, 0);
}

static fh_vec3 on_side_of(fh_vec3 axis, fh_vec3 side) {
    return fh_dot(axis, side) < 0 ? fh_scale(axis, -1) : axis;
}

FH_HOT bool is_within(fh_vec3 direction, fh_vec3 axis, int32_t snap_angle) {
    float off = fh_atan2(fabsf(fh_cross(direction, axis).y), fabsf(fh_dot(direction, axis)));
    return !fh_is_zero(direction) && !fh_is_zero(axis) &&
           off <= (float)snap_angle / A_DEGREE + BOUNDARY_SLACK;
}

/* An input that both guides would snap stays snapped all through the blend, and the axis swings by
 * way of it. Otherwise the axis could leave the input's cone half way, which would jerk. */
static fh_vec3 hand_over(fh_guide_state *state, fh_vec3 axis, fh_vec3 direction) {
    fh_vec3 old = axis_of_word(state->old_axis);
    if (is_within(direction, old, state->old_snap_angle) &&
        is_within(direction, axis, state->snap_angle)) {
        old = on_side_of(old, direction);
        axis = on_side_of(axis, direction);
        if (state->old_snap_angle > state->snap_angle) {
            state->snap_angle = state->old_snap_angle;
        }
    } else {
        old = on_side_of(old, axis);
    }
    return fh_unit(fh_lerp(axis, old, (float)state->handover / (float)state->span));
}

FH_HOT fh_vec3 follow(fh_guide_state *state, const fh_guide *guide, fh_point at,
                      fh_vec3 direction) {
    fh_vec3 axis = fh_guide_axis(guide, at);
    state->snap_angle = fh_round((double)guide->snap_angle * A_DEGREE, FH_AXIS_TURN / 4);
    if (state->handover > 0) {
        axis = hand_over(state, axis, direction);
    }
    state->axis = axis_word(axis);
    return axis;
}

/* ---- The blends ---- */

static void advance_blends(fh_guide_state *state, int32_t span, int32_t active, bool has_changed) {
    if (span != state->span && state->span > 0) {
        state->weight = fh_clamp_int((int64_t)state->weight * span / state->span, 0, span);
        state->handover = fh_clamp_int((int64_t)state->handover * span / state->span, 0, span);
    }
    state->span = span;
    if (has_changed && state->axis) {
        state->old_axis = state->axis;
        state->old_snap_angle = state->snap_angle;
        state->handover = span;
    }
    state->weight = fh_clamp_int((int64_t)state->weight + (active ? A_TICK : -A_TICK), 0, span);
    state->handover = active ? fh_clamp_int((int64_t)state->handover - A_TICK, 0, span) : 0;
    if (state->handover == 0) {
        state->old_axis = state->old_snap_angle = 0;
    }
}

void fh_guide_filter(fh_step *step, fh_guide_state *state, const fh_capsule *pawn,
                     fh_vec3 *intent) {
    const fh_world *world = fh_step_world(step);
    int32_t was_active = fh_active_guide(state);
    update_list(step, state, pawn);
    int32_t active = fh_active_guide(state);
    if (!active && state->span == 0) {
        return;
    }
    double blend_ticks = (double)fh_step_settings(step)->guide_blend_time * world->tick_rate;
    int32_t span = fh_clamp_int(fh_round(blend_ticks * A_TICK, 1 << 20), A_TICK, 1 << 20);
    advance_blends(state, span, active, active != was_active);
    if (state->weight == 0) {
        *state = (fh_guide_state){.span = 0};
        return;
    }
    const fh_vec3 move = *intent;
    fh_vec3 direction = fh_step_input(step)->gamepad ? fh_vec(0, 0, 0) : fh_unit(fh_flat(move));
    fh_vec3 axis = active ? follow(state, &fh_guide_slot_of(world, active & ID_MASK)->form->guide,
                                   pawn->position, direction)
                          : axis_of_word(state->axis);
    if (!is_within(direction, axis, state->snap_angle)) {
        return;
    }
    float weight = (float)state->weight / (float)span;
    fh_vec3 steered = fh_unit(fh_lerp(direction, on_side_of(axis, direction), weight));
    *intent = fh_add_scaled(fh_vec(0, move.y, 0), steered, fh_length(fh_flat(move)));
}
