/* The solids of a world as they stand at one tick. */
#ifndef FH_COLLISION_SCENE_H
#define FH_COLLISION_SCENE_H

#include "shared/collision/tree.h"

/* Only a filter can be between the two edges. */
typedef enum fh_tick_edge { FH_TICK_START, FH_TICK_END, FH_TICK_WITHIN } fh_tick_edge;

/* A solid with an index of its own, because it moves or may come to. */
typedef struct fh_platform {
    fh_solid_id solid;
    fh_tree tree;
    fh_point pivot; /* the solid's position among its own triangles */
    fh_pose poses[2];
    fh_box bounds[3]; /* the last holds it all through the tick */
    float turn;       /* degrees in this tick, not wrapped */
    fh_vec3 velocity; /* over this tick, before rounding to the grid */
    float spin;
} fh_platform;

typedef struct fh_solid_state {
    uint32_t fixed_layers;  /* with which its faces in the common index block; often none... */
    uint32_t moving_layers; /* ...and likewise those of its platform */
    bool filled;
    fh_platform *platform; /* or NULL */
} fh_solid_state;

typedef struct fh_scene {
    fh_tree fixed;
    fh_solid_state *solids; /* by id */
    fh_platform **platforms;
    int platform_count;
} fh_scene;

/* Which solids a query sees, and when. */
typedef struct fh_filter {
    const fh_scene *scene;
    fh_tick_edge moment;
    uint32_t layers;
    fh_solid_id skipped;
    bool fixed_only;
    float share; /* of the tick, for FH_TICK_WITHIN */
    /* An endless level floor at this Y, with the solid 0. Capsules meet it, and rays do not. */
    bool has_floor;
    int32_t floor;
} fh_filter;

static inline bool fh_filter_sees(const fh_filter *filter, const fh_platform *platform) {
    return !filter->fixed_only && platform->solid != filter->skipped &&
           (filter->scene->solids[platform->solid].moving_layers & filter->layers) != 0;
}

static inline fh_pose fh_platform_pose_within(const fh_platform *platform, float share) {
    fh_pose from = platform->poses[FH_TICK_START];
    fh_vec3 way = fh_between(from.position, platform->poses[FH_TICK_END].position);
    return (fh_pose){fh_point_offset(from.position, fh_scale(way, share)),
                     from.yaw + platform->turn * share};
}

/* No point of it is further than this from the upright axis that it spins about. */
static inline float fh_platform_radius(const fh_platform *platform) {
    fh_vec3 low = fh_between(platform->pivot, platform->tree.bounds.low);
    fh_vec3 high = fh_between(platform->pivot, platform->tree.bounds.high);
    return fh_length(fh_vec(fh_max(-low.x, high.x), 0, fh_max(-low.z, high.z)));
}

/* Of the point at `arm` from its position. */
static inline fh_vec3 fh_platform_velocity(const fh_platform *platform, fh_vec3 arm) {
    return fh_add(platform->velocity, fh_cross(fh_vec(0, platform->spin * 0.017453292F, 0), arm));
}

static inline fh_pose fh_filter_pose(const fh_filter *filter, const fh_platform *platform) {
    return filter->moment == FH_TICK_WITHIN ? fh_platform_pose_within(platform, filter->share)
                                            : platform->poses[filter->moment];
}

/* Between the world and the frame of a solid's own triangles. */
static inline fh_point fh_pose_to_world(fh_pose pose, fh_point pivot, fh_point own) {
    return fh_point_offset(pose.position, fh_turn(fh_between(pivot, own), pose.yaw));
}

static inline fh_point fh_pose_to_own(fh_pose pose, fh_point pivot, fh_point point) {
    return fh_point_offset(pivot, fh_turn(fh_between(pose.position, point), -pose.yaw));
}

/* Rays pass out of filled solids freely. */
bool fh_cast_ray(const fh_filter *filter, fh_point from, fh_vec3 travel, fh_hit *hit);
bool fh_inside_solid(const fh_filter *filter, fh_point point);

#endif
