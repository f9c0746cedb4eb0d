#include "shared/collision/pose.h"

/* A turn about Y turns W and Y together, and X and Z together. The first pair vanishes upside
 * down, so the second takes over at a tilt of 120 degrees, at which no box comes to rest. */
static float yaw_within(fh_quat q) {
    bool is_overturned = q.w * q.w + q.y * q.y < 0.25F;
    return fh_wrap_degrees(2 * (is_overturned ? fh_atan2(-q.z, q.x) : fh_atan2(q.y, q.w)));
}

fh_pose fh_pose_tilted(fh_point position, fh_quat rotation) {
    return (fh_pose){position, yaw_within(rotation), true, rotation};
}

fh_pose fh_pose_of_body(const fh_body_pose *pose) {
    return fh_pose_tilted(fh_point_shifted(pose->position, fh_vec(0, 0, 0)),
                          fh_unpack_rotation(pose->rotation));
}

fh_quat fh_pose_rotation(fh_pose pose) {
    return pose.is_tilted ? pose.rotation : fh_quat_about(fh_vec(0, 1, 0), pose.yaw);
}

fh_pose fh_pose_turned(fh_pose pose, fh_vec3 arm, fh_vec3 axis, float degrees) {
    if (!pose.is_tilted && fh_is_upright(axis)) {
        degrees *= axis.y;
        return (fh_pose){fh_point_offset(pose.position, fh_sub(fh_turn(arm, degrees), arm)),
                         pose.yaw + degrees};
    }
    fh_quat turn = fh_quat_about(axis, degrees);
    return fh_pose_tilted(fh_point_offset(pose.position, fh_sub(fh_rotate(turn, arm), arm)),
                          fh_quat_unit(fh_quat_product(turn, fh_pose_rotation(pose))));
}

void fh_pose_describe(fh_pose pose, fh_solid_info *info) {
    info->position = pose.position;
    info->yaw = pose.yaw;
    info->rotation = fh_pose_rotation(pose);
}

static fh_vec3 size_of(fh_vec3 v) {
    return fh_vec(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

fh_vec3 fh_turned_reach(fh_quat rotation, fh_vec3 half) {
    return fh_add(size_of(fh_rotate(rotation, fh_vec(half.x, 0, 0))),
                  fh_add(size_of(fh_rotate(rotation, fh_vec(0, half.y, 0))),
                         size_of(fh_rotate(rotation, fh_vec(0, 0, half.z)))));
}

static fh_point raised(fh_point point, int32_t by) {
    point.y = fh_clamp_int((int64_t)point.y + by, -FH_MAX_COORDINATE, FH_MAX_COORDINATE);
    return point;
}

fh_point fh_anchor_to_world(const fh_pose *pose, fh_point pivot, fh_point anchor, int32_t radius) {
    return pose->is_tilted ? raised(fh_pose_to_world(*pose, pivot, raised(anchor, radius)), -radius)
                           : fh_pose_to_world(*pose, pivot, anchor);
}

fh_point fh_anchor_at(const fh_pose *pose, fh_point pivot, fh_point position, int32_t radius) {
    return pose->is_tilted ? raised(fh_pose_to_own(*pose, pivot, raised(position, radius)), -radius)
                           : fh_pose_to_own(*pose, pivot, position);
}
