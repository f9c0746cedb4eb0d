/* A cooked level: plain data in world space, on the grid, the same bits on every end. */
#ifndef FH_LEVEL_COOKED_H
#define FH_LEVEL_COOKED_H

#include "shared/schema/body_state.h"

#include <foothold/level.h>

/* A label's properties, ready to be read in a step. */
typedef struct fh_properties {
    const char *pairs; /* each key and then its value, as texts laid end to end */
    int count;
} fh_properties;

typedef struct fh_waypoint {
    fh_point position;
    float pause;
} fh_waypoint;

typedef struct fh_solid_motion {
    fh_point to; /* the solid's own position if it does not travel; the last point of a path */
    float speed, pause, spin;
    /* The points after its own position. With any, `pause` is the pause there. */
    const fh_waypoint *path;
    int path_count;
    bool loop; /* only with a path */
    bool has_pivot;
    fh_point pivot; /* with the solid where it starts; it travels with the solid */
    fh_vec3 axis;   /* of unit length, or zero for Y */
    float swing, period;
} fh_solid_motion;

static inline bool fh_motion_moves(const fh_solid_motion *motion) {
    return motion->speed > 0 || motion->spin != 0 || motion->swing != 0;
}

/* It slides or it turns, by more than nothing, at a speed above 0. */
typedef struct fh_door {
    fh_door_opens opens;
    fh_point to; /* the solid's own position if it turns */
    float angle;
    fh_point pivot;
    fh_vec3 axis; /* of unit length */
    float speed, wait;
    bool stays_open;
    const char *target;
    /* All the doors that open when it does, by rising id: itself, those of its name, their targets,
     * and so on. */
    const fh_solid_id *linked;
    int linked_count;
} fh_door;

typedef struct fh_solid {
    fh_label label;
    fh_point position; /* what it spins about */
    fh_solid_motion motion;
    int first_triangle, triangle_count; /* where they are at tick 0 */
    uint32_t layers;                    /* with none, it is decoration */
    uint32_t color;
    bool enabled, mantle, visible;
    bool filled;         /* closed and wound outward: true of every box, ramp and staircase */
    const fh_door *door; /* or NULL; a door has no motion */
} fh_solid;

static inline bool fh_solid_moves(const fh_solid *solid) {
    return solid->door || fh_motion_moves(&solid->motion);
}

/* Where a solid is. Its triangles have turned about its position in the level, and then moved with
 * it. Most turn only about Y, and have no `rotation`. */
typedef struct fh_pose {
    fh_point position;
    float yaw; /* if it is tilted, the part of its rotation that is about Y */
    bool is_tilted;
    fh_quat rotation;
} fh_pose;

typedef struct fh_guide {
    const char *name; /* never empty; unique in its level */
    float snap_angle;
    bool enabled;
    fh_vec3 arrow; /* flattened and of unit length, or zero if it was vertical */
    const fh_region *regions;
    int region_count;
    const fh_point *spline;
    int spline_count;
    bool wants_spline; /* it was given one, if only an empty one */
} fh_guide;

typedef struct fh_body_form {
    fh_label label;
    fh_shape_kind shape;
    fh_vec3 half_size; /* these two as in fh_region */
    float radius;
    float mass, friction, rolling_friction, restitution;
    uint32_t layers, color;
    const char *drive; /* "" for none */
    fh_body_pose pose;
    fh_vec3 velocity;
    bool respawns;
} fh_body_form;

/* In the world's frame, with the bodies at their forms' poses. */
typedef struct fh_joint_form {
    fh_joint_kind kind;
    fh_body_id bodies[2]; /* they differ; a second of 0 is the world */
    fh_point position;
    fh_vec3 axis; /* of unit length */
    bool has_limits;
    float limits[2]; /* in degrees */
} fh_joint_form;

/* No string in it is NULL; a missing one is "". */
typedef struct fh_cooked {
    const char *name;
    int32_t kill_y;
    fh_point low, high; /* around every triangle; both zero if there is none */
    const fh_setting *settings;
    int setting_count;
    const fh_triangle *triangles;
    int triangle_count;
    const fh_solid *solids;
    int solid_count;
    const fh_guide *guides;
    int guide_count;
    const fh_region *water;
    int water_count;
    const fh_volume *volumes;
    int volume_count;
    const fh_place *spawns;
    int spawn_count;
    const fh_place *markers;
    int marker_count;
    const fh_body_form *bodies; /* each has the id of its index + 1 */
    int body_count;
    const fh_joint_form *joints;
    int joint_count;
    const int *action_volumes; /* the indexes of the volumes that have an action */
    int action_count;
} fh_cooked;

const fh_cooked *fh_level_cooked(const fh_level *level);
/* The public views of a solid and of a guide, as the level starts them. */
fh_solid_info fh_solid_info_of(const fh_solid *solid, const fh_triangle *triangles);
fh_guide_info fh_guide_info_of(const fh_guide *guide);

/* The form that is sent and stored: versioned and compressed, in memory from malloc. Decoding
 * trusts nothing, and gives back exactly the cooked level that was encoded. */
uint8_t *fh_level_encode(const fh_level *level, size_t *size, fh_error *error);
fh_level *fh_level_decode(const uint8_t *bytes, size_t size, fh_error *error);
/* Whether bytes start as that form does. */
bool fh_level_is_encoded(const uint8_t *bytes, size_t size);

#endif
