/* The solids of a world as they stand at one tick. */
#ifndef FH_COLLISION_SCENE_H
#define FH_COLLISION_SCENE_H

#include "shared/collision/platform.h"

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
    /* Only a pawn's step has bodies in its scene. They are the last of `platforms` too. */
    const fh_platform *bodies;
    int body_count;
} fh_scene;

/* NULL unless the id is that of a body in the scene. */
static inline const fh_platform *fh_scene_body(const fh_scene *scene, fh_solid_id solid) {
    for (int i = 0; i < scene->body_count; i++) {
        if (scene->bodies[i].solid == solid) {
            return &scene->bodies[i];
        }
    }
    return NULL;
}

static inline uint32_t fh_platform_layers(const fh_scene *scene, const fh_platform *platform) {
    return fh_is_body(platform->solid) ? platform->layers
                                       : scene->solids[platform->solid].moving_layers;
}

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
           (fh_platform_layers(filter->scene, platform) & filter->layers) != 0;
}

static inline fh_pose fh_filter_pose(const fh_filter *filter, const fh_platform *platform) {
    return filter->moment == FH_TICK_WITHIN ? fh_platform_pose_within(platform, filter->share)
                                            : platform->poses[filter->moment];
}

/* Rays pass out of filled solids freely. */
bool fh_cast_ray(const fh_filter *filter, fh_point from, fh_vec3 travel, fh_hit *hit);
bool fh_inside_solid(const fh_filter *filter, fh_point point);

#endif
