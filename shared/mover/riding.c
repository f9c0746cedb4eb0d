/* Riding a solid that moves. The pawn is carried for the whole tick before it does anything itself,
 * so a change of base takes effect on its velocity only once the tick is over. */
#include "shared/math/round.h"
#include "shared/mover/context.h"

bool fh_step_solid(const fh_step *step, fh_solid_id solid, fh_solid_info *info) {
    const fh_platform *body = fh_scene_body(step->scene, solid);
    if (body) {
        *info = fh_body_as_solid(fh_world_body_form(step->world, fh_body_of_solid(solid)),
                                 body->poses[FH_TICK_END]);
    }
    return body || fh_solid_info_at(step->world, solid, FH_TICK_END, info);
}

fh_vec3 fh_step_solid_velocity(const fh_step *step, fh_solid_id solid, fh_point at) {
    const fh_platform *platform = fh_step_platform(step, solid);
    if (!platform) {
        return fh_vec(0, 0, 0);
    }
    return fh_platform_velocity(platform, fh_between(platform->poses[FH_TICK_END].position, at));
}

fh_point fh_step_to_solid(const fh_step *step, fh_solid_id solid, fh_point point) {
    const fh_platform *platform = fh_step_platform(step, solid);
    return platform ? fh_pose_to_own(platform->poses[FH_TICK_END], platform->pivot, point) : point;
}

fh_point fh_step_from_solid(const fh_step *step, fh_solid_id solid, fh_point point) {
    const fh_platform *platform = fh_step_platform(step, solid);
    return platform ? fh_pose_to_world(platform->poses[FH_TICK_END], platform->pivot, point)
                    : point;
}

fh_solid_id fh_step_base(const fh_step *step) {
    return step->core->base;
}

void fh_step_set_base(fh_step *step, fh_solid_id solid) {
    step->core->base = fh_step_platform(step, solid) ? solid : 0;
}

void fh_step_drop_base(fh_step *step) {
    step->core->base = step->core->last_base = step->left_base = step->carrier = 0;
}

fh_solid_id fh_recent_base(const fh_step *step) {
    const fh_core_state *core = step->core;
    return core->base ? core->base : step->left_base ? step->left_base : core->last_base;
}

/* A body that is put somewhere else leaves behind those who stand on it. */
static bool is_left_behind(const fh_step *step, const fh_platform *base) {
    const fh_core_state *core = step->core;
    if (!fh_is_body(base->solid) || !fh_step_has_tag(step, &fh_tag_on_ground)) {
        return false;
    }
    fh_point place =
        fh_anchor_to_world(&base->poses[FH_TICK_START], base->pivot, core->anchor, core->radius);
    return fh_length(fh_between(core->position, place)) > (float)core->radius / FH_GRID;
}

/* How far the base turns about Y in this tick, as an angle's word. */
static uint32_t yaw_taken(const fh_platform *base) {
    if (base->poses[FH_TICK_END].is_tilted) {
        return (uint32_t)fh_angle_word(base->turn * base->axis.y);
    }
    float from = base->poses[FH_TICK_START].yaw, to = base->poses[FH_TICK_END].yaw;
    /* Each angle is rounded, not their difference, so that no error builds up. */
    return from == to ? 0 : (uint32_t)fh_angle_word(to) - (uint32_t)fh_angle_word(from);
}

void fh_turn_with_base(fh_step *step) {
    fh_core_state *core = step->core;
    const fh_platform *base = fh_step_platform(step, core->base);
    if (!base || !fh_platform_layers(step->scene, base) || is_left_behind(step, base)) {
        core->base = 0;
        return;
    }
    step->left_base = core->base;
    step->carried_to =
        fh_anchor_to_world(&base->poses[FH_TICK_END], base->pivot, core->anchor, core->radius);
    core->yaw = (int32_t)(((uint32_t)core->yaw + yaw_taken(base)) & 0xFFFF);
}

void fh_update_base(fh_step *step, fh_solid_id first_base) {
    fh_core_state *core = step->core;
    if (core->base != step->left_base) {
        fh_vec3 change = fh_sub(fh_step_solid_velocity(step, step->left_base, core->position),
                                fh_step_solid_velocity(step, core->base, core->position));
        bool is_held = core->base || fh_step_has_tag(step, &fh_tag_on_ground);
        fh_step_set_velocity(step, fh_add(step->velocity, is_held ? fh_flat(change) : change));
        core->last_base = step->left_base;
    }
    if (core->last_base && (core->base || !fh_step_has_tag(step, &fh_tag_in_air))) {
        core->last_base = 0;
    }
    if (core->base != first_base) {
        fh_step_emit(step, &fh_event_base, core->base);
    }
    /* A pawn that was only carried keeps its anchor, so that it cannot creep. */
    if (!core->base) {
        core->anchor = (fh_point){0, 0, 0};
    } else if (core->base != step->left_base || !fh_same_point(core->position, step->carried_to)) {
        const fh_platform *base = fh_step_platform(step, core->base);
        core->anchor =
            fh_anchor_at(&base->poses[FH_TICK_END], base->pivot, core->position, core->radius);
    }
}
