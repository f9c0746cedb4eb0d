/* Riding a solid that moves. The pawn is carried for the whole tick before it does anything itself,
 * so a change of base takes effect on its velocity only once the tick is over. */
#include "shared/math/round.h"
#include "shared/mover/context.h"

static const fh_platform *platform_of(const fh_step *step, fh_solid_id solid) {
    return fh_moving_platform(step->world, solid);
}

bool fh_step_solid(const fh_step *step, fh_solid_id solid, fh_solid_info *info) {
    return fh_solid_info_at(step->world, solid, FH_TICK_END, info);
}

fh_vec3 fh_step_solid_velocity(const fh_step *step, fh_solid_id solid, fh_point at) {
    const fh_platform *platform = platform_of(step, solid);
    if (!platform) {
        return fh_vec(0, 0, 0);
    }
    return fh_platform_velocity(platform, fh_between(platform->poses[FH_TICK_END].position, at));
}

fh_point fh_step_to_solid(const fh_step *step, fh_solid_id solid, fh_point point) {
    const fh_platform *platform = platform_of(step, solid);
    return platform ? fh_pose_to_own(platform->poses[FH_TICK_END], platform->pivot, point) : point;
}

fh_point fh_step_from_solid(const fh_step *step, fh_solid_id solid, fh_point point) {
    const fh_platform *platform = platform_of(step, solid);
    return platform ? fh_pose_to_world(platform->poses[FH_TICK_END], platform->pivot, point)
                    : point;
}

fh_solid_id fh_step_base(const fh_step *step) {
    return step->core->base;
}

void fh_step_set_base(fh_step *step, fh_solid_id solid) {
    step->core->base = platform_of(step, solid) ? solid : 0;
}

void fh_step_drop_base(fh_step *step) {
    step->core->base = step->core->last_base = step->left_base = step->carrier = 0;
}

fh_solid_id fh_recent_base(const fh_step *step) {
    const fh_core_state *core = step->core;
    return core->base ? core->base : step->left_base ? step->left_base : core->last_base;
}

void fh_turn_with_base(fh_step *step) {
    fh_core_state *core = step->core;
    const fh_platform *platform = platform_of(step, core->base);
    if (!platform || !step->world->scene.solids[core->base].moving_layers) {
        core->base = 0;
        return;
    }
    step->left_base = core->base;
    step->carried_to = fh_step_from_solid(step, core->base, core->anchor);
    float turned = platform->poses[FH_TICK_END].yaw - platform->poses[FH_TICK_START].yaw;
    if (turned != 0) {
        /* Each angle is rounded, not their difference, so that no error builds up. */
        core->yaw = (int32_t)(((uint32_t)core->yaw +
                               (uint32_t)fh_angle_word(platform->poses[FH_TICK_END].yaw) -
                               (uint32_t)fh_angle_word(platform->poses[FH_TICK_START].yaw)) &
                              0xFFFF);
    }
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
        core->anchor = fh_step_to_solid(step, core->base, core->position);
    }
}
