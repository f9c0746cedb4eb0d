/* Being moved by moving solids: carried by the one that the pawn rides, and shoved by the rest.
 *
 * A solid that moves little in a tick is left to overlap the pawn, whose own move begins by
 * clearing all overlaps at once. If any is faster, the tick is cut into slices in which none is.
 * In each the solids all advance, and then the pawn is cleared of them all. So no solid can get
 * past the pawn's axis, and none can shove it through another. */
#include "shared/collision/region.h"
#include "shared/mover/context.h"

/* In radii: how far a surface may close on the pawn between two clearings. */
#define LONGEST_ADVANCE 0.5F
/* How far a pawn that a moving solid is crushing, or that is buried in one, may be squeezed out. */
#define ESCAPE_REACH 4.0F
/* In radii: a surface this far in has as good as reached the axis. */
#define DEEP 0.9F
/* Enough for a pawn of the default size at the highest speed and the lowest tick rate. */
#define THINNEST_SLICE (1.0F / 512)

/* The search for a way out is costly, and one that keeps failing is left for the next tick. */
enum { MOST_FAILED_ESCAPES = 8 };

/* A solid that has just been put there crushes a pawn, though its surface does not close on it. So
 * does one that is deep in it already, as when the pawn's layers have changed. */
static bool leave_through_deepest(const fh_step *step, fh_probe *probe) {
    float depth = 0;
    const fh_solid_id solid = fh_probe_deepest_moving(probe, &depth);
    return solid &&
           (depth > DEEP * probe->extent.radius ||
            fh_world_solid_just_changed(step->world, solid)) &&
           fh_probe_find_room_through(probe, ESCAPE_REACH, solid);
}

bool fh_escape(fh_step *step, fh_probe *probe) {
    if (!fh_probe_find_room(probe, ESCAPE_REACH, true) && !leave_through_deepest(step, probe)) {
        return false;
    }
    fh_step_warp(step, fh_probe_position(probe));
    return true;
}

/* The furthest that a surface may close on the pawn in the whole tick, at the pace that it has
 * where the pawn now is. */
static float fastest_closing(const fh_step *step) {
    const fh_scene *scene = step->obstacles;
    const fh_core_state *core = step->core;
    const fh_platform *base = fh_step_platform(step, core->base);
    fh_filter filter = fh_own_filter(step, fh_own_layers(step));
    filter.skipped = core->base;
    fh_capsule around = fh_own_capsule(step);
    around.position.y -= (int32_t)(around.radius * FH_GRID);
    around.height += 2 * around.radius;
    around.radius *= 2;
    fh_box bounds = fh_capsule_bounds(around);
    float fastest = 0;
    for (int i = 0; i < scene->platform_count; i++) {
        const fh_platform *platform = scene->platforms[i];
        if (fh_boxes_touch(platform->bounds[FH_TICK_WITHIN], bounds) &&
            fh_filter_sees(&filter, platform)) {
            fastest = fh_max(fastest, fh_platform_travel_near(platform, core->position,
                                                              around.radius, around.height));
        }
    }
    return base ? fastest + fh_platform_travel_near(base, core->position, 0, around.height)
                : fastest;
}

static fh_probe probe_at(fh_step *step, float share, fh_solid_id skipped) {
    fh_filter filter = fh_own_filter(step, fh_own_layers(step));
    filter.skipped = skipped;
    if (share < 1) {
        filter.moment = FH_TICK_WITHIN;
        filter.share = share;
    }
    return fh_probe_begin(step->nearby, &filter, fh_own_capsule(step));
}

/* From where the base had the pawn's anchor to where it has it at `share` of the tick, swept
 * against all but the base. Returns the latter. */
static fh_point carry(fh_step *step, fh_point from, float share) {
    fh_core_state *core = step->core;
    const fh_platform *base = fh_step_platform(step, core->base);
    if (!base) {
        return from;
    }
    fh_point to = step->carried_to;
    if (share < 1) {
        fh_pose pose = fh_platform_pose_within(base, share);
        to = fh_anchor_to_world(&pose, base->pivot, core->anchor, core->radius);
    }
    fh_vec3 travel = fh_between(from, to);
    if (!fh_is_zero(travel)) {
        fh_probe probe = probe_at(step, share, core->base);
        fh_probe_slide(&probe,
                       &(fh_slide){FH_SLIDE_FREE, fh_limit(travel, FH_MAX_SPEED * step->seconds)});
        core->position = fh_probe_position(&probe);
    }
    return to;
}

/* A quick test, with a box that holds the one of fastest_closing. */
static bool is_near_platform(const fh_step *step) {
    const fh_capsule pawn = fh_own_capsule(step);
    const int32_t reach = (int32_t)((2 * pawn.radius + pawn.height) * FH_GRID) + FH_GRID / 8;
    const fh_point at = pawn.position;
    const fh_box around = {{at.x - reach, at.y - reach, at.z - reach},
                           {at.x + reach, at.y + reach, at.z + reach}};
    for (int i = 0; i < step->scene->platform_count; i++) {
        if (fh_boxes_touch(step->scene->platforms[i]->bounds[FH_TICK_WITHIN], around)) {
            return true;
        }
    }
    return false;
}

static fh_point advance_solids(fh_step *step, fh_point carried, float share) {
    carried = carry(step, carried, share);
    if (step->scene->body_count > 0) {
        fh_pass_through_bodies(step, fh_own_capsule(step), share);
    }
    return carried;
}

void fh_move_with_solids(fh_step *step) {
    if (!step->core->base && !is_near_platform(step)) {
        return;
    }
    fh_point carried = step->core->position;
    if (step->obstacles != step->scene) {
        fh_part_from_bodies(step);
    }
    const float advance = LONGEST_ADVANCE * fh_own_capsule(step).radius;
    float closing = fastest_closing(step);
    if (closing <= advance) {
        advance_solids(step, carried, 1);
        return;
    }
    int failed_escapes = 0;
    float share = 0;
    while (share < 1) {
        share += fh_max(advance / fh_max(closing, advance), THINNEST_SLICE);
        carried = advance_solids(step, carried, share);
        fh_probe probe = probe_at(step, share, 0);
        if (!fh_probe_clear(&probe) && failed_escapes < MOST_FAILED_ESCAPES &&
            !fh_escape(step, &probe)) {
            failed_escapes++;
            step->may_be_buried = true;
        }
        step->core->position = fh_probe_position(&probe);
        closing = fastest_closing(step);
    }
}
