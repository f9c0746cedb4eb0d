/* Between the world and the frame of a solid's own triangles, in which `pivot` is its position.
 * A pose that is not tilted is worked with by its yaw alone, which is quicker and keeps Y exact. */
#ifndef FH_COLLISION_POSE_H
#define FH_COLLISION_POSE_H

#include "shared/level/cooked.h"

#define FH_RADIANS_A_DEGREE 0.017453292F

fh_pose fh_pose_tilted(fh_point position, fh_quat rotation);
/* Whatever the words. */
fh_pose fh_pose_of_body(const fh_body_pose *pose);
fh_quat fh_pose_rotation(fh_pose pose);
/* Turned further about a line along `axis`, from which `arm` leads to its position. */
fh_pose fh_pose_turned(fh_pose pose, fh_vec3 arm, fh_vec3 axis, float degrees);
/* Puts a solid's public view there. */
void fh_pose_describe(fh_pose pose, fh_solid_info *info);

static inline bool fh_is_upright(fh_vec3 axis) {
    return axis.x == 0 && axis.z == 0;
}

static inline fh_vec3 fh_pose_turn(fh_pose pose, fh_vec3 own) {
    return pose.is_tilted ? fh_rotate(pose.rotation, own) : fh_turn(own, pose.yaw);
}

static inline fh_vec3 fh_pose_turn_back(fh_pose pose, fh_vec3 v) {
    return pose.is_tilted ? fh_rotate(fh_quat_inverse(pose.rotation), v) : fh_turn(v, -pose.yaw);
}

static inline fh_point fh_pose_to_world(fh_pose pose, fh_point pivot, fh_point own) {
    return fh_point_offset(pose.position, fh_pose_turn(pose, fh_between(pivot, own)));
}

static inline fh_point fh_pose_to_own(fh_pose pose, fh_point pivot, fh_point point) {
    return fh_point_offset(pivot, fh_pose_turn_back(pose, fh_between(pose.position, point)));
}

/* Half the size of the box, square to the axes, that holds a box of size `half` turned so. */
fh_vec3 fh_turned_reach(fh_quat rotation, fh_vec3 half);

/* Between a rider's position and its anchor on its base. A rider stays upright as the base tilts,
 * so what is fixed to the base is the centre of its lower cap, which then keeps its distance from
 * the surface. `radius` is on the grid. */
fh_point fh_anchor_to_world(const fh_pose *pose, fh_point pivot, fh_point anchor, int32_t radius);
fh_point fh_anchor_at(const fh_pose *pose, fh_point pivot, fh_point position, int32_t radius);

#endif
