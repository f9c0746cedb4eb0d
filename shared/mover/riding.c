/* Riding a solid that moves. The pawn is carried for the whole tick before it does anything itself,
 * so a change of base takes effect on its velocity only once the tick is over. */
#include "shared/collision/region.h"
#include "shared/math/round.h"
#include "shared/mover/context.h"

/* A solid that moves less than this share of a radius in a tick is left to overlap the pawn, which
 * then clears it the right way. */
#define NOTICED_SHARE 0.5F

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
    fh_vec3 spin = {0, platform->spin * 0.017453292F, 0};
    fh_vec3 arm = fh_between(platform->poses[FH_TICK_END].position, at);
    return fh_add(platform->velocity, fh_cross(spin, arm));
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
    step->core->base = step->left_base = 0;
}

/* Swept against all but the solid that does the carrying. */
static void carry(fh_step *step, fh_solid_id carrier, fh_point to) {
    fh_vec3 travel = fh_between(step->core->position, to);
    if (fh_is_zero(travel)) {
        return;
    }
    fh_filter rest = fh_step_filter(step, fh_own_layers(step));
    rest.skipped = carrier;
    fh_probe probe = fh_probe_begin(step->nearby, &rest, fh_own_capsule(step));
    fh_slide slide = {FH_SLIDE_FREE, fh_limit(travel, FH_MAX_SPEED * step->seconds)};
    fh_probe_slide(&probe, &slide);
    step->core->position = fh_probe_position(&probe);
}

void fh_carry_with_base(fh_step *step) {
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
    carry(step, core->base, step->carried_to);
}

/* In the solid's frame it is the pawn that moves, from where the solid would have carried it back
 * to where it is. Whatever of that way is blocked, the pawn is shoved. */
static void collide_with_platform(fh_step *step, const fh_platform *platform, fh_capsule capsule) {
    fh_point own =
        fh_pose_to_own(platform->poses[FH_TICK_START], platform->pivot, capsule.position);
    capsule.position = fh_pose_to_world(platform->poses[FH_TICK_END], platform->pivot, own);
    fh_vec3 back = fh_between(capsule.position, step->core->position);
    if (fh_length(back) < NOTICED_SHARE * capsule.radius) {
        return;
    }
    fh_filter alone = fh_step_filter(step, fh_own_layers(step));
    alone.only = platform->solid;
    fh_probe probe = fh_probe_begin(step->nearby, &alone, capsule);
    fh_probe_slide(&probe,
                   &(fh_slide){FH_SLIDE_FREE, fh_limit(back, FH_MAX_SPEED * step->seconds)});
    fh_point shoved_to = fh_probe_position(&probe);
    if (fh_length(fh_between(shoved_to, step->core->position)) > FH_TOUCH) {
        carry(step, platform->solid, shoved_to);
        step->may_be_buried = true;
    }
}

void fh_collide_with_platforms(fh_step *step) {
    const fh_scene *scene = &step->world->scene;
    if (scene->platform_count == 0) {
        return;
    }
    fh_filter filter = fh_step_filter(step, fh_own_layers(step));
    filter.skipped = step->core->base;
    fh_box bounds = fh_capsule_bounds(fh_own_capsule(step));
    for (int i = 0; i < scene->platform_count; i++) {
        const fh_platform *platform = scene->platforms[i];
        fh_box swept = fh_box_union(platform->bounds[FH_TICK_START], platform->bounds[FH_TICK_END]);
        if (fh_boxes_touch(swept, bounds) && fh_filter_sees(&filter, platform)) {
            collide_with_platform(step, platform, fh_own_capsule(step));
        }
    }
}

void fh_update_base(fh_step *step, fh_solid_id first_base) {
    fh_core_state *core = step->core;
    if (core->base != step->left_base) {
        fh_vec3 change = fh_sub(fh_step_solid_velocity(step, step->left_base, core->position),
                                fh_step_solid_velocity(step, core->base, core->position));
        bool is_held = core->base || fh_step_has_tag(step, &fh_tag_on_ground);
        fh_step_set_velocity(step, fh_add(step->velocity, is_held ? fh_flat(change) : change));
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
