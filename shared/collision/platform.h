/* A solid that moves or may come to, or a rigid body, as it stands in one tick. Within the tick it
 * turns evenly about a line that travels straight. */
#ifndef FH_COLLISION_PLATFORM_H
#define FH_COLLISION_PLATFORM_H

#include "shared/collision/pose.h"
#include "shared/collision/primitive.h"
#include "shared/collision/tree.h"

/* Only a filter can be between the two edges. */
typedef enum fh_tick_edge { FH_TICK_START, FH_TICK_END, FH_TICK_WITHIN } fh_tick_edge;

typedef struct fh_platform {
    fh_solid_id solid;
    fh_box bounds[3]; /* the last holds it all through the tick */
    fh_tree tree;
    fh_point pivot; /* the solid's position among its own triangles */
    fh_pose poses[2];
    fh_vec3 axis;     /* of the line, and of unit length */
    fh_vec3 arm;      /* from the line to its position, as the tick starts */
    fh_vec3 shift;    /* of the line in this tick */
    float turn;       /* degrees in this tick, not wrapped */
    fh_vec3 velocity; /* of its position, before rounding to the grid */
    float spin;
    /* A body has these in place of a tree and of a state in the scene. */
    fh_primitive primitive;
    uint32_t layers;
} fh_platform;

static inline bool fh_is_body(fh_solid_id solid) {
    return solid > FH_MAX_SOLIDS;
}

/* In radians a second. */
static inline fh_vec3 fh_platform_angular_velocity(const fh_platform *platform) {
    return fh_scale(platform->axis, platform->spin * FH_RADIANS_A_DEGREE);
}

/* Of the point at `arm` from its position. */
static inline fh_vec3 fh_platform_velocity(const fh_platform *platform, fh_vec3 arm) {
    return fh_add(platform->velocity, fh_cross(fh_platform_angular_velocity(platform), arm));
}

static inline bool fh_platform_rests(const fh_platform *platform) {
    return fh_is_zero(platform->velocity) && platform->spin == 0;
}

fh_pose fh_platform_pose_within(const fh_platform *platform, float share);
fh_box fh_platform_bounds(const fh_platform *platform, fh_pose pose);
/* Sets `bounds`, once the rest is set. */
void fh_platform_bound(fh_platform *platform);
/* No point of it goes further than this in the tick, if it is within `reach` of the upright line
 * that rises by `height` from `at`. */
float fh_platform_travel_near(const fh_platform *platform, fh_point at, float reach, float height);
/* A body that goes from one pose to another in a tick of that length, whatever the words. */
void fh_platform_of_body(fh_platform *platform, fh_body_id body, const fh_body_form *form,
                         const fh_body_pose poses[2], float seconds);

#endif
