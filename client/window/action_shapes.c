#include "client/window/action_shapes.h"

#include "shared/debug/draw.h"

enum { MOST_RUNGS = 200, CHEVRONS = 3, RING_SEGMENTS = 12, RINGS = 2, MOST_BODIES_PASSED = 8 };

#define LADDER_COLOR 0xC9893BFFU
#define TELEPORT_COLOR 0xA77BF3FFU

static const float sight = 80, rung_gap = 0.33F, bar_radius = 0.035F, widest_ladder = 1.5F;

/* A volume as an upright box, whichever of its axes is up. */
typedef struct upright {
    fh_point bottom;    /* the middle of it */
    fh_vec3 rise;       /* from there to the top */
    fh_vec3 wide, thin; /* from the middle to the sides */
} upright;

static upright upright_of(const fh_region *region) {
    const float halves[3] = {region->half_size.x, region->half_size.y, region->half_size.z};
    fh_vec3 arms[3];
    int up = 1;
    for (int i = 0; i < 3; i++) {
        arms[i] = fh_scale(region->axes[i], halves[i] + region->radius);
        up = fabsf(region->axes[i].y) > fabsf(region->axes[up].y) ? i : up;
    }
    fh_vec3 half = fh_scale(arms[up], arms[up].y < 0 ? -1 : 1);
    fh_vec3 a = arms[(up + 1) % 3], b = arms[(up + 2) % 3];
    bool is_a_wider = fh_length(a) >= fh_length(b);
    return (upright){fh_point_offset(region->centre, fh_scale(half, -1)), fh_scale(half, 2),
                     is_a_wider ? a : b, is_a_wider ? b : a};
}

/* A little larger, so that its faces do not flicker where they lie on a floor or a wall. */
static void tint(const fh_frame *frame, const fh_region *region, uint32_t color, float opacity) {
    fh_region shape = {region->centre,
                       {region->axes[0], region->axes[1], region->axes[2]},
                       region->half_size,
                       region->radius + 0.01F};
    frame->draw->shape(frame->draw->user, &shape, fh_faded(color, opacity));
}

/* From 0 to 1 in `period` seconds, with `count` of them evenly apart. */
static float phase(const fh_frame *frame, double period, int index, int count) {
    return (float)fmod(frame->seconds / period + (double)index / count, 1);
}

/* The share of a ray's way that it goes before it meets the level, or INFINITY. A crate that is
 * pushed into a volume must not move what is drawn there. */
static float cast_past_bodies(const fh_frame *frame, fh_point from, fh_vec3 travel) {
    float gone = 0;
    fh_hit hit;
    for (int i = 0; i < MOST_BODIES_PASSED && gone < 1 &&
                    fh_world_ray(frame->world, fh_point_offset(from, fh_scale(travel, gone)),
                                 fh_scale(travel, 1 - gone), FH_ALL_LAYERS, &hit);
         i++) {
        gone += (1 - gone) * hit.fraction;
        if (!fh_body_of_solid(hit.solid)) {
            return gone;
        }
        gone += 0.01F / fh_length(travel);
    }
    return INFINITY;
}

/* Where a volume that stands in the floor comes out of it. */
static fh_point ground_in(const fh_frame *frame, const upright *box) {
    fh_point top = fh_point_offset(box->bottom, fh_scale(box->rise, 0.75F));
    fh_vec3 down = fh_scale(box->rise, -0.75F);
    return fh_point_offset(top, fh_scale(down, fh_min(cast_past_bodies(frame, top, down), 1)));
}

/* ---- Each kind ---- */

/* Against the nearest wall beside or in the volume, or else in its middle. A wall along a broad
 * side comes first, or the edge of a modelled ladder would be taken for one. */
static void place_ladder(const fh_frame *frame, upright *box) {
    fh_point middle = fh_point_offset(box->bottom, fh_scale(box->rise, 0.5F));
    const upright whole = *box;
    float nearest = INFINITY;
    for (int side = 0; side < 4 && !(side == 2 && isfinite(nearest)); side++) {
        fh_vec3 arm = fh_scale(side < 2 ? whole.thin : whole.wide, side % 2 ? -1 : 1);
        fh_vec3 way = fh_unit(arm);
        float back = 0.9F * fh_length(arm), reach = back + fh_length(arm) + 0.5F;
        fh_point from = fh_point_offset(middle, fh_scale(way, -back));
        float share = cast_past_bodies(frame, from, fh_scale(way, reach));
        /* Seen from inside the wall, a modelled ladder has a face too. That one comes last. */
        bool is_buried = fh_world_overlaps(frame->world, (fh_capsule){from, 0.01F}, FH_ALL_LAYERS);
        float distance = share * reach - back, rank = distance + (is_buried ? 2 * reach : 0);
        if (share > 0 && rank < nearest) {
            nearest = rank;
            box->bottom = fh_point_offset(whole.bottom, fh_scale(way, distance - 0.06F));
            box->wide = side < 2 ? whole.wide : whole.thin;
        }
    }
}

static void draw_ladder(const fh_frame *frame, const fh_region *region) {
    upright box = upright_of(region);
    place_ladder(frame, &box);
    fh_vec3 arm = fh_limit(fh_scale(box.wide, 0.8F), widest_ladder / 2);
    fh_point left = fh_point_offset(box.bottom, fh_scale(arm, -1));
    fh_point right = fh_point_offset(box.bottom, arm);
    fh_draw_capsule(frame, left, fh_point_offset(left, box.rise), bar_radius, LADDER_COLOR);
    fh_draw_capsule(frame, right, fh_point_offset(right, box.rise), bar_radius, LADDER_COLOR);
    int gaps = (int)fh_clamp(fh_length(box.rise) / rung_gap, 2, MOST_RUNGS);
    for (int i = 1; i < gaps; i++) {
        fh_vec3 up = fh_scale(box.rise, (float)i / (float)gaps);
        fh_draw_capsule(frame, fh_point_offset(left, up), fh_point_offset(right, up),
                        0.7F * bar_radius, LADDER_COLOR);
    }
}

/* Chevrons fly the way that a pawn will. */
static void draw_pad(const fh_frame *frame, const fh_volume *volume) {
    upright box = upright_of(&volume->region);
    fh_vec3 way = fh_unit(volume->action.velocity);
    fh_point start = ground_in(frame, &box);
    fh_vec3 side = fh_scale(fh_unit(fh_cross(way, fh_between(frame->eye, start))), 0.35F);
    tint(frame, &volume->region, FH_ORANGE, fh_length(box.rise) < 1 ? 0.6F : 0.2F);
    for (int i = 0; i < CHEVRONS && !fh_is_zero(way); i++) {
        float along = phase(frame, 1.2, i, CHEVRONS);
        fh_point tip = fh_point_offset(start, fh_scale(way, 0.5F + 1.5F * along));
        for (int sign = -1; sign <= 1; sign += 2) {
            fh_vec3 back = fh_add_scaled(fh_scale(way, -0.3F), side, (float)sign);
            fh_draw_capsule(frame, tip, fh_point_offset(tip, back), 0.045F,
                            fh_faded(FH_ORANGE, 0.95F * fh_min(2 - 2 * along, 1)));
        }
    }
}

static void draw_teleporter(const fh_frame *frame, const fh_region *region) {
    upright box = upright_of(region);
    tint(frame, region, TELEPORT_COLOR, 0.35F);
    for (int ring = 0; ring < RINGS; ring++) {
        float height = fh_max(fh_length(box.rise), 1.5F) * phase(frame, 2.5, ring, RINGS);
        fh_point centre = fh_above(box.bottom, height);
        fh_point from = fh_point_offset(centre, box.wide);
        for (int i = 1; i <= RING_SEGMENTS; i++) {
            float angle = 360.0F * (float)i / RING_SEGMENTS;
            fh_point to = fh_point_offset(
                centre, fh_add_scaled(fh_scale(box.wide, fh_cos(angle)), box.thin, fh_sin(angle)));
            fh_draw_line(frame, from, to, TELEPORT_COLOR);
            from = to;
        }
    }
}

static void draw_checkpoint(const fh_frame *frame, const fh_region *region) {
    upright box = upright_of(region);
    fh_point foot = ground_in(frame, &box), top = fh_above(foot, 2.4F);
    tint(frame, region, FH_GREEN, 0.12F);
    fh_draw_capsule(frame, foot, top, bar_radius, FH_WHITE);
    fh_vec3 out = fh_turn(fh_vec(0.4F, -0.25F, 0), 20);
    fh_draw_box(frame, fh_point_offset(top, out), fh_vec(0.75F, 0.45F, 0.02F), 20, FH_GREEN);
}

void fh_draw_actions(const fh_frame *frame) {
    const fh_volume *volume = NULL;
    for (int i = 0; (volume = fh_level_volume(fh_world_level(frame->world), i)); i++) {
        const fh_region *region = &volume->region;
        fh_action_kind kind = volume->action.kind;
        float reach = sight + fh_length(region->half_size) + region->radius;
        if (kind == FH_ACTION_NONE || fh_length(fh_between(frame->eye, region->centre)) > reach ||
            !fh_label_bool(&volume->label, "visible", true)) {
            continue;
        }
        if (kind == FH_ACTION_LADDER) {
            draw_ladder(frame, region);
        } else if (kind == FH_ACTION_LAUNCH) {
            draw_pad(frame, volume);
        } else if (kind == FH_ACTION_TELEPORT) {
            draw_teleporter(frame, region);
        } else if (kind == FH_ACTION_CHECKPOINT) {
            draw_checkpoint(frame, region);
        } else if (kind == FH_ACTION_RESPAWN) {
            tint(frame, region, FH_RED, 0.4F);
        }
    }
}
