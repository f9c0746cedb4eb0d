#include "shared/debug/draw.h"
#include "shared/math/round.h"
#include "shared/mover/guide/guide.h"
#include "shared/world/world.h"

enum { SPAN_SEGMENTS = 6, SECTOR_SLICES = 10, A_DEGREE = FH_AXIS_TURN / 360 };

static const float sight = 60, cone_radius = 1.8F, lift = 0.08F;

static void draw_spline(const fh_guide *guide, uint32_t color, const fh_debug_draw *draw) {
    for (int span = 0; span + 1 < guide->spline_count; span++) {
        fh_point from = fh_above(guide->spline[span], lift);
        fh_debug_ring(draw, from, 0.12F, color);
        for (int i = 1; i <= SPAN_SEGMENTS; i++) {
            fh_point to = fh_above(
                fh_spline_point(guide->spline, guide->spline_count, span, (float)i / SPAN_SEGMENTS),
                lift);
            fh_debug_line(draw, from, to, color);
            from = to;
        }
    }
    fh_debug_ring(draw, fh_above(guide->spline[guide->spline_count - 1], lift), 0.12F, color);
}

static void draw_guide(const fh_guide_slot *slot, bool is_active, const fh_debug_draw *draw) {
    const fh_guide *guide = &slot->form->guide;
    uint32_t color = is_active ? FH_YELLOW : FH_CYAN;
    color = slot->enabled ? color : FH_GREY;
    /* Many shapes in a row would hide what they enclose. */
    float opacity = guide->region_count > 2 ? 0.22F : 0.8F;
    for (int i = 0; i < guide->region_count; i++) {
        const fh_region *region = &guide->regions[i];
        fh_vec3 axis = fh_guide_axis(guide, region->centre);
        fh_debug_region(draw, region, fh_faded(color, opacity));
        if (guide->spline_count < 2) {
            fh_debug_arrow(draw, region->centre, fh_scale(axis, 1.5F), color);
            fh_debug_arrow(draw, region->centre, fh_scale(axis, -1.5F), color);
        }
    }
    if (guide->spline_count >= 2) {
        draw_spline(guide, color, draw);
    }
    /* The active guide is named among the facts, and a label would cover the pawn. */
    if (guide->region_count > 0 && !is_active) {
        fh_point middle = guide->regions[guide->region_count / 2].centre;
        fh_debug_label(draw, fh_point_offset(middle, fh_scale(fh_guide_axis(guide, middle), 3)),
                       color, "%s%s", slot->name, slot->enabled ? "" : " (off)");
    }
}

/* A filled horizontal sector, `half_angle` to either side of `middle`. */
static void draw_sector(const fh_debug_draw *draw, fh_point centre, fh_vec3 middle,
                        float half_angle, uint32_t color) {
    fh_point corners[3] = {centre, centre, fh_point_offset(centre, fh_turn(middle, -half_angle))};
    fh_debug_line(draw, centre, corners[2], color);
    for (int i = 1; i <= SECTOR_SLICES; i++) {
        float angle = half_angle * (2.0F * (float)i / SECTOR_SLICES - 1);
        corners[1] = corners[2];
        corners[2] = fh_point_offset(centre, fh_turn(middle, angle));
        if (draw->triangle) {
            draw->triangle(draw->user, corners, fh_faded(color, 0.3F));
        }
        fh_debug_line(draw, corners[1], corners[2], color);
    }
    fh_debug_line(draw, centre, corners[2], color);
}

static void draw_cones(const fh_pawn *pawn, const fh_debug_draw *draw) {
    const fh_guide_state *state = &pawn->state->core.guide;
    double weight = state->span > 0 ? (double)state->weight / state->span : 0;
    fh_debug_fact(draw, "weight", weight > 0 ? FH_WHITE : FH_GREY, "%.2f", weight);
    if (state->axis == 0) {
        return;
    }
    float yaw = (float)state->axis / A_DEGREE, snap_angle = (float)state->snap_angle / A_DEGREE;
    fh_vec3 axis = fh_turn(fh_vec(0, 0, -cone_radius), yaw);
    fh_point feet = fh_above(pawn->position, lift);
    uint32_t color = fh_faded(FH_YELLOW, (float)weight);
    draw_sector(draw, feet, axis, snap_angle, color);
    draw_sector(draw, feet, fh_scale(axis, -1), snap_angle, color);
    fh_debug_fact(draw, "axis", FH_YELLOW, "%.1f°, snaps within %.0f°",
                  (double)fh_wrap_degrees(yaw), (double)snap_angle);
}

static void draw_move(const fh_pawn *pawn, const char *name, fh_vec3 move, uint32_t color,
                      const fh_debug_draw *draw) {
    move = fh_limit(fh_flat(move), 1);
    fh_debug_arrow(draw, fh_above(pawn->position, 2 * lift), fh_scale(move, 1.3F * cone_radius),
                   color);
    if (fh_is_zero(move)) {
        fh_debug_fact(draw, name, FH_GREY, "none");
    } else {
        fh_debug_fact(draw, name, color, "%.1f°", (double)(fh_yaw_of(move) + 0.0F));
    }
}

void fh_debug_guides(const fh_pawn *pawn, const fh_input *input, const fh_debug_draw *draw) {
    const fh_world *world = pawn->world;
    int active = fh_active_guide(&pawn->state->core.guide) & ((1 << FH_GUIDE_ID_BITS) - 1);
    fh_box seen = fh_box_around(pawn->position, fh_vec(sight, sight, sight));
    for (int id = 1; id <= world->guides.count; id++) {
        const fh_guide_slot *slot = fh_guide_slot_of(world, id);
        if (slot->form && fh_boxes_touch(slot->form->bounds, seen)) {
            draw_guide(slot, id == active, draw);
        }
    }
    const fh_guide_slot *slot = fh_guide_slot_of(world, active);
    fh_debug_fact(draw, "guide", slot ? FH_YELLOW : FH_GREY, "%s%s", slot ? slot->name : "none",
                  slot && input && input->gamepad ? " (bypassed)" : "");
    draw_cones(pawn, draw);
    if (input) {
        draw_move(pawn, "raw input", fh_turn(input->move, input->view_yaw), FH_ORANGE, draw);
    }
    draw_move(pawn, "snapped", fh_unpack_vec(pawn->state->core.intent, FH_UNIT_LENGTH), FH_WHITE,
              draw);
}
