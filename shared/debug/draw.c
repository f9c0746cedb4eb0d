#include "shared/debug/draw.h"

enum { TEXT_BYTES = 160, QUARTER_SEGMENTS = 6 };

void fh_debug_line(const fh_debug_draw *draw, fh_point from, fh_point to, uint32_t color) {
    if (draw->line) {
        draw->line(draw->user, from, to, color);
    }
}

void fh_debug_arrow(const fh_debug_draw *draw, fh_point from, fh_vec3 travel, uint32_t color) {
    if (fh_is_zero(travel)) {
        return;
    }
    fh_point tip = fh_point_offset(from, travel);
    fh_vec3 back = fh_limit(fh_scale(travel, -0.3F), 0.25F);
    fh_vec3 side = fh_is_zero(fh_flat(back)) ? fh_vec(back.y, 0, 0) : fh_turn(fh_flat(back), 90);
    fh_debug_line(draw, from, tip, color);
    fh_debug_line(draw, tip, fh_point_offset(tip, fh_add_scaled(back, side, 0.5F)), color);
    fh_debug_line(draw, tip, fh_point_offset(tip, fh_add_scaled(back, side, -0.5F)), color);
}

/* From `first` round to `second`, which are at right angles. */
static void quarter(const fh_debug_draw *draw, fh_point centre, fh_vec3 first, fh_vec3 second,
                    uint32_t color) {
    fh_point from = fh_point_offset(centre, first);
    for (int i = 1; i <= QUARTER_SEGMENTS; i++) {
        float angle = 90.0F * (float)i / QUARTER_SEGMENTS;
        fh_point to = fh_point_offset(
            centre, fh_add_scaled(fh_scale(first, fh_cos(angle)), second, fh_sin(angle)));
        fh_debug_line(draw, from, to, color);
        from = to;
    }
}

/* A rectangle with rounded corners, in the plane of two of the region's axes. */
static void outline(const fh_debug_draw *draw, const fh_region *region, fh_point centre, int axis,
                    uint32_t color) {
    const float halves[3] = {region->half_size.x, region->half_size.y, region->half_size.z};
    fh_vec3 u = region->axes[(axis + 1) % 3], v = region->axes[(axis + 2) % 3];
    float half_u = halves[(axis + 1) % 3], half_v = halves[(axis + 2) % 3];
    for (int side = 0; side < 4; side++) {
        fh_point corner = fh_point_offset(centre, fh_add_scaled(fh_scale(u, half_u), v, half_v));
        fh_point start = fh_point_offset(corner, fh_scale(v, region->radius));
        if (region->radius > 0) {
            quarter(draw, corner, fh_scale(u, region->radius), fh_scale(v, region->radius), color);
        }
        if (half_u > 0) {
            fh_debug_line(draw, start, fh_point_offset(start, fh_scale(u, -2 * half_u)), color);
        }
        fh_vec3 turned = fh_scale(u, -1);
        float half = half_u;
        u = v;
        v = turned;
        half_u = half_v;
        half_v = half;
    }
}

void fh_debug_ring(const fh_debug_draw *draw, fh_point centre, float radius, uint32_t color) {
    fh_region sphere = {centre, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .radius = radius};
    outline(draw, &sphere, centre, 1, color);
}

void fh_debug_region(const fh_debug_draw *draw, const fh_region *region, uint32_t color) {
    const float halves[3] = {region->half_size.x, region->half_size.y, region->half_size.z};
    /* Two pairs of faces have all of a box's edges. */
    for (int axis = 0; axis < (region->radius > 0 ? 3 : 2); axis++) {
        fh_vec3 out = fh_scale(region->axes[axis], halves[axis]);
        outline(draw, region, fh_point_offset(region->centre, out), axis, color);
        if (halves[axis] > 0) {
            outline(draw, region, fh_point_offset(region->centre, fh_scale(out, -1)), axis, color);
        }
    }
}

void fh_debug_capsule(const fh_debug_draw *draw, fh_capsule capsule, uint32_t color) {
    float half_line = fh_max(capsule.height / 2 - capsule.radius, 0);
    fh_region region = {fh_above(capsule.position, capsule.radius + half_line),
                        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                        {0, half_line, 0},
                        capsule.radius};
    fh_debug_region(draw, &region, color);
}

void fh_debug_label(const fh_debug_draw *draw, fh_point at, uint32_t color, const char *format,
                    ...) {
    if (draw->label) {
        char text[TEXT_BYTES];
        FH_PRINT_ARGUMENTS(text, format);
        draw->label(draw->user, at, text, color);
    }
}

void fh_debug_fact(const fh_debug_draw *draw, const char *name, uint32_t color, const char *format,
                   ...) {
    if (draw->fact) {
        char text[TEXT_BYTES];
        FH_PRINT_ARGUMENTS(text, format);
        draw->fact(draw->user, name, text, color);
    }
}
