/* The state of a rigid body: whole numbers, which are saved, sent and compared as a pawn's are. */
#ifndef FH_SCHEMA_BODY_STATE_H
#define FH_SCHEMA_BODY_STATE_H

#include "shared/base/limits.h"
#include "shared/math/quat.h"
#include "shared/math/round.h"

enum {
    FH_ROTATION_UNITS = 1 << 19, /* in each part of a quaternion */
    FH_BODY_SPEED_UNITS = 4096,  /* in 1 m/s, and in a radian a second */
    FH_IMPACT_SPEED_UNITS = 4,
    FH_BODY_ASLEEP = 127 /* as `calm_ticks`; both velocities are then zero */
};

typedef struct fh_body_pose {
    fh_point position;   /* of its centre */
    int32_t rotation[4]; /* X, Y, Z and W, of which the last is not negative */
} fh_body_pose;

typedef struct fh_body_state {
    fh_body_pose pose;
    int32_t velocity[3];         /* each up to FH_MAX_BODY_SPEED */
    int32_t angular_velocity[3]; /* each up to FH_MAX_BODY_SPIN */
    int32_t calm_ticks;          /* for which it has been slow enough to sleep */
    /* A count of its impacts that wraps after 255; and of the last, the closing speed, up to 255
     * units, and the solid or body that it struck, as a solid's id. */
    int32_t impacts, impact_speed, impact_solid;
} fh_body_state;

static inline bool fh_body_sleeps(const fh_body_state *state) {
    return state->calm_ticks == FH_BODY_ASLEEP;
}

/* Of unit length, whatever the words. */
static inline fh_quat fh_unpack_rotation(const int32_t words[4]) {
    return fh_quat_unit(
        (fh_quat){(float)words[0], (float)words[1], (float)words[2], (float)words[3]});
}

static inline void fh_pack_rotation(fh_quat rotation, int32_t words[4]) {
    const float units = rotation.w < 0 ? -FH_ROTATION_UNITS : FH_ROTATION_UNITS;
    words[0] = fh_nearest(rotation.x * units, FH_ROTATION_UNITS);
    words[1] = fh_nearest(rotation.y * units, FH_ROTATION_UNITS);
    words[2] = fh_nearest(rotation.z * units, FH_ROTATION_UNITS);
    words[3] = fh_nearest(rotation.w * units, FH_ROTATION_UNITS);
}

#endif
