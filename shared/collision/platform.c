#include "shared/collision/platform.h"

#include <string.h>

#define MARGIN 0.01F

fh_pose fh_platform_pose_within(const fh_platform *platform, float share) {
    fh_pose pose = platform->poses[FH_TICK_START];
    pose.position = fh_point_offset(pose.position, fh_scale(platform->shift, share));
    return platform->turn == 0
               ? pose
               : fh_pose_turned(pose, platform->arm, platform->axis, platform->turn * share);
}

fh_box fh_platform_bounds(const fh_platform *platform, fh_pose pose) {
    if (fh_is_body(platform->solid)) {
        float more = fh_primitive_outer_radius(&platform->primitive) + MARGIN;
        fh_vec3 reach = fh_turned_reach(pose.rotation, platform->primitive.half_size);
        return fh_box_around(pose.position, fh_add(reach, fh_vec(more, more, more)));
    }
    fh_box own = platform->tree.bounds;
    fh_vec3 half = fh_scale(fh_between(own.low, own.high), 0.5F);
    fh_point middle = fh_pose_to_world(pose, platform->pivot, fh_point_offset(own.low, half));
    if (pose.is_tilted) {
        half = fh_turned_reach(pose.rotation, half);
    } else {
        fh_vec3 east = fh_turn(fh_vec(1, 0, 0), pose.yaw);
        half = fh_vec(half.x * fabsf(east.x) + half.z * fabsf(east.z), half.y,
                      half.z * fabsf(east.x) + half.x * fabsf(east.z));
    }
    return fh_box_around(middle, fh_add(half, fh_vec(MARGIN, MARGIN, MARGIN)));
}

/* No point of it is further than this from the line that it turns about. */
static float radius_of(const fh_platform *platform) {
    if (fh_is_body(platform->solid)) {
        return fh_length(platform->primitive.half_size);
    }
    fh_vec3 low = fh_between(platform->pivot, platform->tree.bounds.low);
    fh_vec3 high = fh_between(platform->pivot, platform->tree.bounds.high);
    float height = platform->poses[FH_TICK_START].is_tilted ? fh_max(-low.y, high.y) : 0;
    return fh_length(fh_vec(fh_max(-low.x, high.x), height, fh_max(-low.z, high.z))) +
           fh_length(platform->arm);
}

void fh_platform_bound(fh_platform *platform) {
    fh_box *bounds = platform->bounds;
    bounds[FH_TICK_START] = fh_platform_bounds(platform, platform->poses[FH_TICK_START]);
    bounds[FH_TICK_END] = fh_platform_bounds(platform, platform->poses[FH_TICK_END]);
    fh_box both = fh_box_union(bounds[FH_TICK_START], bounds[FH_TICK_END]);
    if (platform->turn != 0) {
        /* The arc of a point that turns bulges from the line between its ends. */
        float radians = platform->turn * FH_RADIANS_A_DEGREE;
        float bulge = radius_of(platform) * fh_min(radians * radians / 8, 2);
        fh_vec3 more = fh_vec(bulge, fh_is_upright(platform->axis) ? 0 : bulge, bulge);
        both = (fh_box){fh_point_offset(both.low, fh_scale(more, -1)),
                        fh_point_offset(both.high, more)};
    }
    bounds[FH_TICK_WITHIN] = both;
}

float fh_platform_travel_near(const fh_platform *platform, fh_point at, float reach, float height) {
    float straight = fh_length(platform->shift);
    fh_vec3 off = fh_add(fh_between(platform->poses[FH_TICK_START].position, at), platform->arm);
    float distance = fh_is_upright(platform->axis)
                         ? fh_length(fh_flat(off))
                         : fh_length(fh_cross(off, platform->axis)) + height;
    return straight + fabsf(platform->turn) * FH_RADIANS_A_DEGREE * (distance + reach + straight);
}

static void find_turn(fh_platform *platform, float seconds) {
    fh_quat turn = fh_quat_product(platform->poses[FH_TICK_END].rotation,
                                   fh_quat_inverse(platform->poses[FH_TICK_START].rotation));
    fh_vec3 part = fh_scale(fh_vec(turn.x, turn.y, turn.z), turn.w < 0 ? -1.0F : 1.0F);
    if (!fh_is_zero(part)) {
        platform->axis = fh_unit(part);
        platform->turn = 2 * fh_atan2(fh_length(part), fabsf(turn.w));
        platform->spin = platform->turn / seconds;
    }
}

void fh_platform_of_body(fh_platform *platform, fh_body_id body, const fh_body_form *form,
                         const fh_body_pose poses[2], float seconds) {
    *platform = (fh_platform){.solid = FH_MAX_SOLIDS + body,
                              .axis = {0, 1, 0},
                              .primitive = {form->half_size, form->radius},
                              .layers = form->layers};
    fh_pose to = platform->poses[FH_TICK_END] = fh_pose_of_body(&poses[FH_TICK_END]);
    platform->poses[FH_TICK_START] = to;
    if (memcmp(&poses[FH_TICK_START], &poses[FH_TICK_END], sizeof *poses) != 0) {
        fh_pose from = fh_pose_of_body(&poses[FH_TICK_START]);
        fh_vec3 shift = fh_between(from.position, to.position);
        /* One that goes further than any body can has been put there, and crosses nothing. */
        if (fh_length(shift) <= 2 * FH_MAX_BODY_SPEED * seconds) {
            platform->poses[FH_TICK_START] = from;
            platform->shift = shift;
            platform->velocity = fh_scale(shift, 1 / seconds);
            find_turn(platform, seconds);
        }
    }
    fh_platform_bound(platform);
}
